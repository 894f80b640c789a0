package typed

import (
	"iter"
	"slices"

	"github.com/roost/roost/state/code/engine/typed/ir"
)

// openClasses is the [Open] model.
type openClasses struct{ classes }

// inNamespace returns only the nearest of some declarations if they all open one type.
func (e openClasses) inNamespace(full string, q query) []referent {
	nodes := e.ask(ir.DeclaresKey + q.name).within[full]
	if len(nodes) > 1 && q.from != nil && nodes[0].is(ir.Partial) && len(e.ofKind(nodes, nodes[0])) == len(nodes) {
		nodes = appendNearest(nil, nodes, q.from.file.Path, 1)
	}
	return e.nearestOf(nodes, q)
}

// super leaves the type as it is: a lookup on a direct receiver starts above it.
func (e openClasses) super(n ref) value { return e.eval(n.child(0)) }

func (q query) isConstant() bool { return q.want != wantCallee && capitalised(q.name) }

// inScope looks for a constant in the types around a scope, then in the ancestors of the
// innermost, then at the top level. The name of a base skips the ancestors, which it decides.
func (e openClasses) inScope(scope ref, q query) []referent {
	if !q.isConstant() {
		return e.inLexicalScope(scope, q)
	}
	var innermost ref
	for ; scope.exists(); scope = scope.owner() {
		if scope.op() != ir.Type {
			continue
		}
		if found := e.model.inNamespace(scope.text(), q); len(found) > 0 {
			return found
		}
		if !innermost.exists() {
			innermost = scope
		}
	}
	if innermost.exists() && q.want != wantType {
		if found := e.model.declaredMember(e.own(innermost), q); len(found) > 0 {
			return found
		}
	}
	return append(e.model.inNamespace("", q), e.undeclared(q)...)
}

// declaredMember starts above the type itself, on a direct receiver.
func (e openClasses) declaredMember(on value, q query) []referent {
	upperBounds := e.upperBounds(on)
	if len(upperBounds) == 0 || e.Exhausted() {
		return nil
	}
	e.Descend()
	defer e.Ascend()
	if q.isConstant() { // most need no lineage, which may be what waits for them
		if found := e.model.inNamespace(upperBounds[0].fullName(), q); len(found) > 0 {
			return found
		}
	}
	t := upperBounds[0]
	if t.decl.is(ir.Partial) { // all its bodies share one lineage
		if bodies := e.namesakes(t.decl); len(bodies) > 0 && bodies[0].is(ir.Partial) {
			t.decl = bodies[0]
		}
	}
	for f := range e.ancestors(t) {
		if q.isConstant() {
			if name := f.as.fullName(); name != "" {
				if found := e.model.inNamespace(name, q); len(found) > 0 {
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

// ancestors yields a lineage, without type arguments. It follows single bases only as far as it is asked to.
func (e openClasses) ancestors(t value) iter.Seq[supertype] {
	return func(yield func(supertype) bool) {
		depth := 0
		for ; depth < maxLineage && t.decl.inputs().len() == 1; depth++ {
			parts, base := e.model.partsOf(t), e.eval(t.decl.inputs().child(0))
			if len(parts) > 1 || base.kind != instance || base.nameOnly() {
				break
			}
			if !yield(supertype{scope: t.decl, parts: parts, as: t, depth: depth}) {
				return
			}
			t = base
		}
		for _, f := range e.lineage(t) {
			if f.depth += depth; !yield(f) {
				return
			}
		}
	}
}

// inAncestor returns the methods of a name that one ancestor gives a receiver.
func (e openClasses) inAncestor(f supertype, on value, q query) (found []referent) {
	skipped, key := on.direct && f.depth == 0, q.name
	switch {
	case on.static && f.depth > 0 && f.scope.is(ir.Abstract):
		// By convention a module extends what includes it with its ClassMethods.
		for _, m := range e.model.inNamespace(f.as.fullName(), query{name: "ClassMethods", want: wantType, from: q.from}) {
			found = append(found, e.model.declaredMember(e.own(m.decl).guessedIf(true), q)...)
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
		found = e.entries(found, e.membersOf(f, key), referent{}, q)
	}
	if len(found) == 0 && on.static {
		return e.inMixins(f, ir.Extended, q)
	}
	return found
}

// inMixins looks in the modules that a type lists under a key, the last f.
func (e openClasses) inMixins(f supertype, key string, q query) []referent {
	for _, mixin := range slices.Backward(e.membersOf(f, key)) {
		if found := e.model.declaredMember(e.eval(mixin), q); len(found) > 0 {
			return found
		}
	}
	return nil
}

// qualifiedName takes a method of self that no ancestor declares for a top-level function. Where
// self is only guessed to be a class, as in a block that a macro is given, it may be an instance.
func (e openClasses) qualifiedName(member ref, on value, q query) []referent {
	receiver := member.child(1)
	for receiver.op() == ir.Static || receiver.op() == ir.Guess {
		receiver = receiver.child(0)
	}
	if q.want == wantCallee && receiver.op() == ir.Self && len(e.model.declaredMember(on, q)) == 0 {
		if one := on; on.static && on.likely {
			one.static = false
			if found := e.model.declaredMember(one, q); len(found) > 0 {
				return found
			}
		}
		if found := e.model.inScope(member.child(0), q); len(found) > 0 {
			// A library's class may have the name, or one that includes a module.
			return likelyIf(found, e.libraryAncestor(on) != "" || on.decl.is(ir.Abstract))
		}
	}
	return e.model.member(on, q)
}
