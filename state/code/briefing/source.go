package briefing

import (
	"cmp"
	"math"
	"slices"

	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/search"
)

const (
	// A line of usualBytes is shown if its chance of being needed is at least leastChance, so a
	// clear task gets a short answer. That price rises until the source fits in sourceBytes.
	usualBytes, leastChance, sourceBytes = 45, 0.085, 8000
	// Where few lines are that likely and no match points the way, the price falls as far as lastChance to fill leastBytes.
	lastChance, leastBytes = 0.02, 3000
	// A definition that the task names comes whole within wholeBytes, and the best file within shortFile.
	wholeBytes, shortFile = 12_000, 1500
	// The rest of a function is shown too if it is within smallRest and the smaller part, and so is that
	// of a file with likelyFile of the chance, within fileRest. A call for it would cost more.
	smallRest, fileRest, likelyFile = 600, 1500, 0.5
	// A file's gaps of smallGap or less are closed, as far as gapBytes go. A likely file has its imports
	// if they are within smallImports.
	smallGap, gapBytes, smallImports = 300, 900, 600
)

// addSource adds a row for each symbol that has lines worth showing, and picks the leaders among them.
func (b *Briefing) addSource() error {
	sheets, err := b.sheets()
	if err != nil || len(sheets) == 0 {
		return err
	}
	best := b.relevance.Findings[0].Symbol
	opening, left := b.opening(sheets[0], best), sourceBytes
	for _, span := range opening {
		left -= sheets[0].choice.Size(span)
	}
	if shown := choose(sheets, max(left, sourceBytes/4), leastChance); shown < leastBytes && !b.relevance.Named && b.relevance.Matches.Total == 0 {
		choose(sheets, leastBytes, lastChance)
	}
	sheets[0].shown = append(sheets[0].shown, opening...)
	b.keepOrder(sheets)

	// A symbol's chance is the mean of its lines', as if it had fewLines more that nobody needs.
	const fewLines = 3
	chances := map[graph.Symbol]float32{}
	for _, s := range sheets {
		s.roundOff()
		for _, part := range b.divide(s) {
			row := b.row(part.Symbol, s.text)
			if row.Folded, row.EndLine = s.choice.Show(part.spans), excerpt.Extent(part.Symbol, s.text).Last; part.Def == nil {
				row.Line = 1
			}
			extent := excerpt.Extent(part.Symbol, s.text)
			chances[part.Symbol] = s.choice.Worth(extent) / float32(extent.Last-extent.First+1+fewLines)
			b.Symbols, b.Rows, b.FileLines[s.Path] = append(b.Symbols, part.Symbol), append(b.Rows, row), s.choice.Last
		}
	}
	b.Leaders = slices.DeleteFunc(slices.Clone(b.Symbols), func(s graph.Symbol) bool { return chances[s] < leaderChance })
	slices.SortStableFunc(b.Leaders, func(x, y graph.Symbol) int { return cmp.Compare(chances[y], chances[x]) })
	if b.Leaders = b.Leaders[:min(len(b.Leaders), mostLeaders)]; b.relevance.Named || len(b.Leaders) == 0 {
		b.Leaders = []graph.Symbol{best}
	}
	return nil
}

// opening returns the lines of the best symbol that are shown whatever their chance.
func (b *Briefing) opening(s *sheet, best graph.Symbol) []excerpt.Span {
	switch {
	case len(s.text) <= shortFile:
		return []excerpt.Span{s.choice.Span}
	case b.relevance.Named:
		block := excerpt.Of(best, s.text)
		return excerpt.Spans(block.Fold(wholeBytes, block.Outline(best)...))
	}
	return []excerpt.Span{b.glimpse(s, best)}
}

// glimpse returns the few lines by which a symbol can be known.
func (b *Briefing) glimpse(s *sheet, symbol graph.Symbol) excerpt.Span {
	if symbol.Def != nil {
		return s.choice.Header(symbol)
	}
	return excerpt.Near(symbol.Line(s.text, b.relevance.BestLine(s.File, s.text)), 1)
}

// keepOrder shows a glimpse of each of the first files that has nothing shown, if a less likely one has.
// Files with source are listed first, so it would otherwise lose its place.
func (b *Briefing) keepOrder(sheets []*sheet) {
	laterShown := false
	for i, s := range slices.Backward(sheets) {
		if s.shown == nil && laterShown && i < mostFiles && len(s.text) > 0 {
			best := slices.IndexFunc(b.relevance.Findings, func(f search.Finding) bool { return f.File == s.File })
			s.shown = []excerpt.Span{b.glimpse(s, b.relevance.Findings[best].Symbol)}
		}
		laterShown = laterShown || s.shown != nil
	}
}

