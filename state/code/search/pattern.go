package search

import (
	"bytes"
	"context"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/blocks"
	"github.com/roost/roost/state/code/graph"
)

// maxProgram bounds a regular expression, in instructions once repeats are written out.
const maxProgram = 10_000

// longestRegex bounds its text, in which three bytes may name a class of thousands of letters.
const longestRegex = 16 << 10

// A pattern is a compiled query over lines.
type pattern struct {
	needs needs
	// anchor is a string that every match has, or is empty. A match starts at most gaps
	// lines above it, blank ones aside, and program is run only from there. program is nil
	// when the anchor is the whole pattern.
	anchor       needle
	gaps         int
	program      *syntax.Prog
	crossesLines bool
}

func compile(query string, mode Mode) (*pattern, error) {
	if query = strings.ReplaceAll(query, "\r\n", "\n"); mode == Text && strings.Contains(query, "\n") {
		query = regexp.QuoteMeta(query) // which also finds it with CRLF
	} else if mode == Text {
		return &pattern{needs: needs{{literalOf(query, false)}}, anchor: newNeedle(query)}, nil
	}
	if len(query) > longestRegex {
		return nil, protocol.Refuse(protocol.TooLarge, "the regular expression has %d bytes, and the limit is %d", len(query), longestRegex)
	}
	re, err := syntax.Parse(query, syntax.Perl&^syntax.OneLine)
	if err != nil {
		return nil, protocol.Refuse(protocol.BadArgument, "%.300s; the syntax is RE2's, and search with mode text takes a query literally", err.Error())
	}
	tooComplex := protocol.Refuse(protocol.TooLarge, "the regular expression is too complex; it may expand to %d steps", maxProgram)
	if leastSteps(re) > maxProgram { // writing the repeats out could take a gigabyte
		return nil, tooComplex
	}
	if crossesLines(re) && hasTextAnchor(re) {
		return nil, protocol.Refuse(protocol.BadArgument, `\A and \z would hold at every line, not at a file's start and end; write ^ or $`)
	}
	re = re.Simplify()
	leading, gaps := leadingNeeds(re)
	p := &pattern{needs: needsOf(re), anchor: newNeedle(leading.anchor()), gaps: gaps, crossesLines: crossesLines(re)}
	if p.program, err = syntax.Compile(re); err != nil || len(p.program.Inst) > maxProgram {
		return nil, tooComplex
	}
	return p, nil
}

func hasTextAnchor(re *syntax.Regexp) bool {
	return re.Op == syntax.OpBeginText || re.Op == syntax.OpEndText || slices.ContainsFunc(re.Sub, hasTextAnchor)
}

// leastSteps returns about the fewest instructions that an expression compiles to.
func leastSteps(re *syntax.Regexp) (n int) {
	for _, sub := range re.Sub {
		n += leastSteps(sub)
	}
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune)
	case syntax.OpRepeat:
		return n * max(re.Min, re.Max, 1)
	default:
		return max(n, 1)
	}
}

// A matcher applies a pattern. It is for one goroutine.
type matcher struct {
	*pattern
	automaton *automaton
}

// matcher returns a matcher that may miss matches once ctx is done.
func (p *pattern) matcher(ctx context.Context) *matcher {
	m := &matcher{pattern: p}
	if p.program != nil {
		m.automaton = newAutomaton(ctx, p.program, p.anchor.text != nil)
	}
	return m
}

// A lineMatch has an offset in the line where a match starts, and one in the line where it ends.
type lineMatch struct{ at, last int }

// matches yields one match for each line on which one starts. Of those that end at one
// place it takes the shortest, and it goes on from the line where that ends.
func (m *matcher) matches(text graph.Text) iter.Seq[lineMatch] {
	return func(yield func(lineMatch) bool) {
		for from := 0; from < len(text); {
			end, found := m.next(text[from:])
			if !found {
				return
			}
			end += from
			endLine, lineEnd := text.LineAround(end)
			match, next := lineMatch{max(end-1, endLine), end - 1}, lineEnd+1
			if start := m.startLine(text, from, endLine, end); start < endLine {
				_, startEnd := text.LineAround(start)
				match.at, next = max(start, startEnd-1), endLine
			}
			if match.last = max(match.last, match.at); !yield(match) {
				return
			}
			from = next
		}
	}
}

