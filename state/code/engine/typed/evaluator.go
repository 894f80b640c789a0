package typed

import (
	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
)

// An evaluator computes the values of nodes for the sites of one file, its subject. It memoises
// each result, and its Solver cuts cycles short and bounds the steps that one site may take.
type evaluator struct {
	*resolver
	infer.Solver[outcome]
	other      *evaluator // of the peer language, once a node of that is met
	model      objectModel
	subject    *unit
	includeSet *includeSet // what the subject includes, if its links depend on that
	// indexed says that the evaluator may use derived results.
	indexed bool
	lookups infer.Record[*lookupResult]
	results map[task]*infer.Result[outcome]
	paths   map[string]value
	// The indexes that cannot be shared, as they depend on what the subject includes.
	ownOverloads map[groupKey]*overloadIndex
	overloadSets map[qualifiedName][]referent
	siblings     map[ref]map[string][]ref
}

// A task is one question about a node, which is answered once.
type task struct {
	node ref
	job  job
}

// A job is what a task computes: a [want], for the referents of a name, or one of the following.
type job uint8

const (
	valueJob = job(wantAny) + 1 + iota
	lineageJob
	choiceJob
)

// An outcome has the one part that its task asks for.
type outcome struct {
	value      *value
	referents  []referent
	supertypes []supertype
	choice     *choice
}

func (r *resolver) newEvaluator(subject *unit) *evaluator {
	return r.of(subject.file).ownEvaluator(subject)
}

// ownEvaluator returns one with the rules of r, whichever language the subject is in.
func (r *resolver) ownEvaluator(subject *unit) *evaluator {
	e := &evaluator{
		resolver: r, Solver: infer.NewSolver[outcome](), subject: subject, indexed: r.headers == nil,
		lookups: infer.Record[*lookupResult]{}, results: map[task]*infer.Result[outcome]{}, paths: map[string]value{},
		ownOverloads: map[groupKey]*overloadIndex{}, overloadSets: map[qualifiedName][]referent{}, siblings: map[ref]map[string][]ref{},
	}
	e.model = r.rules.Model.of(e)
	return e
}

// stepsPerSite is how many of a solver's refills a site gets. Each overload costs steps.
const stepsPerSite = 8

// nextSite grants the steps for one more site.
func (e *evaluator) nextSite() {
	for range stepsPerSite {
		if e.Refill(); e.other != nil {
			e.other.Refill()
		}
	}
}

// solve returns the memoised outcome of a task. It is empty if the steps have run out.
func (e *evaluator) solve(t task, compute func() outcome) outcome {
	r := e.results[t]
	if r == nil {
		r = &infer.Result[outcome]{}
		e.results[t] = r
	}
	out, _ := e.Solve(r, compute)
	return out
}

// eval returns the value of an expression, or an instance of a type. The type
// parameters in it stay variables.
func (e *evaluator) eval(n ref) value {
	if !n.exists() {
		return value{}
	}
	out := e.solve(task{n, valueJob}, func() outcome {
		v := e.compute(n)
		return outcome{value: &v}
	})
	if out.value == nil {
		return value{}
	}
	return *out.value
}

// evalIn is eval with the type parameters bound.
func (e *evaluator) evalIn(n ref, env bindings) value { return e.substitute(e.eval(n), env) }

func (e *evaluator) evalAll(n ref, from int) []value {
	values := make([]value, max(0, n.len()-from))
	for i, child := range n.children(from) {
		values[i] = e.eval(child)
	}
	return values
}

// compute is eval without the memo.
func (e *evaluator) compute(n ref) value {
	if e.inPeer(n) {
		return e.evalInPeer(n)
	}
	switch n.op() {
	case ir.Name, ir.Member:
		return e.load(n)
	case ir.TypeName, ir.TypeMember, ir.Path, ir.File, ir.Imported:
		return e.namedType(n, nil)
	case ir.Apply:
		return e.applied(n)
	case ir.Primitive:
		return value{kind: instance, name: n.text()}
	case ir.Null:
		return value{kind: null}
	case ir.Func:
		return value{kind: function, args: e.evalAll(n, 0)}
	case ir.Lambda, ir.Reference, ir.Function:
		return value{kind: closure, decl: n}
	case ir.Type:
		return e.own(n)
	case ir.TypeParameter:
		return value{kind: variable, decl: n}
	case ir.Block:
		return value{kind: namespace, decl: n}
	case ir.Extension, ir.Variable, ir.Alias:
		return e.eval(n.value())
	case ir.Self:
		if n.child(0).op() == ir.Type {
			return value{kind: variable, decl: n.child(0)}
		}
		return e.eval(n.child(0))
	case ir.Static:
		v := e.eval(n.child(0))
		v.static = true
		return v
	case ir.Guess:
		return e.eval(n.child(0)).guessedIf(true)
	case ir.First:
		for _, child := range n.children(0) {
			if v := e.eval(child); v.known() {
				return v
			}
		}
	case ir.Receiving:
		v := e.eval(n.child(0))
		v.outer = bindings{{to: e.eval(n.child(1))}}
		return v
	case ir.Super:
		v := e.model.super(n)
		v.direct = true
		return v
	case ir.Wildcard:
		v := e.path(e.rules.Root)
		v.approximate = true
		return v
	case ir.IfValue:
		if v := e.eval(n.child(0)); v.kind != instance || !v.decl.is(ir.ByValue) {
			return v
		}
		return e.eval(n.child(1))
	case ir.Element:
		v := e.eval(n.child(0))
		v.label = n.text()
		return v
	case ir.Label, ir.Inferred:
		return e.eval(n.child(0))
	case ir.Argument:
		v := e.eval(n.child(0))
		return v.arg(n.number()).guessedIf(v.likely)
	case ir.Unwrapped:
		return e.unwrapAll(e.eval(n.child(0)), n.text())
	case ir.Pointee:
		return e.pointee(e.eval(n.child(0)), n.text())
	case ir.Constant:
		v := e.eval(n.child(0))
		v.constant = true
		return v
	case ir.Arithmetic:
		return e.arithmetic(e.eval(n.child(0)), e.eval(n.child(1)))
	case ir.Call, ir.New:
		return e.result(n)
	case ir.Expected:
		return e.expected(n.child(0), n.number())
	case ir.Given:
		return e.given(n)
	case compact.Union:
		var v value
		for i, final := 0, false; i < n.len() && !final; i++ {
			v, final = e.model.join(v, e.eval(n.child(i)))
		}
		return v
	}
	return value{}
}

