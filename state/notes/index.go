package notes

import (
	"math"
	"slices"
	"sync"

	"github.com/roost/roost/state/code/rank"
)

// The fields of a note in which words are looked for.
const (
	inTitle = iota
	inText
	inAnchors
	fieldCount
)

func fields() [fieldCount]rank.Field {
	return [...]rank.Field{
		inTitle:   {Weight: 2.5, LengthBias: 0.5},
		inText:    {Weight: 1, LengthBias: 0.75},
		inAnchors: {Weight: 1, LengthBias: 0.5},
	}
}

// An index lists the notes that have each term, so a query costs what its terms'
// lists do. It is filled by the first query that needs it: writes, and reads by id or
// by code, never pay for it.
type index struct {
	// filling is held to add notes. None can arrive while a query runs, so once it is
	// full it is only read.
	filling  sync.Mutex
	postings map[rank.Term][]posting
	// saved has the postings of a stand-in's outlines, which come before all others.
	saved   savedPostings
	lengths [][fieldCount]int32 // by position
	totals  [fieldCount]int
}

type posting struct {
	position int32
	counts   [fieldCount]uint8
}

func (x *index) fill(notes []*note, tokenizer *rank.Tokenizer) {
	x.filling.Lock()
	defer x.filling.Unlock()
	if x.postings == nil {
		x.postings = map[rank.Term][]posting{}
	}
	var terms []rank.Term
	for position := len(x.lengths); position < len(notes); position++ {
		x.lengths = append(x.lengths, [fieldCount]int32{})
		add := func(field int, text string) {
			terms = tokenizer.Append(terms[:0], text)
			x.add(int32(position), field, terms)
		}
		if n := notes[position]; n != nil {
			add(inTitle, n.Title)
			add(inText, n.Text)
			for _, a := range n.Anchors {
				add(inAnchors, a.ID())
			}
		}
	}
}

func (x *index) add(position int32, field int, terms []rank.Term) {
	x.lengths[position][field] += int32(len(terms))
	x.totals[field] += len(terms)
	for _, term := range terms {
		list := x.postings[term]
		if len(list) == 0 || list[len(list)-1].position != position {
			list = append(list, posting{position: position})
			x.postings[term] = list
		}
		if count := &list[len(list)-1].counts[field]; *count < math.MaxUint8 {
			*count++
		}
	}
}

// list returns the postings of a term, by position.
func (x *index) list(term rank.Term) []posting {
	if saved := x.saved.list(term); saved != nil {
		return append(saved, x.postings[term]...)
	}
	return x.postings[term]
}

// A wordSearch scores notes in several collections as if they were in one. Each collection is
// first counted, and then scored.
type wordSearch struct {
	tokenizer *rank.Tokenizer
	terms     []rank.Term
	having    []int // by term, in its commonest spelling
	notes     int
	totals    [fieldCount]int
}

func newWordSearch(tokenizer *rank.Tokenizer, query string) *wordSearch {
	terms := tokenizer.Query(query)
	return &wordSearch{tokenizer: tokenizer, terms: terms, having: make([]int, len(terms))}
}

func (w *wordSearch) count(x *index) {
	w.notes += len(x.lengths)
	for field, total := range x.totals {
		w.totals[field] += total
	}
	for i, term := range w.terms {
		most := len(x.list(term))
		for _, other := range rank.Spellings(term) {
			if other != term {
				most = max(most, len(x.list(other)))
			}
		}
		w.having[i] += most
	}
}

// score appends the notes of a collection that have any of the terms, or another spelling of one.
func (w *wordSearch) score(matches []match, r *replica, complete func([]*note) error) ([]match, error) {
	fields, scores, lists := fields(), make([]float32, len(r.notes)), make([][]posting, len(w.terms))
	var averages [fieldCount]float32
	for field, total := range w.totals {
		// Many notes have no title or anchors, which must not make all that do look long.
		averages[field] = max(float32(total)/float32(max(w.notes, 1)), 4)
	}
	for i, term := range w.terms {
		rarity := rank.Rarity(w.having[i], w.notes)
		add := func(p posting, worth float32) {
			var evidence float32
			for field, count := range p.counts {
				evidence += fields[field].Evidence(int(count), int(r.words.lengths[p.position][field]), averages[field])
			}
			scores[p.position] += worth * rank.Score(rarity, evidence)
		}
		lists[i] = r.words.list(term)
		for _, p := range lists[i] {
			add(p, 1)
		}
		for _, other := range rank.Spellings(term) {
			if slices.Contains(w.terms, other) {
				continue
			}
			for _, p := range r.words.list(other) {
				if !hasPosition(lists[i], int(p.position)) {
					add(p, rank.RelatedWorth)
				}
			}
		}
	}
	err := w.rescore(scores, r, lists, complete)
	for position, score := range scores {
		if score > 0 && r.notes[position] != nil {
			matches = append(matches, match{r.notes[position], score})
		}
	}
	return matches, err
}
