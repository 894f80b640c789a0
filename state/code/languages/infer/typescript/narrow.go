package typescript

import (
	"slices"

	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// narrow returns what is left of values after a test has held, or failed.
func (e *evaluator) narrow(values set, test ref, held bool) set {
	var types set
	switch test.op() {
	case ir.Equals:
		return e.discriminate(values, test, held)
	case ir.InstanceOf:
		types = e.each(test.kid(0), func(c value) set { return e.instanceOf(c, ref{}) })
	case ir.Call:
		types = e.guarded(test)
	}
	if types = e.concrete(types).known(); len(types) == 0 {
		return values
	}
	candidates := e.concrete(values)
	kept := candidates.filter(func(v value) bool { return (e.fits(v, types) == always) == held })
	switch {
	case len(kept) > 0:
		return kept
	case !held:
		return values
	}
	types = types.changed(func(t *value) { t.open = true })
	// An unrelated type is added to the one that the value had.
	if len(candidates) == 1 && candidates[0].kind == instance && e.fits(types[0], candidates) != always && types[0].kind == instance &&
		types[0].at.op() == ir.Object {
		return types.with(candidates...)
	}
	return types
}

// guarded returns the type that a call, if it is true, proves its first argument to be.
func (e *evaluator) guarded(call ref) set {
	return e.each(call.kid(ir.CallCallee), func(callee value) set {
		return e.signatures(callee, false).flatMap(func(f value) set {
			signature := signatureFor(f.at, call.len()-ir.CallArguments)
			if claim := signature.kid(ir.SignatureResult); claim.op() == ir.Predicate && claim.number() == 0 {
				return e.apply(e.eval(claim.kid(0)), f.env.andThen(e.callScope(f, signature, signature.kid(ir.SignatureTypes), call, -1)))
			}
			return nil
		})
	})
}

// discriminate keeps the members of a union whose tag may, or need not, equal a literal.
func (e *evaluator) discriminate(values set, test ref, held bool) set {
	isVague := func(v value) bool { return v.kind != literal }
	wanted := e.eval(test.kid(0))
	if len(wanted) == 0 || slices.ContainsFunc(wanted, isVague) {
		return values
	}
	candidates := e.concrete(values)
	if len(candidates) < 2 {
		return values
	}
	return candidates.filter(func(v value) bool {
		tags := e.concrete(e.load(e.member(v, test.text())))
		return len(tags) == 0 || slices.ContainsFunc(tags, func(tag value) bool {
			return isVague(tag) || (e.fits(tag, wanted) == always) == held
		})
	})
}
