package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// traits is the [Traits] model.
type traits struct{ classes }

func (e traits) bareName(n ref, q query) []meaning {
	if meanings := e.model.inScope(n.kid(0), q); len(meanings) > 0 {
		return meanings
	} else if n.unit.isPrelude() {
		return e.asNamespace(n, q)
	}
	return e.atFile(n, q.want)
}

// imported goes on after a function, since other builds may import others of its name.
func (traits) imported(found []meaning) ([]meaning, bool) {
	return distinct(found), len(found) == 0 || found[0].decl.op() == ir.Function
}

// member also looks in blanket extensions, and in what the receiver dereferences to.
func (e traits) member(on value, q query) []meaning {
	t := on
	for range maxPeels {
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
	// A library's generic type may be a pointer, and a trait may come from out of sight.
	if !t.external() || t.foreign() && !t.static && len(t.args) > 0 {
		return nil
	}
	return e.inLibrary(on, t, q)
}

func (e traits) partsOf(t value) []ref     { return e.extensionsOf(t) }
func (e traits) mayOverride(a, b ref) bool { return sameType(e.traitOf(a), e.traitOf(b)) }
func (traits) excludes(value) bool         { return true }

func (e traits) inherit(facets []facet, base value) []facet {
	start := len(facets)
	if facets = e.appendLineage(facets, base); len(facets) > start {
		facets[start].as.outer = base.outer // its associated types
	}
	return facets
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
func (traits) callEnv(m *meaning) bindings {
	if !m.decl.is(ir.IsStatic) {
		return m.env
	}
	return slices.DeleteFunc(slices.Clone(m.env), func(b binding) bool {
		return (!b.to.known() || len(m.on.args) == 0) && isAmong(value{kind: variable, decl: b.parameter}, m.decl.generics())
	})
}

// compareTwins sees no reason in a file's nearness.
func (e traits) compareTwins(a, b *candidate) int {
	if a.decl != b.decl && a.decl.is(ir.Prototype) == b.decl.is(ir.Prototype) {
		return 0
	}
	return e.classes.compareTwins(a, b)
}

// merge returns the first of two accounts of one type, with its gaps filled from the other.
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
func (e *evaluator) blanket(on value, q query) []meaning {
	if !on.known() || on.foreign() && on.static || q.want == wantType {
		return nil
	}
	self := on
	self.static = false
	for _, extension := range e.ask(ir.ExtendsKey).nodes {
		parameter, trait := extension.value(), e.eval(extension.inputs().kid(0))
		if parameter.op() != ir.TypeParameter || trait.external() || !trait.decl.members(q.name).exists() {
			continue
		}
		like := meaning{on: on, likely: on.likely || on.external(), env: e.unify(nil, extension.generics(), e.eval(parameter), self, 0).with(ref{}, self)}
		within := true
		for _, n := range parameter.inputs().kids(0) {
			bound := e.eval(n)
			if _, ok := e.as(self, bound); !ok {
				// Which of a library's traits a type has is seldom all known.
				within, like.likely = within && (bound.external() || bound.kind == function && on.kind != instance), true
			}
		}
		if list := extension.members(q.name); within {
			if !list.exists() {
				list = trait.decl.members(q.name)
			}
			return e.entries(nil, e.listed(list), like, q)
		}
	}
	return nil
}

// traitOf returns the trait that a member declares or implements, if any.
func (e *evaluator) traitOf(member ref) value {
	switch owner := member.owner(); {
	case owner.op() == ir.Extension:
		return e.eval(owner.inputs().kid(0))
	case owner.op() == ir.Type && owner.is(ir.Abstract):
		return e.own(owner)
	}
	return value{}
}

// callees returns which of a callee's meanings a call may run.
func (e traits) callees(callee ref, meanings []meaning, args []argument) []meaning {
	if callee.op() != ir.Member {
		return meanings
	}
	if own := e.ofFirstArgument(callee, meanings, args); len(own) > 0 {
		meanings = own
	}
	if len(meanings) == 0 || meanings[0].decl.op() != ir.Function {
		return meanings
	}
	prefer := func(test func(meaning) bool) {
		if len(meanings) > 1 && slices.ContainsFunc(meanings, test) {
			meanings = slices.DeleteFunc(slices.Clone(meanings), func(m meaning) bool { return !test(m) })
		}
	}
	prefer(func(m meaning) bool { _, counts := e.match(m, nil, args); return counts })
	prefer(func(m meaning) bool { return m.decl.is(ir.Inherent) })
	// A generic trait may have other implementations, out of sight.
	meanings = slices.DeleteFunc(slices.Clone(meanings), func(m meaning) bool {
		return m.decl.owner().op() == ir.Extension && !m.decl.unit.isPrelude() && len(e.traitOf(m.decl).args) > 0 && e.suits(m, args) == Never
	})
	prefer(func(m meaning) bool { return e.suits(m, args) != Never })
	prefer(func(m meaning) bool { return e.suits(m, args) == Same })
	prefer(func(m meaning) bool { return e.inSight(e.traitOf(m.decl), callee.kid(0)) })
	return meanings
}

// ofFirstArgument returns the method that a call such as Trait::method(x) runs on x.
func (e *evaluator) ofFirstArgument(callee ref, meanings []meaning, args []argument) []meaning {
	named := e.eval(callee.kid(1))
	if !named.static || named.kind != instance || len(args) == 0 || len(meanings) == 0 ||
		meanings[0].decl.exists() && !meanings[0].decl.inputs().kid(0).is(ir.Receiver) {
		return nil
	}
	var own []meaning
	for _, m := range withOverloads(e.model.member(args[0].value, query{name: callee.text(), want: wantCallee, from: callee.unit}), args[1:]) {
		if m.decl.inputs().kid(0).is(ir.Receiver) && (sameType(m.on, named) || sameType(e.traitOf(m.decl), named)) {
			m.on.static = true
			own = append(own, m)
		}
	}
	return own
}

// suits says how some arguments fit a function, where nothing converts.
func (e *evaluator) suits(m meaning, args []argument) Fit {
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

// inSight reports whether the methods of a trait can be called in a scope.
func (e *evaluator) inSight(trait value, scope ref) bool {
	for s := scope; s.exists(); s = s.owner() {
		if s.op() == ir.Extension && sameType(e.eval(s.inputs().kid(0)), trait) {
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
func (traits) areVariants(all []meaning) bool {
	return len(all) > 1 && !slices.ContainsFunc(all, func(m meaning) bool {
		return m.decl.op() != ir.Function || m.decl.owner().hasMembers() && !m.decl.is(ir.Conditional)
	})
}

// qualifiedName adds to a name's functions those in the other modules that its qualifier means.
func (e traits) qualifiedName(n ref, on value, q query) []meaning {
	found := e.model.member(on, q)
	if len(found) == 0 || found[0].decl.op() != ir.Function || found[0].decl.owner().hasMembers() {
		return found
	}
	for i, module := range e.denote(n.kid(1), wantType) {
		if i > 0 && module.decl.op() == ir.Block {
			found = append(found, e.inBlock(module.decl, q)...)
		}
	}
	return distinct(found)
}

// distinct drops the repeats of a declaration, and beside an exported one those that are not.
func distinct(found []meaning) []meaning {
	if len(found) < 2 {
		return found
	}
	exported := slices.ContainsFunc(found, func(m meaning) bool { return m.decl.op() == ir.Function && !m.decl.is(ir.FileLocal) })
	var kept []meaning
	for _, m := range found {
		if (!exported || !m.decl.is(ir.FileLocal)) && !slices.ContainsFunc(kept, func(k meaning) bool { return k.decl == m.decl }) {
			kept = append(kept, m)
		}
	}
	return kept
}
