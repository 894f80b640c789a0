package csharp

import (
	"bytes"
	"slices"
	"strings"
)

// A conditional is an #if that has begun.
type conditional struct {
	branches []branch
}

// A branch is the source between two directives of a conditional.
type branch struct {
	start, end int
	// depth counts the brackets that it leaves open, and first and last are its outermost bytes.
	depth       int
	first, last byte
	// negated says that it holds when a symbol is not defined, as is the rule.
	negated bool
}

// whole reports whether a branch is statements or declarations, and not a part of one.
func (b branch) whole() bool {
	return b.depth == 0 && (b.last == 0 || b.last == ';' || b.last == '}' || b.last == ']' && b.first == '[')
}

// withoutDirectives returns src with blanks for its directives, which the grammar allows
// in few places. All the branches of a conditional stay if they can follow each other.
// Otherwise one does.
func withoutDirectives(src []byte) []byte {
	if bytes.IndexByte(src, '#') < 0 {
		return src
	}
	out := bytes.Clone(src)
	var open []conditional
	end := 0
	for line := range bytes.Lines(src) {
		start := end
		end += len(line)
		code, _, _ := bytes.Cut(line, []byte("//"))
		code = bytes.TrimSpace(bytes.TrimPrefix(code, []byte("\uFEFF")))
		word, condition := directive(code)
		if word == "if" {
			open = append(open, conditional{})
		}
		if word != "" {
			blank(out[start:end])
		}
		if len(open) == 0 {
			continue
		}
		switch c := &open[len(open)-1]; word {
		case "":
			c.add(branch{depth: depthOf(code), first: edge(code, 0), last: edge(code, len(code)-1)}, end)
		case "if", "elif", "else":
			c.branches = append(c.branches, branch{start: end, end: end, negated: word == "else" || bytes.Contains(condition, []byte("!"))})
		case "endif":
			kept := c.chooseBranch(out)
			if open = open[:len(open)-1]; len(open) > 0 {
				open[len(open)-1].add(kept, end)
			}
		}
	}
	return out
}

// conditionalBounds returns where each outermost conditional starts, and then where it ends.
func conditionalBounds(src string) (bounds []uint32) {
	depth, at := 0, 0
	for line := range strings.Lines(src) {
		if code := strings.TrimLeft(line, "\uFEFF \t"); strings.HasPrefix(code, "#") {
			before := depth
			if word, _ := directive([]byte(code)); word == "if" {
				depth++
			} else if word == "endif" && depth > 0 {
				depth--
			}
			if before+depth == 1 {
				bounds = append(bounds, uint32(at))
			}
		}
		at += len(line)
	}
	return bounds
}

// directive returns the word and the rest of a line that is one.
func directive(code []byte) (word string, rest []byte) {
	if code, ok := bytes.CutPrefix(code, []byte("#")); ok {
		code = bytes.TrimSpace(code)
		for _, word := range [...]string{"if", "elif", "else", "endif", "region", "endregion", "pragma", "nullable", "define", "undef", "warning", "error", "line"} {
			if rest, ok := bytes.CutPrefix(code, []byte(word)); ok {
				return word, rest
			}
		}
	}
	return "", nil
}

// add extends the current branch to end, with some code.
func (c *conditional) add(code branch, end int) {
	b := &c.branches[len(c.branches)-1]
	b.end, b.depth = end, b.depth+code.depth
	if b.first == 0 {
		b.first = code.first
	}
	if code.last != 0 {
		b.last = code.last
	}
}

// chooseBranch blanks the branches that cannot stay, and returns one that does.
func (c *conditional) chooseBranch(out []byte) branch {
	keep := max(0, slices.IndexFunc(c.branches, func(b branch) bool { return b.negated }))
	if slices.ContainsFunc(c.branches, func(b branch) bool { return !b.whole() }) {
		for i, b := range c.branches {
			if i != keep {
				blank(out[b.start:b.end])
			}
		}
	}
	return c.branches[keep]
}

func depthOf(code []byte) (depth int) {
	var quote byte
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case quote != 0 && c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '{' || c == '(':
			depth++
		case c == '}' || c == ')':
			depth--
		}
	}
	return depth
}

func edge(code []byte, index int) byte {
	if len(code) == 0 {
		return 0
	}
	return code[index]
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
