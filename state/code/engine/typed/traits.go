package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// traits is the [Traits] model.
type traits struct{ classes }

func (e traits) bareName(n ref, q query) []referent {
	if referents := e.model.inScope(n.child(0), q); len(referents) > 0 {
		return referents
	} else if n.unit.isPrelude() {
		return e.asNamespace(n, q)
	}
	return e.atFile(n, q.want)
}

// imported goes on after a function, since other builds may import others of its name.
func (traits) imported(found []referent) ([]referent, bool) {
	return distinct(found), len(found) == 0 || found[0].decl.op() == ir.Function
}

// member also looks in blanket extensions, and in what the receiver dereferences to.
func (e traits) member(on value, q query) []referent {
	t := on
	for range maxUnwraps {
		if found := e.ownMember(t, q); len(found) > 0 || t.kind == namespace {
			return found
		}
		if found := e.blanket(t, q); len(found) > 0 {
			return found
		}
		inner, ok := e.unwrap(t, e.rules.Deref)
		if !ok || t.static {
			break
		} else if !inner.known() {
			return nil
		}
		t = inner
	}
	// A library's generic type may be a pointer, and a trait may come from another crate.
	if !t.external() || t.nameOnly() && (!t.static && len(t.args) > 0 || e.isGenerated(t)) {
		return nil
	}
	return e.inLibrary(on, t, q)
}

// isGenerated reports whether a type that has only a name must be one that a macro of the checkout
// declares: only a type's own crate may extend it without a trait.
func (e traits) isGenerated(t value) bool {
	return slices.ContainsFunc(e.extensionsOf(t), func(n ref) bool { return !n.unit.isPrelude() && n.inputs().len() == 0 })
}

func (e traits) partsOf(t value) []ref     { return e.extensionsOf(t) }
func (e traits) mayOverride(a, b ref) bool { return sameType(e.traitOf(a), e.traitOf(b)) }
func (traits) excludes(value) bool         { return true }

func (e traits) inherit(supertypes []supertype, base value) []supertype {
	start := len(supertypes)
	if supertypes = e.appendLineage(supertypes, base); len(supertypes) > start {
		supertypes[start].as.outer = base.outer // its associated types
	}
	return supertypes
}

func (traits) typeAsValue(t value) value {
	t.static = false
	return t
}

func (traits) join(a, b value) (value, bool) {
	v := merge(a, b, 0)
	return v, complete(v, 0)
}

func (e traits) typeArgument(parameter ref, args []value, env bindings) value {
	if len(args) > 0 {
		return args[0]
	}
	return e.evalIn(parameter.value(), env)
}

// callEnv lets the arguments of an associated function tell what its type leaves open.
func (traits) callEnv(m *referent) bindings {
	if !m.decl.is(ir.IsStatic) {
		return m.env
	}
	return slices.DeleteFunc(slices.Clone(m.env), func(b binding) bool {
		return (!b.to.known() || len(m.on.args) == 0) && isAmong(value{kind: variable, decl: b.parameter}, m.decl.generics())
	})
}

// breakTie sees no reason in a file's nearness.
func (e traits) breakTie(a, b *candidate) int {
	if a.decl != b.decl && a.decl.is(ir.Prototype) == b.decl.is(ir.Prototype) {
		return 0
	}
	return e.classes.breakTie(a, b)
}

// merge returns a type with its unknown arguments filled in from another: Vec<_> and Vec<u8> give Vec<u8>.
func merge(a, b value, depth int) value {
	if !a.known() {
		return b
	}
	if depth > maxNesting || len(b.args) == 0 || !sameType(a, b) {
		return a
	}
	args := make([]value, max(len(a.args), len(b.args)))
	for i := range args {
		args[i] = merge(a.arg(i), b.arg(i).guessedIf(b.likely), depth+1)
	}
	a.args = args
	return a
}

// complete reports whether merge could add nothing to v.
func complete(v value, depth int) bool {
	return v.known() && (depth > maxNesting || (len(v.args) > 0 || v.kind != instance || !v.decl.generics().exists()) &&
		!slices.ContainsFunc(v.args, func(arg value) bool { return !complete(arg, depth+1) }))
}

// covers reports whether a part of a type holds for t, which an extension for other type arguments does not.
func (e *evaluator) covers(part ref, t value) bool {
	return part.op() != ir.Extension || accepts(e.eval(part), t, 0)
}

// accepts reports whether nothing rules out that a value is of a formal type.
func accepts(formal, actual value, depth int) bool {
	if formal.kind != instance || actual.kind != instance || depth > maxNesting {
		return true
	}
	for i, arg := range formal.args {
		if !accepts(arg, actual.arg(i), depth+1) {
			return false
		}
	}
	return sameType(formal, actual)
}

// blanket returns the members that a type has from an extension of every type within some bounds.
func (e *evaluator) blanket(on value, q query) []referent {
	if !on.known() || on.nameOnly() && on.static || q.want == wantType {
		return nil
	}
	self := on
	self.static = false
	for _, extension := range e.ask(ir.ExtendsKey).nodes {
		parameter, trait := extension.value(), e.eval(extension.inputs().child(0))
		if parameter.op() != ir.TypeParameter || trait.external() || !trait.decl.members(q.name).exists() {
			continue
		}
		template := referent{on: on, likely: on.likely || on.external(), env: e.unify(nil, extension.generics(), e.eval(parameter), self, 0).with(ref{}, self)}
		within := true
		for _, n := range parameter.inputs().children(0) {
			bound := e.eval(n)
			if _, ok := e.as(self, bound); !ok {
				// Which of a library's traits a type has is seldom all known.
				within, template.likely = within && (bound.external() || bound.kind == function && on.kind != instance), true
			}
		}
		if list := extension.members(q.name); within {
			if !list.exists() {
				list = trait.decl.members(q.name)
			}
			return e.entries(nil, e.listed(list), template, q)
		}
	}
	return nil
}

