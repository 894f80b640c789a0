package rename

import (
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/occurrence"
	"github.com/roost/roost/state/code/trigram"
)

// Where types fit by the names of their members, a value may be given for a type that it never
// names, and no link says so. This file looks for the shapes that are too alike for that to be ruled out.

// A shape is one that has a member of the old name. member has no Def if that is no definition.
type shape struct {
	lang.Shape
	in     *source
	member graph.Symbol
}

func (s shape) spot() spot { return spot{s.in.Path, s.At} }

func (s shape) shared(other shape) (n int) {
	for _, name := range s.Members {
		if _, ok := slices.BinarySearch(other.Members, name); ok {
			n++
		}
	}
	return n
}

// fits reports whether a class has all the members of a named type, which has several.
func (s shape) fits(named shape) bool {
	return s.Kind == lang.ClassBody && named.Kind == lang.NamedType && len(named.Members) > 1 && named.shared(s) == len(named.Members)
}

// mayBeGivenFor reports whether a shape with no name looks like a value of a type.
func (s shape) mayBeGivenFor(other shape) bool {
	if s.Kind > lang.Argument || other.Kind == lang.ClassBody {
		return false
	}
	shared := s.shared(other)
	return shared > 1 || s.Kind == lang.Argument && shared == len(s.Members)
}

func (p *planner) shapes() (all []shape) {
	for _, s := range p.sources {
		for _, found := range s.forms.Shapes {
			all = append(all, shape{found, s, s.definedAt(found.At)})
		}
	}
	return all
}

// tieShapes ties a method to the member that it implements without saying so.
func (p *planner) tieShapes(t ties) {
	shapes := p.shapes()
	for _, class := range shapes {
		if class.member.Def == nil || class.member.Def.Kind != lang.Method || class.Kind != lang.ClassBody {
			continue
		}
		for _, named := range shapes {
			if named.member.Def != nil && class.fits(named) {
				t.add(class.member, named.member)
			}
		}
	}
}

// checkShapes refuses to rename a member of one shape while one that may stand for it keeps the name.
func (p *planner) checkShapes() error {
	if !isMember(p.symbol.Def) {
		return nil
	}
	var renamed, kept []shape
	for _, s := range p.shapes() {
		ofOtherType := slices.ContainsFunc(s.in.sites[s.At], func(m meaning) bool {
			return m.symbol.Def != nil && isMember(m.symbol.Def) && m.Use == lang.Mention
		})
		if _, edited := p.edits[s.spot()]; edited && p.family[s.spot()].Def != nil && !ofOtherType {
			renamed = append(renamed, s)
		} else if !edited && !ofOtherType && (s.Kind > lang.Argument || !p.tied[s.member]) {
			kept = append(kept, s)
		}
	}
	for _, own := range renamed {
		if own.Standard {
			return p.refuse(protocol.Conflict, own.spot(), "it implements a member of a standard type, which cannot be renamed")
		}
		if own.Kind == lang.NamedType && lists("call apply bind then", p.old) {
			return p.refuse(protocol.Conflict, own.spot(), "a function or a promise may be given for this type, and has that member")
		}
		for _, other := range kept {
			if other.mayBeGivenFor(own) || other.fits(own) || own.fits(other) || other.Kind == lang.NamedType && own.mayBeGivenFor(other) && !p.tied[own.member] {
				return p.refuse(protocol.Conflict, other.spot(), "this may be of the same type as %s, but does not say so; declare its type, and ask again", own.member.ID())
			}
		}
	}
	if slices.ContainsFunc(renamed, func(s shape) bool { return s.Kind == lang.NamedType }) {
		return p.checkUnions()
	}
	return nil
}

// checkUnions refuses to rename a use whose receiver may also be of a type that is not known.
func (p *planner) checkUnions() error {
	for _, s := range p.sources {
		for _, at := range s.offsets() {
			if _, edited := p.edits[spot{s.Path, at}]; edited && slices.ContainsFunc(s.sites[at], func(m meaning) bool { return m.symbol.Def == nil }) {
				return p.refuse(protocol.Conflict, spot{s.Path, at}, "this use may also be of a library's member")
			}
		}
	}
	return nil
}

// checkKeys refuses a member whose name is in a string that may index an object. A plain word
// counts only beside the member's definition or a use.
func (p *planner) checkKeys() error {
	if !isMember(p.symbol.Def) {
		return nil
	}
	edited, trigrams := p.files(), trigram.QueryOf(p.old)
	for _, f := range p.Files() {
		if !f.IsCode() || !f.MayHave(trigrams) || p.TreeOf(f) != p.TreeOf(p.symbol.File) ||
			!occurrence.Compound(p.old) && !slices.ContainsFunc(edited, func(e File) bool { return e.File == f }) {
			continue
		}
		text, err := p.Text(f)
		if err != nil {
			return err
		}
		forms, err := p.Forms(f, text, p.old)
		if err != nil {
			return err
		}
		for _, at := range forms.Keys {
			if !p.isSettled(f, at) && !p.isSettled(f, at-1) {
				return p.refuse(protocol.Conflict, spot{f.Path, at}, "this string may list it as a key; edit that by hand")
			}
		}
	}
	return nil
}
