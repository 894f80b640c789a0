package anchor

import (
	"iter"
	"path"

	"github.com/roost/roost/state/code/graph"
)

// A Finder makes and finds anchors in one snapshot. It keeps what it has looked up, so that a
// call's cost follows the number of its anchors plus the size of the code, and not their
// product. It serves one call, and is not safe for concurrent use.
type Finder struct {
	*graph.Snapshot
	// byName has definitions by their own name, and byFile by their file.
	byName map[string]nameGroups
	byFile map[*graph.File]nameGroups
	// files has the readable ones by their last name.
	files                      nameGroups
	digests                    map[graph.Symbol]string
	definitionWords, fileWords *wordIndex
}

// nameGroups are symbols by their qualified name, without the number that tells repeats apart.
type nameGroups map[string][]graph.Symbol

// NewFinder returns a finder. It looks nothing up until it is asked.
func NewFinder(s *graph.Snapshot) *Finder { return &Finder{Snapshot: s} }

// cached returns a map's value for a key, which it computes the first time.
func cached[K comparable, V any](m *map[K]V, key K, compute func() V) V {
	value, ok := (*m)[key]
	if !ok {
		if *m == nil {
			*m = map[K]V{}
		}
		value = compute()
		(*m)[key] = value
	}
	return value
}

func groupByName(symbols iter.Seq[graph.Symbol]) nameGroups {
	groups := nameGroups{}
	for symbol := range symbols {
		name := unnumbered(symbol.Def.Qualified)
		groups[name] = append(groups[name], symbol)
	}
	return groups
}

// named returns all that has an anchor's name. The caller must not change the list.
func (f *Finder) named(a *Anchor) []graph.Symbol {
	if a.Name != "" {
		return cached(&f.byName, a.ownName(), func() nameGroups { return groupByName(f.Defining(a.ownName())) })[unnumbered(a.Name)]
	}
	if f.files == nil {
		f.files = nameGroups{}
		for _, file := range f.Files() {
			if name := path.Base(file.Path); file.Unread() == nil {
				f.files[name] = append(f.files[name], graph.Symbol{File: file})
			}
		}
	}
	return f.files[a.ownName()]
}

// namedInFile is [Finder.named] within the anchor's own file.
func (f *Finder) namedInFile(a *Anchor) []graph.Symbol {
	file := f.File(a.Path)
	if file == nil || a.Name == "" {
		return nil
	}
	return cached(&f.byFile, file, func() nameGroups { return groupByName(definitions(file)) })[unnumbered(a.Name)]
}

// tokensOf reads a symbol's code in the language of the file at path.
func (f *Finder) tokensOf(symbol graph.Symbol, path string) ([]string, error) {
	code, err := codeOf(f.Snapshot, symbol)
	return f.Tokens(path, code), err
}

// digestOf returns the digest of [Finder.tokensOf]. After an error the finder is of no more use.
func (f *Finder) digestOf(symbol graph.Symbol, path string) (sum string, err error) {
	sum = cached(&f.digests, symbol, func() string {
		var tokens []string
		tokens, err = f.tokensOf(symbol, path)
		return digest(tokens)
	})
	return sum, err
}

// words returns the index of the kind of symbol that an anchor is of.
func (f *Finder) words(a *Anchor) *wordIndex {
	index, symbolsOf := &f.definitionWords, definitions
	if a.Name == "" {
		index, symbolsOf = &f.fileWords, wholeFile
	}
	if *index == nil {
		*index = newWordIndex(f.Snapshot, symbolsOf)
	}
	return *index
}

func definitions(f *graph.File) iter.Seq[graph.Symbol] {
	return func(yield func(graph.Symbol) bool) {
		for i := 0; f.Facts != nil && i < len(f.Facts.Defs) && yield(graph.Symbol{File: f, Def: &f.Facts.Defs[i]}); {
			i++
		}
	}
}

func wholeFile(f *graph.File) iter.Seq[graph.Symbol] {
	return func(yield func(graph.Symbol) bool) { yield(graph.Symbol{File: f}) }
}
