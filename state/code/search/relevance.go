package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/history"
	"github.com/roost/roost/state/code/rank"
)

// A Finding is a definition that a task is about, or a file's code outside any.
type Finding struct {
	graph.Symbol
	Score float32
}

// Relevance is a ranked search for a caller that shows the code itself. It is for one goroutine.
type Relevance struct {
	// Findings are best first.
	Findings []Finding
	// Named says that the task is only the name, id or path of the first.
	Named bool
	// Matches are the first lines that the task's regular expression finds. Those in tests are
	// apart, in TestMatches, unless the task is about tests.
	Matches, TestMatches protocol.Hits

	ranking *ranking
}

// Rank ranks a checkout for a task. One that is only a name, an id or a path puts that first.
// The definitions in which regex matches rank higher, unless it is empty.
func Rank(ctx context.Context, s *graph.Snapshot, q Query, regex string) (_ *Relevance, err error) {
	const mostNamed, mostMatches, mostTestMatches = 3, 1000, 8
	if err := CheckSize(q.Text); err != nil {
		return nil, err
	}
	q.Mode, q.closely = Auto, true
	q.Text = q.normalized()
	var matches, testMatches protocol.Hits
	if regex = withoutEmpty(regex); regex != "" {
		lines := Query{Text: regex, Mode: Regex, Tests: ExcludeTests, pageLines: mostMatches}
		if asksForSecondary(cmp.Or(rank.WithoutPrefix(q.Text), q.Text)) {
			lines.Tests = IncludeTests
		} else {
			testMatches, err = Run(ctx, s, Query{Text: regex, Mode: Regex, Tests: OnlyTests, pageLines: mostTestMatches})
		}
		if err == nil {
			matches, err = Run(ctx, s, lines)
		}
		if err != nil {
			return nil, err
		}
	}
	r, found, err := rankDefinitions(ctx, s, q, scope{}, newGrep(s, regex, matches.Hits))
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
	return &Relevance{Findings: lead(found, named), Named: len(named) > 0, Matches: matches, TestMatches: testMatches, ranking: r}, nil
}

// A Suspect is a file with the chance that the task needs it.
type Suspect struct {
	*graph.File
	Chance float32
}

// Suspects returns the files of the findings, best first. Their chances sum to more than 1, since a
// change seldom stays within one file. The constants are fitted as the weights are.
func (r *Relevance) Suspects() (suspects []Suspect) {
	const byWords, withMatches, severalFiles = 0.83, 0.36, 3.3
	// Whoever guessed a name that only one file has wants to see it, if only as an example.
	const onlyMatch = 0.3
	sharpness := float32(byWords)
	if len(r.ranking.grep.files) > 0 && !r.Named {
		sharpness = withMatches
	}
	var sum float32
	for _, f := range r.Findings {
		if !slices.ContainsFunc(suspects, func(s Suspect) bool { return s.File == f.File }) {
			odds := exp(sharpness * (f.Score - r.Findings[0].Score))
			suspects, sum = append(suspects, Suspect{f.File, odds}), sum+odds
		}
	}
	for i, s := range suspects {
		suspects[i].Chance = severalFiles * s.Chance / (severalFiles*s.Chance + sum - s.Chance)
		if !s.Secondary() && !filetype.IsProse(s.Path) && !filetype.IsMigration(s.Path) {
			suspects[i].Chance = max(suspects[i].Chance, onlyMatch*r.ranking.grep.files[s.File].singledOut())
		}
	}
	return suspects
}

// BestLine returns the offset by which a file is shown if none of its definitions is.
func (r *Relevance) BestLine(f *graph.File, text graph.Text) int {
	_, at := r.ranking.row(graph.Symbol{File: f}, text)
	return at
}

// History returns the commits that the ranking used.
func (r *Relevance) History() *history.Log { return r.ranking.history }
