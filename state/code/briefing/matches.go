package briefing

import (
	"cmp"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/filetype"
)

// addMatches lists the matching lines that no source shows, those of the likeliest files first.
// Every file has its first lines listed before any has more, so a list that is cut short still
// shows where the matches are.
func (b *Briefing) addMatches() {
	const linesAtATime = 2
	matches := b.relevance.Matches
	chances := map[string]float32{}
	for _, s := range b.suspects {
		if !filetype.IsProse(s.Path) {
			chances[s.Path] = s.Chance
		}
	}
	slices.SortStableFunc(matches.Hits, func(x, y protocol.Hit) int { return cmp.Compare(chances[y.Path], chances[x.Path]) })
	listed := len(matches.Hits)
	matches.Hits = slices.DeleteFunc(matches.Hits, func(h protocol.Hit) bool { return b.shows(b.snapshot.File(h.Path), h.Line) && !h.StartsLate() })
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
}
