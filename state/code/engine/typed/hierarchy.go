package typed

import (
	"context"
	"maps"
	"slices"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// hierarchy returns a type and all its subtypes. It opens only the files that name one of them as a base.
func (e *evaluator) hierarchy(ctx context.Context, base value) ([]value, error) {
	hierarchy := []value{base}
	seen, visited := map[string]bool{}, map[*lang.File]bool{}
	aliases := infer.Hierarchy[infer.Class]{Tree: e.tree}
	for i := 0; i < len(hierarchy); i++ {
		name := ir.Last(hierarchy[i].fullName())
		if name == "" {
			continue
		}
		names, err := aliases.Spread(ctx, []string{name}, nil)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			for _, f := range e.tree.Mentioning(ir.DerivesKey + name) {
				if visited[f] {
					continue
				}
				visited[f] = true
				for _, t := range e.subtypesIn(e.unit(f), base) {
					id := t.name
					if !t.nameOnly() {
						id = typeID(t.decl)
					}
					if !seen[id] {
						seen[id], hierarchy = true, append(hierarchy, t)
					}
				}
			}
		}
	}
	return hierarchy, nil
}

// subtypesIn returns the types that extend base, of those that a file declares or extends.
func (e *evaluator) subtypesIn(u *unit, base value) []value {
	var subtypes []value
	for site := range u.Sites() {
		if n := (ref{u, site.Node}); site.Access == ir.Declares && n.hasMembers() && n.inputs().exists() {
			e.nextSite()
			if t := e.eval(n); t.kind == instance && !sameType(t, base) {
				if _, ok := e.as(t, base); ok {
					subtypes = append(subtypes, t)
				}
			}
		}
	}
	return subtypes
}

// overrideChain returns a member with those in the lineage of t that override it or that it overrides, nearest first.
func (e *evaluator) overrideChain(t value, member ref) []referent {
	e.nextSite()
	var all []referent
	for _, f := range e.lineage(t) {
		for _, n := range e.membersOf(f, member.text()) {
			if n == member || n.op() == member.op() && !n.is(ir.IsStatic|ir.Private|ir.Inherent) || n.is(ir.Hidden|ir.Virtual|ir.Overrides) {
				all = append(all, referent{decl: n, env: e.envIn(f, n.owner()), depth: f.depth})
			}
		}
	}
	own := slices.IndexFunc(all, func(m referent) bool { return m.decl == member })
	if own < 0 {
		return nil
	}
	self := all[own]
	return slices.DeleteFunc(all, func(m referent) bool {
		neighbour := m.depth == self.depth && !m.decl.is(ir.Prototype) && !member.is(ir.Prototype)
		return m.decl != member && (neighbour || !e.model.mayOverride(m.decl, member) || !e.sameSignature(m, self))
	})
}

// overridable returns the declaration of a member that dispatch concerns, and its type.
func (e *evaluator) overridable(s lang.Symbol) (ref, value) {
	n := e.declaration(s)
	if !n.owner().hasMembers() || n.hasMembers() || n.text() == ir.Constructor || n.is(ir.Inherent) {
		return ref{}, value{}
	}
	return n, e.eval(n.owner())
}

func (r *resolver) Dispatch(ctx context.Context, method lang.Symbol) (func(*lang.Target) lang.Reachability, error) {
	e := r.newEvaluator(r.unit(method.File))
	member, owner := e.overridable(method)
	if owner.kind != instance {
		return func(*lang.Target) lang.Reachability { return lang.Apart }, nil
	}
	hierarchy, err := e.hierarchy(ctx, owner)
	// A subtype may implement an interface with a method of a base that knows nothing of it.
	holders, overridden := map[string]bool{}, map[string]bool{}
	for _, subtype := range hierarchy {
		overrideChain := e.overrideChain(subtype, member)
		own := slices.IndexFunc(overrideChain, func(m referent) bool { return m.decl == member })
		if own < 0 || overrideChain[0].depth < overrideChain[own].depth {
			continue
		}
		for _, m := range overrideChain {
			if s := m.decl.symbol(); s.Def != nil && m.depth > overrideChain[own].depth {
				overridden[s.ID()] = true
			}
		}
		for _, f := range e.lineage(subtype) {
			if f.scope.exists() {
				holders[typeID(f.scope)] = true
			}
			for _, part := range f.parts {
				if part.op() == ir.Extension {
					holders[typeID(part)] = true
				}
			}
		}
	}
	return func(t *lang.Target) lang.Reachability {
		switch {
		case !overridden[t.ID()]:
			return lang.Apart
		case holders[t.Receiver]:
			return lang.Reaches
		}
		return lang.Declares
	}, err
}

func (r *resolver) Implementations(ctx context.Context, s lang.Symbol) ([]lang.Symbol, error) {
	e := r.newEvaluator(r.unit(s.File))
	member, base := e.overridable(s)
	if n := e.declaration(s); n.op() == ir.Type {
		base = e.own(n)
	} else if !member.is(ir.Virtual | ir.Overrides) {
		return nil, nil
	}
	if base.kind != instance {
		return nil, nil
	}
	hierarchy, err := e.hierarchy(ctx, base)
	if err != nil {
		return nil, err
	}
	found := map[lang.Symbol]bool{}
	above := e.overrideChain(base, member)
	for _, subtype := range hierarchy[1:] {
		if !member.exists() && !subtype.external() {
			found[subtype.decl.symbol()] = true
		}
		for _, m := range e.overrideChain(subtype, member) {
			if m.decl == member {
				break
			}
			if !slices.ContainsFunc(above, func(a referent) bool { return a.decl == m.decl }) {
				found[m.decl.symbol()] = true
			}
		}
	}
	maps.DeleteFunc(found, func(s lang.Symbol, _ bool) bool { return s.Def == nil || s.File.Path == "" })
	return slices.Collect(maps.Keys(found)), nil
}

// Spellings gives a constructor the names of its type and of those that may inherit it.
// Any type may also be made where only [ir.Constructor] is mentioned.
func (r *resolver) Spellings(s lang.Symbol) []string {
	n := r.declaration(s)
	if n.op() == ir.Type {
		return []string{ir.Constructor}
	}
	if n.text() != ir.Constructor {
		if n.text() != s.Def.Name && n.text() != "" && n.op() != ir.Block {
			return []string{n.text()}
		}
		return r.of(s.File).peerSpellings(n)
	}
	e := r.newEvaluator(n.unit)
	hierarchy := []value{e.eval(n.owner())}
	if !r.rules.Overloads {
		hierarchy, _ = e.hierarchy(context.Background(), hierarchy[0]) // only cancellation fails
	}
	names := []string{ir.Constructor}
	for _, t := range hierarchy {
		names = append(names, ir.Last(t.fullName()))
	}
	return names
}
