package typed

import (
	"context"
	"maps"
	"slices"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
)

// family returns a type and those that extend it, directly or not. They are in the files
// that name one of them as a base.
func (e *evaluator) family(ctx context.Context, base value) ([]value, error) {
	family := []value{base}
	seen, visited := map[string]bool{}, map[*lang.File]bool{}
	aliases := infer.Hierarchy[infer.Class]{Tree: e.tree}
	for i := 0; i < len(family); i++ {
		name := ir.Last(family[i].fullName())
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
				for _, t := range e.heirsIn(e.unit(f), base) {
					id := t.name
					if !t.foreign() {
						id = typeID(t.decl)
					}
					if !seen[id] {
						seen[id], family = true, append(family, t)
					}
				}
			}
		}
	}
	return family, nil
}

// heirsIn returns the types that extend base, of those that a file declares or extends.
func (e *evaluator) heirsIn(u *unit, base value) []value {
	var heirs []value
	for site := range u.Sites() {
		if n := (ref{u, site.Node}); site.Access == ir.Declares && n.hasMembers() && n.inputs().exists() {
			e.nextSite()
			if t := e.eval(n); t.kind == instance && !sameType(t, base) {
				if _, ok := e.as(t, base); ok {
					heirs = append(heirs, t)
				}
			}
		}
	}
	return heirs
}

// versions returns, nearest first, the members in a type's lineage that override a
// member or that it overrides, with itself.
func (e *evaluator) versions(t value, member ref) []meaning {
	e.nextSite()
	var all []meaning
	for _, f := range e.lineage(t) {
		for _, n := range e.membersOf(f, member.text()) {
			if n == member || n.op() == member.op() && !n.is(ir.IsStatic|ir.Private|ir.Inherent) || n.is(ir.Hidden|ir.Virtual|ir.Overrides) {
				all = append(all, meaning{decl: n, env: e.envIn(f, n.owner()), depth: f.depth})
			}
		}
	}
	own := slices.IndexFunc(all, func(m meaning) bool { return m.decl == member })
	if own < 0 {
		return nil
	}
	self := all[own]
	return slices.DeleteFunc(all, func(m meaning) bool {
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
	family, err := e.family(ctx, owner)
	// An heir may implement an interface with a method of a base that knows nothing of it.
	holders, overridden := map[string]bool{}, map[string]bool{}
	for _, heir := range family {
		versions := e.versions(heir, member)
		own := slices.IndexFunc(versions, func(m meaning) bool { return m.decl == member })
		if own < 0 || versions[0].depth < versions[own].depth {
			continue
		}
		for _, m := range versions {
			if s := m.decl.symbol(); s.Def != nil && m.depth > versions[own].depth {
				overridden[s.ID()] = true
			}
		}
		for _, f := range e.lineage(heir) {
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
	family, err := e.family(ctx, base)
	if err != nil {
		return nil, err
	}
	found := map[lang.Symbol]bool{}
	above := e.versions(base, member)
	for _, heir := range family[1:] {
		if !member.exists() && !heir.external() {
			found[heir.decl.symbol()] = true
		}
		for _, m := range e.versions(heir, member) {
			if m.decl == member {
				break
			}
			if !slices.ContainsFunc(above, func(a meaning) bool { return a.decl == m.decl }) {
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
	family := []value{e.eval(n.owner())}
	if !r.rules.Overloads {
		family, _ = e.family(context.Background(), family[0]) // only cancellation fails
	}
	names := []string{ir.Constructor}
	for _, t := range family {
		names = append(names, ir.Last(t.fullName()))
	}
	return names
}
