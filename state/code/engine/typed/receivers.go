package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// inCompanion looks in the companions of a type and of its ancestors.
func (e *evaluator) inCompanion(on value, q query) []meaning {
	if !e.rules.Receivers || q.want == wantType {
		return nil
	}
	for _, f := range e.lineage(on) {
		for _, companion := range e.evalAll(f.scope.members(ir.Companion), 0) {
			if found := e.declaredMember(companion, q); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// inReceiver looks a bare name up in a type around it, or in an implicit receiver.
func (e *evaluator) inReceiver(scope ref, q query) []meaning {
	if scope.op() == ir.Extension && q.want == wantType {
		return nil
	}
	on := e.eval(scope)
	found := e.declaredMember(on, q)
	if len(found) == 0 || q.want == wantCallee && found[0].decl.op() == ir.Function {
		for _, m := range e.inCompanion(on, q) {
			m.depth += maxLineage
			found = append(found, m)
		}
	}
	return found
}

// isOpaque reports whether an implicit receiver is of a library's type, whose members are not known.
func (e *evaluator) isOpaque(scope ref) bool { return e.eval(scope).foreign() }

// withoutExtending leaves out the functions that need a receiver which a name does not give.
func withoutExtending(meanings []meaning) []meaning {
	return slices.DeleteFunc(slices.Clone(meanings), func(m meaning) bool { return m.decl.is(ir.Extending) })
}

// onImplicit returns the extending function that a bare name calls on the innermost
// receiver that suits one, or nil.
func (e *evaluator) onImplicit(callee ref, generics []value, args []argument) *choice {
	if len(e.ask(ir.ExtendingKey+callee.text()).nodes) == 0 {
		return nil
	}
	for scope := callee.kid(0); scope.exists(); scope = scope.owner() {
		if !scope.hasMembers() {
			continue
		}
		if on := e.eval(scope); on.known() {
			if c := e.overload(e.extending(callee.kid(0), on, callee.text(), args), generics, args); c.best != nil {
				c.best.likely = c.best.likely || c.best.fits[0] == Undecided
				return c
			}
		}
	}
	return nil
}

// extendingProperty returns the one that a Member means, if its receiver declares none.
func (e *evaluator) extendingProperty(member ref, on value, q query) []meaning {
	if !e.rules.Receivers || q.want != wantValue || !on.known() || on.static || on.kind == namespace {
		return nil
	}
	for _, m := range e.extending(member.kid(0), on, q.name, nil) {
		if m.decl.op() != ir.Variable || len(e.declaredMember(on, q)) > 0 {
			continue
		}
		if fit := e.fitFree(on, e.eval(m.decl.inputs().kid(0).value()), m.decl.generics(), 0); fit != Never {
			m.likely = m.likely || fit == Undecided
			return []meaning{m}
		}
	}
	return nil
}
