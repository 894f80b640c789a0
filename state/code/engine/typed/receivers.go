package typed

import (
	"cmp"
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// receivers is the [Receivers] model.
type receivers struct{ classes }

func (receivers) areVariants(all []referent) bool { return areConditional(all) }

func (e receivers) member(on value, q query) []referent {
	if on.static && on.kind != namespace {
		if found := e.inCompanion(on, q); len(found) > 0 {
			return found
		}
	}
	return e.classes.member(on, q)
}

// inCompanion looks in the companions of a type and of its ancestors.
func (e *evaluator) inCompanion(on value, q query) []referent {
	if q.want == wantType {
		return nil
	}
	for _, f := range e.lineage(on) {
		for _, companion := range e.evalAll(f.scope.members(ir.Companion), 0) {
			if found := e.model.declaredMember(companion, q); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// inType also looks in an implicit receiver, which is opaque if it is of a library's type.
func (e receivers) inType(scope ref, q query) ([]referent, bool) {
	if scope.op() == ir.Extension && q.want == wantType {
		return nil, false
	}
	on := e.eval(scope)
	// A class does not inherit the types that are nested in an interface.
	found := slices.DeleteFunc(e.model.declaredMember(on, q), func(m referent) bool {
		return m.depth > 0 && m.decl.op() == ir.Type && m.decl.owner().symbol().Def != nil && m.decl.owner().symbol().Def.Kind == lang.Interface
	})
	if len(found) == 0 || q.want == wantCallee && found[0].decl.op() == ir.Function {
		for _, m := range e.inCompanion(on, q) {
			m.depth += maxLineage
			found = append(found, m)
		}
	}
	return found, scope.op() == ir.Extension && on.nameOnly()
}

// callees leaves out the functions that need a receiver which a name does not give.
func (receivers) callees(_ ref, referents []referent, _ []argument) []referent {
	return slices.DeleteFunc(slices.Clone(referents), func(m referent) bool { return m.decl.is(ir.Extending) })
}

// reconsider takes a library's capitalised function for a constructor, and tries the extending
// functions of the implicit receivers on a bare name that nothing else suits.
func (e receivers) reconsider(c *choice, callee ref, generics []value, args []argument) *choice {
	if m := c.named; m != nil && !m.decl.exists() && m.value.nameOnly() && capitalised(callee.text()) {
		c.named, c.constructed = nil, value{kind: instance, name: m.value.name, args: generics}
	}
	if c.best != nil && c.best.mismatched && c.best.likely {
		c.best = nil // a nearer receiver may have one that suits
	}
	if callee.op() == ir.Name && (c.failed() || c.best != nil && c.best.decl.unit.isPrelude() && !c.best.on.known() && !c.constructed.known()) {
		return cmp.Or(e.onImplicit(callee, generics, args), c)
	}
	return c
}

// onImplicit returns the extending function that a bare name calls on the innermost
// receiver that suits one, or nil.
func (e *evaluator) onImplicit(callee ref, generics []value, args []argument) *choice {
	if len(e.ask(ir.ExtendingKey+callee.text()).nodes) == 0 {
		return nil
	}
	for scope := callee.child(0); scope.exists(); scope = scope.owner() {
		if !scope.hasMembers() {
			continue
		}
		if on := e.eval(scope); on.known() {
			if c := e.overload(e.extending(callee.child(0), on, callee.text(), args), generics, args); c.best != nil {
				c.best.likely = c.best.likely || c.best.fits[0] == Undecided
				return c
			}
		}
	}
	return nil
}

// qualifiedName takes an extending property, if the receiver declares none.
func (e receivers) qualifiedName(member ref, on value, q query) []referent {
	if q.want != wantValue || !on.known() || on.static || on.kind == namespace {
		return e.model.member(on, q)
	}
	for _, m := range e.extending(member.child(0), on, q.name, nil) {
		if m.decl.op() != ir.Variable || len(e.model.declaredMember(on, q)) > 0 {
			continue
		}
		if fit := e.fitFree(on, e.eval(m.decl.inputs().child(0).value()), m.decl.generics(), 0); fit != Never {
			m.likely = m.likely || fit == Undecided
			return []referent{m}
		}
	}
	return e.model.member(on, q)
}
