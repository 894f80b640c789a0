package anchor

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/graph"
)

// scansBeforeIndexing is how often a file is searched as text before its words are indexed.
// Indexing costs about as much as that many scans, so neither one anchor nor a thousand
// pay much more than they must.
const scansBeforeIndexing = 8

// A wordIndex finds the symbols whose code has all of some words. It covers the files that
// are searched again and again, and scans the others.
type wordIndex struct {
	snapshot *graph.Snapshot
	// symbolsOf yields what is indexed of a file: its definitions, or the file itself.
	symbolsOf func(*graph.File) iter.Seq[graph.Symbol]
	unindexed []unindexedFile
	symbols   []graph.Symbol
	// postings has, for each word and for "", the ascending positions in symbols of those with it.
	postings map[string][]int32
}

type unindexedFile struct {
	*graph.File
	scans int
}

func newWordIndex(s *graph.Snapshot, symbolsOf func(*graph.File) iter.Seq[graph.Symbol]) *wordIndex {
	x := &wordIndex{snapshot: s, symbolsOf: symbolsOf, unindexed: make([]unindexedFile, len(s.Files())), postings: map[string][]int32{}}
	for i, f := range s.Files() {
		x.unindexed[i].File = f
	}
	return x
}

// candidates yields some symbols, lazily, from the files that in accepts.
type candidates func(in func(*graph.File) bool) iter.Seq[graph.Symbol]

func among(symbols []graph.Symbol) candidates {
	return func(in func(*graph.File) bool) iter.Seq[graph.Symbol] {
		return func(yield func(graph.Symbol) bool) {
			for _, symbol := range symbols {
				if in(symbol.File) && !yield(symbol) {
					return
				}
			}
		}
	}
}

// find returns the symbols that may have all the words, in the files that wanted accepts.
func (x *wordIndex) find(words []string, wanted func(*graph.File) bool) (candidates, error) {
	scanned, err := x.scan(words, wanted)
	lists := [][]int32{x.postings[""]}
	for _, word := range words {
		lists = append(lists, x.postings[word])
	}
	slices.SortFunc(lists, func(a, b []int32) int { return len(a) - len(b) })
	return func(in func(*graph.File) bool) iter.Seq[graph.Symbol] {
		return func(yield func(graph.Symbol) bool) {
			for symbol := range among(scanned)(in) {
				if !yield(symbol) {
					return
				}
			}
			for _, position := range lists[0] {
				if symbol := x.symbols[position]; in(symbol.File) && wanted(symbol.File) && inAll(lists[1:], position) && !yield(symbol) {
					return
				}
			}
		}
	}, err
}

func inAll(lists [][]int32, position int32) bool {
	return !slices.ContainsFunc(lists, func(list []int32) bool {
		_, found := slices.BinarySearch(list, position)
		return !found
	})
}

// scan searches the wanted files that are not indexed, and indexes those whose turn has come.
func (x *wordIndex) scan(words []string, wanted func(*graph.File) bool) (found []graph.Symbol, err error) {
	indexed := false
	for i := range x.unindexed {
		f := &x.unindexed[i]
		if !wanted(f.File) {
			continue
		}
		text, err := x.snapshot.Text(f.File)
		if err != nil {
			return nil, err
		}
		f.scans++
		indexed = indexed || f.scans > scansBeforeIndexing
		for symbol := range x.symbolsOf(f.File) {
			code := []byte(text)
			if symbol.Def != nil {
				code = code[symbol.Def.Start:symbol.Def.End]
			}
			if f.scans > scansBeforeIndexing {
				x.add(symbol, code)
			} else if !slices.ContainsFunc(words, func(word string) bool { return !bytes.Contains(code, []byte(word)) }) {
				found = append(found, symbol)
			}
		}
	}
	if indexed {
		x.unindexed = slices.DeleteFunc(x.unindexed, func(f unindexedFile) bool { return f.scans > scansBeforeIndexing })
	}
	return found, nil
}

func (x *wordIndex) add(symbol graph.Symbol, code []byte) {
	position := int32(len(x.symbols))
	x.symbols, x.postings[""] = append(x.symbols, symbol), append(x.postings[""], position)
	for word := range wordsOf(string(code)) {
		if list := x.postings[word]; len(list) == 0 || list[len(list)-1] != position {
			x.postings[word] = append(list, position)
		}
	}
}

// wordsOf yields the runs of ASCII letters, digits and underscores in a text.
func wordsOf(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// stableWords returns the words that code keeps through a rename and a formatter: not those
// of its name or its comments, nor numbers that have several spellings.
func stableWords(code string, tokens []string, name string) (words []string) {
	spelt := map[string]bool{}
	for word := range wordsOf(code) {
		spelt[word] = true
	}
	for word := range wordsOf(name) {
		spelt[word] = false
	}
	for _, token := range tokens {
		if rest := strings.TrimLeft(token, "0123456789."); rest != token && strings.Trim(token, "0123456789") != "" {
			continue
		}
		for word := range wordsOf(token) {
			if spelt[word] {
				words, spelt[word] = append(words, word), false
			}
		}
	}
	return words
}
