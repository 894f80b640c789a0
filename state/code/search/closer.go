package search

import (
	"slices"

	"github.com/roost/roost/state/code/rank"
)

const (
	// readClosely is how many of the best files have their text read, each up to closeBytes.
	readClosely, closeBytes = 12, 100 << 10
	// companioned is how many of the best files pass credit on to those that change with them.
	companioned = 5
)

// lookCloser ranks the shortlist again, with evidence that takes a few milliseconds to gather.
// That is too long for a search, and little for a caller that goes on to show the code.
func (r *ranking) lookCloser(query string) error {
	r.weighCompanions()
	err := r.weighPairs(query)
	r.keepBest(shortlist)
	return err
}

// weighCompanions credits the files that change with the best ones, by how likely those are.
func (r *ranking) weighCompanions() {
	const doubt, steepness = 2, 5 // commits that a file is taken to have had alone; scale of the logarithm
	odds := func(c *candidate) float32 { return exp(c.score - r.candidates[0].score) }
	var sum float32
	for _, c := range r.candidates {
		sum += odds(c)
	}
	for _, best := range r.candidates[:min(len(r.candidates), companioned)] {
		counts, of := r.history.Together(best.Path)
		for _, c := range r.candidates {
			c.signals[companion] += odds(best) / sum * float32(counts[c.Path]) / float32(of+doubt)
		}
	}
	for _, c := range r.candidates {
		c.signals[companion] = log(1 + steepness*c.signals[companion])
	}
}

// weighPairs credits the files in which two terms follow each other as they do in the query,
// whether in an identifier, a key or a message.
func (r *ranking) weighPairs(query string) error {
	worth := map[[2]rank.Term]float32{}
	terms := r.Tokenizer().Append(nil, query)
	for at := 1; at < len(terms); at++ {
		i, hasFirst := slices.BinarySearch(r.keys, terms[at-1])
		j, hasSecond := slices.BinarySearch(r.keys, terms[at])
		if hasFirst && hasSecond && i != j {
			worth[[2]rank.Term(terms[at-1:])] = min(r.rarity(i), r.rarity(j)) * (1 + r.terms[i].inTitle*r.terms[j].inTitle)
		}
	}
	if len(worth) == 0 {
		return nil
	}
	read := r.candidates[:min(len(r.candidates), readClosely)]
	sums, scaled := make([]float32, len(read)), make([]float32, len(read))
	for i, c := range read {
		text, err := r.Text(c.File)
		if err != nil {
			return err
		}
		seen := map[[2]rank.Term]bool{}
		terms = r.Tokenizer().Append(terms[:0], string(text[:min(len(text), closeBytes)]))
		for at := 1; at < len(terms); at++ {
			if pair := [2]rank.Term(terms[at-1:]); worth[pair] > 0 && !seen[pair] {
				seen[pair], sums[i] = true, sums[i]+worth[pair]
			}
		}
	}
	addScaled(scaled, sums, 1)
	for i, c := range read {
		c.signals[paired] = scaled[i]
	}
	return nil
}
