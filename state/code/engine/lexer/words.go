package lexer

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// InWord reports whether a byte is an ASCII letter, a digit or an underscore.
func InWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }

// WordEnd returns the end of the identifier or number that starts at an offset, or at if
// there is none. A word may start with $, and where there are symbols end with ? or !.
func (s *Syntax) WordEnd(text []byte, at int) int {
	end := at
	if end+1 < len(text) && text[end] == '$' && InWord(text[end+1]) {
		end++
	}
	for end < len(text) {
		if InWord(text[end]) {
			end++
			continue
		}
		r, size := rune(text[end]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(text[end:])
		}
		if r < utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			break
		}
		end += size
	}
	if s.HasSymbols && at < end && end < len(text) && (text[end] == '?' || text[end] == '!') && (end+1 == len(text) || text[end+1] != '=') {
		end++
	}
	return end
}

// Words yields the start and end of each identifier in a span of text.
func (s *Syntax) Words(text []byte, span Span) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		text := text[:span.End]
		for at := span.Start; at < len(text); {
			c := text[at]
			if c == '\\' && span.Kind == String && at+1 < len(text) && (text[at+1] == 'n' || text[at+1] == 't') {
				at += 2
				continue
			}
			if c < utf8.RuneSelf && c != '$' && !InWord(c) {
				at++
				continue
			}
			end := s.WordEnd(text, at)
			if end > at && c-'0' >= 10 && !yield(at, end) {
				return
			}
			at = max(end, at+1)
		}
	}
}
