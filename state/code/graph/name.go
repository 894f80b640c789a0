package graph

import (
	"context"
	"slices"

	"github.com/roost/roost/state/code/lang"
)

// maxName bounds how far before an offset a name that covers it may start.
const maxName = 1024

// A Name is one occurrence of a name, with what it means. It may both define and use,
// as an embedded field does.
type Name struct {
	Start, End int
	// Defined has no Def unless this is where a definition is named.
	Defined Symbol
	// Used are the definitions that it stands for, first those that are spelt like it.
	Used []Symbol
	// External names what it stands for outside the checkout.
	External []string
}

// NameAt returns the name that holds an offset of a file, or ends there. It is zero for
// anything that the graph has no link for, such as a keyword or a local variable.
func (s *Snapshot) NameAt(ctx context.Context, f *File, at int) (name Name, err error) {
	if f.Facts == nil {
		return name, nil
	}
	text, err := s.Text(f)
	if err != nil {
		return name, err
	}
	t := s.TreeOf(f)
	links, err := t.Links(ctx, []*lang.File{&f.File})
	if err != nil {
		return name, err
	}
	near := func(start uint32) bool {
		return name.Start <= int(start) && int(start) <= at && at-int(start) <= maxName
	}
	// Of two names that touch the offset, the one that starts there is meant.
	take := func(start uint32, end int) bool {
		if at <= end && (int(start) > name.Start || name.End == 0) {
			name = Name{Start: int(start), End: end}
		}
		return at <= end
	}
	for i := range f.Facts.Defs {
		if symbol := (Symbol{File: f, Def: &f.Facts.Defs[i]}); near(symbol.Def.At) && take(symbol.Def.At, symbol.NameEnd(text)) {
			name.Defined = symbol
		}
	}
	for _, uses := range links[0].Uses {
		for _, site := range uses.Sites {
			switch {
			case uses.Unresolved() || !near(site.At) || !take(site.At, text.NameEnd(int(site.At), uses.Name)):
			case uses.External():
				name.External = append(name.External, uses.Qualified)
			default:
				name.use(text, targetSymbols(t, f, &uses.Target))
			}
		}
	}
	return name, nil
}

func (n *Name) use(text Text, symbols []Symbol) {
	for _, symbol := range slices.Backward(symbols) {
		switch {
		case slices.Contains(n.Used, symbol):
		case symbol.Def.Name == string(text[n.Start:n.End]):
			n.Used = slices.Insert(n.Used, 0, symbol)
		default:
			n.Used = append(n.Used, symbol)
		}
	}
}
