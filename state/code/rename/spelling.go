package rename

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spelt returns where the site or the name at an offset has a word, or -1 if it has another.
// The word may follow a quote or a sigil.
func (p *planner) spelt(text []byte, at int, word string) int {
	for _, start := range []int{at, at + 1} {
		rest, ok := bytes.CutPrefix(text[min(start, len(text)):], []byte(word))
		if next, _ := utf8.DecodeRune(rest); ok && !p.rules.inName(next) && (start == at || strings.IndexByte("\"'`:@$~", text[at]) >= 0) {
			return start
		}
	}
	return -1
}

var accessorPrefixes = [...]string{"get", "set", "is", "with"}

// derived returns the words that conventions make of a name, in one order for all names.
// A convention that does not apply gives "".
func (p *planner) derived(name string) []string {
	words := []string{kebab(name)}
	for _, prefix := range accessorPrefixes {
		if !p.rules.accessors {
			break
		}
		property, ok := strings.CutPrefix(name, prefix)
		if !ok {
			property = ""
		}
		words = append(words, prefix+withFirst(unicode.ToUpper, name), withFirst(unicode.ToLower, property))
	}
	return words
}

func withFirst(change func(rune) rune, word string) string {
	first, size := utf8.DecodeRuneInString(word)
	if size == 0 {
		return ""
	}
	return string(change(first)) + word[size:]
}

// kebab returns a name as markup spells it: user-card for UserCard.
func kebab(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('-')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// replace returns the edit that writes one word for another at an offset, if that has the word.
func (p *planner) replace(text []byte, at int, from, to string) (Edit, bool) {
	start := p.spelt(text, at, from)
	return Edit{start, start + len(from), to, at}, start >= 0 && from != "" && to != ""
}

// respell is [planner.replace] for the old name, or else for a word that is derived from it.
func (p *planner) respell(text []byte, at int) (Edit, bool) {
	from, to := append([]string{p.old}, p.derived(p.old)...), append([]string{p.new}, p.derived(p.new)...)
	for i := range from {
		if edit, ok := p.replace(text, at, from[i], to[i]); ok {
			return edit, true
		}
	}
	return Edit{}, false
}
