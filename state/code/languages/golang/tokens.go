package golang

import (
	"go/scanner"
	"go/token"
	"strings"
)

// Tokens implements [lang.Tokenizer].
func (*language) Tokens(code string) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	var tokens []string
	last := token.ILLEGAL
	for first := true; ; first = false {
		_, kind, text := s.Scan()
		closes := kind == token.RPAREN || kind == token.RBRACE || kind == token.RBRACK || kind == token.EOF
		if closes && (last == token.COMMA || last == token.SEMICOLON) {
			tokens = tokens[:len(tokens)-1] // it is there only if the line breaks
		}
		switch last = kind; {
		case kind == token.EOF:
			return tokens
		case first && (kind == token.VAR || kind == token.CONST || kind == token.TYPE):
			// In a group, the same declaration has no keyword of its own.
		case kind == token.INT || kind == token.FLOAT || kind == token.IMAG:
			tokens = append(tokens, strings.ToLower(text))
		case kind.IsOperator():
			tokens = append(tokens, kind.String())
		default:
			tokens = append(tokens, text)
		}
	}
}