// traitOf returns the trait that a member declares or implements, if any.
func (e *evaluator) traitOf(member ref) value {
	switch owner := member.owner(); {
	case owner.op() == ir.Extension:
		return e.eval(owner.inputs().child(0))
	case owner.op() == ir.Type && owner.is(ir.Abstract):
		return e.own(owner)
	}
	return value{}
}

// callees returns which of a callee's referents a call may run.
func (e traits) callees(callee ref, referents []referent, args []argument) []referent {
	if callee.op() != ir.Member {
		return referents
	}
	if own := e.ofFirstArgument(callee, referents, args); len(own) > 0 {
		referents = own
	}
	if len(referents) == 0 || referents[0].decl.op() != ir.Function {
		return referents
	}
	prefer := func(test func(referent) bool) {
		if len(referents) > 1 && slices.ContainsFunc(referents, test) {
			referents = slices.DeleteFunc(slices.Clone(referents), func(m referent) bool { return !test(m) })
		}
	}
	prefer(func(m referent) bool { _, counts := e.match(m, nil, args); return counts })
	prefer(func(m referent) bool { return m.decl.is(ir.Inherent) })
	// A generic trait may have other implementations, in another crate.
	referents = slices.DeleteFunc(slices.Clone(referents), func(m referent) bool {
		return m.decl.owner().op() == ir.Extension && !m.decl.unit.isPrelude() && len(e.traitOf(m.decl).args) > 0 && e.suits(m, args) == Never
	})
	prefer(func(m referent) bool { return e.suits(m, args) != Never })
	prefer(func(m referent) bool { return e.suits(m, args) == Same })
	prefer(func(m referent) bool { return e.isInScope(e.traitOf(m.decl), callee.child(0)) })
	return referents
}

// ofFirstArgument returns the method that a call such as Trait::method(x) runs on x.
func (e *evaluator) ofFirstArgument(callee ref, referents []referent, args []argument) []referent {
	named := e.eval(callee.child(1))
	if !named.static || named.kind != instance || len(args) == 0 || len(referents) == 0 ||
		referents[0].decl.exists() && !referents[0].decl.inputs().child(0).is(ir.Receiver) {
		return nil
	}
	var own []referent
	for _, m := range withOverloads(e.model.member(args[0].value, query{name: callee.text(), want: wantCallee, from: callee.unit}), args[1:]) {
		if m.decl.inputs().child(0).is(ir.Receiver) && (sameType(m.on, named) || sameType(e.traitOf(m.decl), named)) {
			m.on.static = true
			own = append(own, m)
		}
	}
	return own
}

// suits says how some arguments fit a function, where nothing converts.
func (e *evaluator) suits(m referent, args []argument) Fit {
	k, counts := e.match(m, nil, args)
	if !counts {
		return Never
	}
	fit := Same
	for i := len(k.args) - len(args); i < len(k.args); i++ {
		switch formal, actual := k.formals[i], k.args[i].value; {
		case !accepts(formal, actual, 0):
			return Never
		case actual.known() && !sameType(formal, actual):
			fit = Undecided
		}
	}
	return fit
}

// isInScope reports whether the methods of a trait can be called in a scope.
func (e *evaluator) isInScope(trait value, scope ref) bool {
	for s := scope; s.exists(); s = s.owner() {
		if s.op() == ir.Extension && sameType(e.eval(s.inputs().child(0)), trait) {
			return true
		}
	}
	name := ir.Last(trait.fullName())
	return slices.ContainsFunc([]string{name, "_" + name}, func(name string) bool { // or imported without its name
		found := e.model.inScope(scope, query{name: name, want: wantType, from: scope.unit})
		return len(found) > 0 && sameType(e.typeOf(found[0], nil), trait)
	})
}

// areVariants reports whether the functions of one name each belong to a build of their own.
// Outside a type, no build could have two.
func (traits) areVariants(all []referent) bool {
	return len(all) > 1 && !slices.ContainsFunc(all, func(m referent) bool {
		return m.decl.op() != ir.Function || m.decl.owner().hasMembers() && !m.decl.is(ir.Conditional)
	})
}

// qualifiedName adds to a name's functions those in the other modules that its qualifier means.
func (e traits) qualifiedName(n ref, on value, q query) []referent {
	found := e.model.member(on, q)
	if len(found) == 0 || found[0].decl.op() != ir.Function || found[0].decl.owner().hasMembers() {
		return found
	}
	for i, module := range e.denote(n.child(1), wantType) {
		if i > 0 && module.decl.op() == ir.Block {
			found = append(found, e.inBlock(module.decl, q)...)
		}
	}
	return distinct(found)
}

// distinct drops the repeats of a declaration, and beside an exported one those that are not.
func distinct(found []referent) []referent {
	if len(found) < 2 {
		return found
	}
	exported := slices.ContainsFunc(found, func(m referent) bool { return m.decl.op() == ir.Function && !m.decl.is(ir.FileLocal) })
	var kept []referent
	for _, m := range found {
		if (!exported || !m.decl.is(ir.FileLocal)) && !slices.ContainsFunc(kept, func(k referent) bool { return k.decl == m.decl }) {
			kept = append(kept, m)
		}
	}
	return kept
}
