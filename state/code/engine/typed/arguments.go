package typed

import (
	"slices"

	"github.com/roost/roost/state/code/engine/arity"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// argumentsOf returns those of a Call or a New.
func argumentsOf(call ref) (passed arity.Arguments) {
	for _, n := range call.children(callArguments) {
		// A name may also stand before an argument that is in its place.
		if n.op() != ir.Label {
			passed.Positional, passed.Keywords = passed.Positional+len(passed.Keywords)+1, nil
		} else {
			passed.Keywords = append(passed.Keywords, n.text())
		}
	}
	return passed
}

// parametersOf returns what a function takes, if that is known. With trailing, the last
// parameter is named as a lambda after the parentheses would have it.
func parametersOf(fn ref, trailing bool) (arity.Parameters, bool) {
	if takes := fn.child(ir.DeclTakes); takes.exists() {
		return arity.Parameters(takes.text()), true
	}
	var items []string
	inputs := fn.inputs()
	for i, parameter := range inputs.children(0) {
		name := parameter.text()
		if trailing && i == inputs.len()-1 {
			name = ir.Trailing
		} else if name == "" {
			name = "_"
		}
		switch {
		case parameter.is(ir.Variadic):
			items = append(items, arity.Rest, name+arity.Optional)
		case parameter.is(ir.Optional):
			items = append(items, name+arity.Optional)
		default:
			items = append(items, name)
		}
	}
	return arity.Takes(items...), !fn.is(ir.Unchecked)
}

// checkPassed is checkArguments for an [ir.Passes].
func (c *checker) checkPassed(n ref) {
	call := n.child(0)
	if !c.isMacro(call.child(callCallee).text()) {
		c.checkArguments(call, arity.ParseArguments(n.text()))
	}
}

// checkArguments reports a call that no function of its name can take, whatever the types.
func (c *checker) checkArguments(call ref, passed arity.Arguments) {
	chosen, callee := c.choose(call), call.child(callCallee)
	if len(chosen.all) == 0 || len(chosen.all) > maxScanned || chosen.called.known() {
		return
	}
	var reason string
	for _, m := range slices.Backward(c.withOuter(chosen.all, callee)) {
		if m.decl.op() != ir.Function || m.decl.unit.isPrelude() || m.likely {
			return
		}
		// Without a count of its own, a function that has no list of parameters may be an alias.
		takes, known := parametersOf(m.decl, slices.Contains(passed.Keywords, ir.Trailing))
		if !known || !c.rules.CountsArguments && !c.rules.Overloads && !m.decl.child(ir.DeclTakes).exists() {
			return
		}
		if len(m.withReceiver(nil)) > 0 {
			takes = takes.Bound()
		}
		if reason = takes.Misfit(passed); reason == "" {
			if s := m.decl.symbol(); passed.Spread && s.Def != nil {
				c.Unjudged(s.Def.Name, s)
			} else if s.Def != nil && c.fitsNone(chosen, callee) {
				c.Misfit(lang.Suspected, s.Def.Name, s, "has no overload that takes these arguments")
			}
			return
		}
	}
	first, name := chosen.all[0], callee.text()
	symbol := first.decl.symbol()
	if chosen.constructed.decl.exists() {
		if name = ir.Last(c.boundOf(chosen.constructed).fullName()); symbol.Def == nil {
			symbol = chosen.constructed.decl.symbol()
		}
	}
	if c.hasImplicitConstructor(chosen, passed) || c.isOverloadedWidely(first) {
		return
	}
	if len(chosen.all) > 1 && c.rules.Overloads && c.headers == nil {
		reason = "has no overload that takes these arguments"
	}
	proof := lang.Proven
	if c.mayHaveOthers(chosen, callee) {
		proof = lang.Suspected
	}
	c.Misfit(proof, name, symbol, reason)
}

// fitsNone reports whether the types of a call's arguments seem to rule out each function that takes their number.
func (c *checker) fitsNone(chosen *choice, callee ref) bool {
	return c.rules.Model == Classes && c.rules.Overloads && (chosen.best == nil || chosen.best.mismatched) &&
		!c.isOverloadedWidely(chosen.all[0]) && !c.mayHaveOthers(chosen, callee)
}

// withOuter adds the functions of a bare name in the scopes further out, where those are tried in turn.
func (c *checker) withOuter(all []referent, callee ref) []referent {
	if c.rules.Model != Receivers || callee.op() == ir.Member || all[0].decl.text() == ir.Constructor && callee.op() != ir.Name {
		return all
	}
	all = slices.Clone(all)
	if callee.op() != ir.Name { // a local function has no scope to go on from
		return append(all, referent{})
	}
	for scope := callee.child(0); scope.exists(); scope = scope.owner() {
		for _, m := range c.model.inScope(scope, query{name: callee.text(), want: wantCallee, from: callee.unit}) {
			if m.decl != all[0].decl.owner() && !m.decl.is(ir.Extending) {
				all = append(all, m)
			}
		}
	}
	return all
}

// isOverloadedWidely reports whether a function has so many namesakes that only some were listed.
func (c *checker) isOverloadedWidely(m referent) bool {
	name := m.decl.text()
	if m.decl.owner().op() == ir.Namespace && c.headers == nil {
		return len(c.ask(ir.DeclaresKey + name).within[m.decl.owner().text()]) > maxScanned
	}
	return m.decl.owner().members(name).len() > maxScanned || slices.ContainsFunc(c.lineage(m.on), func(f supertype) bool {
		return len(c.membersOf(f, name)) > maxScanned
	})
}

// hasImplicitConstructor reports whether a call may mean one that is not declared as such: a struct's,
// a copy, or a class's own "new".
func (c *checker) hasImplicitConstructor(chosen *choice, passed arity.Arguments) bool {
	t := chosen.constructed.decl
	switch count := passed.Positional + len(passed.Keywords); {
	case !t.exists():
		return false
	case c.rules.Model == Open:
		return slices.ContainsFunc(c.lineage(c.boundOf(chosen.constructed)), func(f supertype) bool { return len(c.membersOf(f, ir.Singleton+"new")) > 0 })
	case c.headers != nil:
		return count == 1 || t.inputs().exists()
	case c.rules.GenericArity:
		return count == 0 && t.is(ir.ByValue)
	}
	return false
}

// mayHaveOthers reports whether a call may mean a function that is not in the checkout.
func (c *checker) mayHaveOthers(chosen *choice, callee ref) bool {
	first := chosen.all[0]
	name := first.decl.text()
	switch {
	case chosen.constructed.likely, first.decl.unit.file.Facts.Problem != "", c.foreign[callee.text()]:
		return true
	case c.rules.GenericArity && first.decl.owner().is(ir.Partial): // a generator may write another part
		return true
	case name == ir.Constructor && c.rules.Overloads:
		return false
	case first.extends: // a member of the receiver's own comes first
		return !c.showsAll(first.on, name)
	case !c.rules.Overloads: // only a nearer one could hide it
		return slices.ContainsFunc(c.lineage(c.boundOf(first.on)), func(f supertype) bool {
			return f.depth < c.depthOf(first) && c.rules.Model != Traits && (f.as.external() || f.as.likely)
		})
	case callee.op() == ir.Name && !c.seesAll(callee.child(0), name):
		return true
	}
	return first.on.known() && first.on.kind != namespace && !c.showsAll(first.on, name)
}

func (c *checker) boundOf(v value) value {
	if bounds := c.upperBounds(v); len(bounds) > 0 {
		return bounds[0]
	}
	return value{}
}

// depthOf returns how far up its receiver's lineage a member is declared.
func (c *checker) depthOf(m referent) int {
	for _, f := range c.lineage(c.boundOf(m.on)) {
		if f.scope == m.decl.owner() || slices.Contains(f.parts, m.decl.owner()) {
			return f.depth
		}
	}
	return 0
}
