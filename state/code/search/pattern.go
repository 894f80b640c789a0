package search

import (
	"bytes"
	"context"
	"iter"
	"regexp/syntax"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// maxProgram bounds a regular expression, in instructions once repeats are written out.
const maxProgram = 10_000

// longestRegex bounds its text, in which three bytes may name a class of thousands of letters.
const longestRegex = 16 << 10

// A pattern is a compiled query over lines.
type pattern struct {
	needs needs
	// anchor is a string that every match has, or is empty. Only lines that have it
	// are shown to program, which is nil when the anchor is the whole pattern.
	anchor  needle
	program *syntax.Prog
}

func compile(query string, mode Mode) (*pattern, error) {
	if mode == Text {
		return &pattern{needs: needs{{literalOf(query, false)}}, anchor: newNeedle(query)}, nil
	}
	if len(query) > longestRegex {
		return nil, protocol.Refuse(protocol.TooLarge, "the regular expression has %d bytes, and the limit is %d", len(query), longestRegex)
	}
	re, err := syntax.Parse(query, syntax.Perl)
	if err != nil {
		return nil, protocol.Refuse(protocol.BadArgument, "%.300s; the syntax is RE2's, and mode text takes a query literally", err.Error())
	}
	tooComplex := protocol.Refuse(protocol.TooLarge, "the regular expression is too complex; it may expand to %d steps", maxProgram)
	if leastSteps(re) > maxProgram { // writing the repeats out could take a gigabyte
		return nil, tooComplex
	}
	re = re.Simplify()
	p := &pattern{needs: needsOf(re)}
	p.anchor = newNeedle(p.needs.anchor())
	if p.program, err = syntax.Compile(re); err != nil || len(p.program.Inst) > maxProgram {
		return nil, tooComplex
	}
	return p, nil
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
	anchor    needle
	automaton *automaton
}

// matcher returns a matcher that may miss matches once ctx is done.
func (p *pattern) matcher(ctx context.Context) *matcher {
	m := &matcher{anchor: p.anchor}
	if p.program != nil {
		m.automaton = newAutomaton(ctx, p.program)
	}
	return m
}

// matches yields an offset in the first match of each line that has one.
func (m *matcher) matches(text graph.Text) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; from < len(text); {
			at := m.next(text[from:])
			if at < 0 || !yield(from+at) {
				return
			}
			n := bytes.IndexByte(text[from+at:], '\n')
			if n < 0 {
				return
			}
			from += at + n + 1
		}
	}
}

// next returns an offset in the first match in text, which starts a line, or -1.
func (m *matcher) next(text graph.Text) int {
	if m.automaton == nil {
		return m.anchor.index(text)
	}
	if m.anchor.text == nil {
		return m.automaton.index(text)
	}
	for from := 0; from < len(text); {
		at := m.anchor.index(text[from:])
		if at < 0 {
			break
		}
		start, end := text.LineAround(from + at)
		from = min(end+1, len(text))
		if at := m.automaton.index(text[start:from]); at >= 0 {
			return start + at
		}
	}
	return -1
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
