package search

import (
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// A Finding is a definition that a task is about, or a file's code outside any.
type Finding struct {
	graph.Symbol
	// Score is on a scale where one more is e times as likely.
	Score float32
}

// Relevance is a ranked search for a caller that shows the code itself. It is for one goroutine.
type Relevance struct {
	// Findings are best first.
	Findings []Finding
	// Named says that the task is only the name, id or path of the first.
	Named bool
	// Matches are the first lines outside tests that the task's regular expression finds.
	Matches protocol.Hits

	ranking *ranking
}

// Rank ranks a checkout for a task. One that is only a name, an id or a path puts that first.
// The definitions in which regex matches rank higher, unless it is empty.
func Rank(ctx context.Context, s *graph.Snapshot, q Query, regex string) (_ *Relevance, err error) {
	const mostNamed, mostMatches = 3, 300
	if err := CheckSize(q.Text); err != nil {
		return nil, err
	}
	var matches protocol.Hits
	if regex != "" {
		if matches, err = Run(ctx, s, Query{Text: regex, Mode: Regex, Tests: ExcludeTests, pageLines: mostMatches}); err != nil {
			return nil, err
		}
	}
	q.Mode, q.closely = Auto, true
	q.Text = q.normalized()
	r, found, err := rankDefinitions(ctx, s, q, scope{}, regex, matches.Hits)
	if err != nil {
		return nil, err
	}
	var named []graph.Symbol
	if symbol, ok := located(s, q); ok {
		named = []graph.Symbol{symbol}
	} else if q.readings()[0] == Symbol {
		named = slices.DeleteFunc(Named(s, q.Text, mostNamed), func(named graph.Symbol) bool {
			return !named.File.IsCode() || found != nil && !strings.HasSuffix(q.Text, named.Def.Name)
		})
	}
	return &Relevance{Findings: lead(found, named), Named: len(named) > 0, Matches: matches, ranking: r}, nil
}

// MatchWorth returns up to 1 for a file with a match that few others have, and 0 for one without any.
func (r *Relevance) MatchWorth(f *graph.File) float32 { return r.ranking.matchWorths[f] }

// BestLine returns the offset by which a file is shown if none of its definitions is.
func (r *Relevance) BestLine(f *graph.File, text graph.Text) int {
	_, at := r.ranking.row(graph.Symbol{File: f}, text)
	return at
}

// Together is [history.Log.Together] for the commits that the ranking used.
func (r *Relevance) Together(path string) (counts map[string]int, of int) {
	return r.ranking.history.Together(path)
}
