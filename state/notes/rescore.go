package notes

import (
	"cmp"
	"slices"
	"time"

	"github.com/roost/roost/state/code/rank"
)

// BM25 takes each note for a bag of words. The best few get a second look, at where the query's
// words stand and at the notes around them. Each gain is a share of a term's rarity.
const (
	rescored = 32
	// A query of more terms is a whole document, whose words meet by chance.
	rescoredTerms = 64
	// A term gains phraseGain next to the one that it follows or precedes in the query, and
	// nearGain within nearTerms of any other. Only a text's first rescoredBytes are read.
	phraseGain, nearGain = 0.3, 0.15
	nearTerms            = 5
	rescoredBytes        = 4 << 10
	// A note gains contextGain for a term that it lacks, if a note that was saved together
	// with it has that: one of the next two on either side, by the same author, within sameSitting.
	contextGain = 0.3
	sameSitting = 10 * time.Minute
)

// rescore raises the best of the scores of a collection's notes, which are by position. lists
// has the postings of each term.
func (w *wordSearch) rescore(scores []float32, r *replica, lists [][]posting, complete func([]*note) error) error {
	if len(w.terms) < 2 || len(w.terms) > rescoredTerms {
		return nil
	}
	best := bestPositions(scores, r.notes)
	notes := make([]*note, len(best))
	for i, position := range best {
		notes[i] = r.notes[position]
	}
	if err := complete(notes); err != nil {
		return err
	}
	var terms []rank.Term
	for _, position := range best {
		n := r.notes[position]
		terms = w.tokenizer.Append(w.tokenizer.Append(terms[:0], n.Title), n.Text[:min(len(n.Text), rescoredBytes)])
		for i, gain := range w.proximity(terms) {
			if !hasPosition(lists[i], position) {
				gain = contextGain * nearestWith(r, lists, lists[i], position)
			}
			scores[position] += gain * rank.Rarity(w.having[i], w.notes)
		}
	}
	return nil
}

// bestPositions returns those of the highest scores. Of equal ones it takes the newer.
func bestPositions(scores []float32, notes []*note) (best []int) {
	for position, score := range slices.Backward(scores) {
		if score > 0 && (len(best) < rescored || score > scores[best[rescored-1]]) && notes[position] != nil {
			at, _ := slices.BinarySearchFunc(best, score, func(other int, score float32) int { return cmp.Or(cmp.Compare(score, scores[other]), -1) })
			best = slices.Insert(best, at, position)
			best = best[:min(len(best), rescored)]
		}
	}
	return best
}

// proximity returns the gain of each of the query's terms in a text.
func (w *wordSearch) proximity(text []rank.Term) []float32 {
	gains := make([]float32, len(w.terms))
	last, lastAt := -1, 0
	for at, term := range text {
		i := slices.Index(w.terms, term)
		if i < 0 {
			continue
		}
		if last >= 0 && last != i && at-lastAt <= nearTerms {
			gain := float32(nearGain)
			if i == last+1 && at-lastAt == 1 {
				gain = phraseGain
			}
			gains[i], gains[last] = max(gains[i], gain), max(gains[last], gain)
		}
		last, lastAt = i, at
	}
	return gains
}

// nearestWith returns 1 if a note that was saved together with the one at position, and right
// next to it, is in a term's list. It returns ½ for the next but one, and else 0.
func nearestWith(r *replica, lists [][]posting, list []posting, position int) float32 {
	n := r.notes[position]
	for _, step := range []int{-1, 1, -2, 2} {
		if !hasPosition(list, position+step) || r.notes[position+step] == nil {
			continue
		}
		// A neighbour that has all of this note's terms too answers the query by itself.
		if !slices.ContainsFunc(lists, func(l []posting) bool { return hasPosition(l, position) && !hasPosition(l, position+step) }) {
			continue
		}
		// Notes of one instant were imported from one file, in no telling order.
		other := r.notes[position+step]
		if apart := n.Saved.Sub(other.Saved).Abs(); other.Author == n.Author && other.org() == n.org() && apart > 0 && apart <= sameSitting {
			return 1 / float32(max(step, -step))
		}
	}
	return 0
}

func hasPosition(list []posting, position int) bool {
	_, found := slices.BinarySearchFunc(list, position, func(p posting, position int) int { return int(p.position) - position })
	return found
}
