package rename

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// ties has, for each definition, the others that must have the same name.
type ties map[graph.Symbol][]graph.Symbol

func (t ties) add(a, b graph.Symbol) {
	if a != b && a.Def.Name == b.Def.Name {
		t[a], t[b] = append(t[a], b), append(t[b], a)
	}
}

// from returns all that is tied to some symbols, directly or not, and the symbols themselves.
func (t ties) from(symbols ...graph.Symbol) map[spot]graph.Symbol {
	found, seen := map[spot]graph.Symbol{}, map[graph.Symbol]bool{}
	for len(symbols) > 0 {
		next := symbols[0]
		if symbols = symbols[1:]; !seen[next] {
			seen[next], found[spotOf(next)], symbols = true, next, append(symbols, t[next]...)
		}
	}
	return found
}

// declaredTies returns the ties that declarations make among the namesakes of a symbol: overrides,
// variants for other platforms, prototypes, constructors, and the parts of one definition.
func declaredTies(ctx context.Context, s *graph.Snapshot, r rules, of graph.Symbol) (ties, error) {
	t, tree := ties{}, s.TreeOf(of.File)
	first := map[string]graph.Symbol{} // by id, without the number of a repeat
	for symbol := range s.Defining(of.Def.Name) {
		if !symbol.File.IsCode() || s.TreeOf(symbol.File) != tree {
			continue
		}
		id := lang.ID(symbol.File.Path, infer.Unnumbered(symbol.Def.Qualified))
		if part, ok := first[id]; !ok {
			first[id] = symbol
		} else if !r.overloads {
			t.add(symbol, part)
		}
		if owner := ownerOf(symbol); r.overloads && owner.Def != nil && symbol.Def.Kind.Callable() {
			t.add(symbol, owner)
		}
		for _, definition := range tree.Definitions(symbol) {
			t.add(symbol, definition)
		}
		related := tree.Variants(symbol)
		if r.mayOverride(of.Def) && r.mayOverride(symbol.Def) {
			overrides, err := tree.Implementations(ctx, symbol)
			if err != nil {
				return nil, err
			}
			related = slices.Concat(related, overrides)
		}
		for _, other := range related {
			t.add(symbol, tree.Symbol(other))
		}
	}
	return t, nil
}

// ownerOf returns the type around a definition. It has no Def if there is none.
func ownerOf(member graph.Symbol) graph.Symbol {
	owner := graph.Symbol{File: member.File}
	for i := range member.File.Facts.Defs {
		if d := &member.File.Facts.Defs[i]; d != member.Def && d.Kind.IsType() && d.Start <= member.Def.Start && member.Def.End <= d.End {
			owner.Def = d
		}
	}
	return owner
}

// gather finds the family. One word that stands for several definitions ties them too: an
// embedded field and its type, or the members of a union.
func (p *planner) gather(ctx context.Context) error {
	t, err := declaredTies(ctx, p.Snapshot, p.rules, p.symbol)
	if err != nil {
		return err
	}
	for _, s := range p.sources {
		for at, meanings := range s.sites {
			if _, split := s.shorthands[at]; !split && p.spelt(s.text, at, p.old) >= 0 {
				p.tieSite(t, s, at, meanings)
			}
		}
	}
	p.tieShapes(t)
	p.tied = map[graph.Symbol]bool{}
	for symbol := range t {
		p.tied[symbol] = true
	}
	p.family, p.owners = t.from(p.symbol), map[graph.Symbol]bool{}
	for _, member := range p.family {
		if owner, tree := ownerOf(member), p.TreeOf(member.File); p.rules.keyword != 0 && isMember(member.Def) && owner.Def != nil && !p.owners[owner] {
			heirs, err := tree.Implementations(ctx, owner)
			if err != nil {
				return err
			}
			for _, heir := range append(heirs, owner.Lang()) {
				p.owners[tree.Symbol(heir)] = true
			}
		}
	}
	return nil
}

