// Package layout tells TypeScript's and JavaScript's code from the way it is laid out.
// It reads any fragment without a grammar, in linear time. It holds no state.
package layout

import (
	"slices"

	"github.com/roost/roost/state/code/engine/scan"
)

// Strip returns the tokens of code, less what a formatter may change: comments, blanks,
// the semicolons that end statements, trailing commas, the kind of a string's quotes,
// a union's leading bar, and the parentheses around an arrow function's one parameter.
func Strip(code string) []string {
	s := scanner{Scanner: scan.Scanner{Rest: scan.Plain(code)}}
	for {
		token, newline := s.next()
		if newline && s.Last() == "return" && token != "}" {
			s.Add(";") // the line's end does what a semicolon would
		}
		if token == "" {
			s.dropComma()
			return s.Tokens
		}
		s.add(token)
	}
}

func (s *scanner) dropComma() {
	if n := len(s.Tokens); s.Last() == "," && (n == 1 || s.Tokens[n-2] != "," && s.Tokens[n-2] != "[") {
		s.Tokens = s.Tokens[:n-1]
	}
}

func (s *scanner) add(token string) {
	n := len(s.Tokens)
	switch token {
	case ";":
		// It matters in the head of a for loop, and after a bare return.
		if s.innermost() != '(' && s.Last() != "return" {
			return
		}
	case "}":
		s.Drop(";")
		s.dropComma()
	case ")", "]", ">":
		s.dropComma()
	case "|":
		if last := s.Last(); last == "=" || last == ":" || last == "(" || last == "<" {
			return
		}
	case "=>":
		if n >= 3 && s.Tokens[n-3] == "(" && s.Tokens[n-1] == ")" && scan.Word(s.Tokens[n-2], inWords) > 0 {
			s.Tokens = slices.Replace(s.Tokens, n-3, n, s.Tokens[n-2])
		}
	}
	s.Add(token)
}
