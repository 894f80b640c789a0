package typescript

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

// members returns what a name denotes on any of owners. An owner that lacks it adds
// nothing: it is another part of an intersection, or a test has ruled it out.
func (e *evaluator) members(owners set, name string) set {
	found := e.concrete(owners).flatMap(func(v value) set { return e.member(v, name) })
	if len(found) > 1 && found.hasOwn() {
		// A library's type is often one that the checkout's own extends. A standard global is a real alternative.
		return found.filter(func(v value) bool {
			global, _, _ := strings.Cut(v.name, ".")
			return !v.isExternal() || v.kind == foreign && isStandard(global)
		})
	}
	return found
}

func (v value) isExternal() bool {
	return v.kind == foreign || v.kind == declaration && v.at.unit.isLibrary()
}

// hasOwn reports whether s has a declaration of the checkout.
func (s set) hasOwn() bool {
	return slices.ContainsFunc(s, func(v value) bool { return v.kind == declaration && !v.isExternal() })
}

func (e *evaluator) member(v value, name string) set {
	switch v.kind {
	case module:
		return e.exported(v.resolution, name)
	case namespace:
		if binding, ok := v.at.kid(0).lookup(name); ok {
			return e.denote(binding)
		}
		return nil
	case class:
		return e.static(v, name)
	case instance:
		return e.instanceMember(v, name)
	case function:
		return functionMember(name)
	case literal:
		return e.members(e.builtin("String", ref{}), name)
	case foreign:
		return e.foreignMember(v, name)
	}
	return anything()
}

func functionMember(name string) set {
	switch name {
	case "call", "apply", "bind", "name", "length", "toString":
		return set{{kind: foreign, name: "Function." + name}}
	}
	return nil
}

// declared returns the declarations of a name in one of a shape's tables.
func (e *evaluator) declared(shape ref, table int, name string, in *env) set {
	binding, ok := shape.kid(table).lookup(name)
	if !ok {
		return nil
	}
	found := e.denote(binding)
	if in == nil {
		return found
	}
	return found.changed(func(v *value) { v.env = v.env.andThen(in) })
}

func (e *evaluator) static(c value, name string) set {
	if name == "prototype" {
		return e.instanceOf(c, ref{})
	}
	if found := e.declared(c.at, ir.ShapeStatics, name, c.env); found != nil {
		return found
	}
	if parent := c.at.kid(ir.ShapeParent); parent.id != 0 {
		return e.nested(func() set { return e.members(e.apply(e.eval(parent), c.env), name) })
	}
	return functionMember(name)
}

func (e *evaluator) instanceMember(v value, name string) set {
	found := e.inherited(v, v, name)
	switch {
	case name == ir.Constructor && v.at.op() == ir.Class:
		return set{{kind: class, at: v.at, likely: v.open}}
	case len(found) > 0:
	case v.at.unit.isPrelude() && v.at.op().Defines() && !compact.Listed(" Record Ref Readable ", v.at.def().Name):
		return set{{kind: foreign, name: v.at.def().Name + "." + name}}
	case locate.IsInstalled(v.at.unit.file.Path): // it may have got the name from the checkout, by a mapped type
		return nil
	default:
		return e.inherited(v, v, ir.IndexMember)
	}
	if v.open || v.at.op() == ir.Object {
		return found.changed(func(d *value) { d.receiver = v.at })
	}
	return found
}

// inherited finds a member in v's shape or its bases, for a use on receiver.
func (e *evaluator) inherited(v, receiver value, name string) set {
	if _, ok := v.at.kid(ir.ShapeMembers).lookup(name); ok {
		in := v.scope()
		if v.at.op() != ir.Object && (!receiver.self || receiver.at != v.at) {
			in = in.andThen(&env{owner: v.at, source: receiver})
		}
		return e.declared(v.at, ir.ShapeMembers, name, in)
	}
	if v.at.kid(ir.ShapeBases).len() == 0 {
		return nil
	}
	return e.nested(func() set {
		var vague set // what a base that cannot be seen into may have
		for _, base := range e.related(v, ir.ShapeBases) {
			var found set
			if base.kind == instance {
				found = e.inherited(base, receiver, name)
			}
			if len(found) == 0 && (base.kind != instance || base.at.unit.isPrelude()) && isWritten(name) {
				found = e.member(base, name)
			}
			if found.has(declaration) {
				return found.guessedIf(base.likely)
			}
			vague = vague.with(found...)
		}
		return vague
	})
}

// isWritten reports whether a member's name is one that code can spell.
func isWritten(name string) bool { return !strings.HasSuffix(name, ")") && name != ir.IndexMember }

// related returns the bases or the contracts of an instance, with their type arguments.
func (e *evaluator) related(v value, relation int) set {
	var all set
	for i, list := 0, v.at.kid(relation); i < list.len(); i++ {
		all = all.with(e.concrete(e.apply(e.eval(list.kid(i)), v.scope()))...)
	}
	return all
}

// maxAncestors bounds the shapes that one instance is seen as.
const maxAncestors = 64

// ancestors returns an instance as its own shape, and then as each that it extends or implements.
func (e *evaluator) ancestors(v value) set {
	all := set{v}
	seen := map[ref]bool{v.at: true}
	for i := 0; i < len(all) && !e.Exhausted(); i++ {
		for _, relation := range []int{ir.ShapeBases, ir.ShapeContracts} {
			for _, base := range e.related(all[i], relation) {
				if base.kind == instance && !seen[base.at] && len(all) < maxAncestors {
					seen[base.at], all = true, append(all, base)
				}
			}
		}
	}
	return all
}

// as returns an instance as one of a shape that it is or derives from.
func (e *evaluator) as(v value, shape ref) (value, bool) {
	if v.kind != instance || v.at == shape {
		return v, v.kind == instance
	}
	if v.at.kid(ir.ShapeBases).len()+v.at.kid(ir.ShapeContracts).len() == 0 {
		return value{}, false
	}
	for _, ancestor := range e.ancestors(v) {
		if ancestor.at == shape {
			return ancestor, true
		}
	}
	return value{}, false
}

// instanceOf returns the instance of a class, with the type arguments in a node.
func (e *evaluator) instanceOf(c value, arguments ref) set {
	switch c.kind {
	case class:
		return set{{kind: instance, at: c.at, arguments: arguments, env: c.env}}
	case foreign:
		return set{{kind: foreign, name: c.name, arguments: arguments}}
	case instance, function:
		return e.signatures(c, true).flatMap(e.resultOf)
	}
	return anything()
}
