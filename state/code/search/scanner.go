package search

import (
	"context"
	"iter"
	"slices"

	"github.com/roost/roost/state/code/blocks"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/trigram"
)

// A core takes up to longestBatch files at a time, if that leaves about fewestBatches to share out.
const longestBatch, fewestBatches = 32, 12

// A tally is the number of matches in a file.
type tally struct {
	*graph.File
	// selected is the file's place in the selection.
	selected int
	count    int
	tier     tier
	// missed is set for a file in scope whose text is not indexed.
	missed bool
}

// tally returns the selected files that have matches, and counts those that were not indexed.
func (p *pager) tally(ctx context.Context, pattern *pattern, selected blocks.Selection) ([]tally, error) {
	tallies := make([]tally, selected.Len())
	size := 1 + min(len(tallies)/fewestBatches, longestBatch-1)
	err := graph.Parallel(ctx, (len(tallies)+size-1)/size, func() func(int) error {
		s := p.scanner(ctx, pattern, selected)
		return func(i int) error { return s.count(tallies[i*size:min((i+1)*size, len(tallies))], i*size) }
	})
	return slices.DeleteFunc(tallies, func(t tally) bool {
		if t.missed {
			p.hits.Skipped++
		}
		return t.count == 0
	}), err
}

// A scanner finds a pattern's matches in selected files. It is for one goroutine.
type scanner struct {
	*matcher
	page     *pager
	selected blocks.Selection
	trigrams trigram.Query
	reader   files.Reader
	spans    []blocks.Span
	// fetched takes bytes that are read only to have them in the processor's cache.
	fetched byte
}

func (p *pager) scanner(ctx context.Context, pattern *pattern, selected blocks.Selection) *scanner {
	return &scanner{matcher: pattern.matcher(ctx), page: p, selected: selected, trigrams: pattern.needs.query()}
}

// count takes the selected files from first on, and fills a tally for each that its own filter admits.
func (s *scanner) count(batch []tally, first int) error {
	for i := range batch {
		batch[i] = tally{File: s.page.Files()[s.selected.Text(first+i)], selected: first + i}
	}
	left := batch[:0]
	for t := range trigram.Sift(batch, tally.Filter, s.trigrams) {
		left = append(left, t)
	}
	clear(batch[len(left):])
	batch = left
	s.fetch(batch)
	skim := func(f *graph.File) (graph.Text, error) { return s.page.Skim(f, &s.reader) }
	for i := range batch {
		t := &batch[i]
		if !s.page.mayMatch(t.File, s.pattern) {
			t.missed = t.Missed() && s.page.in.has(t.File)
			continue
		}
		text, spans, err := s.read(*t, skim)
		if err != nil {
			return err
		}
		for range s.matchesIn(t.File, text, spans) {
			t.count++
		}
		if t.count > 0 {
			t.tier = s.page.tierOf(t.File)
		}
	}
	return nil
}

// fetch brings the ends of a batch's spans into the processor's cache. Each step on the way there is
// likely a miss, which takes longer than to scan a block. In loops this short, those of many files overlap.
func (s *scanner) fetch(batch []tally) {
	var texts [longestBatch]graph.Text
	for i, t := range batch {
		texts[i] = t.HeldText()
	}
	var ends [4 * longestBatch]*byte
	n := 0
	for i, t := range batch {
		if texts[i] == nil {
			continue
		}
		s.spans = s.selected.Spans(t.selected, s.spans)
		for _, span := range s.spans {
			if n < len(ends) {
				ends[n], ends[n+1] = &texts[i][span.Start], &texts[i][span.End-1]
				n += 2
			}
		}
	}
	for _, end := range ends[:n] {
		s.fetched += *end
	}
}

// read returns a file's text and its spans, which are good until the scanner's next use. A text that
// is not in memory comes from load, and has no spans.
func (s *scanner) read(t tally, load func(*graph.File) (graph.Text, error)) (graph.Text, []blocks.Span, error) {
	if text := t.HeldText(); text != nil {
		s.spans = s.selected.Spans(t.selected, s.spans)
		return text, s.spans, nil
	}
	text, err := load(t.File)
	return text, nil, err
}

// matchesIn yields those in a file that are in scope.
func (s *scanner) matchesIn(f *graph.File, text graph.Text, spans []blocks.Span) iter.Seq[lineMatch] {
	return func(yield func(lineMatch) bool) {
		for match := range s.matchesNear(text, spans) {
			if s.page.in.hasAt(f, match.at) && !yield(match) {
				return
			}
		}
	}
}
