package briefing

import (
	"cmp"
	"math"
	"slices"

	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

const (
	// A line is shown if its chance of being changed is at least leastPrice for each of its bytes, so
	// a clear task gets a short answer. The price rises until the source fits in sourceBytes.
	leastPrice, sourceBytes = 2e-5, 5400
	// A definition that the task names comes whole within wholeBytes, and the best file within shortFile.
	wholeBytes, shortFile = 5000, 1500
	// The rest of a function is shown too if it is within smallRest and the smaller part, and so is that
	// of a file with likelyFile of the chance, within fileRest. A call for it would cost more.
	smallRest, fileRest, likelyFile = 400, 1200, 0.4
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
	choose(sheets, max(left, sourceBytes/4))
	sheets[0].shown = append(sheets[0].shown, opening...)

	chances := map[graph.Symbol]float32{}
	for _, s := range sheets {
		s.roundOff()
		for _, part := range b.divide(s) {
			row := b.row(part.Symbol, s.text)
			if row.Folded, row.EndLine = s.choice.Show(part.spans), excerpt.Extent(part.Symbol, s.text).Last; part.Def == nil {
				row.Line = 1
			}
			for _, span := range part.spans {
				chances[part.Symbol] += s.choice.Worth(span)
			}
			b.Symbols, b.Rows = append(b.Symbols, part.Symbol), append(b.Rows, row)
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
	case best.Def != nil:
		return []excerpt.Span{s.choice.Header(best)}
	}
	return []excerpt.Span{excerpt.Near(best.Line(s.text, b.relevance.BestLine(s.File, s.text)), 2)}
}

// choose sets the lines that some sheets show, at the lowest price at which they fit in some bytes.
func choose(sheets []*sheet, bytes int) {
	fits := func(price float32) bool {
		left := bytes
		for _, s := range sheets {
			s.shown = s.choice.At(price)
			left -= s.bytesIn(s.choice.Span)
		}
		return left >= 0
	}
	low, high := float32(leastPrice), float32(1)
	if fits(low) {
		return
	}
	for high > 1.03*low {
		if middle := float32(math.Sqrt(float64(low * high))); fits(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	fits(high)
}

// bytesIn returns the size of what a sheet shows of a span.
func (s *sheet) bytesIn(span excerpt.Span) (bytes int) {
	for _, shown := range s.shown {
		bytes += s.choice.Size(excerpt.Span{First: max(shown.First, span.First), Last: min(shown.Last, span.Last)})
	}
	return bytes
}

// roundOff shows the whole of each function, and of a likely file, that is nearly shown.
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
	if s.chance >= likelyFile {
		complete(s.choice.Span, fileRest)
	}
}

// A part is the lines that one symbol shows.
type part struct {
	graph.Symbol
	spans []excerpt.Span
}

// divide shares a sheet's lines out among its symbols: the findings first, and then the rest in the
// file's order. The best finding has all of its own lines, and any other line goes to its holder.
func (b *Briefing) divide(s *sheet) []part {
	var parts []part
	for _, f := range b.relevance.Findings {
		if f.File == s.File {
			parts = append(parts, part{Symbol: f.Symbol})
		}
	}
	var best excerpt.Span
	if parts[0].Def != nil {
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
