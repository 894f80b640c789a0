package typed

import "github.com/roost/roost/state/code/engine/typed/ir"

// A Fit is how well a value suits a type. Lower is better.
type Fit uint8

// The fits.
const (
	Same      Fit = iota
	Widened       // it is of a subtype, or a narrower number
	Converted     // by boxing, or by a conversion that a type declares
	Undecided
	Never
)

func (e *evaluator) fit(v, to value) Fit { return e.fitFree(v, to, ref{}, 0) }

// fitFree is fit for a type in which some type parameters may be anything within their bounds.
func (e *evaluator) fitFree(v, to value, free ref, depth int) Fit {
	switch {
	case !v.known() || !to.known() || v.kind == projection || to.kind == projection || depth > maxNesting:
		return Undecided
	case isAmong(to, free):
		return e.fitBounds(v, to, free, depth)
	case v.kind == closure:
		return e.fitClosure(v.decl, to)
	}
	fit := e.fitType(v, to, free, depth)
	if fit == Never && depth == 0 && (e.converts(v, v, to) || e.converts(to, v, to)) {
		return Converted
	}
	if fit == Never && (v.approximate || to.approximate) {
		return Undecided
	}
	return fit
}

func (e *evaluator) fitBounds(v, parameter value, free ref, depth int) Fit {
	fit := Widened
	if e.rules.GenericArity || e.rules.Root == "" {
		fit = Same // the parameter becomes the argument's own type
	} else if depth == 0 {
		fit = max(fit, e.fitFree(v, e.path(e.rules.Root), free, depth+1))
	}
	for _, n := range parameter.decl.inputs().children(0) {
		bound := e.eval(n)
		bound.args = nil
		if within := e.fitFree(v, bound, free, depth+1); within > Widened {
			fit = max(fit, within)
		}
	}
	return fit
}

func (e *evaluator) fitType(v, to value, free ref, depth int) Fit {
	if e.rules.Converts != nil && (v.external() || to.external()) && !sameType(v, to) {
		if fit := e.rules.Converts(v.fullName(), to.fullName()); fit != Undecided {
			return fit
		}
	}
	switch {
	case v.kind == null && to.kind == instance && to.decl.is(ir.ByValue):
		return Never
	case v.kind == null:
		return Widened
	case to.kind == variable:
		return e.fitVariable(v, to, depth)
	case to.kind != instance || v.kind == function:
		return Undecided
	}
	view, ok := e.as(v, to)
	if !ok {
		return e.fitUnrelated(v, to)
	}
	fit := Widened
	if sameType(v, to) && !v.approximate {
		fit = Same
	}
	for i, arg := range to.args {
		if !view.arg(i).known() || !arg.known() || e.isWildcard(arg) {
			continue
		}
		if e.differsByValue(view.arg(i), arg) || arg.kind == variable && !sameType(e.boxed(view.arg(i)), view.arg(i)) {
			return Never
		}
		switch e.fitFree(view.arg(i), arg, free, depth+1) {
		case Same:
		case Never, Converted:
			// The argument may be one that goes the other way, as a comparator's does.
			if to.fullName() == e.rules.Array || e.fitFree(arg, view.arg(i), ref{}, depth+1) == Never && !isAmong(arg, free) {
				return Never
			}
			fallthrough
		default:
			fit = Widened
		}
	}
	return fit
}

// differsByValue reports whether two type arguments differ and one is a primitive, which
// has no subtypes, whatever it converts to.
func (e *evaluator) differsByValue(a, b value) bool {
	if e.rules.Root == "" || a.kind != instance || b.kind != instance || a.approximate || b.approximate || sameType(a, b) {
		return false
	}
	return a.decl.is(ir.ByValue) || e.rules.Converts != nil && e.rules.Converts(a.fullName(), b.fullName()) != Undecided
}

func (e *evaluator) fitVariable(v, to value, depth int) Fit {
	if sameType(v, to) {
		return Same
	}
	if v.kind == variable && v.decl.op() == ir.TypeParameter {
		for _, bound := range v.decl.inputs().children(0) {
			if e.fitFree(e.eval(bound), to, ref{}, depth+1) <= Widened {
				return Widened
			}
		}
	}
	if e.rules.Root == "" { // a template's parameter may be any type
		return Undecided
	}
	return Never
}

// fitUnrelated is fit for a type that v is not known to extend.
func (e *evaluator) fitUnrelated(v, to value) Fit {
	switch {
	case to.fullName() == e.rules.Root:
		return Widened
	case v.kind == variable && e.rules.Root == "":
		return Undecided
	case !to.external():
		return Never // a library's type extends none of the checkout's
	case !to.nameOnly() && to.decl.is(ir.Closed):
		return Never
	}
	for _, t := range e.upperBounds(v) {
		for _, f := range e.lineage(t) {
			// The prelude gives all the bases that it has types for.
			if f.as.nameOnly() || to.nameOnly() && f.as.external() && f.as.fullName() != e.rules.Root && !f.scope.is(ir.Closed) {
				return Undecided
			}
		}
	}
	return Never
}

// converts reports whether a type declares a conversion of v to another.
func (e *evaluator) converts(owner, v, to value) bool {
	for _, m := range e.model.declaredMember(owner, query{name: ir.Conversion, want: wantAny}) {
		if t := e.functionType(m.decl, m.env); e.fitFree(v, t.arg(1), ref{}, 1) <= Widened && sameType(t.arg(0), to) {
			return true
		}
	}
	return false
}

func (e *evaluator) fitClosure(n ref, to value) Fit {
	signature := e.signature(to)
	switch {
	case !signature.known() && e.rules.Converts != nil && e.rules.Converts("", to.fullName()) == Never:
		return Never
	case !signature.known() && (to.nameOnly() || to.kind == variable):
		return Undecided
	case !signature.known():
		return Never
	case n.op() != ir.Lambda:
		if n.op() == ir.Reference {
			n = n.child(callCallee)
		}
		if c := e.chooseReferred(n, value{kind: function, args: make([]value, len(signature.args))}); c.best == nil && len(c.all) > 0 && !c.all[0].decl.unit.isPrelude() {
			return Never
		}
	case e.rules.ImplicitParameter && lambdaArity(n) == 0 && len(signature.args) == 2:
	case lambdaArity(n) != len(signature.args)-1:
		return Never
	case givesNothing(n) != (signature.arg(0).fullName() == ir.Void):
		return Converted // an expression may be a statement, and a block may only throw
	}
	return Widened
}
