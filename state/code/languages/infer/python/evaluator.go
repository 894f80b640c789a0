package python

import (
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// An evaluator works out values for the sites of one file.
type evaluator struct {
	infer.Solver[set]
	infer.Record[location]
	locator *locator
	current *unit // the file being resolved
	units   map[string]*unit
	orders  map[ref][]value
	// ordering counts the classes whose orders are being computed, each a base of the last.
	ordering int
}

// A task is one of the two things that can be asked of a node.
type task struct {
	id     ir.ID
	denote bool
}

type result = infer.Result[set]

func newEvaluator(l *locator, f *lang.File) *evaluator {
	e := &evaluator{
		locator: l,
		units:   map[string]*unit{},
		Record:  infer.Record[location]{},
		orders:  map[ref][]value{},
		Solver:  infer.NewSolver[set](),
	}
	e.current = e.unit(f)
	return e
}

func (e *evaluator) unit(f *lang.File) *unit {
	u := e.units[f.Path]
	if u == nil {
		u = &unit{IR: ir.Open(f.Facts.Private), file: f, results: map[task]*result{}}
		e.units[f.Path] = u
	}
	return u
}

// memoised computes a task once. A task that meets itself sees what it has so far.
func (e *evaluator) memoised(n ref, denote bool, compute func(*evaluator, ref, *result) set) set {
	r := n.unit.results[task{n.id, denote}]
	if r == nil {
		r = &result{}
		n.unit.results[task{n.id, denote}] = r
	}
	if values, ok := e.Solve(r, func() set { return compute(e, n, r) }); ok {
		return values
	}
	return anything()
}

// denote returns what n names: definitions that are not yet loaded, and modules.
func (e *evaluator) denote(n ref) set {
	switch n.op() {
	case ir.Variable, ir.Alias, ir.Field:
		return set{{kind: variable, at: n}}
	case ir.Property:
		return set{{kind: property, at: n}}
	case ir.Class:
		return set{{kind: class, at: n}}
	case ir.Function, ir.Static, ir.ClassMethod:
		return set{{kind: function, at: n}}
	case ir.Union, ir.Overloads, ir.Narrow, ir.Exclude,
		ir.Global, ir.Module, ir.From, ir.Attribute, ir.Argument:
		return e.memoised(n, true, (*evaluator).denoteName)
	}
	return set{{kind: local, at: n}}
}

func (e *evaluator) denoteName(n ref, partial *result) set {
	switch n.op() {
	case ir.Narrow, ir.Exclude:
		return e.denote(n.kid(0))
	case ir.Global:
		return e.global(n.unit, n.text())
	case ir.Module:
		return e.module(n)
	case ir.From:
		return e.imported(n)
	case ir.Attribute:
		return e.members(e.eval(n.kid(0)), n.text())
	case ir.Argument:
		return e.eval(n.kid(0)).flatMap(func(v value) set { return e.keywordField(v, n.text()) })
	}
	for i := range n.len() {
		for _, v := range e.denote(n.kid(i)) {
			if n.op() == ir.Overloads {
				v.overloads = n.id
			}
			partial.Values = partial.Values.with(v)
		}
	}
	return partial.Values
}

// eval returns the values that n may have.
func (e *evaluator) eval(n ref) set {
	switch n.op() {
	case ir.Unknown:
		return anything()
	case ir.None:
		return nil
	case ir.Self:
		return set{{kind: instance, at: n.kid(0), open: true, self: true}}
	case ir.SelfClass:
		return set{{kind: class, at: n.kid(0), open: true, self: true}}
	case ir.Function, ir.Class, ir.Static, ir.ClassMethod:
		return e.denote(n)
	}
	return e.memoised(n, false, (*evaluator).compute)
}

func (e *evaluator) compute(n ref, partial *result) set {
	switch n.op() {
	case ir.Variable, ir.Alias, ir.Field, ir.Local, ir.Keyword, ir.Holding:
		return e.eval(n.kid(0))
	case ir.Union:
		for i := range n.len() {
			partial.Values = partial.Values.with(e.eval(n.kid(i))...)
		}
		return partial.Values
	case ir.Parameter:
		return e.parameter(n)
	case ir.TypeVar:
		return set{value{kind: typeVar, at: n}.withArguments(e.instances(e.eval(n.kid(0))))}
	case ir.Builtin:
		return objectOf(n.text(), e.evalKids(n, 0)...)
	case ir.Text:
		return objectOf("str")
	case ir.Tuple:
		return tupleOf(e.evalKids(n, 0)...)
	case ir.Instance:
		return e.instances(e.eval(n.kid(0)))
	case ir.Assigned:
		return assigned(e.eval(n.kid(0)), e.eval(n.kid(1)))
	case ir.Narrow:
		return e.narrow(e.eval(n.kid(0)), e.instances(e.eval(n.kid(1))))
	case ir.Exclude:
		return e.exclude(e.eval(n.kid(0)), e.instances(e.eval(n.kid(1))))
	case ir.Super:
		return e.super(n)
	case ir.Call:
		return e.eval(n.kid(0)).flatMap(func(callee value) set { return e.call(callee, n) })
	case ir.Index, ir.Item, ir.Slice:
		return e.eval(n.kid(0)).flatMap(func(v value) set { return e.index(v, n) })
	case ir.Element:
		return e.elements(e.eval(n.kid(0)))
	case ir.Await:
		return e.eval(n.kid(0)).flatMap(awaited)
	case ir.Enter:
		return e.eval(n.kid(0)).flatMap(e.entered)
	case ir.Operator:
		return e.operate(n)
	}
	return e.load(e.denote(n))
}

func (e *evaluator) evalKids(n ref, from int) []set {
	var sets []set
	for i := from; i < n.len(); i++ {
		sets = append(sets, e.eval(n.kid(i)))
	}
	return sets
}

// load returns the values that the denoted things hold.
func (e *evaluator) load(denoted set) set {
	return denoted.flatMap(func(v value) set {
		switch v.kind {
		case variable, local:
			return e.loadMember(v)
		case property:
			if getter := v.at.kid(0); getter.op() == ir.Function {
				return e.result(value{kind: function, at: getter, bound: v.bound}, ref{})
			}
			return anything()
		}
		return set{v}
	})
}

func (e *evaluator) parameter(n ref) set {
	if declared := n.kid(0); declared.id != 0 {
		return e.eval(declared)
	}
	if provided := e.requested(n.kid(ir.ParameterRequest)); len(provided) > 0 {
		return provided
	}
	passed := set{{kind: parameter, at: n}}
	for _, fallback := range e.eval(n.kid(1)) {
		if fallback.kind == class || fallback.kind == instance || fallback.kind == function {
			passed = passed.with(fallback)
		}
	}
	return passed
}
