package rename

import (
	"regexp"
	"slices"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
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

var keyList = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w+)\s*=\s*\[((?:\s|,|"\w+"|'\w+')+)\]\s*as const\b`)
})

// checkKeyLists refuses a member whose name is in a constant list beside its definition or a use.
// The types of such a list's items are names, so the compiler lets them index an object.
func (p *planner) checkKeyLists() error {
	if !isMember(p.symbol.Def) {
		return nil
	}
	for _, f := range p.files() {
		text := p.byPath[f.Path].text
		for _, list := range keyList().FindAllSubmatchIndex(text, -1) {
			for at := range text[list[4]:list[5]].Word(p.old) {
				if !p.isSettled(f.File, list[4]+at) && !p.isSettled(f.File, list[4]+at-1) {
					return p.refuse(protocol.Conflict, spot{f.Path, list[4] + at}, "%s may list it as a key; edit that by hand", text[list[2]:list[3]])
				}
			}
		}
	}
	return nil
}
