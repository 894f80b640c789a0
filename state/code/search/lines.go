package search

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
)

const (
	// A lookup by name is followed by otherLines of the lines that have the name, unless
	// more than mostScanned files may: a lookup must stay quick.
	otherLines, mostScanned = 15, 200
	// mostLeftOut bounds the files after a page that are listed.
	mostLeftOut = 100
)

// A tier orders the files that have matches.
type tier int

const (
	// unlinked is for the other lines of a name in a template or a setting, to which no trace leads.
	unlinked tier = iota
	ownCode
	tests
	translations
	generated
)

// A tally is the number of matches in a file.
type tally struct {
	*graph.File
	count int
	tier  tier
}

// addLines searches text. It is fast because the trigram filters rule out most files,
// and the rest are in memory and searched on every core.
func (p *pager) addLines(ctx context.Context, mode Mode) error {
	pattern, err := compile(p.Text, mode)
	if err != nil {
		return err
	}
	return p.scan(ctx, pattern, p.candidates(pattern), cmp.Or(p.Limit, p.pageLines, usualRows))
}

// addOtherLines finds the lines that have a name besides those of its definitions. A name is
// often also a key, of the environment or of a message, and no edge leads there.
func (p *pager) addOtherLines(ctx context.Context, defined []graph.Symbol) error {
	pattern, err := compile(p.Text, Text)
	if err != nil {
		return err
	}
	other := &pager{Snapshot: p.Snapshot, Query: p.Query, in: p.in}
	other.start(Text)
	var candidates []tally
	if len(defined) == p.hits.Total {
		candidates = other.candidates(pattern)
	}
	if p.hits.LinesUnsearched = len(defined) < p.hits.Total || len(candidates) > mostScanned; p.hits.LinesUnsearched {
		return nil
	}
	other.in.shown = map[*graph.File][][2]int{}
	for i, symbol := range defined {
		text, err := p.Snapshot.Text(symbol.File)
		if err != nil {
			return err
		}
		start, end := text.LineAround(int(symbol.Def.At))
		if hit := p.hits.Hits[i]; hit.EndLine > 0 && hit.Parts == nil { // its body is shown
			start, _ = text.LineStart(hit.SourceLine)
			end = start + len(hit.Source) - 1
		}
		other.in.shown[symbol.File] = append(other.in.shown[symbol.File], [2]int{start, end})
	}
	if err = other.scan(ctx, pattern, candidates, cmp.Or(p.Limit, otherLines)); other.hits.Total > 0 {
		p.hits.Lines = &other.hits
	}
	return err
}

// candidates returns the files that may have a match, and counts those that were not indexed.
func (p *pager) candidates(pattern *pattern) (found []tally) {
	for _, f := range p.Files() {
		if f.Unread() == nil && pattern.needs.allow(f.MayHave) && p.in.has(f) {
			found = append(found, tally{File: f})
		} else if f.Missed() && p.in.has(f) {
			p.hits.Skipped++
		}
	}
	return found
}

// scan counts the matches in each candidate, and adds up to limit rows.
func (p *pager) scan(ctx context.Context, pattern *pattern, tallies []tally, limit int) error {
	err := graph.Parallel(ctx, len(tallies), func() func(int) error {
		m, reader := pattern.matcher(ctx), new(files.Reader)
		return func(i int) error {
			t := &tallies[i]
			text, err := p.Skim(t.File, reader)
			for range p.matches(m, t.File, text) {
				t.count++
			}
			if t.count > 0 {
				t.tier = p.tierOf(t.File, text)
			}
			return err
		}
	})
	if err != nil {
		return err
	}
	tallies = slices.DeleteFunc(tallies, func(t tally) bool { return t.count == 0 })
	slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(a.tier, b.tier) })
	m := pattern.matcher(ctx)
	for _, t := range tallies {
		if t.tier == generated {
			if p.hits.Generated == 0 && p.Limit == 0 && len(p.hits.Hits) > 0 {
				limit = len(p.hits.Hits)
			}
			p.hits.Generated += t.count
		}
		skip, before := max(0, p.Offset-p.hits.Total), len(p.hits.Hits)
		if p.hits.Total += t.count; skip < t.count && before < limit {
			if err := p.addMatches(m, t.File, skip, limit); err != nil {
				return err
			}
		}
		if rest := t.count - skip - (len(p.hits.Hits) - before); rest > 0 && len(p.hits.LeftOut) < mostLeftOut {
			p.hits.LeftOut = append(p.hits.LeftOut, protocol.FileCount{Path: t.Path, Count: rest, Generated: t.tier == generated})
		}
	}
	return ctx.Err()
}

func (p *pager) tierOf(f *graph.File, text graph.Text) tier {
	switch {
	case slices.ContainsFunc(p.in.include, func(g glob) bool { return g.literal == f.Path }):
		return ownCode
	case filetype.IsGenerated(f.Path, text), filetype.IsBundled(f.Path):
		return generated
	case filetype.IsTest(f.Path):
		return tests
	case filetype.IsTranslation(f.Path):
		return translations
	case p.in.shown != nil && (filetype.IsTemplate(f.Path) || !f.IsCode() && !filetype.IsProse(f.Path)):
		return unlinked
	}
	return ownCode
}

// matches yields those in a file that are in scope.
func (p *pager) matches(m *matcher, f *graph.File, text graph.Text) iter.Seq[lineMatch] {
	return func(yield func(lineMatch) bool) {
		for match := range m.matches(text) {
			if p.in.hasAt(f, match.at) && !yield(match) {
				return
			}
		}
	}
}

// addMatches adds rows for the matches in one file after the first skip, until the page has limit.
func (p *pager) addMatches(m *matcher, f *graph.File, skip, limit int) error {
	text, err := p.Snapshot.Text(f)
	line, counted := 1, 0
	for match := range p.matches(m, f, text) {
		if skip--; skip >= 0 {
			continue
		}
		line, counted = line+text.Lines(counted, match.at), match.at
		if p.add(f.Around(match.at).Row(line, text.Row(match.at)), text, match); len(p.hits.Hits) == limit {
			break
		}
	}
	return err
}
