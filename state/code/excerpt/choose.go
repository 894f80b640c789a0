package excerpt

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// What it costs, as if in bytes, to start or end a passage. Code that is cut in mid-thought makes
// its reader ask for the rest, so a cut between definitions is cheapest, and then one at a blank line.
const cutBetween, cutAtBlank, cutWithin = 20, 70, 130

// A Choice picks the lines of a file that are worth their bytes.
type Choice struct {
	Block
	// worth has a value for each line, and cuts the cost of a cut above each, and below the last.
	worth []float32
	cuts  []int
}

// NewChoice returns the choice among a file's lines, and takes worth over. Lines past its end are
// never picked. One that the file repeats counts for less, since a reader learns little from a copy.
func NewChoice(f *graph.File, text graph.Text, worth []float32) Choice {
	c := Choice{Block: Of(graph.Symbol{File: f}, text), worth: worth}
	copies := map[string]int{}
	for _, line := range c.lines[:len(worth)] {
		copies[string(line)]++
	}
	for i, line := range c.lines[:len(worth)] {
		worth[i] /= float32(math.Sqrt(math.Sqrt(float64(copies[string(line)]))))
	}
	c.cuts = slices.Repeat([]int{cutWithin}, len(worth)+1)
	for i := range worth {
		if c.isBlank(i + 1) {
			c.cuts[i], c.cuts[i+1] = cutAtBlank, cutAtBlank
		}
	}
	c.cuts[0], c.cuts[len(worth)] = cutBetween, cutBetween
	if f.IsCode() {
		for i, def := range f.Facts.Defs {
			if span := Extent(graph.Symbol{File: f, Def: &f.Facts.Defs[i]}, text); def.Kind != lang.Field && span.Last <= len(worth) {
				c.cuts[span.First-1], c.cuts[span.Last] = cutBetween, cutBetween
			}
		}
	}
	return c
}

// At returns the passages whose worth most exceeds their cost, at a price for each byte. It is
// the Viterbi algorithm, over whether each line is shown.
func (c Choice) At(price float32) (spans []Span) {
	// cutAbove says, for a line that is hidden and one that is shown, whether the best way there has a cut above it.
	cutAbove := make([]struct{ hidden, shown bool }, len(c.cuts))
	hidden, shown := float32(0), float32(-1e30)
	for i, cut := range c.cuts {
		cost := price * float32(cut)
		cutAbove[i].hidden, cutAbove[i].shown = shown-cost > hidden, hidden-cost > shown
		if hidden, shown = max(hidden, shown-cost), max(shown, hidden-cost); i < len(c.worth) {
			shown += c.worth[i] - price*float32(c.Size(Near(i+1, 0)))
		}
	}
	last := 0 // of the passage that is being traced back, if any
	for i, cut := range slices.Backward(cutAbove) {
		if last == 0 && cut.hidden {
			last = i
		} else if last > 0 && cut.shown {
			spans, last = append(spans, c.trim(Span{i + 1, last})), 0
		}
	}
	slices.Reverse(spans)
	return spans
}

// trim takes the blank lines off the ends of a span that has others.
func (c Choice) trim(span Span) Span {
	for span.First < span.Last && c.isBlank(span.First) {
		span.First++
	}
	for span.First < span.Last && c.isBlank(span.Last) {
		span.Last--
	}
	return span
}

func (c Choice) isBlank(n int) bool { return len(bytes.TrimSpace(c.Line(n))) == 0 }

// Show is [Block.Show], but the fold's own passage is the one that is worth most.
func (c Choice) Show(spans []Span) protocol.Folded {
	folded := c.Block.Show(spans)
	passages := append([]protocol.Passage{folded.Passage}, folded.Parts...)
	shown := Spans(folded)
	best := slices.Index(shown, slices.MaxFunc(shown, func(a, b Span) int { return cmp.Compare(c.Worth(a), c.Worth(b)) }))
	if best > 0 {
		folded.Passage = passages[best]
		folded.Parts = slices.Delete(passages, best, best+1)
	}
	return folded
}

// Worth returns that of some lines.
func (c Choice) Worth(span Span) (sum float32) {
	for n := max(span.First, 1); n <= min(span.Last, len(c.worth)); n++ {
		sum += c.worth[n-1]
	}
	return sum
}
