package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// The limits of what one type is looked through.
const (
	maxLineage   = 256
	maxInherited = 8 * maxLineage // before repeats are dropped
	maxUnwraps   = 8
)

// A supertype is one entry in a lineage: the type itself at depth 0, or one that it extends or implements.
type supertype struct {
	// scope is absent for a type that has only a name.
	scope ref
	// parts are the declarations of a partial type, scope among them, or the extensions of any other.
	parts []ref
	// as is the ancestor, and env binds the type parameters of scope. Both are in terms
	// of the type parameters of the type whose supertype it is.
	as  value
	env bindings
	// parameter is set where the base is a type parameter, which may have any member until it is bound.
	parameter *value
	// depth rises with each ancestor. It is the same for one that is inherited with several type arguments.
	depth int
}

// lineage returns the supertypes of an instance's type. Each type comes before its bases.
func (e *evaluator) lineage(v value) []supertype {
	switch {
	case v.kind != instance:
		return nil
	case v.nameOnly():
		return e.computeLineage(v)
	}
	supertypes := e.solve(task{v.decl, lineageJob}, func() outcome { return outcome{supertypes: e.computeLineage(e.own(v.decl))} }).supertypes
	if v.decl.generics().exists() && slices.ContainsFunc(supertypes, func(f supertype) bool { return f.parameter != nil }) && !e.Exhausted() {
		return e.withBoundBases(supertypes, e.envOf(v))
	}
	return supertypes
}

// withBoundBases returns a template's lineage with the arguments that env gives it for bases.
func (e *evaluator) withBoundBases(open []supertype, env bindings) (supertypes []supertype) {
	e.Descend()
	defer e.Ascend()
	for _, f := range open {
		if f.parameter != nil {
			if base := e.substitute(*f.parameter, env); base.kind == instance && !base.approximate {
				supertypes = e.appendLineage(supertypes, base)
				continue
			}
		}
		supertypes = append(supertypes, f)
	}
	return linearise(supertypes)
}

// computeLineage is lineage without the memo. That of a type with many bases is computed once for the tree.
func (e *evaluator) computeLineage(self value) []supertype {
	own := supertype{scope: self.decl, parts: e.model.partsOf(self), as: self, env: e.envOf(self)}
	parts := e.withBases(own.parts)
	if e.indexed && !self.nameOnly() && len(parts)+self.decl.inputs().len() > maxScanned {
		decl := self.decl
		if decl.is(ir.Partial) && len(own.env) == 0 && len(own.parts) > 0 {
			decl = own.parts[0] // all the parts have the same ancestors
		}
		if lineage := e.ask(lineageKey + scopeAddress(decl)).lineage; len(lineage) > 0 {
			return append([]supertype{own}, lineage[1:]...)
		}
	}
	supertypes := []supertype{own}
	for i, part := range append([]ref{self.decl}, parts...) {
		for _, n := range part.inputs().children(0) {
			if i > 0 && part == self.decl || len(supertypes) > maxInherited {
				break
			}
			switch base := e.evalIn(n, e.envIn(own, part)); {
			case base.kind == variable:
				parameter := base
				supertypes = append(supertypes, supertype{as: value{kind: instance, name: n.text()}, parameter: &parameter})
			case !base.known(): // it may have any member
				supertypes = append(supertypes, supertype{as: value{kind: instance, name: n.text()}})
			case base.kind == function:
				supertypes = append(supertypes, supertype{as: base})
			case !base.nameOnly() || !self.nameOnly():
				supertypes = e.model.inherit(supertypes, base)
			}
		}
	}
	if e.rules.Root != "" && !self.nameOnly() {
		if root := e.path(e.rules.Root); !sameType(root, self) {
			supertypes = e.model.inherit(supertypes, root)
		}
	}
	return linearise(supertypes)
}

// linearise drops the repeated ancestors of the first supertype, and numbers the depths of the rest.
func linearise(supertypes []supertype) []supertype {
	supertypes = supertypes[:1+min(dropRepeats(supertypes[1:]), maxLineage)]
	for i := 1; i < len(supertypes); i++ {
		if supertypes[i].depth = supertypes[i-1].depth; !sameType(supertypes[i].as, supertypes[i-1].as) {
			supertypes[i].depth++
		}
	}
	return supertypes
}

func (e classes) inherit(supertypes []supertype, base value) []supertype {
	// A chain of single bases is walked, since the lineage of each link would repeat the rest.
	for start := len(supertypes); base.decl.inputs().len() == 1; {
		if len(supertypes)-start >= maxLineage || base.decl == supertypes[0].scope || slices.ContainsFunc(supertypes[start:], func(f supertype) bool { return f.scope == base.decl }) {
			return supertypes
		}
		env, parts := e.envOf(base), e.model.partsOf(base)
		next := e.evalIn(base.decl.inputs().child(0), env)
		if len(parts) > 1 || next.kind != instance || next.nameOnly() {
			break
		}
		link := e.own(base.decl)
		supertypes, base = append(supertypes, supertype{scope: base.decl, parts: parts, as: e.substitute(link, env), env: e.compose(e.envOf(link), env)}), next
	}
	return e.appendLineage(supertypes, base)
}

