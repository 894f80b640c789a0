package golang

import (
	"go/scanner"
	"go/token"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
)

// Tokens implements [lang.Tokenizer].
func (*language) Tokens(code string) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	var out scan.Scanner
	for first := true; ; first = false {
		_, kind, text := s.Scan()
		if kind == token.EOF || scan.Nesting(kind.String()) < 0 {
			out.Drop(",", ";") // it is there only if the line breaks
		}
		switch {
		case kind == token.EOF:
			return out.Tokens
		case first && (kind == token.VAR || kind == token.CONST || kind == token.TYPE):
			// In a group, the same declaration has no keyword of its own.
		case kind == token.INT || kind == token.FLOAT || kind == token.IMAG:
			out.Add(strings.ToLower(text))
		case kind.IsOperator():
			out.Add(kind.String())
		default:
			out.Add(text)
		}
	}
}
