package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// The limits of what one type is looked through.
const (
	maxLineage = 256
	maxBodies  = 1024 // of an open type, that have members
	maxPeels   = 8
)

// A facet is one place that a type gets members from: a part of its own declaration or
// of an ancestor's, or an extension of either.
type facet struct {
	// scope is absent for a type that has only a name.
	scope ref
	// as is the ancestor, and env binds the type parameters of scope. Both are in terms
	// of the type parameters of the type whose facet it is.
	as  value
	env bindings
	// depth is the same for the facets of one ancestor, and rises with each.
	depth int
}

// lineage returns the facets of an instance's type. Each type comes before its bases.
func (e *evaluator) lineage(v value) []facet {
	switch {
	case v.kind != instance:
		return nil
	case v.foreign():
		return e.computeLineage(v)
	}
	return e.solve(task{v.decl, lineageJob}, func() outcome { return outcome{facets: e.computeLineage(e.own(v.decl))} }).facets
}

func (e *evaluator) computeLineage(self value) []facet {
	own := e.parts(self)
	var inherited []facet
	for _, part := range own {
		for _, n := range part.scope.inputs().kids(0) {
			base := e.evalIn(n, part.env)
			if !base.known() || base.kind == variable { // it may have any member
				inherited = append(inherited, facet{as: value{kind: instance, name: n.text()}})
			} else if base.kind == function {
				inherited = append(inherited, facet{as: base})
			} else if !base.foreign() || !self.foreign() {
				inherited = e.inherit(inherited, base)
			}
		}
	}
	if e.rules.Root != "" && !self.foreign() {
		if root := e.path(e.rules.Root); !sameType(root, self) {
			inherited = e.inherit(inherited, root)
		}
	}
	facets := append(own, inherited[:min(len(inherited), maxLineage)]...)
	for i := len(own); i < len(facets); i++ {
		if facets[i].depth = facets[i-1].depth; !sameType(facets[i].as, facets[i-1].as) {
			facets[i].depth++
		}
	}
	return facets
}

// inherit adds the facets of a base. One that is there already moves after them.
func (e *evaluator) inherit(facets []facet, base value) []facet {
	env := e.envOf(base)
	for _, f := range e.lineage(base) {
		f.as, f.env = e.substitute(f.as, env), e.compose(f.env, env)
		if e.rules.Traits && f.depth == 0 {
			f.as.outer = base.outer // its associated types
		}
		facets = append(slices.DeleteFunc(facets, func(old facet) bool { return old.scope == f.scope && alike(old.as, f.as, 0) }), f)
	}
	return facets
}

// parts returns the facets of a type itself.
func (e *evaluator) parts(self value) []facet {
	facets := []facet{{scope: self.decl, as: self, env: e.envOf(self)}}
	if self.decl.is(ir.Partial) {
		for _, other := range e.namesakes(self.decl) {
			if e.rules.Open && len(facets) == maxBodies {
				break
			}
			if e.rules.Open && !other.kid(ir.DeclMembers).exists() && !other.inputs().exists() {
				continue // as most bodies of a module that is only a namespace
			}
			if other != self.decl && sameType(value{kind: instance, decl: other}, self) {
				facets = append(facets, facet{scope: other, as: self, env: e.bind(self.outer, other.generics(), self.args)})
			}
		}
	}
	if name := ir.Last(self.fullName()); e.rules.Traits && name != "" {
		for _, extension := range e.ask(ir.ExtendsKey + name).nodes {
			if target := e.eval(extension); sameType(target, self) {
				facets = append(facets, facet{scope: extension, as: self, env: e.unify(nil, extension.generics(), target, self, 0)})
			}
		}
	}
	return facets
}

// namesakes returns the declarations that have the full name of a type.
func (e *evaluator) namesakes(decl ref) []ref {
	name, owner := ir.Last(decl.text()), decl.owner()
	if owner.op() == ir.Namespace {
		return e.ask(ir.DeclaresKey + name).within[owner.text()]
	}
	owners := []ref{owner}
	if owner.is(ir.Partial) {
		owners = e.namesakes(owner)
	}
	var all []ref
	for _, part := range owners {
		for _, n := range part.members(name).kids(0) {
			all = append(all, n)
		}
	}
	return all
}

// superclass returns the nearest ancestor of a type.
func (e *evaluator) superclass(v value) value {
	for _, f := range e.lineage(v) {
		if f.depth > 0 {
			return e.substitute(f.as, e.envOf(v))
		}
	}
	return value{}
}

// member looks a name up on a receiver. What a library's type may have is a meaning
// with only a name.
func (e *evaluator) member(on value, q query) []meaning {
	if on.kind == namespace {
		return e.namespaceMember(on, q)
	}
	if on.static {
		if found := e.inCompanion(on, q); len(found) > 0 {
			return found
		}
	}
	if i := slices.IndexFunc(on.args, func(arg value) bool { return arg.label == q.name }); i >= 0 && on.foreign() && q.name != "" {
		return []meaning{{value: on.args[i].guessedIf(on.likely)}}
	}
	first := on
	for range maxPeels {
		if found := e.declaredMember(on, q); len(found) > 0 {
			return found
		}
		if found := e.blanket(on, q); len(found) > 0 {
			return found
		}
		if e.rules.Deref == "" || on.static {
			break
		}
		inner, ok := e.unwrap(on, e.rules.Deref)
		if !ok {
			break
		} else if !inner.known() {
			return nil
		}
		on = inner
	}
	if on.foreign() && on.static { // it may be a namespace, with only the prelude in it
		if found := e.inNamespace(on.name, q); len(found) > 0 {
			return found
		}
	}
	// A library's generic type may be a pointer, and a trait may come from out of sight.
	if e.rules.Traits && (!on.external() || on.foreign() && !on.static && len(on.args) > 0) {
		return nil
	}
	if library := e.libraryAncestor(on); library != "" {
		m := meaning{on: first, value: value{name: ir.Join(library, ir.Last(q.name))}}
		if on.static && on.external() || q.want == wantType {
			m.value.kind, m.value.static = instance, true
		}
		return []meaning{m}
	}
	return nil
}