// appendLineage appends the supertypes of a base, in terms of its type arguments.
func (e *evaluator) appendLineage(supertypes []supertype, base value) []supertype {
	env, start := e.envOf(base), len(supertypes)
	supertypes = append(supertypes, e.lineage(base)...)
	for i := start; i < len(supertypes); i++ {
		f := &supertypes[i]
		f.as, f.env = e.substitute(f.as, env), e.compose(f.env, env)
		if f.parameter != nil {
			parameter := e.substitute(*f.parameter, env)
			f.parameter = &parameter
		}
	}
	return supertypes
}

// dropRepeats keeps only the last supertype of each ancestor, so that it comes after all that
// extend it. It moves those to the front, and returns how many they are.
func dropRepeats(supertypes []supertype) (kept int) {
	for i := range supertypes {
		f, repeated := &supertypes[i], false
		for j := len(supertypes) - 1; j > i && !repeated; j-- {
			repeated = supertypes[j].scope == f.scope && alike(supertypes[j].as, f.as, 0)
		}
		if !repeated {
			supertypes[kept] = *f
			kept++
		}
	}
	return kept
}

func (e classes) partsOf(self value) []ref {
	if self.decl.is(ir.Partial) {
		return e.ofKind(e.namesakes(self.decl), self.decl)
	}
	return nil
}

// envIn returns what binds the type parameters of one part of a supertype.
func (e *evaluator) envIn(f supertype, part ref) bindings {
	switch {
	case part == f.scope:
		return f.env
	case part.op() == ir.Extension:
		return e.unify(nil, part.generics(), e.eval(part), f.as, 0)
	}
	return e.bind(f.as.outer, part.generics(), f.as.args)
}

// membersOf returns the members of a name in all of a supertype's declarations.
func (e *evaluator) membersOf(f supertype, name string) []ref {
	if f.scope.is(ir.Partial) && len(f.parts) > 0 {
		return e.membersIn(f.parts, name)
	}
	return append(f.scope.members(name).appendChildren(nil), e.membersIn(f.parts, name)...)
}