// choose sets the lines that some sheets show, at the lowest price at which they fit in some bytes,
// but no lower than that of a chance. It returns their size.
func choose(sheets []*sheet, bytes int, chance float32) int {
	sizeAt := func(price float32) (size int) {
		for _, s := range sheets {
			s.shown = s.choice.At(price)
			size += s.bytesIn(s.choice.Span)
		}
		return size
	}
	low, high := chance/usualBytes, float32(1)
	if size := sizeAt(low); size <= bytes {
		return size
	}
	for high > 1.03*low {
		if middle := float32(math.Sqrt(float64(low * high))); sizeAt(middle) <= bytes {
			high = middle
		} else {
			low = middle
		}
	}
	return sizeAt(high)
}

// bytesIn returns the size of what a sheet shows of a span.
func (s *sheet) bytesIn(span excerpt.Span) (bytes int) {
	for _, shown := range s.shown {
		bytes += s.choice.Size(excerpt.Span{First: max(shown.First, span.First), Last: min(shown.Last, span.Last)})
	}
	return bytes
}

// roundOff adds the little that a reader would call again for: the rest of a function or a likely file
// that is nearly shown, such a file's imports, and short gaps.
func (s *sheet) roundOff() {
	complete := func(span excerpt.Span, mostRest int) {
		if shown := s.bytesIn(span); shown > 0 && s.choice.Size(span)-shown <= min(shown, mostRest) {
			s.shown = excerpt.Union(append(s.shown, span))
		}
	}
	if s.shown = excerpt.Union(s.shown); s.shown != nil && s.IsCode() {
		for i, def := range s.Facts.Defs {
			if def.Kind.Callable() {
				complete(excerpt.Extent(graph.Symbol{File: s.File, Def: &s.Facts.Defs[i]}, s.text), smallRest)
			}
		}
	}
	if s.Chance >= likelyFile {
		if imports := s.choice.ImportSpan(); s.shown != nil && imports.Last > 0 && s.choice.Size(imports) <= smallImports {
			s.shown = excerpt.Union(append(s.shown, imports))
		}
		complete(s.choice.Span, fileRest)
	}
	for i, left := len(s.shown)-1, gapBytes; i > 0; i-- {
		if gap := (excerpt.Span{First: s.shown[i-1].Last + 1, Last: s.shown[i].First - 1}); s.choice.Size(gap) <= min(smallGap, left) {
			s.shown, left = append(s.shown, gap), left-s.choice.Size(gap)
		}
	}
	s.shown = excerpt.Union(s.shown)
}

// A part is the lines that one symbol shows.
type part struct {
	graph.Symbol
	spans []excerpt.Span
}

// divide shares a sheet's lines out among its symbols: the findings first, and then the rest in the
// file's order. The best finding has all of its own lines, unless it is a type that the task does
// not name. Any other line goes to its holder.
func (b *Briefing) divide(s *sheet) []part {
	var parts []part
	for _, f := range b.relevance.Findings {
		if f.File == s.File {
			parts = append(parts, part{Symbol: f.Symbol})
		}
	}
	var best excerpt.Span
	if parts[0].Def != nil && (b.relevance.Named || !parts[0].Def.Kind.IsType()) {
		best = excerpt.Extent(parts[0].Symbol, s.text)
	}
	for _, span := range s.shown {
		start, _ := s.text.LineStart(span.First)
		for n := span.First; n <= min(span.Last, s.choice.Last); n++ {
			_, end := s.text.LineAround(start)
			holder := parts[0].Symbol
			if n < best.First || n > best.Last {
				holder = s.holder(start, end)
			}
			i := slices.IndexFunc(parts, func(p part) bool { return p.Symbol == holder })
			if i < 0 {
				i, parts = len(parts), append(parts, part{Symbol: holder})
			}
			parts[i].spans, start = append(parts[i].spans, excerpt.Near(n, 0)), end+1
		}
	}
	return slices.DeleteFunc(parts, func(p part) bool { return p.spans == nil })
}

// holder returns the definition that runs the line between two offsets, or the type of a field. One
// may start after the line's indentation, or end before its semicolon.
func (s *sheet) holder(start, end int) graph.Symbol {
	holder := s.Holder(max(start, end-1))
	if atStart := s.Holder(start); atStart.Def != nil && (holder.Def == nil || holder.Def.Start < atStart.Def.Start) {
		holder = atStart
	}
	for holder.Def != nil && holder.Def.Kind == lang.Field && holder.Def.Start > 0 {
		holder = s.Holder(int(holder.Def.Start) - 1)
	}
	return holder
}
