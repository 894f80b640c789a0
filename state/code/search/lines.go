package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/trigram"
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

// addLines searches text. It is fast because filters rule out most files and most blocks
// of the others, and the rest are in memory and searched on every core.
func (p *pager) addLines(ctx context.Context, mode Mode) error {
	pattern, err := compile(p.Text, mode)
	if err != nil {
		return err
	}
	return p.scan(ctx, pattern, cmp.Or(p.Limit, p.pageLines, usualRows))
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
	if p.hits.LinesUnsearched = len(defined) < p.hits.Total || p.isCommon(pattern); p.hits.LinesUnsearched {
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
	if err = other.scan(ctx, pattern, cmp.Or(p.Limit, otherLines)); other.hits.Total > 0 {
		p.hits.Lines = &other.hits
	}
	return err
}

// isCommon reports whether more than mostScanned files may have a match. It asks only the files' own
// filters, since what the blocks rule out depends on the order in which files were read.
func (p *pager) isCommon(pattern *pattern) bool {
	n := 0
	for f := range trigram.Sift(p.Files(), (*graph.File).Filter, pattern.needs.query()) {
		if p.mayMatch(f, pattern) {
			if n++; n > mostScanned {
				return true
			}
		}
	}
	return false
}

func (p *pager) mayMatch(f *graph.File, pattern *pattern) bool {
	return f.Unread() == nil && pattern.needs.allow(f.MayHave) && p.in.has(f)
}

// scan counts the matches in each file, and adds up to limit rows.
func (p *pager) scan(ctx context.Context, pattern *pattern, limit int) error {
	selected := p.Select(pattern.needs.oneOf())
	tallies, err := p.tally(ctx, pattern, selected)
	if err != nil {
		return err
	}
	slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(a.tier, b.tier) })
	s := p.scanner(ctx, pattern, selected)
	for _, t := range tallies {
		if t.tier == generated {
			if p.hits.Generated == 0 && p.Limit == 0 && len(p.hits.Hits) > 0 {
				limit = len(p.hits.Hits)
			}
			p.hits.Generated += t.count
		}
		skip, before := max(0, p.Offset-p.hits.Total), len(p.hits.Hits)
		if p.hits.Total += t.count; skip < t.count && before < limit {
			if err := p.addMatches(s, t, skip, limit); err != nil {
				return err
			}
		}
		if rest := t.count - skip - (len(p.hits.Hits) - before); rest > 0 && len(p.hits.LeftOut) < mostLeftOut {
			p.hits.LeftOut = append(p.hits.LeftOut, protocol.FileCount{Path: t.Path, Count: rest, Generated: t.tier == generated})
		}
	}
	return ctx.Err()
}

func (p *pager) tierOf(f *graph.File) tier {
	switch {
	case slices.ContainsFunc(p.in.include, func(g glob) bool { return g.literal == f.Path }):
		return ownCode
	case f.Generated(), filetype.IsBuilt(f.Path, nil):
		return generated
	case f.IsTest():
		return tests
	case filetype.IsTranslation(f.Path):
		return translations
	case p.in.shown != nil && (filetype.IsTemplate(f.Path) || !f.IsCode() && !filetype.IsProse(f.Path)):
		return unlinked
	}
	return ownCode
}

// addMatches adds rows for the matches in one file after the first skip, until the page has limit.
func (p *pager) addMatches(s *scanner, t tally, skip, limit int) error {
	text, spans, err := s.read(t, p.Snapshot.Text)
	line, counted := 1, 0
	for match := range s.matchesIn(t.File, text, spans) {
		if skip--; skip >= 0 {
			continue
		}
		line, counted = line+text.Lines(counted, match.at), match.at
		if p.add(t.Around(match.at).Row(line, text.Row(match.at)), text, match); len(p.hits.Hits) == limit {
			break
		}
	}
	return err
}
