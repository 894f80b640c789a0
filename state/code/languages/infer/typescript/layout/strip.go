// Package layout tells TypeScript's and JavaScript's code from the way it is laid out.
// It reads any fragment without a grammar, in linear time. It holds no state.
package layout

import (
	"slices"
	"strings"
)

// Strip returns the tokens of code, less what a formatter may change: comments, blanks,
// the semicolons that end statements, trailing commas, the kind of a string's quotes,
// a union's leading bar, and the parentheses around an arrow function's one parameter.
func Strip(code string) []string {
	s := scanner{rest: strings.TrimPrefix(code, "\uFEFF")}
	for {
		token, newline := s.next()
		if newline && s.last() == "return" && token != "}" {
			s.tokens = append(s.tokens, ";") // the line's end does what a semicolon would
		}
		if token == "" {
			s.dropComma()
			return s.tokens
		}
		s.add(token)
	}
}

func (s *scanner) last() string {
	if len(s.tokens) == 0 {
		return ""
	}
	return s.tokens[len(s.tokens)-1]
}

func (s *scanner) dropComma() {
	if n := len(s.tokens); s.last() == "," && (n == 1 || s.tokens[n-2] != "," && s.tokens[n-2] != "[") {
		s.tokens = s.tokens[:n-1]
	}
}

func (s *scanner) add(token string) {
	n := len(s.tokens)
	switch token {
	case ";":
		// It matters in the head of a for loop, and after a bare return.
		if s.innermost() != '(' && s.last() != "return" {
			return
		}
	case "}":
		if s.last() == ";" {
			s.tokens = s.tokens[:n-1]
		}
		s.dropComma()
	case ")", "]", ">":
		s.dropComma()
	case "|":
		if last := s.last(); last == "=" || last == ":" || last == "(" || last == "<" {
			return
		}
	case "=>":
		if n >= 3 && s.tokens[n-3] == "(" && s.tokens[n-1] == ")" && isWordByte(s.tokens[n-2][0]) {
			s.tokens = slices.Replace(s.tokens, n-3, n, s.tokens[n-2])
		}
	}
	s.tokens = append(s.tokens, token)
}
