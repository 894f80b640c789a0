// Package rank turns text into terms, and scores documents by the terms of a query.
//
// Code and notes are read alike: identifiers are split, English words stemmed, and
// accents and case folded. Scripts without spaces are read as letters and pairs of
// letters. The scorer is BM25 over weighted fields, and knows nothing of how
// postings are stored.
//
// A text's terms are a pure function of the text. Everything here is safe for concurrent use.
package rank

import (
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/names"
)

// A Term is the hash of a folded, stemmed word. A collision costs one stray match.
type Term uint32

// longestWord leaves out hashes and encoded data, which nobody searches by words.
const longestWord = 64

// A Tokenizer reads text as terms. Its zero value is ready. It is half a megabyte,
// so share one.
type Tokenizer struct {
	// stems remembers the stem of recent words, since stemming costs a hundred times
	// the rest. A slot holds half of a word's hash above its term, in one machine
	// word, so it needs no lock.
	stems [1 << 16]atomic.Uint64
}

// Append appends the terms of a document's text in order, repeats included. An
// identifier of several words gives each of them and then the whole, so "websocket"
// finds WebSocket. It allocates only for text beyond ASCII and for new words.
func (t *Tokenizer) Append(terms []Term, text string) []Term {
	for term := range t.tokens(text, false) {
		terms = append(terms, term)
	}
	return terms
}

// Query returns the distinct terms of a query, in order. Words such as "the", and
// single letters that a pair covers, are left out unless there is nothing else.
func (t *Tokenizer) Query(text string) []Term {
	var telling, all []Term
	seen := map[Term]bool{}
	for term, weak := range t.tokens(text, true) {
		if weak {
			all = append(all, term)
		} else if !seen[term] {
			seen[term], telling = true, append(telling, term)
		}
	}
	if len(telling) > 0 {
		return telling
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// tokens yields each term and, if judge is set, whether a query is better without it.
func (t *Tokenizer) tokens(text string, judge bool) iter.Seq2[Term, bool] {
	return func(yield func(Term, bool) bool) {
		text := unaccented(text)
		var buffer [2 * longestWord]byte
		// whole has the words so far of the identifier being read. letter is where the
		// previous word began, if that was an unspaced letter that touches this one.
		whole, words, letter := buffer[:0], 0, -1
		for start, end := names.NextWord(text, 0); start < end; {
			nextStart, nextEnd := names.NextWord(text, end)
			word := text[start:end]
			if isUnspaced(word) {
				touches := nextStart == end && isUnspaced(text[nextStart:nextEnd])
				if !yield(Term(xxh3.HashString(word)), touches || letter >= 0) ||
					letter >= 0 && !yield(Term(xxh3.HashString(text[letter:end])), false) {
					return
				}
				if letter = -1; touches {
					letter = start
				}
				start, end = nextStart, nextEnd
				continue
			}
			continues := nextStart < nextEnd && strings.Trim(text[end:nextStart], "_") == "" && !isUnspaced(text[nextStart:nextEnd])
			if len(word) <= longestWord {
				from := len(whole)
				whole, words = names.AppendLower(whole, word), words+1
				if !yield(t.stem(whole[from:]), judge && english.IsStopWord(string(whole[from:]))) {
					return
				}
			}
			if !continues || len(whole) > longestWord {
				// Two words may also be written as one, which is stemmed. More never are.
				if words == 2 && !yield(t.stem(whole), false) || words > 2 && !yield(Term(xxh3.Hash(whole)), false) {
					return
				}
				whole, words = whole[:0], 0
			}
			start, end = nextStart, nextEnd
		}
	}
}

func isUnspaced(word string) bool {
	if word == "" || word[0] < utf8.RuneSelf {
		return false
	}
	r, _ := utf8.DecodeRuneInString(word)
	return names.IsUnspaced(r)
}

func (t *Tokenizer) stem(word []byte) Term {
	hash := xxh3.Hash(word)
	if len(word) <= 2 || word[len(word)-1]-'a' >= 26 {
		return Term(hash)
	}
	slot, check := &t.stems[uint16(hash)], hash>>32|1
	if known := slot.Load(); known>>32 == check {
		return Term(known)
	}
	term := Term(xxh3.HashString(english.Stem(string(word), true)))
	slot.Store(check<<32 | uint64(term))
	return term
}
