package bash

import (
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/treesitter"
)

// Tokens implements [lang.Tokenizer]: the words of each command, with a ";" after it.
func (l language) Tokens(code string) []string {
	code = scan.Plain(code)
	tree, _, _ := l.parse([]byte(code)) // what cannot be parsed has words, and no comments
	parsed := scan.Parsed{Comment: kComment, Literals: []treesitter.Kind{kString, kRawString}, Words: addWords, Literal: (*scan.Scanner).Add}
	return parsed.Tokens(code, tree.Root)
}

func addWords(s *scan.Scanner) {
	for word := range strings.FieldsSeq(strings.NewReplacer("\\\n", " ", "\n", " ; ", ";", " ; ", "(", " ( ", ")", " ) ").Replace(s.Rest)) {
		if word == ";" {
			s.EndStatement("{", "then", "do", "else")
		} else {
			s.Add(word)
		}
	}
}
