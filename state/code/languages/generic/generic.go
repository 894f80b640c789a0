// Package generic gives definitions, and uses by name, to the languages that have no
// resolver of their own. Each is a row of the table in rules.go.
//
// Nothing is parsed. In this Swift file, the first line matches the pattern for a function,
// which runs until its brace closes:
//
//	func total() -> Int {
//	    subtotal() + 2
//	}
//
// The word subtotal is then a likely call if the checkout's Swift files have one definition
// of that name. If they have several it is unresolved, unless this file has one of them.
//
// The languages and their resolvers are safe for concurrent use.
package generic

import (
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/lang"
)

// All returns the languages.
func All() []lang.Language {
	var all []lang.Language
	for _, l := range table() {
		all = append(all, l)
	}
	return all
}

func (l *language) Name() string { return l.name }

func (l *language) Role(file string) lang.Role {
	if slices.Contains(l.extensions, path.Ext(file)) {
		return lang.Source
	}
	return lang.Unrelated
}

// Tokens implements [lang.Tokenizer].
func (l *language) Tokens(code string) (tokens []string) {
	syntax, text := lexer.ForLanguage(l.name), []byte(code)
	syntax.Scan(text, func(span lexer.Span) {
		switch span.Kind {
		case lexer.Comment:
		case lexer.Code:
			for at := span.Start; at < span.End; {
				end := max(syntax.WordEnd(text[:span.End], at), at+1)
				if token := code[at:end]; strings.TrimSpace(token) != "" {
					tokens = append(tokens, token)
				}
				at = end
			}
		default:
			tokens = append(tokens, `"`+strings.ReplaceAll(code[span.Start:span.End], "\r\n", "\n"))
		}
	})
	return tokens
}
