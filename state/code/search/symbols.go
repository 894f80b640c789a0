package search

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
)

// maxParts is the most parts of a phrase that are each tried as a name.
const maxParts = 8

// Named returns the best few definitions that match a name, and then sections of prose.
func Named(s *graph.Snapshot, name string, limit int) []graph.Symbol {
	if name = strings.TrimSpace(name); name == "" {
		return nil
	}
	found, _ := bestNamed(s, name, scope{}, true, limit)
	symbols := make([]graph.Symbol, len(found))
	for i, m := range found {
		symbols[i] = m.Symbol
	}
	return symbols
}

// bestNamed returns the first matches of a name, and the count of all.
func bestNamed(s *graph.Snapshot, name string, in scope, sections bool, size int) (_ []match, total int) {
	best := top{size: size}
	for symbol, grade := range matching(s, name) {
		prose := symbol.Def.Kind == lang.Section
		if prose && !sections || !in.has(symbol.File) || !in.hasAt(symbol.File, int(symbol.Def.At)) {
			continue
		}
		if prose {
			grade += sectionGrade
		}
		// Most matches of a short query lose on their grade, and cost no more than that.
		if total++; !best.cut || int(grade) <= best.bar().rank>>gradeShift {
			best.add(match{symbol, order(s, symbol, grade)})
		}
	}
	return best.sorted(), total
}

// addNamed finds definitions by name. In auto mode a heading is found as text, so that it
// hides no other line, and the definitions are followed by the other lines with the name.
func (p *pager) addNamed(ctx context.Context) error {
	const namedFurther = 20 // rows after the page whose files are named
	limit := cmp.Or(p.Limit, usualRows)
	found, total := bestNamed(p.Snapshot, p.Text, p.in, p.Mode == Symbol, p.Offset+limit+namedFurther)
	symbols := make([]graph.Symbol, len(found))
	for i, m := range found {
		symbols[i] = m.Symbol
	}
	if err := p.addDefinitions(symbols, total); err != nil || p.Mode == Symbol || p.Offset > 0 || total == 0 {
		return err
	}
	return p.addOtherLines(ctx, symbols[:len(p.hits.Hits)])
}

// matching yields each definition that matches a query, once. In a phrase such as
// "DB.Close" or "session expiry", one part may match the name and the others the
// type or package that it is in.
func matching(s *graph.Snapshot, query string) iter.Seq2[graph.Symbol, names.Quality] {
	parts := strings.FieldsFunc(query, func(r rune) bool { return r == '.' || r == ' ' })
	if len(parts) < 2 || len(parts) > maxParts {
		return s.Matching(query)
	}
	if !strings.Contains(query, " ") {
		parts = parts[len(parts)-1:]
	}
	words := names.Fold(query).Words()
	grades := map[graph.Symbol]names.Quality{}
	for symbol, grade := range s.Matching(query) {
		grades[symbol] = grade
	}
	qualifiers := map[*graph.File]names.Folded{}
	for _, part := range parts {
		for symbol, grade := range s.Matching(part) {
			outer, ok := qualifiers[symbol.File]
			if !ok {
				qualifier := s.Qualifier(symbol.File)
				outer = names.Fold(qualifier[strings.LastIndexByte(qualifier, '/')+1:])
				qualifiers[symbol.File] = outer
			}
			inner := names.Fold(symbol.Def.Qualified)
			if end, _ := s.Answers(symbol, query); end {
				grades[symbol] = names.Exact
			} else if !slices.ContainsFunc(words, func(w string) bool { return !inner.Has(w) && !outer.Has(w) }) {
				// Such a match follows those of the name alone, and one that needs the
				// package's name comes last.
				if grade += names.Words + 1; !inner.HasAll(words) {
					grade += names.Words + 1
				}
				if before, ok := grades[symbol]; !ok || grade < before {
					grades[symbol] = grade
				}
			}
		}
	}
	return maps.All(grades)
}

const (
	gradeShift = 16
	// sectionGrade is past the worst that matching gives.
	sectionGrade = 3 * (names.Words + 1)
)

// order returns a key that sorts matches: by grade, then code before tests, vendored code and that of
// other platforms, then types and functions before members, then short names first.
func order(s *graph.Snapshot, symbol graph.Symbol, grade names.Quality) int {
	kind := 0
	switch symbol.Def.Kind {
	case lang.Method:
		kind = 1
	case lang.Const, lang.Var:
		kind = 2
	case lang.Field:
		kind = 3
	}
	if symbol.File.Secondary() || s.Foreign(symbol.File) {
		kind += 4
	}
	return int(grade)<<gradeShift | kind<<8 | min(len(symbol.Def.Name), 255)
}

type match struct {
	graph.Symbol
	rank int
}

func (r match) compare(other match) int {
	if c := cmp.Compare(r.rank, other.rank); c != 0 {
		return c
	}
	return r.Compare(other.Symbol)
}

// top keeps the best few of many matches without sorting them all.
type top struct {
	size int
	kept []match
	// cut says that there is a bar that a match must beat.
	cut bool
}

func (t *top) bar() match { return t.kept[t.size-1] }

func (t *top) add(r match) {
	if t.cut && r.compare(t.bar()) > 0 {
		return
	}
	if t.kept = append(t.kept, r); len(t.kept) >= 2*t.size {
		t.kept, t.cut = t.sorted(), true
	}
}

func (t *top) sorted() []match {
	slices.SortFunc(t.kept, match.compare)
	return t.kept[:min(t.size, len(t.kept))]
}