// matchesNear is [matcher.matches] for a text in which one of the pattern's strings can start only within
// some spans, or anywhere if there are none. It reads only their lines, unless a match may cross lines.
func (m *matcher) matchesNear(text graph.Text, spans []blocks.Span) iter.Seq[lineMatch] {
	return func(yield func(lineMatch) bool) {
		if len(spans) == 0 || m.crossesLines {
			m.matches(text)(yield)
			return
		}
		done := 0
		for _, span := range spans {
			if span.End <= done {
				continue
			}
			from := done + bytes.LastIndexByte(text[done:max(done, span.Start)], '\n') + 1
			_, lineEnd := text[span.End-1:].LineAround(0)
			done = min(span.End+lineEnd, len(text))
			for match := range m.matches(text[from:done]) {
				if !yield(lineMatch{from + match.at, from + match.last}) {
					return
				}
			}
		}
	}
}

// next returns the end of the first match in text, which starts a line. For plain text it
// returns an offset just within the match.
func (m *matcher) next(text graph.Text) (end int, found bool) {
	if m.automaton == nil {
		at := m.anchor.index(text)
		return at + 1, at >= 0
	}
	for anchorAt := -1; end < len(text) && !found; {
		if m.anchor.text != nil && end > anchorAt {
			at := m.anchor.index(text[end:])
			if at < 0 {
				break
			}
			anchorAt = end + at
			start, _ := text.LineAround(anchorAt)
			for gap := 0; gap < m.gaps && start > end; gap++ {
				start, _ = text.LineAround(end + len(bytes.TrimRightFunc(text[end:start], func(r rune) bool { return r <= ' ' })))
			}
			end = start
		}
		var length int
		length, found = m.automaton.run(text[end:])
		end += length
	}
	return end, found
}

// startLine returns the start of the last line, from the offset from to endLine, on which a
// match starts that ends at end. The automaton only knows ends, so it is run again from ever
// further back, and then between the last two tries.
func (m *matcher) startLine(text graph.Text, from, endLine, end int) int {
	if !m.crossesLines {
		return endLine
	}
	lineOf := func(at int) int {
		start, _ := text.LineAround(max(at, from))
		return start
	}
	reaches := func(start int) bool {
		length, found := m.next(text[start:min(len(text), end+utf8.UTFMax)])
		return found && start+length == end
	}
	good, bad := endLine, endLine
	for step := 1; good > from && !reaches(good); step *= 2 {
		good, bad = lineOf(good-step), good
	}
	for {
		_, lineEnd := text.LineAround(good)
		if middle := max(lineEnd+1, lineOf((good+bad)/2)); middle >= bad {
			return good
		} else if reaches(middle) {
			good = middle
		} else {
			bad = middle
		}
	}
}

// A needle is a string that is found by its rarest byte, for which the processor
// can scan many times faster than it can compare at every offset.
type needle struct {
	text []byte
	rare int // the offset of that byte
}

func newNeedle(s string) needle {
	if s == "" {
		return needle{}
	}
	n := needle{text: []byte(s)}
	for i := range len(s) {
		if rarity(s[i]) > rarity(s[n.rare]) {
			n.rare = i
		}
	}
	return n
}

// rarity orders bytes roughly as source code uses them.
func rarity(b byte) int {
	const commonFirst = " e\ttrnisao\nlc,du0pf.()_mh=/gx\"by1:v{}STEwRIA2CkNPOLDF-M*'3[]486BU5#G;H79!V&+WK><zjq%\\|XY`QZJ"
	if i := strings.IndexByte(commonFirst, b); i >= 0 {
		return i
	}
	return len(commonFirst)
}

func (n needle) index(text []byte) int {
	last := len(text) - len(n.text)
	for from, misses := 0, 0; from <= last; from++ {
		i := bytes.IndexByte(text[from+n.rare:last+n.rare+1], n.text[n.rare])
		if i < 0 {
			break
		}
		from += i
		if bytes.HasPrefix(text[from:], n.text) {
			return from
		}
		// In this text the byte is not rare after all.
		if misses++; misses > 16 && misses*24 > from {
			if i := bytes.Index(text[from:], n.text); i >= 0 {
				return from + i
			}
			break
		}
	}
	return -1
}