// namesakes returns all the declarations that have the full name of a type, with its own.
func (e *evaluator) namesakes(decl ref) []ref {
	name, owner := ir.Last(decl.text()), decl.owner()
	if owner.op() == ir.Namespace {
		return e.ask(ir.DeclaresKey + name).within[owner.text()]
	}
	owners := []ref{owner}
	if owner.is(ir.Partial) {
		owners = e.namesakes(owner)
	}
	return e.membersIn(owners, name)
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

func (e classes) member(on value, q query) []referent {
	if found := e.ownMember(on, q); len(found) > 0 || on.kind == namespace {
		return found
	}
	return e.inLibrary(on, on, q)
}

// ownMember returns a member of a namespace, an element of a tuple, or a declared member.
func (e *evaluator) ownMember(on value, q query) []referent {
	if on.kind == namespace {
		return e.namespaceMember(on, q)
	}
	if i := slices.IndexFunc(on.args, func(arg value) bool { return arg.label == q.name }); i >= 0 && on.nameOnly() && q.name != "" {
		return []referent{{value: on.args[i].guessedIf(on.likely)}}
	}
	found := e.model.declaredMember(on, q)
	if len(found) == 0 && on.static && e.isJava() && e.inPeer(on.decl) {
		return e.staticInKotlin(on, q)
	}
	return found
}

// inLibrary returns the member that a receiver may have from a library's type in the lineage of t.
func (e *evaluator) inLibrary(on, t value, q query) []referent {
	if t.nameOnly() && t.static { // it may be a namespace, with only the prelude in it
		if found := e.model.inNamespace(t.name, q); len(found) > 0 {
			return found
		}
	}
	library := e.libraryAncestor(t)
	if library == "" || !t.external() && slices.ContainsFunc(e.lineage(t), func(f supertype) bool { return f.parameter != nil }) {
		return nil
	}
	m := referent{on: on, value: value{name: ir.Join(library, ir.Last(q.name))}}
	if t.static && t.external() || q.want == wantType {
		m.value.kind, m.value.static = instance, true
	}
	return []referent{m}
}

// libraryAncestor returns the name of the nearest supertype that is outside the checkout, or "".
// A member that is found nowhere is taken to be that type's.
func (e *evaluator) libraryAncestor(v value) string {
	for _, t := range e.upperBounds(v) {
		for _, f := range e.lineage(t) {
			if f.as.external() && (f.depth == 0 || f.as.fullName() != e.rules.Root) {
				return f.as.fullName()
			}
		}
	}
	return ""
}

func (e *evaluator) namespaceMember(on value, q query) []referent {
	if on.decl.exists() {
		return likelyIf(slices.Clone(e.inBlock(on.decl, q)), on.likely)
	}
	return e.atPath(ir.Join(on.name, q.name), q.want, q.from)
}

func (e classes) declaredMember(on value, q query) []referent {
	var found []referent
	for _, t := range e.upperBounds(on) {
		for _, f := range e.lineage(t) {
			if len(found) > 0 && f.depth > found[0].depth && (!e.rules.InheritsOverloads || found[0].decl.op() != ir.Function) ||
				q.name == ir.Constructor && f.depth > 0 && e.rules.Overloads {
				break
			}
			found = e.inSupertype(found, f, t, on, q)
		}
		if len(found) > 0 && !e.rules.InheritsOverloads {
			break
		}
	}
	return found
}

// inSupertype adds the members that a supertype of t declares, as those of a receiver.
func (e *evaluator) inSupertype(found []referent, f supertype, t, on value, q query) []referent {
	own, others := e.listed(f.scope.members(q.name)), e.membersIn(f.parts, q.name)
	if len(own) > 0 {
		found = e.entries(found, own, e.memberIn(f, f.scope, t, on), q)
	}
	if len(others) > 0 {
		found = e.inParts(found, others, f, t, on, q)
	}
	if e.inPeer(f.scope) {
		for _, m := range e.bridged(q, func(name string) []ref { return e.membersOf(f, name) }) {
			template := e.memberIn(f, f.scope, t, on)
			template.decl, template.accessor = m.decl, m.accessor
			found = append(found, template)
		}
	}
	return e.wanted(found, q)
}

// inParts adds the members that a supertype has from its parts other than its scope.
func (e *evaluator) inParts(found []referent, members []ref, f supertype, t, on value, q query) []referent {
	return e.gather(found, members, q, func(found []referent, n ref) []referent {
		if part := n.owner(); part != f.scope && (f.depth > 0 || e.covers(part, t)) {
			return e.entry(found, n, e.memberIn(f, part, t, on), q)
		}
		return found
	})
}

// memberIn returns the referent, but for its decl, of a member in one part of a supertype of t.
func (e *evaluator) memberIn(f supertype, part ref, t, on value) referent {
	self := on
	self.static, self.direct = false, false
	env := e.envOf(t).with(ref{}, self)
	return referent{env: append(e.compose(e.envIn(f, part), env), env[len(env)-1]), on: on, depth: f.depth, likely: on.likely}
}

// upperBounds returns the types whose members a value has: its own, or the bounds of a type variable.
func (e *evaluator) upperBounds(v value) []value {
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
	bounded := referent{decl: v.decl}
	if v.kind == projection {
		if found := e.model.declaredMember(v.args[0], query{name: v.name, want: wantType}); len(found) > 0 {
			bounded = found[0]
		}
	}
	var bounds []value
	for _, n := range bounded.decl.inputs().children(0) {
		bounds = append(bounds, e.upperBounds(e.evalIn(n, bounded.env))...)
	}
	if len(bounds) == 0 && e.rules.Root != "" {
		return []value{e.path(e.rules.Root)}
	}
	return bounds
}

// unwrap returns the result of a method of v that takes no arguments, if there is one.
func (e *evaluator) unwrap(v value, method string) (value, bool) {
	found := e.model.declaredMember(v, query{name: method, want: wantCallee})
	if len(found) == 0 {
		return v, false
	}
	return e.evalIn(found[0].decl.value(), found[0].env).guessedIf(v.likely), true
}

// unwrapAll repeats unwrap for as long as the result has the method too.
func (e *evaluator) unwrapAll(v value, method string) value {
	for i, more := 0, true; more && i < maxUnwraps; i++ {
		v, more = e.unwrap(v, method)
	}
	return v
}

// signature returns the function type of what can be called, or be given a lambda.
func (e *evaluator) signature(v value) value {
	for _, t := range e.upperBounds(v) {
		if t.kind == function {
			return t
		}
		method := e.model.declaredMember(t, query{name: ir.Invoke, want: wantCallee})
		for _, f := range e.lineage(t) {
			if f.as.kind == function {
				return e.substitute(f.as, e.envOf(t))
			}
			if name := abstractMethod(f.scope); len(method) == 0 && name != "" {
				method = slices.DeleteFunc(e.model.declaredMember(t, query{name: name, want: wantCallee}), func(m referent) bool { return !m.decl.is(ir.Abstract) })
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
	for _, entry := range scope.child(ir.DeclMembers).children(0) {
		for _, n := range entry.child(0).children(0) {
			if n.op() == ir.Function && n.is(ir.Abstract) {
				return entry.text()
			}
		}
	}
	return ""
}

func (e *evaluator) functionType(fn ref, env bindings) value {
	args := []value{e.evalIn(fn.value(), env)}
	for _, parameter := range fn.inputs().children(0) {
		args = append(args, e.evalIn(parameter.value(), env))
	}
	return value{kind: function, args: args}
}
