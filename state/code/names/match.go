package names

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A Quality is how well a name matches. Lower is better.
type Quality uint8

// The qualities.
const (
	Exact  Quality = iota
	Alike          // equal but for case and separators
	Prefix         // starts with the query, folded
	Words          // has each word of the query
)

// Matches are the definitions of some names, each with its quality, in no order.
type Matches = iter.Seq2[[]Ref, Quality]

// Matching returns the names that match a query.
func (x Index) Matching(query string) Matches {
	folded := Fold(query)
	words := folded.Words()
	return func(yield func([]Ref, Quality) bool) {
		for _, s := range x {
			exact := s.entry(query)
			if exact >= 0 && !yield(s.refsOf(exact), Exact) {
				return
			}
			if folded.text == "" {
				continue
			}
			for _, n := range s.heads.between(stems(folded.text)) {
				rest, starts := strings.CutPrefix(s.name(n).text, folded.text)
				quality := Prefix
				if rest == "" {
					quality = Alike
				}
				if starts && n != exact && !yield(s.refsOf(n), quality) {
					return
				}
			}
			last := int32(-1)
			for _, n := range s.withWords(words) {
				if n == last {
					continue
				}
				last = n
				if name := s.name(n); name.HasAll(words) && !strings.HasPrefix(name.text, folded.text) && !yield(s.refsOf(n), Words) {
					return
				}
			}
		}
	}
}

// Near returns the names that may be what a misspelt name meant, with the number
// of edits between them as the quality.
func (x Index) Near(name string) Matches {
	want := Fold(name).text
	allowed, letters := min(1+len(want)/5, 3), letterSet(want)
	return func(yield func([]Ref, Quality) bool) {
		for _, s := range x {
			for n := range int32(len(s.entries) - 1) {
				text := s.name(n).text
				if gap := len(text) - len(want); gap > allowed || gap < -allowed || bits.OnesCount64(letterSet(text)^letters) > 2*allowed {
					continue
				}
				if edits := levenshtein.ComputeDistance(want, text); edits <= allowed && !yield(s.refsOf(n), Quality(edits)) {
					return
				}
			}
		}
	}
}

// letterSet changes by at most two bits with each edit, which rules out most names
// without the cost of the distance.
func letterSet(s string) (set uint64) {
	for _, r := range s {
		set |= 1 << (r & 63)
	}
	return set
}
