package notes

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/roost/roost/protocol"
)

// A match is a note with its score. Of equal scores, the newer note comes first.
type match struct {
	*note
	score float32
}

func (m match) compare(other match) int {
	if m.score != other.score {
		return cmp.Compare(other.score, m.score)
	}
	if c := other.Saved.Compare(m.Saved); c != 0 {
		return c
	}
	return cmp.Compare(m.id, other.id)
}

// A ranking is a heap of matches, so a page costs little more than one pass over them.
type ranking struct{ matches []match }

func (r *ranking) Len() int           { return len(r.matches) }
func (r *ranking) Less(i, j int) bool { return r.matches[i].compare(r.matches[j]) < 0 }
func (r *ranking) Swap(i, j int)      { r.matches[i], r.matches[j] = r.matches[j], r.matches[i] }
func (r *ranking) Push(m any)         { r.matches = append(r.matches, m.(match)) }

func (r *ranking) Pop() any {
	last := r.matches[len(r.matches)-1]
	r.matches = r.matches[:len(r.matches)-1]
	return last
}

// joined merges matches by words with matches by nearness to code. The word scores are scaled so
// that the best is 1, as is that of a note about the very code that was asked for.
func (r ranking) joined(near []match) ranking {
	positions := make(map[string]int, len(near))
	for i, m := range near {
		positions[m.id] = i
	}
	var best float32
	for _, m := range r.matches {
		best = max(best, m.score)
	}
	for _, m := range r.matches {
		if i, ok := positions[m.id]; ok {
			near[i].score += m.score / best
		} else {
			near = append(near, match{m.note, m.score / best})
		}
	}
	return ranking{near}
}

// freshnessWeight is the factor by which a note's score drops once its code has changed or gone.
func freshnessWeight(freshness protocol.Freshness) float32 {
	switch freshness {
	case protocol.Changed, protocol.Unmerged:
		return 0.85
	case protocol.Gone:
		return 0.6
	}
	return 1
}

// page returns a page of the matches in their final order. Freshness can only lower a
// score, so it is worked out only for the notes that could still reach the page. The
// matches are reordered, but all stay.
func (r ranking) page(ch checker, offset, limit int) ([]protocol.Note, error) {
	type judged struct {
		match
		described protocol.Note
	}
	var best []judged
	size := min(offset, len(r.matches)) + limit
	for heap.Init(&r); r.Len() > 0 && (len(best) < size || size > 0 && r.matches[0].compare(best[size-1].match) < 0); {
		m := heap.Pop(&r).(match)
		if m.outline {
			if err := ch.complete([]*note{m.note}); err != nil {
				return nil, err
			}
		}
		if m.Forgotten { // since the call began
			continue
		}
		described, err := ch.describe(m.note)
		if err != nil {
			return nil, err
		}
		m.score *= freshnessWeight(described.Freshness)
		at, _ := slices.BinarySearchFunc(best, m, judged.compare)
		best = slices.Insert(best, at, judged{m, described})
	}
	page := []protocol.Note{}
	for _, b := range best[min(offset, len(best)):min(size, len(best))] {
		page = append(page, ch.withoutPrivateDiffs(b.note, b.described))
	}
	return page, nil
}

// stale returns the matches whose code has changed or is gone.
func (r ranking) stale(ch checker) (ranking, error) {
	var kept ranking
	for _, m := range r.matches {
		described, err := ch.describe(m.note)
		if err != nil {
			return ranking{}, err
		}
		if described.Freshness == protocol.Changed || described.Freshness == protocol.Gone {
			kept.matches = append(kept.matches, m)
		}
	}
	return kept, nil
}

// widenDiffs replaces the start of each diff on a page of the matches with the whole.
func (r ranking) widenDiffs(ch checker, page []protocol.Note) (err error) {
	for _, described := range page {
		n := r.matches[slices.IndexFunc(r.matches, func(m match) bool { return m.id == described.ID })]
		for i, a := range n.Anchors {
			if shown := &described.Anchors[i]; shown.Diff != "" {
				if shown.Diff, err = ch.finder.Diff(a); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
