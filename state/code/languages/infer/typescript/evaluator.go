package typescript

import (
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

// An evaluator works out values for the sites of one file.
type evaluator struct {
	infer.Solver[set]
	infer.Record[*locate.Resolution]
	resolver *resolver
	current  *unit // the file being resolved
	units    map[*lang.File]*unit
	forced   map[instantiation]*result
}

// A task is one of the two things that can be asked of a node.
type task struct {
	id     compact.ID
	denote bool
}

type result = infer.Result[set]

func (r *resolver) newEvaluator(f *lang.File) *evaluator {
	e := &evaluator{
		Solver:   infer.NewSolver[set](),
		resolver: r,
		units:    map[*lang.File]*unit{},
		Record:   infer.Record[*locate.Resolution]{},
		forced:   map[instantiation]*result{},
	}
	e.current = e.unit(f)
	return e
}

func (e *evaluator) unit(f *lang.File) *unit {
	u := e.units[f]
	if u == nil {
		u = &unit{IR: compact.Open(f.Facts.Private), file: f, results: map[task]*result{}}
		e.units[f] = u
	}
	return u
}

// solve computes the result under a key once.
func solve[K comparable](e *evaluator, results map[K]*result, key K, compute func(partial *result) set) set {
	r := results[key]
	if r == nil {
		r = &result{}
		results[key] = r
	}
	if values, ok := e.Solve(r, func() set { return compute(r) }); ok {
		return values
	}
	return anything()
}

// nested runs a step that may recurse without end, as over a cycle of types.
func (e *evaluator) nested(step func() set) set {
	if e.Exhausted() {
		return anything()
	}
	e.Descend()
	defer e.Ascend()
	return step()
}

// denote returns what n names: declarations that are not yet loaded, and modules.
func (e *evaluator) denote(n ref) set {
	switch n.op() {
	case compact.Unknown:
		return anything()
	case ir.Narrow, ir.Exclude:
		return e.denote(n.kid(0))
	case compact.Union, ir.Global, ir.From, ir.Require, ir.Attribute, ir.Typed, ir.Context, ir.Registered, ir.Wrap:
		return solve(e, n.unit.results, task{n.id, true}, func(partial *result) set { return e.denoteName(n, partial) })
	}
	return set{{kind: declaration, at: n}}
}

func (e *evaluator) denoteName(n ref, partial *result) set {
	switch n.op() {
	case ir.Global:
		return e.free(n)
	case ir.Context:
		return e.contextual(n)
	case ir.Registered:
		return e.registered(n)
	case ir.Wrap:
		return e.denote(n.kid(1)).guessedIf(n.number() == 0)
	case ir.From:
		return e.imported(n)
	case ir.Require:
		return e.required(e.module(n.kid(0)))
	case ir.Attribute:
		return e.members(e.eval(n.kid(0)), n.text())
	case ir.Typed:
		return e.typed(n.kid(0))
	}
	for i := range n.len() {
		partial.Values = partial.Values.grown(e.denote(n.kid(i)))
	}
	return partial.Values
}

// eval returns the values that n may have.
func (e *evaluator) eval(n ref) set {
	switch n.op() {
	case compact.Unknown:
		return anything()
	case ir.None, ir.Interface, ir.TypeAlias, ir.Typedef:
		return nil
	case ir.Class:
		return set{{kind: class, at: n}}
	case ir.Object:
		return set{{kind: instance, at: n}}
	case ir.Self:
		return set{{kind: instance, at: n.kid(0), open: true, self: true}}
	case ir.Enum, ir.Namespace:
		return set{{kind: namespace, at: n}}
	case ir.Signature, ir.Overloads:
		return set{{kind: function, at: n}}
	case ir.Literal:
		return set{{kind: literal, name: n.text()}}
	case ir.TypeParameter:
		return set{{kind: variable, at: n}}
	case ir.Index, ir.Conditional:
		return set{{kind: deferred, at: n}}
	}
	return solve(e, n.unit.results, task{n.id, false}, func(partial *result) set { return e.compute(n, partial) })
}

func (e *evaluator) compute(n ref, partial *result) set {
	switch n.op() {
	case compact.Union:
		for i := range n.len() {
			partial.Values = partial.Values.grown(e.eval(n.kid(i)))
		}
		return partial.Values
	case ir.Function, ir.Getter, ir.Variable, ir.Alias, ir.Local, ir.Copy, ir.Rest, ir.Holding:
		return e.eval(n.kid(0))
	case ir.Setter:
		return e.eval(n.kid(0)).known()
	case ir.Guess:
		return e.eval(n.kid(0)).guessedIf(true)
	case ir.Builtin:
		return e.builtin(n.text(), n)
	case ir.Tuple:
		return e.builtin("Array", n)
	case ir.Predicate:
		return e.builtin("Boolean", ref{})
	case ir.Reference:
		return e.reference(n)
	case ir.Instance:
		return e.revealed(n.kid(0)).flatMap(func(v value) set { return e.instanceOf(v, n) })
	case ir.Call, ir.New:
		return e.call(n)
	case ir.Argument:
		return e.expected(n.kid(0), n.number())
	case ir.Result, ir.ParameterOf, ir.ThisOf:
		return e.each(n.kid(0), func(v value) set { return e.signaturePart(v, n) }).orAnything()
	case ir.Item:
		return e.each(n.kid(0), func(v value) set { return e.item(v, n.number()) })
	case ir.Element:
		return e.each(n.kid(0), e.element)
	case ir.Await:
		return e.awaited(e.eval(n.kid(0)))
	case ir.Narrow, ir.Exclude:
		return e.narrow(e.eval(n.kid(0)), n.kid(1), n.op() == ir.Narrow)
	case ir.Wrap:
		if made := e.eval(n.kid(0)); len(made.known()) > 0 || n.number() == 0 {
			return made
		}
		return e.eval(n.kid(1))
	case ir.Global, ir.From, ir.Require, ir.Attribute, ir.Context, ir.Registered:
		return e.load(e.denote(n).orAnything())
	}
	return anything()
}

// each returns the union of f over the concrete values of n.
func (e *evaluator) each(n ref, f func(value) set) set { return e.concrete(e.eval(n)).flatMap(f) }

// load returns the values that the denoted things hold.
func (e *evaluator) load(denoted set) set {
	return denoted.flatMap(func(v value) set {
		if v.kind != declaration {
			return set{v}
		}
		return e.apply(e.eval(v.at), v.env)
	})
}