func (p *planner) tieSite(t ties, s *source, at int, meanings []meaning) {
	for i, m := range meanings {
		if m.symbol.Def == nil || m.Likely && p.rules.guesses {
			continue
		}
		if defined := s.definedAt(at); defined.Def != nil {
			t.add(defined, m.symbol)
		}
		for _, other := range meanings[:i] {
			// A variable and the function that it holds can have different names.
			if other.symbol.Def != nil && (isData(m.symbol.Def) == isData(other.symbol.Def) || m.Likely && other.Likely && isMember(m.symbol.Def) && isMember(other.symbol.Def)) {
				t.add(m.symbol, other.symbol)
			}
		}
	}
}

func (p *planner) members() []graph.Symbol {
	return slices.SortedFunc(maps.Values(p.family), graph.Symbol.Compare)
}

// checkFamily refuses a name that is taken, and a member whose name a library decides.
func (p *planner) checkFamily(ctx context.Context) error {
	for _, member := range p.members() {
		qualified := strings.TrimSuffix(infer.Unnumbered(member.Def.Qualified), p.old) + p.new
		if taken := member.File.Facts.Def(qualified); taken != nil && (!p.rules.overloads || isData(taken) == isData(member.Def)) {
			return p.refuse(protocol.Conflict, spot{member.File.Path, int(taken.At)}, "%s has that name already; choose another", qualified)
		}
	}
	if !p.rules.mayOverride(p.symbol.Def) {
		return nil
	}
	at, err := p.foreignOverride(ctx)
	if err == nil && at == (spot{}) {
		at, err = p.foreignUse(ctx)
	}
	if err != nil || at == (spot{}) {
		return err
	}
	return p.refuse(protocol.Conflict, at, "it overrides or implements a member that cannot be renamed, such as a library's")
}

// foreignOverride returns a member that says that it overrides something, though no other is
// above it, or one that belongs to a protocol of the language.
func (p *planner) foreignOverride(ctx context.Context) (spot, error) {
	tree, below := p.TreeOf(p.symbol.File), map[graph.Symbol]bool{}
	for _, member := range p.family {
		overrides, err := tree.Implementations(ctx, member)
		if err != nil {
			return spot{}, err
		}
		for _, override := range overrides {
			below[tree.Symbol(override)] = true
		}
	}
	for _, member := range p.members() {
		s := p.byPath[member.File.Path]
		for sign, others := range p.rules.protocols {
			if member.Def.Kind == lang.Method && lists(others, p.old) && s.Facts.Def(strings.TrimSuffix(member.Def.Qualified, p.old)+sign) != nil {
				return spotOf(member), nil
			}
		}
		if below[member] {
			continue
		}
		if p.rules.implicitOverrides {
			if entry, err := p.Entry(member); err != nil || entry == lang.Implicit {
				return spotOf(member), err
			}
		} else if saysOverride(p.syntax(), s.text[min(member.Def.Start, member.Def.At):member.Def.At]) {
			return spotOf(member), nil
		}
	}
	return spot{}, nil
}

// foreignUse returns a use of a member outside the checkout that is one of the family's too: a call
// through a library's interface, or an override's call of what it overrides.
func (p *planner) foreignUse(ctx context.Context) (spot, error) {
	var dispatches []func(*lang.Target) lang.Reachability
	for _, member := range p.members() {
		dispatch, err := p.TreeOf(member.File).Dispatch(ctx, member)
		if err != nil {
			return spot{}, err
		}
		dispatches = append(dispatches, dispatch)
	}
	for _, s := range p.sources {
		for _, at := range s.offsets() {
			for _, m := range s.sites[at] {
				if m.target.Name != p.old || m.symbol.Def != nil {
					continue
				}
				holder := s.Around(at)
				reaches := func(dispatch func(*lang.Target) lang.Reachability) bool { return dispatch(m.target) == lang.Reaches }
				if m.target.Receiver != "" && slices.ContainsFunc(dispatches, reaches) ||
					holder.Def != nil && p.family[spotOf(holder)].Def != nil && followsSuper(s.text[:at]) && !slices.ContainsFunc(s.sites[at], p.inFamily) {
					return spot{s.Path, at}, nil
				}
			}
		}
	}
	return spot{}, nil
}
