package graph

import (
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// Counterparts returns this snapshot's symbols for those of another. A definition that it
// lacks gets an empty span, inside its enclosing type or else at the start of its file.
func (s *Snapshot) Counterparts(symbols []Symbol) []Symbol {
	var found []Symbol
	for _, symbol := range symbols {
		switch f := s.File(symbol.File.Path); {
		case f == symbol.File:
			found = append(found, symbol)
		case f == nil || f.Unread() != nil:
		case f.Facts == nil || symbol.Def == nil:
			found = append(found, Symbol{File: f})
		default:
			found = append(found, Symbol{File: f, Def: counterpart(f.Facts, *symbol.Def)})
		}
	}
	return found
}

func counterpart(facts *lang.Facts, def lang.Def) *lang.Def {
	if same := facts.Def(def.Qualified); same != nil {
		return same
	}
	var at uint32
	if owner := facts.Def(def.Qualified[:max(0, strings.LastIndexByte(def.Qualified, '.'))]); owner != nil {
		at = owner.At + 1
	}
	def.Start, def.At, def.End = at, at, at
	return &def
}