// load returns the value of a name.
func (e *evaluator) load(n ref) value {
	referents := e.denote(n, wantValue)
	if len(referents) == 0 {
		return value{}
	}
	switch m := referents[0]; m.sort() {
	case ir.Function:
		return value{kind: closure, decl: n}
	case ir.Variable:
		v := e.evalIn(m.decl.value(), m.env).guessedIf(m.likely)
		v.constant = v.constant || m.on.constant
		return v
	case compact.Unknown:
		if m.value.static {
			return e.model.typeAsValue(m.value)
		}
		return m.value
	}
	return e.model.typeAsValue(e.typeOf(e.pickType(referents, 0), nil))
}

// namedType returns an instance of the type that a node names, with some arguments.
func (e *evaluator) namedType(n ref, args []value) value {
	if n.op() == ir.Primitive || n.op() == ir.TypeParameter {
		v := e.eval(n)
		v.args = args
		return v
	}
	if n.op() == ir.TypeMember {
		if on := e.eval(n.child(1)); on.kind == variable || on.kind == projection || e.rules.AssociatedTypes && on.kind == instance && !on.static {
			return e.project(on, n.text())
		}
	}
	referents := e.denote(n, wantType)
	if len(referents) > 0 {
		return e.typeOf(e.pickType(referents, len(args)), args)
	}
	if n.op() == ir.TypeName {
		return value{kind: instance, name: n.text(), args: args}
	}
	return value{}
}

// pickType returns the one of a name's referents that takes so many type arguments.
func (e *evaluator) pickType(referents []referent, arity int) referent {
	for _, m := range referents {
		if m.decl.generics().len() == arity {
			return m
		}
	}
	if m := referents[0]; e.rules.GenericArity && m.decl.op() == ir.Type {
		return referent{value: value{kind: instance, name: m.decl.text()}} // a library's namesake
	}
	return referents[0]
}

// typeOf returns an instance of the type that a referent is, or the namespace that it is.
func (e *evaluator) typeOf(m referent, args []value) value {
	v := m.value
	switch m.decl.op() {
	case compact.Unknown:
		if v.static = false; v.nameOnly() {
			v.args = args
		}
	case ir.Type:
		v = value{kind: instance, decl: m.decl, args: args, outer: m.env}
	case ir.Alias:
		v = e.evalIn(m.decl.value(), e.bind(m.env, m.decl.generics(), args))
	default:
		v = e.eval(m.decl)
	}
	return v.guessedIf(m.likely)
}

func (e classes) join(a, b value) (value, bool) { return e.commonType(a, b), false }

// commonType returns the nearest type that values of two types both have.
func (e *evaluator) commonType(a, b value) value {
	switch {
	case !b.known() || b.kind == null && a.known():
		return a
	case !a.known() || a.kind == null:
		return b
	case e.fit(b, a) <= Widened:
		return a
	case e.fit(a, b) <= Converted:
		return b
	case e.fit(b, a) == Converted:
		return a
	}
	for _, f := range e.lineage(a) {
		if shared := e.substitute(f.as, e.envOf(a)); e.fit(b, shared) <= Widened {
			return shared.guessedIf(a.likely)
		}
	}
	return a.guessedIf(true)
}

func (e *evaluator) arithmetic(left, right value) value {
	if e.rules.Arithmetic == nil {
		return value{}
	}
	return e.path(e.rules.Arithmetic(left.fullName(), right.fullName())).guessedIf(left.likely || right.likely)
}

// path returns an instance of the type with a full name. A name without dots is a primitive's.
func (e *evaluator) path(full string) value {
	v, ok := e.paths[full]
	if !ok && full != "" {
		v = value{kind: instance, name: full}
		if full != ir.Last(full) {
			if referents := e.atPath(full, wantType, e.subject); len(referents) > 0 {
				v = e.typeOf(referents[0], nil)
			}
		}
		e.paths[full] = v
	}
	return v
}
