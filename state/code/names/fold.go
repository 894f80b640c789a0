package names

import (
	"math/bits"
	"strings"
	"unicode"
)

// A Folded name is in lower case, without separators, and knows where its words
// start: "parseHTTPHeader" and "parse_http_header" fold alike.
type Folded struct {
	text string
	// starts has a bit for each of the first 64 bytes.
	starts uint64
}

// Fold splits an identifier or a phrase as [NextWord] does.
func Fold(name string) Folded {
	text, starts := appendFolded(make([]byte, 0, 64), name)
	return Folded{string(text), starts}
}

func appendFolded(to []byte, name string) (_ []byte, starts uint64) {
	base := len(to)
	for start, end := NextWord(name, 0); start < end; start, end = NextWord(name, end) {
		starts |= 1 << (len(to) - base)
		to = AppendLower(to, name[start:end])
	}
	return to, starts
}

// Words returns the words in order.
func (f Folded) Words() []string {
	var words []string
	from := 0
	for at := 1; at <= len(f.text); at++ {
		if at == len(f.text) || f.starts>>at&1 != 0 {
			words, from = append(words, f.text[from:at]), at
		}
	}
	return words
}

// Has reports whether the name has prefix at the start of one of its words.
func (f Folded) Has(prefix string) bool {
	for starts := f.starts; starts != 0; starts &= starts - 1 {
		if strings.HasPrefix(f.text[bits.TrailingZeros64(starts):], prefix) {
			return true
		}
	}
	return false
}

// HasAll reports whether the name has each of words.
func (f Folded) HasAll(words []string) bool {
	for _, word := range words {
		if !f.Has(word) {
			return false
		}
	}
	return true
}

// IsPhrase reports whether text is only names, joined by dots or spaces.
func IsPhrase(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return classOf(r) == separator && !strings.ContainsRune("_. ", r) })
}

// InIdentifier reports whether a rune may be part of an identifier.
func InIdentifier(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
