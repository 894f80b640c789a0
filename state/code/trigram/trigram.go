// Package trigram rules out files that cannot contain a string.
//
// A [Filter] is a Bloom filter over a text's runs of three bytes, with ASCII case
// folded. It takes about a tenth of the text's size, is built in one pass at about
// the speed of reading, and is a function of the text alone, so checkouts share it.
// Filters are immutable, and safe for concurrent use.
package trigram

import (
	"bytes"
	"iter"
	"math/bits"
	"slices"
)

// A Filter holds the trigrams of one text. The nil filter rules out nothing.
type Filter []uint64

// A Query holds the trigrams of a string that is looked for.
type Query []uint32

// next shifts a byte into a window of three, and hash spreads a window over 18 bits.
func next(window uint32, b byte) uint32 { return window<<8 | uint32(b|0x20) }
func hash(window uint32) uint32         { return (window << 8) * 0x9E3779B1 >> 14 }

const maxBits = 1 << 18

// FoldsIntoASCII reports whether a text has one of the only letters outside ASCII that fold into it: long s
// and the kelvin sign. A search in any case may find them, so no filter of bytes holds for such a text.
func FoldsIntoASCII(text []byte) bool {
	return bytes.Contains(text, []byte("\u017f")) || bytes.Contains(text, []byte("\u212a"))
}

// Of returns the filter of a text.
func Of(text []byte) Filter {
	if FoldsIntoASCII(text) {
		return nil
	}
	var scratch [maxBits / 64]uint64
	size := min(max(512, 1<<bits.Len(uint(2*len(text)))), maxBits)
	mask := uint32(size - 1)
	var window uint32
	for _, b := range text {
		window = next(window, b)
		h := hash(window) & mask
		scratch[h>>6] |= 1 << (h & 63)
	}
	filter := Filter(scratch[:size/64])
	set := 0
	for _, word := range filter {
		set += bits.OnesCount64(word)
	}
	// Halve it while at most a third of its bits would be set.
	for len(filter) > 8 && set*6 < len(filter)*64 {
		half := len(filter) / 2
		for i, word := range filter[half:] {
			filter[i] |= word
		}
		filter = filter[:half]
	}
	return append(Filter(nil), filter...)
}

// QueryOf returns the query for a string. One under three bytes rules out nothing.
func QueryOf(s string) Query {
	var query Query
	var window uint32
	for i := range len(s) {
		if window = next(window, s[i]); i >= 2 {
			query = append(query, hash(window))
		}
	}
	return query
}

// MayHave reports whether the text may contain the string, in any ASCII case.
func (f Filter) MayHave(q Query) bool {
	for _, h := range q {
		if f.bit(h) == 0 {
			return false
		}
	}
	return true
}

// bit returns 1 if the text may have a trigram, and otherwise 0.
func (f Filter) bit(h uint32) int {
	if f == nil {
		return 1
	}
	return int(f[h>>6&uint32(len(f)-1)] >> (h & 63) & 1)
}

// Sift yields, in order, the items whose filters [Filter.MayHave] a string. To ask a filter is to miss
// the processor's cache. Sift asks many about one trigram with no branch on the answers, so the misses overlap.
func Sift[T any](items []T, filterOf func(T) Filter, q Query) iter.Seq[T] {
	return func(yield func(T) bool) {
		const batchSize = 128
		var filters [batchSize]Filter
		var places [batchSize]uint8
		for batch := range slices.Chunk(items, batchSize) {
			for i, item := range batch {
				filters[i], places[i] = filterOf(item), uint8(i)
			}
			left := places[:len(batch)]
			for _, h := range q {
				kept := 0
				for _, i := range left {
					left[kept] = i
					kept += filters[i].bit(h)
				}
				left = left[:kept]
			}
			for _, i := range left {
				if !yield(batch[i]) {
					return
				}
			}
		}
	}
}
