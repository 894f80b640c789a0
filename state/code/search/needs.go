package search

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/roost/roost/state/code/trigram"
)

// needs are the strings that any match must have: one from each choice.
type needs []choice

type choice []literal

type literal struct {
	text     string
	anyCase  bool
	trigrams trigram.Query
}

func literalOf(text string, anyCase bool) literal {
	return literal{text, anyCase, trigram.QueryOf(text)}
}

func needsOf(re *syntax.Regexp) needs {
	switch re.Op {
	case syntax.OpLiteral:
		// The filters fold ASCII only, U+FFFD also matches any invalid byte, and \n also CRLF.
		anyCase := re.Flags&syntax.FoldCase != 0
		var all needs
		for part := range strings.FieldsFuncSeq(string(re.Rune), func(r rune) bool { return r == utf8.RuneError || r == '\n' || anyCase && r >= utf8.RuneSelf }) {
			all = append(all, choice{literalOf(part, anyCase)})
		}
		return all
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		var all needs
		for _, sub := range re.Sub {
			all = append(all, needsOf(sub)...)
		}
		return all
	case syntax.OpAlternate:
		var either choice
		for _, sub := range re.Sub {
			branch := needsOf(sub)
			if len(branch) == 0 {
				return nil
			}
			either = append(either, branch.longest()...)
		}
		return needs{either}
	}
	return nil
}

// crossesLines reports whether an expression can match a line break.
func crossesLines(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpAnyChar:
		return true
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(re.Sub, crossesLines)
}

// leadingNeeds returns strings that a match must have near its start: no more than gaps runs of
// white space that may hold line breaks come before any of them, and nothing else that may.
func leadingNeeds(re *syntax.Regexp) (all needs, gaps int) {
	parts := []*syntax.Regexp{re}
	for len(parts) > 0 {
		switch part := parts[0]; {
		case !crossesLines(part):
			all, parts = append(all, needsOf(part)...), parts[1:]
		case isWhiteSpace(part):
			gaps, parts = gaps+1, parts[1:]
		case part.Op == syntax.OpConcat || part.Op == syntax.OpCapture:
			parts = slices.Concat(part.Sub, parts[1:])
		default:
			return all, gaps
		}
	}
	return all, gaps
}

// isWhiteSpace reports whether an expression matches nothing but spaces and control characters.
func isWhiteSpace(re *syntax.Regexp) bool {
	return re.Op != syntax.OpAnyChar && re.Op != syntax.OpAnyCharNotNL && !slices.ContainsFunc(re.Rune, func(r rune) bool { return r > ' ' }) &&
		!slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isWhiteSpace(sub) })
}

// longest returns the choice whose shortest string is the longest. There must be one.
func (n needs) longest() choice {
	return slices.MaxFunc(n, func(a, b choice) int { return a.shortest() - b.shortest() })
}

// query returns the trigrams that every match has.
func (n needs) query() (q trigram.Query) {
	for _, c := range n {
		if len(c) == 1 {
			q = append(q, c[0].trigrams...)
		}
	}
	return q
}

// oneOf returns some strings of which every match has one. With no needs, that is the empty string.
func (n needs) oneOf() (texts []string) {
	if len(n) == 0 {
		return []string{""}
	}
	for _, l := range n.longest() {
		texts = append(texts, l.text)
	}
	return texts
}

func (c choice) shortest() int {
	return len(slices.MinFunc(c, func(a, b literal) int { return len(a.text) - len(b.text) }).text)
}

// allow reports whether a text with the given filter may have a match.
func (n needs) allow(mayHave func(trigram.Query) bool) bool {
	for _, c := range n {
		if !slices.ContainsFunc(c, func(l literal) bool { return mayHave(l.trigrams) }) {
			return false
		}
	}
	return true
}

// anchor returns the needed string that is likely to rule out the most lines, or ""
// if none is worth looking for first.
func (n needs) anchor() string {
	best, bar := "", rarity('.')
	for _, c := range n {
		if len(c) > 1 || c[0].anyCase {
			continue
		}
		worth := 0
		for _, b := range []byte(c[0].text) {
			worth += 4 + rarity(b)
		}
		if worth > bar {
			best, bar = c[0].text, worth
		}
	}
	return best
}
