package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// This file has what differs under [Lookup.Traits].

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

// applied returns the value of an Apply. A Label among its arguments fixes an associated
// type, as in Iterator<Item = T>, and is kept as a binding of that node.
func (e *evaluator) applied(n ref) value {
	var args []value
	var fixed bindings
	for _, kid := range n.kids(1) {
		if kid.op() == ir.Label {
			fixed = append(fixed, binding{kid, e.eval(kid)})
		} else {
			args = append(args, e.eval(kid))
		}
	}
	v := e.namedType(n.kid(0), args)
	v.outer = append(slices.Clip(v.outer), fixed...)
	return v
}

// fixed returns the associated type of a name that v's own spelling gives.
func (v value) fixed(name string) (value, bool) {
	for _, b := range v.outer {
		if b.parameter.op() == ir.Label && b.parameter.text() == name {
			return b.to, true
		}
	}
	return value{}, false
}

// project returns the member type of a name that a type has.
func (e *evaluator) project(on value, name string) value {
	if on.static = false; e.Exhausted() {
		return value{}
	}
	e.Descend()
	defer e.Ascend()
	for _, t := range e.upper(on) {
		if v, ok := t.fixed(name); ok {
			return v.guessedIf(on.likely)
		}
		for _, f := range e.lineage(t) {
			if v, ok := f.as.fixed(name); ok {
				return e.substitute(v, e.envOf(t)).guessedIf(on.likely)
			}
		}
	}
	found := e.declaredMember(on, query{name: name, want: wantType})
	abstract := len(found) > 0 && found[0].decl.op() == ir.Alias && !found[0].decl.value().exists()
	switch {
	case on.kind == variable || on.kind == projection, abstract && found[0].decl.inputs().exists():
		return value{kind: projection, name: name, args: []value{on}}
	case len(found) > 0:
		return e.typeOf(found[0], nil)
	}
	if inner, ok := e.unwrap(on, e.rules.Deref); ok && inner.known() {
		return e.project(inner, name)
	}
	return value{}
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
	if !e.rules.Traits || !on.known() || on.foreign() && on.static || q.want == wantType {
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

// implementations returns which of a callee's meanings a call may run.
func (e *evaluator) implementations(callee ref, meanings []meaning, args []argument) []meaning {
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
	prefer(func(m meaning) bool { return m.decl.is(ir.Private) }) // the type's own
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
	for _, m := range withOverloads(e.member(args[0].value, query{name: callee.text(), want: wantCallee, from: callee.unit}), args[1:]) {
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
		found := e.inScope(scope, query{name: name, want: wantType, from: scope.unit})
		return len(found) > 0 && sameType(e.typeOf(found[0], nil), trait)
	})
}

// twins reports whether the functions of one name each belong to a build of their own.
// Outside a type, no build could have two.
func (e *evaluator) twins(all []meaning) bool {
	if e.rules.Loads || e.rules.Receivers {
		return len(all) > 1 && !slices.ContainsFunc(all, func(m meaning) bool { return !m.decl.is(ir.Conditional) })
	}
	return e.rules.Traits && len(all) > 1 && !slices.ContainsFunc(all, func(m meaning) bool {
		return m.decl.op() != ir.Function || m.decl.owner().hasMembers() && !m.decl.is(ir.Conditional)
	})
}

// inTwinModules adds to a name's functions those in the other modules that its qualifier means.
func (e *evaluator) inTwinModules(found []meaning, qualifier ref, q query) []meaning {
	if !e.rules.Traits || len(found) == 0 || found[0].decl.op() != ir.Function || found[0].decl.owner().hasMembers() {
		return found
	}
	for i, module := range e.denote(qualifier, wantType) {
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
