package unused

import (
	"regexp"
	"regexp/syntax"
)

// phrases are regular expressions that match only from the start of a word. Each starts with literal text,
// to which package regexp skips. Behind a \b, or joined by a bar, they would be tried at every byte.
type phrases []*regexp.Regexp

func phrasesOf(expressions ...string) (p phrases) {
	for _, expression := range expressions {
		p = append(p, regexp.MustCompile(expression))
	}
	return p
}

// in reports whether a text has any of them.
func (p phrases) in(text []byte) bool {
	for _, phrase := range p {
		for at := 0; ; at++ {
			m := phrase.FindIndex(text[at:])
			if m == nil {
				break
			}
			if at += m[0]; at == 0 || !syntax.IsWordChar(rune(text[at-1])) {
				return true
			}
		}
	}
	return false
}