// libraryAncestor returns the name of the nearest type in a lineage whose members are
// not all known, or "".
func (e *evaluator) libraryAncestor(v value) string {
	for _, t := range e.upper(v) {
		for _, f := range e.lineage(t) {
			if f.as.external() && (f.depth == 0 || f.as.fullName() != e.rules.Root) {
				return f.as.fullName()
			}
		}
	}
	return ""
}

func (e *evaluator) namespaceMember(on value, q query) []meaning {
	if on.decl.exists() {
		found := slices.Clone(e.inBlock(on.decl, q))
		for i := range found {
			found[i].likely = found[i].likely || on.likely
		}
		return found
	}
	return e.atPath(ir.Join(on.name, q.name), q.want, q.from)
}

// declaredMember returns the members of a name that a receiver's lineage declares.
func (e *evaluator) declaredMember(on value, q query) []meaning {
	if e.rules.Open {
		return e.openMember(on, q)
	}
	var found []meaning
	for _, t := range e.upper(on) {
		var env bindings
		for _, f := range e.lineage(t) {
			if len(found) > 0 && f.depth > found[0].depth && (!e.rules.InheritsOverloads || found[0].decl.op() != ir.Function) ||
				q.name == ir.Constructor && f.depth > 0 && e.rules.Overloads {
				break
			}
			list := f.scope.members(q.name)
			if !list.exists() || !e.covers(f, t) {
				continue
			}
			if env == nil {
				self := on
				self.static, self.direct = false, false
				env = e.envOf(t).with(ref{}, self)
			}
			like := meaning{env: append(e.compose(f.env, env), env[len(env)-1]), on: on, depth: f.depth, likely: on.likely}
			found = e.wanted(e.entries(found, list, like, q), q)
		}
		if len(found) > 0 && !e.rules.InheritsOverloads {
			break
		}
	}
	return found
}

// upper returns the instances whose members a value has: itself, or a variable's bounds.
func (e *evaluator) upper(v value) []value {
	switch {
	case v.kind == instance || v.kind == function:
		return []value{v}
	case v.kind != variable && v.kind != projection || e.Exhausted():
		return nil
	case v.decl.op() == ir.Type:
		return []value{e.own(v.decl)}
	}
	e.Descend()
	defer e.Ascend()
	bounded := meaning{decl: v.decl}
	if v.kind == projection {
		if found := e.declaredMember(v.args[0], query{name: v.name, want: wantType}); len(found) > 0 {
			bounded = found[0]
		}
	}
	var bounds []value
	for _, n := range bounded.decl.inputs().kids(0) {
		bounds = append(bounds, e.upper(e.evalIn(n, bounded.env))...)
	}
	if len(bounds) == 0 && e.rules.Root != "" {
		return []value{e.path(e.rules.Root)}
	}
	return bounds
}

// unwrap returns the result of a method of v that takes no arguments, if there is one.
func (e *evaluator) unwrap(v value, method string) (value, bool) {
	found := e.declaredMember(v, query{name: method, want: wantCallee})
	if len(found) == 0 {
		return v, false
	}
	return e.evalIn(found[0].decl.value(), found[0].env).guessedIf(v.likely), true
}

func (e *evaluator) peel(v value, method string) value {
	for i, more := 0, true; more && i < maxPeels; i++ {
		v, more = e.unwrap(v, method)
	}
	return v
}

// signature returns the function type of what can be called, or be given a lambda.
func (e *evaluator) signature(v value) value {
	for _, t := range e.upper(v) {
		if t.kind == function {
			return t
		}
		method := e.declaredMember(t, query{name: ir.Invoke, want: wantCallee})
		for _, f := range e.lineage(t) {
			if f.as.kind == function {
				return e.substitute(f.as, e.envOf(t))
			}
			if name := abstractMethod(f.scope); len(method) == 0 && name != "" {
				method = slices.DeleteFunc(e.declaredMember(t, query{name: name, want: wantCallee}), func(m meaning) bool { return !m.decl.is(ir.Abstract) })
			}
		}
		if len(method) > 0 {
			return e.functionType(method[0].decl, method[0].env).guessedIf(v.likely)
		}
	}
	return value{}
}

// abstractMethod returns the name of a type's first abstract method, or "".
func abstractMethod(scope ref) string {
	for _, entry := range scope.kid(ir.DeclMembers).kids(0) {
		for _, n := range entry.kid(0).kids(0) {
			if n.op() == ir.Function && n.is(ir.Abstract) {
				return entry.text()
			}
		}
	}
	return ""
}

func (e *evaluator) functionType(fn ref, env bindings) value {
	args := []value{e.evalIn(fn.value(), env)}
	for _, parameter := range fn.inputs().kids(0) {
		args = append(args, e.evalIn(parameter.value(), env))
	}
	return value{kind: function, args: args}
}
