package search

import (
	"math"
	"regexp"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// matchWorths returns what it says of each file that it has matches: more, the fewer files have
// the same alternative of the regular expression. In rare|common, the one line with rare must
// not drown among the others.
func matchWorths(regex string, matches map[*graph.File][]protocol.Hit) map[*graph.File]float32 {
	worths := map[*graph.File]float32{}
	raise := func(files []*graph.File) {
		for _, f := range files {
			worths[f] = max(worths[f], 1/float32(math.Sqrt(float64(len(files)))))
		}
	}
	// The empty alternative is for a match that its row does not show.
	for _, alternative := range append(alternatives(regex), "") {
		pattern, err := regexp.Compile(alternative)
		if err != nil {
			continue
		}
		var having []*graph.File
		for f, hits := range matches {
			for _, hit := range hits {
				if pattern.MatchString(hit.Text) {
					having = append(having, f)
					break
				}
			}
		}
		raise(having)
	}
	return worths
}

// alternatives splits a regular expression at the first few bars that are in no group or class.
// Each part keeps a leading (?i). Package syntax would merge their common prefixes.
func alternatives(regex string) (parts []string) {
	const most = 32
	rest := strings.TrimPrefix(regex, "(?i)")
	flags, start, depth, inClass := regex[:len(regex)-len(rest)], 0, 0, false
	for i := 0; i < len(rest) && len(parts) < most; i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '|' && depth == 0:
			parts, start = append(parts, flags+rest[start:i]), i+1
		}
	}
	return append(parts, flags+rest[start:])
}
