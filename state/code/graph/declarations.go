package graph

import (
	"slices"
)

// maxDeclarations bounds the namesakes that are looked through for one definition.
const maxDeclarations = 256

// withoutDeclarations leaves out the symbols that only declare another of them.
func (s *Snapshot) withoutDeclarations(symbols []Symbol) []Symbol {
	if len(symbols) < 2 || len(symbols) > maxDeclarations {
		return symbols
	}
	return slices.DeleteFunc(slices.Clone(symbols), func(symbol Symbol) bool {
		first := s.TreeOf(symbol.File).Definitions(symbol)[0]
		return first != symbol && slices.Contains(symbols, first)
	})
}
