package typed

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// noted returns the nodes that a supertype has under [ir.Required] or [ir.Inherited].
func (c *checker) noted(f supertype, key string) []ref {
	nodes := c.membersOf(f, key)
	all := make([]ref, len(nodes))
	for i, n := range nodes {
		all[i] = n.child(0)
	}
	return all
}

// checkConcrete reports the abstract members that a type or an extension leaves without a body.
func (c *checker) checkConcrete(n ref) {
	if n.op() == ir.New {
		if n = n.child(callCallee); c.eval(n).likely {
			return
		}
	}
	lineage, name := c.lineage(c.eval(n)), ir.Last(c.eval(n).fullName())
	if n.op() == ir.Extension { // it answers for its one trait
		trait := c.eval(n.inputs().child(0))
		lineage = []supertype{{scope: n}, {scope: trait.decl, as: trait, depth: 1}}
	}
	if name == "" {
		name = "the type"
	}
	required, complete := map[ref]bool{}, true
	var all []ref
	for _, f := range lineage {
		if !f.scope.exists() || f.scope.unit.isPrelude() {
			continue
		}
		for _, member := range c.noted(f, ir.Required) {
			required[member], all = true, append(all, member)
		}
		complete = complete && !f.as.likely && f.scope.unit.file.Facts.Problem == "" && !slices.ContainsFunc(c.noted(f, ir.Inherited), func(base ref) bool {
			t := c.eval(base)
			return t.kind != instance || t.likely || t.external() && !compact.Listed(c.rules.Familiar, ir.Last(t.fullName()))
		})
	}
	for _, member := range all {
		implements := func(other ref) bool { return !required[other] && c.mayImplement(other, member) }
		switch s := member.symbol(); {
		case s.Def == nil, compact.Listed(c.rules.Inheritable, member.text()):
		case slices.ContainsFunc(lineage, func(f supertype) bool { return slices.ContainsFunc(c.membersOf(f, member.text()), implements) }):
		case complete && !c.isBridged(member, lineage):
			c.Lacks(name, s.Def.Name, s)
		default:
			c.Add(lang.Unimplemented, lang.Unjudged, s.Def.Name, s.ID(), "")
		}
	}
}

// isBridged reports whether the other language of the JVM may know a member by another name.
func (c *checker) isBridged(member ref, lineage []supertype) bool {
	name := member.text()
	return (member.op() == ir.Variable || member.is(ir.Renamed) || strings.HasPrefix(name, "get") || strings.HasPrefix(name, "set") || strings.HasPrefix(name, "is")) &&
		slices.ContainsFunc(lineage, func(f supertype) bool {
			return f.scope.exists() && !f.scope.unit.isPrelude() && f.scope.unit.language != member.unit.language
		})
}

// mayImplement reports whether the parameters of two members of one name let the first stand for the second.
func (c *checker) mayImplement(own, base ref) bool {
	if own.op() != ir.Function || base.op() != ir.Function || own.unit.language != base.unit.language {
		return own.op() != ir.Variable || base.op() != ir.Function || !c.rules.MethodsApart || own.unit.language != base.unit.language
	}
	has, _ := parametersOf(own, false)
	wants, _ := parametersOf(base, false)
	if c.rules.CountsArguments || c.rules.Overloads {
		return has.Len() == wants.Len() || own.child(ir.DeclTakes).exists() || base.child(ir.DeclTakes).exists() // a macro may give it others
	}
	return has.Len() >= wants.Len() || strings.Contains(string(has), "**")
}

// checkOverride reports a member that says it overrides one, which no ancestor has.
func (c *checker) checkOverride(n ref) {
	owner, name := n.owner(), n.text()
	if !c.rules.StrictOverrides || n.op() != ir.Function && n.op() != ir.Variable || !n.is(ir.Overrides) || n.is(ir.Hidden) ||
		!owner.hasMembers() || !n.is(ir.Virtual) && c.rules.Model != Traits {
		return
	}
	if c.headers != nil && (name == ir.Invoke || name == "destructor" || strings.HasPrefix(name, "operator")) { // marked only because no name calls them
		return
	}
	self := c.eval(owner)
	lineage := c.lineage(self)
	if c.rules.Model == Traits {
		self = c.eval(owner.inputs().child(0))
		lineage = []supertype{{}, {scope: self.decl, as: self}}
	}
	if len(lineage) < 2 || c.isBridged(n, lineage) || c.rules.MethodsApart && slices.ContainsFunc(owner.members(name).appendChildren(nil), func(other ref) bool {
		return other.op() == ir.Variable // a record's accessor
	}) {
		return
	}
	var nearest, namesake lang.Symbol
	for _, f := range slices.Backward(lineage[1:]) {
		for _, base := range c.membersOf(f, name) {
			if c.mayImplement(n, base) {
				return
			}
			if !base.unit.isPrelude() {
				namesake = base.symbol()
			}
		}
		if f.scope.exists() && !f.scope.unit.isPrelude() {
			nearest = f.scope.symbol()
		}
	}
	proof := lang.Proven
	if !c.showsAll(self, name) {
		proof = lang.Suspected
	}
	switch {
	case namesake.Def != nil:
		c.Add(lang.Arguments, proof, name, namesake.ID(), name+" has other parameters than the member that it overrides")
	case nearest.Def != nil:
		c.Add(lang.Missing, proof, name, nearest.ID()+"."+name, name+" overrides nothing")
	}
}
