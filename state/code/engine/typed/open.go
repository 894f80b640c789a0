package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// nearestBody returns only the nearest of some declarations if they all open one type.
// Every file of a project may, so they are not sorted.
func nearestBody(nodes []ref, from *unit) []ref {
	if len(nodes) < 2 || slices.ContainsFunc(nodes, func(n ref) bool { return !n.is(ir.Partial) }) {
		return nodes
	}
	best, rank := 0, -1
	for i, n := range nodes {
		if near := nearness(from, n.unit); near > rank {
			best, rank = i, near
		}
	}
	return nodes[best : best+1]
}

// isConstant reports whether a name is looked up as a constant, by [Lookup.Open].
func (e *evaluator) isConstant(q query) bool {
	return e.rules.Open && q.want != wantCallee && capitalised(q.name)
}

// lexicalConstant looks in the types around a scope, then in the ancestors of the
// innermost, then at the top level. The name of a base skips the ancestors, which it decides.
func (e *evaluator) lexicalConstant(scope ref, q query) []meaning {
	var innermost ref
	for ; scope.exists(); scope = scope.owner() {
		if scope.op() != ir.Type {
			continue
		}
		if found := e.inNamespace(scope.text(), q); len(found) > 0 {
			return found
		}
		if !innermost.exists() {
			innermost = scope
		}
	}
	if innermost.exists() && q.want != wantType {
		if found := e.openMember(e.own(innermost), q); len(found) > 0 {
			return found
		}
	}
	return append(e.inNamespace("", q), e.undeclared(q)...)
}

// undeclared returns a library's meaning for a name that no namespace of the checkout has.
func (e *evaluator) undeclared(q query) []meaning {
	if len(e.ask(ir.DeclaresKey+q.name).within) > 0 {
		return nil
	}
	return []meaning{{value: value{kind: instance, name: q.name, static: true}}}
}

// openMember is declaredMember by [Lookup.Open]. On a direct receiver it starts above the type itself.
func (e *evaluator) openMember(on value, q query) []meaning {
	upper := e.upper(on)
	if len(upper) == 0 || e.Exhausted() {
		return nil
	}
	e.Descend()
	defer e.Ascend()
	if e.isConstant(q) { // most need no lineage, which may be what waits for them
		if found := e.inNamespace(upper[0].fullName(), q); len(found) > 0 {
			return found
		}
	}
	t := upper[0]
	if t.decl.is(ir.Partial) { // all its bodies share one lineage
		if bodies := e.namesakes(t.decl); len(bodies) > 0 && bodies[0].is(ir.Partial) {
			t.decl = bodies[0]
		}
	}
	for _, f := range e.lineage(t) {
		if e.isConstant(q) {
			if name := f.as.fullName(); name != "" {
				if found := e.inNamespace(name, q); len(found) > 0 {
					return found
				}
			}
		} else if found := e.inAncestor(f, on, q); len(found) > 0 {
			self := on
			self.static, self.direct = false, false
			on.direct = on.direct || on.static && on.kind == instance
			found = withOverloads(found, nil)
			for i := range found {
				found[i].on, found[i].env, found[i].likely = on, bindings{{to: self}}, found[i].likely || on.likely
			}
			return found
		}
	}
	return nil
}

// inAncestor returns the methods of a name that one ancestor gives a receiver.
func (e *evaluator) inAncestor(f facet, on value, q query) (found []meaning) {
	skipped, key := on.direct && f.depth == 0, q.name
	switch {
	case on.static && f.depth > 0 && f.scope.is(ir.Abstract):
		// By convention a module extends what includes it with its ClassMethods.
		for _, m := range e.inNamespace(f.as.fullName(), query{name: "ClassMethods", want: wantType, from: q.from}) {
			found = append(found, e.openMember(e.own(m.decl).guessedIf(true), q)...)
		}
		return found
	case on.static:
		key = ir.Singleton + key
	case !skipped:
		if found = e.inMixins(f, ir.Prepended, q); len(found) > 0 {
			return found
		}
	}
	if !skipped {
		found = e.entries(found, e.membersOf(f, key), meaning{}, q)
	}
	if len(found) == 0 && on.static {
		return e.inMixins(f, ir.Extended, q)
	}
	return found
}

// inMixins looks in the modules that a type lists under a key, the last f.
func (e *evaluator) inMixins(f facet, key string, q query) []meaning {
	for _, mixin := range slices.Backward(e.membersOf(f, key)) {
		if found := e.openMember(e.eval(mixin), q); len(found) > 0 {
			return found
		}
	}
	return nil
}

// onSelf returns the top-level functions that a Member may mean, if it is one of self
// which no ancestor declares.
func (e *evaluator) onSelf(member ref, on value, q query) []meaning {
	receiver := member.kid(1)
	for receiver.op() == ir.Static || receiver.op() == ir.Guess {
		receiver = receiver.kid(0)
	}
	if !e.rules.Open || q.want != wantCallee || receiver.op() != ir.Self || len(e.openMember(on, q)) > 0 {
		return nil
	}
	found := e.inScope(member.kid(0), q)
	for i := range found { // a library's class may have the name, or one that includes a module
		found[i].likely = found[i].likely || e.libraryAncestor(on) != "" || on.decl.is(ir.Abstract)
	}
	return found
}

// loadedBy returns a file and those that it loads, by [Lookup.Loads].
func (e *evaluator) loadedBy(from *unit) []*unit {
	if !e.rules.Loads || from == nil {
		return nil
	}
	units := []*unit{from}
	for site := range from.Imports() {
		if n := (ref{from, site.Node}); n.op() == ir.File {
			for _, m := range e.denote(n, wantAny) {
				if m.decl.exists() {
					units = append(units, m.decl.unit)
				}
			}
		}
	}
	return units
}

// loaded keeps, of declarations with one full name, those in a file or in one that it
// loads. If there are none it keeps them all.
func (e *evaluator) loaded(found []meaning, from *unit) []meaning {
	units := e.loadedBy(from)
	isElsewhere := func(m meaning) bool { return !slices.Contains(units, m.decl.unit) }
	if slices.ContainsFunc(found, func(m meaning) bool { return !isElsewhere(m) }) {
		return slices.DeleteFunc(found, isElsewhere)
	}
	return found
}
