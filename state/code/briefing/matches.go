package briefing

import (
	"cmp"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// isPassedOver reports whether the regular expression matches, but not in a file.
func (b *Briefing) isPassedOver(f *graph.File) bool {
	hits := b.relevance.Matches.Hits
	return len(hits) > 0 && !slices.ContainsFunc(hits, func(h protocol.Hit) bool { return h.Path == f.Path })
}

// addMatches shows the code around the best matching lines that no source shows, and lists the
// others, those of the likeliest files first. Every file has its first lines listed before any
// has more, so a list that is cut short still shows where the matches are.
func (b *Briefing) addMatches() error {
	const linesAtATime = 2
	matches := b.relevance.Matches
	rank := map[string]int{}
	for i, f := range slices.Backward(b.relevance.Findings) {
		rank[f.File.Path] = len(b.relevance.Findings) - i
	}
	slices.SortStableFunc(matches.Hits, func(x, y protocol.Hit) int { return rank[y.Path] - rank[x.Path] })
	if err := b.addMatched(matches.Hits); err != nil {
		return err
	}
	listed := len(matches.Hits)
	matches.Hits = slices.DeleteFunc(matches.Hits, func(h protocol.Hit) bool { return b.shows(b.snapshot.File(h.Path), h.Line) })
	type site struct {
		path string
		line int
	}
	round, before := map[site]int{}, map[string]int{}
	for _, h := range matches.Hits {
		round[site{h.Path, h.Line}] = before[h.Path] / linesAtATime
		before[h.Path]++
	}
	slices.SortStableFunc(matches.Hits, func(x, y protocol.Hit) int {
		return cmp.Compare(round[site{x.Path, x.Line}], round[site{y.Path, y.Line}])
	})
	b.MatchesShown = listed - len(matches.Hits)
	matches.Total -= b.MatchesShown
	b.Matches = &matches
	return nil
}

// addMatched gives source to the first definitions that have a matching line unshown, one in each file.
func (b *Briefing) addMatched(hits []protocol.Hit) error {
	added := map[*graph.File]bool{}
	for _, hit := range hits {
		f := b.snapshot.File(hit.Path)
		if len(added) == mostMatched || added[f] || !f.IsCode() || f.Secondary() || b.shows(f, hit.Line) {
			continue
		}
		text, err := b.snapshot.Text(f)
		if err != nil {
			return err
		}
		start, _ := text.LineStart(hit.Line)
		_, end := text.LineAround(start)
		symbol := f.Holder(max(start, end-1))
		i := slices.Index(b.Symbols, symbol)
		if i >= 0 && b.Rows[i].Source != "" || i < 0 && symbol.Def == nil && len(text) > shortFile {
			continue // it is folded already, or the line is an import or the like
		}
		if i >= 0 {
			b.Symbols, b.Rows = slices.Delete(b.Symbols, i, i+1), slices.Delete(b.Rows, i, i+1)
		}
		row := b.row(symbol, text)
		b.fill(&row, symbol, text, matchedBytes)
		b.insert(symbol, row)
		added[f] = true
	}
	return nil
}
