// Package excerpt cuts the lines that are worth showing out of a file's text.
//
// Lines are counted from 1 and shown as they are, but for their line break and a cut in one
// that is very long. The package keeps no state.
package excerpt

import (
	"bytes"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

const (
	// Width is where a line is cut in source that was asked for, and narrow in source that
	// comes unasked.
	Width, narrow = 1000, 240
	// Margin is about what a line's number and break add to it.
	Margin = len("123\t\n")
)

// A Span is the lines from First to Last.
type Span struct{ First, Last int }

// Near returns the lines within some distance of one.
func Near(line, distance int) Span { return Span{line - distance, line + distance} }

// A Block is some consecutive lines of a file.
type Block struct {
	Span
	// Width is where a line is cut.
	Width int
	lines [][]byte
}

// Lines returns those lines of a span that a text has.
func Lines(text graph.Text, span Span) Block {
	span.First = max(span.First, 1)
	start, _ := text.LineStart(span.First)
	return read(text[start:], span)
}

// Extent returns the lines of a definition with its doc comment, or those of a file.
func Extent(symbol graph.Symbol, text graph.Text) Span {
	if symbol.Def == nil {
		return Span{1, 1 + text.Lines(0, max(0, len(text)-1))}
	}
	return Span{symbol.Line(text, int(symbol.Def.Start)), symbol.EndLine(text)}
}

// Of returns the block of a symbol's [Extent].
func Of(symbol graph.Symbol, text graph.Text) Block {
	start := 0
	if symbol.Def != nil {
		start, _ = text.LineAround(int(symbol.Def.Start))
	}
	return read(text[start:], Extent(symbol, text))
}

// Around returns the lines within some distance of the one that holds an offset, whose
// number is line. Its cost does not grow with that number.
func Around(text graph.Text, at, line, before, after int) protocol.Passage {
	span := Span{line, line + after}
	start, _ := text.LineAround(at)
	for ; start > 0 && span.First > line-before; span.First-- {
		start, _ = text.LineAround(start - 1)
	}
	block := read(text[start:], span)
	return block.Passage(block.Span)
}

// read takes text to start at the span's first line.
func read(text []byte, span Span) Block {
	b := Block{Span: Span{span.First, span.First - 1}, Width: narrow}
	for line := range bytes.Lines(text) {
		if b.Last >= span.Last {
			break
		}
		b.lines, b.Last = append(b.lines, bytes.TrimRight(line, "\r\n")), b.Last+1
	}
	return b
}

// Line returns one of the block's lines.
func (b Block) Line(n int) []byte { return b.lines[n-b.First] }

func (b Block) clamp(span Span) Span { return Span{max(span.First, b.First), min(span.Last, b.Last)} }

// Size returns about how many bytes some lines take when they are shown with their numbers.
func (b Block) Size(span Span) (size int) {
	span = b.clamp(span)
	for n := span.First; n <= span.Last; n++ {
		size += min(len(b.Line(n)), b.Width) + Margin
	}
	return size
}

// Head returns the first lines of a span that fit in some bytes, and at least one.
func (b Block) Head(span Span, bytes int) Span {
	span = b.clamp(span)
	for n := span.First; n <= span.Last; n++ {
		if bytes -= b.Size(Span{n, n}); bytes < 0 {
			return Span{span.First, max(span.First, n-1)}
		}
	}
	return span
}

// Passage returns those lines of a span that the block has.
func (b Block) Passage(span Span) protocol.Passage {
	span = b.clamp(span)
	var source strings.Builder
	for n := span.First; n <= span.Last; n++ {
		source.WriteString(graph.Clip(b.Line(n), b.Width))
		source.WriteByte('\n')
	}
	return protocol.Passage{Source: source.String(), SourceLine: span.First}
}

// Fold returns the whole block if it fits in some bytes. Otherwise it returns each wanted
// span, the most wanted first, that still fits; the first is cut short if it must be.
func (b Block) Fold(bytes int, wanted ...Span) (folded protocol.Folded) {
	if len(wanted) == 0 || b.Size(b.Span) <= bytes {
		wanted = []Span{b.Span}
	}
	wanted = slices.Concat([]Span{b.Head(wanted[0], bytes)}, wanted[1:])
	shown := make([]bool, len(b.lines))
	for i, span := range wanted {
		span = b.clamp(span)
		cost := 0
		for n := span.First; n <= span.Last; n++ {
			if !shown[n-b.First] {
				cost += b.Size(Span{n, n})
			}
		}
		if cost > bytes && i > 0 {
			continue
		}
		bytes -= cost
		for n := span.First; n <= span.Last; n++ {
			shown[n-b.First] = true
		}
	}
	for _, run := range b.runs(shown) {
		if run.First <= wanted[0].First && wanted[0].First <= run.Last {
			folded.Passage = b.Passage(run)
		} else {
			folded.Parts = append(folded.Parts, b.Passage(run))
		}
	}
	return folded
}

// runs returns the spans of the lines that are shown. A gap that is hardly longer than its
// mark is shown too.
func (b Block) runs(shown []bool) (runs []Span) {
	const shortGap = 24
	for i, isShown := range shown {
		switch n, last := b.First+i, len(runs)-1; {
		case !isShown:
		case last >= 0 && b.Size(Span{runs[last].Last + 1, n - 1}) <= shortGap:
			runs[last].Last = n
		default:
			runs = append(runs, Span{n, n})
		}
	}
	return runs
}

// Header returns the lines that name a definition and list its parameters.
func (b Block) Header(symbol graph.Symbol) Span {
	const longest = 8
	span := b.clamp(Near(int(symbol.Def.Line), 0))
	for open := 0; span.Last < min(b.Last, span.First+longest); span.Last++ {
		if open += unclosed(b.Line(span.Last), "(", ")"); open <= 0 {
			break
		}
	}
	return span
}

// Outline returns a type's first lines and the header of each definition within it, or the
// whole block for a symbol that has no callable members.
func (b Block) Outline(symbol graph.Symbol) []Span {
	if symbol.Def == nil || !symbol.Def.Kind.IsType() {
		return []Span{b.Span}
	}
	var methods, others []Span
	for i, def := range symbol.File.Facts.Defs {
		if def.Start <= symbol.Def.Start || def.End > symbol.Def.End {
			continue
		}
		if header := b.Header(graph.Symbol{File: symbol.File, Def: &symbol.File.Facts.Defs[i]}); def.Kind.Callable() {
			methods = append(methods, header)
		} else {
			others = append(others, header)
		}
	}
	if methods == nil {
		return []Span{b.Span}
	}
	const longestDoc = 12
	header := b.Header(symbol)
	return slices.Concat([]Span{{header.First - longestDoc, header.Last}}, methods, others, []Span{{header.Last, methods[0].First}})
}

// Union returns the lines of some spans as the fewest spans, in order.
func Union(spans []Span) (union []Span) {
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return a.First - b.First }) {
		if last := len(union) - 1; last >= 0 && span.First <= union[last].Last+1 {
			union[last].Last = max(union[last].Last, span.Last)
		} else {
			union = append(union, Span{max(span.First, 1), span.Last})
		}
	}
	return union
}

// Show returns the fold that has some spans of the block.
func (b Block) Show(spans []Span) (folded protocol.Folded) {
	for _, span := range Union(spans) {
		if passage := b.Passage(span); folded.Source == "" {
			folded.Passage = passage
		} else if passage.Source != "" {
			folded.Parts = append(folded.Parts, passage)
		}
	}
	return folded
}

// Spans returns the lines that a fold shows.
func Spans(source protocol.Folded) (spans []Span) {
	for _, p := range append([]protocol.Passage{source.Passage}, source.Parts...) {
		spans = append(spans, Span{p.SourceLine, p.SourceLine + strings.Count(p.Source, "\n") - 1})
	}
	return spans
}

// Size is [Block.Size] for what a fold shows.
func Size(source protocol.Folded) (size int) {
	for _, p := range append([]protocol.Passage{source.Passage}, source.Parts...) {
		size += len(p.Source) + strings.Count(p.Source, "\n")*(Margin-1)
	}
	return size
}

// Shows reports whether a fold has a line.
func Shows(source protocol.Folded, line int) bool {
	return slices.ContainsFunc(Spans(source), func(span Span) bool { return span.First <= line && line <= span.Last })
}
