// Package briefing puts together what an agent would read before it starts on a task: the
// parts that matter of the best definitions, their callers, and the files that go with them.
//
// Each part has a budget of bytes, so a briefing's size does not depend on the checkout's.
// The package keeps no state, and reads one snapshot per briefing.
package briefing

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/search"
)

const (
	mostSymbols = 10
	// The first mostShown symbols share sourceBytes by how likely each is. One that gets any
	// source gets from leastBytes to mostBytes.
	mostShown, sourceBytes, leastBytes, mostBytes = 6, 5200, 500, 3000
	// The best comes whole within wholeBytes, and so does any file within shortFile.
	wholeBytes, shortFile = 5000, 1500
	// Up to mostMatched definitions more get matchedBytes each, for having a line of the regular expression.
	mostMatched, matchedBytes = 4, 1100
	// A symbol needs these odds against the best to get source, and leaderOdds to be a leader.
	leastOdds, leaderOdds = 0.1, 0.3
	// evenness flattens the shares: a change seldom stays within its likeliest definition.
	evenness = 1.6
	// Up to mostLeaders symbols have their related files sought, and callersEach of their callers.
	mostLeaders, callersEach = 3, 3
)

// A Briefing is the code for one task.
type Briefing struct {
	// Symbols are best first, and Rows has a row for each. The first have source.
	Symbols []graph.Symbol
	Rows    []protocol.Hit
	// Leaders are the few likeliest of Symbols.
	Leaders []graph.Symbol
	// Callers are the first of CallersTotal sites outside tests that call the leaders.
	Callers      []graph.Edge
	CallersTotal int
	Related      []protocol.Related
	// Matches are the lines of the regular expression, besides the MatchesShown that Rows have.
	Matches      *protocol.Hits
	MatchesShown int

	snapshot  *graph.Snapshot
	relevance *search.Relevance
}

// For returns the briefing for a task and a regular expression, which may be empty. It has no
// symbols if nothing matches.
func For(ctx context.Context, s *graph.Snapshot, task search.Query, regex string) (*Briefing, error) {
	relevance, err := search.Rank(ctx, s, task, regex)
	if err != nil {
		return nil, err
	}
	b := &Briefing{snapshot: s, relevance: relevance}
	if err := b.addSymbols(); err != nil {
		return nil, err
	}
	if err := b.addCallers(ctx); err != nil {
		return nil, err
	}
	if regex != "" {
		if err := b.addMatches(); err != nil {
			return nil, err
		}
	}
	return b, b.addRelated()
}

func (b *Briefing) addSymbols() error {
	findings := b.relevance.Findings
	odds := func(f search.Finding) float64 { return math.Exp(float64(f.Score-findings[0].Score) / evenness) }
	left := sourceBytes
	for i, f := range findings {
		if len(b.Symbols) == mostSymbols {
			break
		}
		if b.repeats(f.Symbol) || i >= mostLeaders && filetype.IsProse(f.File.Path) {
			continue
		}
		text, err := b.snapshot.Text(f.File)
		if err != nil {
			return err
		}
		row := b.row(f.Symbol, text)
		var rest float64
		for _, later := range findings[i:min(len(findings), max(i+1, mostShown))] {
			rest += odds(later)
		}
		if left >= leastBytes && len(b.Rows) < mostShown && odds(f) >= leastOdds && (len(b.Rows) < mostLeaders || !b.isPassedOver(f.File)) {
			bytes := min(max(int(float64(left)*odds(f)/rest), leastBytes), left, mostBytes)
			if block := excerpt.Of(f.Symbol, text); len(b.Rows) == 0 && block.Size(block.Span) <= wholeBytes {
				bytes = wholeBytes
			}
			b.fill(&row, f.Symbol, text, bytes)
			left -= min(excerpt.Size(row.Folded), mostBytes)
		}
		if len(b.Leaders) < mostLeaders && odds(f) >= leaderOdds {
			b.Leaders = append(b.Leaders, f.Symbol)
		}
		b.insert(f.Symbol, row)
	}
	return nil
}

// insert adds a symbol after the others, but before those that have no source if it has some.
func (b *Briefing) insert(symbol graph.Symbol, row protocol.Hit) {
	at := slices.IndexFunc(b.Rows, func(other protocol.Hit) bool { return other.Source == "" && row.Source != "" })
	if at < 0 {
		at = len(b.Rows)
	}
	b.Symbols, b.Rows = slices.Insert(b.Symbols, at, symbol), slices.Insert(b.Rows, at, row)
}

