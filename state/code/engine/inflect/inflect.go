// Package inflect spells a name in the other forms by which frameworks find it.
//
// Every function is pure.
package inflect

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pascal returns a name such as "price-tag" or "priceTag" as "PriceTag".
func Pascal(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		initial, size := utf8.DecodeRuneInString(word)
		b.WriteRune(unicode.ToUpper(initial))
		b.WriteString(word[size:])
	}
	return b.String()
}

// Camel returns a name such as "price-tag" or "PriceTag" as "priceTag".
func Camel(name string) string {
	if name = Pascal(name); name == "" {
		return ""
	}
	initial, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToLower(initial)) + name[size:]
}

// Snake returns a name such as "PriceTag" as "price_tag".
func Snake(name string) string {
	var b strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// Singular returns one of what an English plural names. Of the irregular ones it knows the commonest.
func Singular(plural string) string {
	for _, rule := range [...]struct{ plural, singular string }{
		{"people", "person"}, {"children", "child"}, {"movies", "movie"}, {"cookies", "cookie"}, {"series", "series"}, {"statuses", "status"},
		{"aliases", "alias"}, {"caches", "cache"}, {"ies", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"shes", "sh"}, {"xes", "x"}, {"ss", "ss"}, {"us", "us"},
	} {
		if stem, ok := strings.CutSuffix(plural, rule.plural); ok {
			return stem + rule.singular
		}
	}
	return strings.TrimSuffix(plural, "s")
}

// Plural reverses [Singular], and leaves a plural as it is.
func Plural(singular string) string {
	for _, rule := range [...]struct{ singular, plural string }{
		{"person", "people"}, {"child", "children"}, {"status", "statuses"}, {"alias", "aliases"}, {"ss", "sses"}, {"s", "s"},
		{"ch", "ches"}, {"sh", "shes"}, {"x", "xes"}, {"ay", "ays"}, {"ey", "eys"}, {"oy", "oys"}, {"y", "ies"},
	} {
		if stem, ok := strings.CutSuffix(singular, rule.singular); ok {
			return stem + rule.plural
		}
	}
	return singular + "s"
}
