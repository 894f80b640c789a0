package search

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/filetype"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// A grep is what the regular expression of a task found. Each alternative is a guess of its own, and
// counts for more the less it finds: in rare|common, the one line with rare must not drown among the others.
type grep struct {
	alternatives []*regexp.Regexp
	files        map[*graph.File]matchedFile
}

type matchedFile struct {
	lines []matchedLine
	// worth is 1 if no other file has one of its alternatives, and naming if one is in its name and in no other.
	worth, naming float32
	alternatives  int
}

type matchedLine struct {
	protocol.Hit
	// in is the definition around it, or else its file.
	in graph.Symbol
	// worth is 1 if no other line has one of its alternatives, and naming if one is in the name
	// that this line defines and in no other.
	worth, naming float32
}

// names reports whether a match within the line's text overlaps the name that the line defines.
func (l matchedLine) names(match []int) bool {
	if l.in.Def == nil || int(l.in.Def.Line) != l.Line || l.in.Def.Kind == lang.Field {
		return false
	}
	at := strings.Index(l.Text, l.in.Def.Name)
	return at >= 0 && match[0] < at+len(l.in.Def.Name) && at < match[1]
}

func newGrep(s *graph.Snapshot, regex string, hits []protocol.Hit) grep {
	g := grep{files: map[*graph.File]matchedFile{}}
	if regex == "" {
		return g
	}
	for _, alternative := range alternatives(regex) {
		if pattern, err := regexp.Compile(alternative); err == nil {
			g.alternatives = append(g.alternatives, pattern)
		}
	}
	for _, hit := range hits {
		f := s.File(hit.Path)
		if filetype.IsBuilt(f.Path, nil) {
			continue
		}
		line := matchedLine{Hit: hit, in: graph.Symbol{File: f}, worth: rareness(len(hits))}
		if name, isDefinition := strings.CutPrefix(hit.ID, f.Path+"#"); isDefinition && f.IsCode() {
			line.in.Def = f.Facts.Def(name)
		}
		g.files[f] = matchedFile{lines: append(g.files[f].lines, line)}
	}
	for f, file := range g.files { // a row may not show its match, and so seem to have no alternative
		g.files[f] = matchedFile{lines: file.lines, worth: rareness(len(g.files))}
	}
	for _, pattern := range g.alternatives {
		g.count(pattern)
	}
	g.countNames(s, regex)
	return g
}

// countNames adds the files whose own names match, as a component's or a class's does. An
// alternative with a slash is tried on the whole path.
func (g grep) countNames(s *graph.Snapshot, regex string) {
	whole, err := regexp.Compile(regex)
	if err != nil {
		return
	}
	var matched []*graph.File
	for _, f := range s.Files() {
		if isNamedBy(whole, f) && f.Unread() == nil && !f.IsTest() && !filetype.IsBuilt(f.Path, nil) {
			matched = append(matched, f)
		}
	}
	for _, alternative := range g.alternatives {
		named := slices.DeleteFunc(slices.Clone(matched), func(f *graph.File) bool { return !isNamedBy(alternative, f) })
		if len(named) > mostNamesakes {
			continue
		}
		for _, f := range named {
			file := g.files[f]
			file.naming = max(file.naming, rareness(len(named)))
			g.files[f] = file
		}
	}
}

func isNamedBy(pattern *regexp.Regexp, f *graph.File) bool {
	return pattern.MatchString(path.Base(f.Path)) || strings.Contains(pattern.String(), "/") && pattern.MatchString(f.Path)
}

// count raises the worth of the lines and files that have an alternative.
func (g grep) count(alternative *regexp.Regexp) {
	var lines, naming []*matchedLine
	var files []*graph.File
	for f, file := range g.files {
		before := len(lines)
		for i, line := range file.lines {
			if match := alternative.FindStringIndex(line.Text); match != nil {
				if lines = append(lines, &file.lines[i]); line.names(match) {
					naming = append(naming, &file.lines[i])
				}
			}
		}
		if len(lines) > before {
			files = append(files, f)
		}
	}
	for _, line := range lines {
		line.worth = max(line.worth, rareness(len(lines)))
	}
	for _, line := range naming {
		line.naming = max(line.naming, rareness(len(naming)))
	}
	for _, f := range files {
		file := g.files[f]
		g.files[f] = matchedFile{lines: file.lines, worth: max(file.worth, rareness(len(files))), alternatives: file.alternatives + 1}
	}
}

// singledOut is 1 if the regular expression points at a file alone: by a line, by its name or by a definition's.
func (f matchedFile) singledOut() float32 {
	worth := max(f.worth, f.naming)
	for _, line := range f.lines {
		worth = max(worth, line.naming)
	}
	return worth * worth
}

// rareness is the worth of something that n lines or files have.
func rareness(n int) float32 { return 1 / float32(math.Sqrt(float64(n))) }

// weighMatches credits the files and definitions that have a match.
func (r *ranking) weighMatches() {
	for f, file := range r.grep.files {
		if c := r.byFile[f]; c != nil {
			c.signals[rareMatch], c.signals[alternativesMatched], c.signals[nameMatched] = file.worth, log(1+float32(file.alternatives)), file.naming
			for kind := migration; kind < allSignals; kind++ { // who names a file wants it, whatever its kind
				if r.weights[kind] < 0 {
					c.signals[kind] *= 1 - file.naming
				}
			}
		}
		for _, line := range file.lines {
			r.credit(line.in, grepped, file.worth*rareness(len(file.lines))+line.naming)
		}
	}
}

// withoutEmpty drops the empty alternatives of a regular expression, which every line has.
func withoutEmpty(regex string) string {
	parts := alternatives(regex)
	if kept := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" || part == "(?i)" }); len(kept) < len(parts) {
		return strings.Join(kept, "|")
	}
	return regex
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
