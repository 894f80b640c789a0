package typescript

import (
	"slices"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// declaredType follows a type through names, parameters and members, as far as declarations
// alone lead. Evaluation would take Partial<T> for T, and an intersection for a union.
func (c checker) declaredType(n ref, depth int) ref {
	if depth > infer.MaxAliases {
		return ref{n.unit, 0}
	}
	next := ref{n.unit, 0}
	switch n.op() {
	case ir.Reference, ir.Instance:
		if props := c.reactProps(n, " PropsWithChildren "); props.id != 0 {
			return c.declaredType(props, depth+1)
		}
		all := c.declarations(n.kid(0), 0)
		if len(all) != 1 {
			return next
		}
		if next = all[0].at; next.op() == ir.TypeAlias {
			next = next.kid(1)
		}
	case ir.Holding:
		next = n.kid(0)
	case ir.Argument:
		callee := n.kid(0).kid(ir.CallCallee)
		if all := c.callables(callee); len(all) == 1 {
			next = parameterAt(all[0].signature, n.number())
		} else if all := c.declarations(callee, 0); len(all) == 1 && n.number() == 0 {
			next = c.reactProps(all[0].at.kid(0), " FC FunctionComponent ComponentType ")
		}
	case ir.Attribute:
		member, _ := c.declaredShape(n.kid(0), depth+1).kid(ir.ShapeMembers).lookup(n.text())
		if member.op() == ir.Variable || member.op() == ir.Local {
			next = member.kid(0)
		}
	case ir.Item:
		if array := c.declaredType(n.kid(0), depth+1); array.op() == ir.Builtin && array.text() == "Array" {
			next = array.kid(0)
		}
	default:
		return n
	}
	return c.declaredType(next, depth+1)
}

// reactProps returns the P of a type such as React's FC<P>, if it has one of some names, or no node.
func (c checker) reactProps(n ref, names string) ref {
	if n.op() == ir.Holding {
		n = n.kid(0)
	}
	if n.op() == ir.Reference && n.len() == 2 {
		all := c.denote(n.kid(0))
		if len(all) == 1 && all[0].kind == declaration && all[0].at.op() == ir.TypeAlias && all[0].at.unit.isPrelude() && compact.Listed(names, all[0].at.def().Name) {
			return n.kid(1)
		}
	}
	return ref{n.unit, 0}
}

// declaredShape returns the class, interface or object type that a type is declared as, or no node.
func (c checker) declaredShape(n ref, depth int) ref {
	t := c.declaredType(n, depth)
	if op := t.op(); op != ir.Class && op != ir.Interface && op != ir.Object || t.unit.isUntyped() {
		return ref{n.unit, 0}
	}
	return t
}

// lineage returns a shape and the shapes that it extends, and whether those are all.
func (c checker) lineage(shape ref) (all []ref, complete bool) {
	all, complete = []ref{shape}, true
	for i := 0; i < len(all); i++ {
		for j, bases := 0, all[i].kid(ir.ShapeBases); j < bases.len(); j++ {
			if base := c.declaredShape(bases.kid(j), 0); base.id == 0 || len(all) == maxAncestors {
				complete = false
			} else if !slices.Contains(all, base) {
				all = append(all, base)
			}
		}
	}
	return all, complete
}

// eachRequired visits the members that a type demands. Only the nearest of a name counts.
func (c checker) eachRequired(shape ref, visit func(name string, member lang.Symbol)) {
	lineage, _ := c.lineage(shape)
	for i, s := range lineage {
		for j, table := 0, s.kid(ir.ShapeRequired); j < table.len(); j++ {
			if name := table.kid(j).text(); !slices.ContainsFunc(lineage[:i], func(nearer ref) bool { return nearer.declares(name) }) {
				member, _ := s.kid(ir.ShapeMembers).lookup(name)
				visit(name, member.Symbol())
			}
		}
	}
}

func (r ref) declares(name string) bool {
	_, ok := r.kid(ir.ShapeMembers).lookup(name)
	return ok
}

// checkClass reports the abstract and interface members that a class lacks.
func (c checker) checkClass(class ref) {
	name := class.def().Name
	// An interface of the same name adds to it.
	if slices.ContainsFunc(class.unit.file.Facts.Defs, func(d lang.Def) bool { return d.Kind == lang.Interface && d.Name == name }) {
		return
	}
	c.eachRequired(class, func(member string, s lang.Symbol) { c.Lacks(name, member, s) })
	c.checkOverrides(class)
	lineage, complete := c.lineage(class)
	for i, contracts := 0, class.kid(ir.ShapeContracts); i < contracts.len(); i++ {
		c.eachRequired(c.declaredShape(contracts.kid(i), 0), func(member string, s lang.Symbol) {
			switch {
			case slices.ContainsFunc(lineage, func(shape ref) bool { return shape.declares(member) }), isObjectMember(member):
			case complete:
				c.Lacks(name, member, s)
			case s.Def != nil:
				c.Add(lang.Unimplemented, lang.Unjudged, member, s.ID(), "")
			}
		})
	}
}

// checkOverrides reports the methods of a class that need more arguments than their base or interface is called with.
func (c checker) checkOverrides(class ref) {
	defer func(at uint32) { c.At = at }(c.At)
	ancestors, _ := c.lineage(class)
	for i, contracts := 0, class.kid(ir.ShapeContracts); i < contracts.len(); i++ {
		more, _ := c.lineage(c.declaredShape(contracts.kid(i), 0))
		ancestors = append(ancestors, more...)
	}
	for i, table := 0, class.kid(ir.ShapeMembers); i < table.len(); i++ {
		name, own := table.kid(i).text(), table.kid(i).kid(0)
		if own.op() != ir.Function || own.kid(0).op() != ir.Signature || name == ir.Constructor {
			continue
		}
		for _, ancestor := range ancestors[1:] {
			base, _ := ancestor.kid(ir.ShapeMembers).lookup(name)
			signature := base.kid(0)
			if signature.op() == ir.Overloads && signature.len() == 1 {
				signature = signature.kid(0)
			}
			most := signature.len() - ir.SignatureParameters
			if base.op() == ir.Function && signature.op() == ir.Signature && own.kid(0).number() > most && parameterAt(signature, most).op() != ir.Rest {
				c.At = own.def().At
				c.Misfit(lang.Proven, name, base.Symbol(), "needs more arguments than the member that it overrides is given")
				break
			}
		}
	}
}

// checkFilled reports the members that an object literal or an element leaves out.
func (c checker) checkFilled(n ref) {
	tag := n.text()
	if tag != "" && c.hasDefaultProps(n.kid(0)) {
		return
	}
	c.eachRequired(c.declaredShape(n.kid(0), 0), func(name string, s lang.Symbol) {
		if _, ok := n.kid(1).lookup(name); ok || isObjectMember(name) {
			return
		}
		if tag == "" {
			c.Lacks("the object", name, s)
		} else {
			c.Misfit(lang.Proven, tag, s, "needs the prop "+name)
		}
	})
}

// hasDefaultProps reports whether the component that takes some props may supply them itself.
func (c checker) hasDefaultProps(props ref) bool {
	component := props.kid(0).kid(ir.CallCallee)
	// A declared type hides what is assigned to a component, so any mention in its file counts.
	mentioned := slices.ContainsFunc(c.declarations(component, 0), func(v value) bool {
		_, found := slices.BinarySearch(v.at.unit.file.Facts.Names, lang.KeyOf("defaultProps"))
		return found
	})
	return mentioned || c.eval(component).has(class) || c.members(c.eval(component), "defaultProps").has(declaration)
}
