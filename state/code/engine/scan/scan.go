// Package scan has the steps that every [lang.Tokenizer] is made of: measuring the word, string or
// operator that code starts with, and dropping the separators that a formatter may add.
//
// A function that measures returns a length in bytes, never more than the code has, so broken
// code gives whatever it has. The package holds no state.
package scan

import (
	"slices"
	"strings"
)

// Plain returns code without a byte order mark, and with "\n" for each "\r\n".
func Plain(code string) string {
	return strings.ReplaceAll(strings.TrimPrefix(code, "\uFEFF"), "\r\n", "\n")
}

// IsWordByte reports whether a byte may be part of a name or a number, in every language.
func IsWordByte(c byte) bool { return c == '_' || c >= 0x80 || c-'0' < 10 || (c|0x20)-'a' < 26 }

// Word measures a run of word bytes and of those in also.
func Word(code, also string) (n int) {
	for n < len(code) && (IsWordByte(code[n]) || strings.IndexByte(also, code[n]) >= 0) {
		n++
	}
	return n
}

// LastName returns the last of some tokens that spaces part, if it is a name, and else "".
func LastName(tokens string) string {
	if last := tokens[strings.LastIndexAny(tokens, ` \`)+1:]; Word(last, "$") == len(last) {
		return last
	}
	return ""
}

// Operator measures the first of operators that code starts with, or else one byte.
func Operator(code string, operators ...string) int {
	for _, operator := range operators {
		if strings.HasPrefix(code, operator) {
			return len(operator)
		}
	}
	return 1
}

// Line measures the first line, without its end.
func Line(code string) int {
	line, _, _ := strings.Cut(code, "\n")
	return len(line)
}

// Until measures code through the first end after an offset.
func Until(code string, from int, end string) int {
	if i := strings.Index(code[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(code)
}

// Quoted measures a string with backslash escapes, from its quote. A byte of cutShort ends it unclosed.
func Quoted(code, cutShort string) int {
	for i := 1; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\':
			i++
		case c == code[0]:
			return i + 1
		case strings.IndexByte(cutShort, c) >= 0:
			return i
		}
	}
	return len(code)
}

// Nesting returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func Nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// A Scanner has the code that is left to read, and the tokens so far.
type Scanner struct {
	Rest   string
	Tokens []string
}

// Take removes so many bytes from Rest, and returns them.
func (s *Scanner) Take(n int) (taken string) {
	taken, s.Rest = s.Rest[:n], s.Rest[n:]
	return taken
}

// Add appends a token.
func (s *Scanner) Add(token string) { s.Tokens = append(s.Tokens, token) }

// Last returns the last token, or "".
func (s *Scanner) Last() string {
	if len(s.Tokens) == 0 {
		return ""
	}
	return s.Tokens[len(s.Tokens)-1]
}

// Drop removes the last token if it is one of separators, as a trailing comma is.
func (s *Scanner) Drop(separators ...string) {
	if slices.Contains(separators, s.Last()) {
		s.Tokens = s.Tokens[:len(s.Tokens)-1]
	}
}

// EndStatement adds a ";", unless there is no statement or its last token is one of continuing.
func (s *Scanner) EndStatement(continuing ...string) {
	if last := s.Last(); last != "" && last != ";" && !slices.Contains(continuing, last) {
		s.Add(";")
	}
}