// fill gives a symbol's row some bytes of its source, or all of a short file's.
func (b *Briefing) fill(row *protocol.Hit, symbol graph.Symbol, text graph.Text, bytes int) {
	block := excerpt.Of(symbol, text)
	if len(text) <= shortFile && !b.hasSource(symbol.File.Path) {
		block = excerpt.Of(graph.Symbol{File: symbol.File}, text)
		bytes = block.Size(block.Span)
	}
	if row.Folded, row.EndLine = block.Fold(bytes, b.wanted(symbol, block)...), block.Last; symbol.Def == nil {
		row.Line = 1
	}
}

func (b *Briefing) hasSource(path string) bool {
	return slices.ContainsFunc(b.Rows, func(row protocol.Hit) bool { return row.Path == path && row.Source != "" })
}

func (b *Briefing) row(symbol graph.Symbol, text graph.Text) protocol.Hit {
	if symbol.Def != nil {
		return symbol.Row(int(symbol.Def.Line), symbol.Header(text))
	}
	row := symbol.Hit(text, b.relevance.BestLine(symbol.File, text))
	row.ID, row.Kind = symbol.ID(), "file"
	return row
}

// repeats reports whether a symbol's source is shown already, or is around one that is.
func (b *Briefing) repeats(symbol graph.Symbol) bool {
	if symbol.Def != nil {
		return b.shows(symbol.File, int(symbol.Def.Line)) && b.shows(symbol.File, int(symbol.Def.Line)+1) ||
			slices.ContainsFunc(b.Symbols, func(inner graph.Symbol) bool {
				return inner.File == symbol.File && inner.Def != nil && symbol.Def.Start <= inner.Def.Start && inner.Def.End <= symbol.Def.End && inner.Def.Kind != lang.Field
			})
	}
	return b.has(symbol.File.Path)
}

func (b *Briefing) has(path string) bool {
	return slices.ContainsFunc(b.Rows, func(row protocol.Hit) bool { return row.Path == path })
}

// shows reports whether a line of a file is in the source of some row.
func (b *Briefing) shows(f *graph.File, line int) bool {
	return slices.ContainsFunc(b.Rows, func(row protocol.Hit) bool { return row.Path == f.Path && excerpt.Shows(row.Folded, line) })
}

// wanted returns the parts of a symbol to show if it is too long to show whole: its header,
// and ever more around the lines that have the most of the task.
func (b *Briefing) wanted(symbol graph.Symbol, block excerpt.Block) (spans []excerpt.Span) {
	const mostWeighed, mostLines, widest = 5000, 6, 40
	type weighed struct {
		line   int
		weight float32
	}
	var lines []weighed
	for n := block.First; n <= min(block.Last, block.First+mostWeighed); n++ {
		if weight := b.relevance.Weight(symbol.File, n, block.Line(n)); weight > 0 && !b.shows(symbol.File, n) {
			lines = append(lines, weighed{n, weight})
		}
	}
	slices.SortStableFunc(lines, func(x, y weighed) int { return cmp.Compare(y.weight, x.weight) })
	if lines = lines[:min(len(lines), mostLines)]; len(lines) == 0 {
		return block.Outline(symbol)
	}
	spans = append(spans, excerpt.Near(lines[0].line, 0))
	if symbol.Def != nil {
		spans = append(spans, block.Header(symbol))
	}
	// A line joins in later the less it has, so that the best get more around them.
	for round := range widest {
		for _, l := range lines {
			if reach := 1 + round - int(8*(1-l.weight/lines[0].weight)); reach > 0 {
				spans = append(spans, excerpt.Near(l.line, reach))
			}
		}
	}
	return spans
}

func (b *Briefing) addCallers(ctx context.Context) error {
	for _, symbol := range b.Leaders {
		if symbol.Def == nil || !symbol.File.IsCode() {
			continue
		}
		trace, err := b.snapshot.Adjacent(ctx, symbol, protocol.Callers)
		if err != nil {
			return err
		}
		var listed []graph.Symbol
		for _, e := range trace.Edges {
			if !search.ExcludeTests.Keeps(e.File, e.At) {
				continue
			}
			if b.CallersTotal++; len(listed) < callersEach && !slices.Contains(listed, e.Other()) {
				listed, b.Callers = append(listed, e.Other()), append(b.Callers, e)
			}
		}
	}
	return nil
}
