package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/occurrence"
)

// A candidate is a word that may be a use of a definition, though no link says so.
type candidate struct {
	Position
	kind occurrence.Kind
}

// isPlausible reports whether a change to the definition is worth following to the word.
func (c candidate) isPlausible(name string) bool {
	return c.kind <= occurrence.Skipped || c.kind != occurrence.Message && occurrence.Compound(name)
}

func compareCandidates(a, b candidate) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), codeFirst(a.File, b.File), comparePositions(a.Position, b.Position))
}

// codeFirst orders a project's own code before its tests and what it vendors.
func codeFirst(a, b *File) int {
	switch {
	case a.Secondary() == b.Secondary():
		return 0
	case a.Secondary():
		return 1
	}
	return -1
}

// candidates returns each place in the checkout that has a name, other than the comments,
// the definitions, and the sites in the links of the name's own language. With those sites
// it accounts for every whole-word occurrence, which is why an empty answer can be trusted.
//
// Source files are found through the index of names, so the cost follows the name's frequency.
func (s *Snapshot) candidates(ctx context.Context, name string, own *view.Tree) (found []candidate, _ error) {
	indexed := occurrence.Key(name)
	key := lang.KeyOf(indexed)
	for t := range s.Trees() {
		for _, i := range t.Positions(indexed) {
			linked, err := usesNamed(ctx, t, i, name)
			if err != nil {
				return nil, err
			}
			f := t.Entries()[i]
			for at, kind := range occurrence.Table(f.Facts.Occurrences).Find(key) {
				if !accounts(f, linked, at) {
					found = append(found, candidate{Position{File: f, At: at}, kind})
				}
			}
		}
		if t == own {
			continue
		}
		positions := t.Positions(name)
		links, err := t.LinksAt(ctx, positions)
		if err != nil {
			return nil, err
		}
		for i, position := range positions {
			for _, uses := range links[i].Named(name) {
				for _, site := range uses.Sites {
					if uses.Unresolved() || uses.External() && occurrence.Compound(name) {
						found = append(found, candidate{Position{File: t.Entries()[position], At: int(site.At)}, occurrence.Foreign})
					}
				}
			}
		}
	}
	err := s.FindInTexts(name, func(at Position, kind occurrence.Kind) { found = append(found, candidate{at, kind}) })
	return found, err
}

// usesNamed returns the uses of a name in the file at a position. It resolves the file only if it may have any.
func usesNamed(ctx context.Context, t *view.Tree, position int, name string) ([]lang.Uses, error) {
	if _, ok := slices.BinarySearch(t.Entries()[position].Facts.Names, lang.KeyOf(name)); !ok {
		return nil, nil
	}
	links, err := t.LinksAt(ctx, []int{position})
	if err != nil {
		return nil, err
	}
	return links[0].Named(name), nil
}

// accounts reports whether the word at an offset is a site or a definition. Either may start at the quote before it.
func accounts(f *File, linked []lang.Uses, at int) bool {
	for _, uses := range linked {
		if i, _ := slices.BinarySearchFunc(uses.Sites, at-1, func(s lang.Site, at int) int { return int(s.At) - at }); i < len(uses.Sites) && int(uses.Sites[i].At) <= at {
			return true
		}
	}
	def := f.Facts.Enclosing(uint32(at))
	return def != nil && (int(def.At) == at || int(def.At) == at-1)
}

// addCandidates completes the uses of a definition. A name in
// a template's code is a likely edge if it can mean nothing else. The others are unresolved.
func (w *walk) addCandidates(ctx context.Context, of Symbol) error {
	found, err := w.snapshot.candidates(ctx, of.Def.Name, w.Tree)
	if err != nil || len(found) == 0 {
		return err
	}
	unique := slices.ContainsFunc(found, func(c candidate) bool { return c.kind == occurrence.Expression }) && w.isOnly(of)
	for _, c := range found {
		if c.kind == occurrence.Expression && w.rendersIn(c.File) {
			text, err := w.snapshot.Text(c.File)
			if err != nil {
				return err
			}
			if use, ok := templateUse(of.Def, text, c, unique); ok {
				w.add(of, c.File, []lang.Site{{At: uint32(c.At), Use: use, Likely: true}}, "")
				continue
			}
		}
		w.candidates = append(w.candidates, c)
	}
	return nil
}

// doubtsExternal reports whether a use of a library's name may really be one of a definition, as
// when an import goes through an alias that the resolver does not know. One that is
// [lang.Conclusive] knows better, and a plain word is too often the name of a library's method as well.
func (w *walk) doubtsExternal(of Symbol, target *lang.Target) bool {
	_, proven := w.Resolver().(lang.Conclusive)
	return !proven && (occurrence.Compound(target.Name) || of.Def.Kind != lang.Method && of.Def.Kind != lang.Field)
}

// ranked returns the candidates that the walk has not reported otherwise, likeliest first.
// A name in a message counts only in a file that the answer would not have without it.
func (w *walk) ranked(from Symbol) []Position {
	if len(w.candidates) == 0 {
		return nil
	}
	slices.SortFunc(w.candidates, compareCandidates)
	reported, listed := map[Position]bool{}, map[*File]bool{from.File: true}
	for _, e := range w.Edges {
		reported[e.Position], listed[e.File] = true, true
	}
	for _, position := range w.Unresolved {
		reported[position], listed[position.File] = true, true
	}
	var positions []Position
	for _, c := range w.candidates {
		if !reported[c.Position] && (c.kind != occurrence.Message || !listed[c.File]) {
			reported[c.Position], listed[c.File], positions = true, true, append(positions, c.Position)
		}
	}
	return positions
}
