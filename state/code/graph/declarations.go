package graph

import (
	"slices"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
)

// Defining implements [lang.Tree].
func (t *tree) Defining(name string, kinds ...lang.Kind) (symbols []lang.Symbol) {
	refs := slices.DeleteFunc(t.names.Defining(name), func(ref names.Ref) bool { return !slices.Contains(kinds, ref.Kind()) })
	for symbol := range t.defined(refs) {
		symbols = append(symbols, symbol.lang())
	}
	return symbols
}

// definitions returns what a declaration stands for, or else the symbol itself.
func (t *tree) definitions(of Symbol) (symbols []Symbol) {
	if _, ok := t.resolver().(lang.Declarations); ok && of.Def != nil {
		for _, definition := range ask(t, of.File, func(r lang.Resolver) []lang.Symbol { return r.(lang.Declarations).Definitions(of.lang()) }) {
			symbols = append(symbols, t.symbol(definition))
		}
	}
	if symbols == nil {
		return []Symbol{of}
	}
	return symbols
}

// maxDeclarations bounds the namesakes that are looked through for one definition.
const maxDeclarations = 256

// withoutDeclarations leaves out the symbols that only declare another of them.
func (s *Snapshot) withoutDeclarations(symbols []Symbol) []Symbol {
	if len(symbols) < 2 || len(symbols) > maxDeclarations {
		return symbols
	}
	return slices.DeleteFunc(slices.Clone(symbols), func(symbol Symbol) bool {
		first := s.trees[symbol.File.language].definitions(symbol)[0]
		return first != symbol && slices.Contains(symbols, first)
	})
}
