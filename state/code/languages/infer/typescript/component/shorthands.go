package component

import (
	"bytes"
	"regexp"

	"github.com/roost/roost/state/code/lang"
)

// Shorthands returns the attributes that have no value, and so take the variable called word:
// Vue's :word, Svelte's bind:word, and {word}.
func (f *File) Shorthands(word string) (found []lang.Shorthand) {
	quoted := regexp.QuoteMeta(word)
	pattern, long := `\s(?:bind|class|style):(`+quoted+`)[\s/>]|\s(\{`+quoted+`\})`, "%s={%s}"
	if f.Framework == Vue {
		pattern, long = `\s(?:v-bind)?:(`+quoted+`)[\s/>]`, `%s="%s"`
	}
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatchIndex(f.Host, -1) {
		start, end := max(match[2], match[len(match)-2]), max(match[3], match[len(match)-1])
		if endsInTag(f.Host[:match[0]]) {
			found = append(found, lang.Shorthand{At: start + bytes.Index(f.Host[start:], []byte(word)), Start: start, End: end, Long: long})
		}
	}
	return found
}

// endsInTag reports whether markup breaks off among the attributes of a tag.
func endsInTag(markup []byte) bool {
	for i, braces := len(markup)-1, 0; i >= 0 && braces >= 0; i-- {
		switch c := markup[i]; {
		case c == '}':
			braces++
		case c == '{':
			braces--
		case braces > 0:
		case c == '"' || c == '\'':
			i = bytes.LastIndexByte(markup[:i], c)
		case c == '<' || c == '>':
			return c == '<'
		}
	}
	return false
}
