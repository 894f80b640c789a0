// Package briefing puts together what an agent would read before it starts on a task: the
// lines likeliest to be needed, the callers of their definitions, and the files that go with them.
//
// Each part has a budget of bytes, so a briefing's size does not depend on the checkout's.
// The package keeps no state, and reads one snapshot per briefing.
package briefing

import (
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/search"
)

const (
	// The mostFiles likeliest files are named, with or without source, and so is the code among the first mostNamed.
	mostFiles, mostNamed = 5, 7
	// Up to mostLeaders symbols with at least leaderChance of being needed have their related files
	// sought, and callersEach of their callers.
	mostLeaders, leaderChance, callersEach = 2, 0.35, 2
)

// A Briefing is the code for one task.
type Briefing struct {
	// Symbols are those of the likeliest file first, and Rows has a row for each. The first have source.
	Symbols []graph.Symbol
	Rows    []protocol.Hit
	// Doubtful says that no file is likely to be the right one. A task so vague often follows on
	// from recent work, so Latest then has the last commits.
	Doubtful bool
	Latest   []protocol.RecentCommit
	// FileLines has the length of each file with source.
	FileLines map[string]int
	// Leaders are the few likeliest of Symbols.
	Leaders []graph.Symbol
	// Callers are the first of CallersTotal sites outside tests that call the leaders.
	Callers      []graph.Edge
	CallersTotal int
	Related      []protocol.Related
	// Matches are the lines of the regular expression, besides the MatchesShown that Rows have.
	Matches      *protocol.Hits
	MatchesShown int
	// TestMatches are its lines in tests, unless those are among Matches.
	TestMatches protocol.Hits

	snapshot  *graph.Snapshot
	relevance *search.Relevance
	suspects  []search.Suspect
	templates []*graph.File
}

// A Task is what a briefing is for.
type Task struct {
	search.Query
	// Regex may be empty.
	Regex string
	// FilesOnly leaves out all source, and so the leaders and what goes with them.
	FilesOnly bool
}

// For returns the briefing for a task. It has no symbols if nothing matches.
func For(ctx context.Context, s *graph.Snapshot, task Task) (*Briefing, error) {
	relevance, err := search.Rank(ctx, s, task.Query, task.Regex)
	if err != nil {
		return nil, err
	}
	b := &Briefing{FileLines: map[string]int{}, snapshot: s, relevance: relevance, suspects: relevance.Suspects(), TestMatches: relevance.TestMatches, templates: allTemplates(s)}
	if b.Doubtful = b.isDoubtful(); b.Doubtful {
		b.Latest = relevance.History().Latest()
	}
	if !task.FilesOnly {
		if err := b.addSource(); err != nil {
			return nil, err
		}
	}
	if err := b.addOtherFiles(); err != nil {
		return nil, err
	}
	if err := b.addCallers(ctx); err != nil {
		return nil, err
	}
	if task.Regex != "" {
		b.addMatches()
	}
	return b, b.addRelated()
}

// isDoubtful asks less of a best file that has a match, since the others that have one are often right too.
func (b *Briefing) isDoubtful() bool {
	const byWords, withMatch = 0.5, 0.3
	if len(b.suspects) == 0 || b.relevance.Named {
		return false
	}
	best := b.suspects[0]
	hasMatch := slices.ContainsFunc(b.relevance.Matches.Hits, func(h protocol.Hit) bool { return h.Path == best.Path })
	return best.Chance < withMatch || best.Chance < byWords && !hasMatch
}

// addOtherFiles adds the best definition of each likely file that has no source.
func (b *Briefing) addOtherFiles() error {
	seen := map[*graph.File]bool{}
	for _, f := range b.relevance.Findings {
		if len(seen) == mostNamed {
			break
		}
		if seen[f.File] = true; b.has(f.File.Path) || len(seen) > mostFiles && filetype.IsProse(f.File.Path) {
			continue
		}
		text, err := b.snapshot.Text(f.File)
		if err != nil {
			return err
		}
		b.Symbols, b.Rows = append(b.Symbols, f.Symbol), append(b.Rows, b.row(f.Symbol, text))
	}
	return nil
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

func (b *Briefing) has(path string) bool {
	return slices.ContainsFunc(b.Rows, func(row protocol.Hit) bool { return row.Path == path })
}

// shows reports whether a line of a file is in the source of some row.
func (b *Briefing) shows(f *graph.File, line int) bool {
	return slices.ContainsFunc(b.Rows, func(row protocol.Hit) bool { return row.Path == f.Path && excerpt.Shows(row.Folded, line) })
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
