package extract

import (
	"bytes"
	"fmt"

	"github.com/roost/roost/state/code/engine/treesitter"
)

// A parsed file is a tree and the text that its offsets refer to, which is the
// source or a mended copy of the same length.
type parsed struct {
	root     node
	src      []byte
	broken   bool
	brokenAt uint32
}

// parse parses src. The parser's own recovery lets one bad line swallow the rest of
// a file, so after an error it parses a mended copy: first without the statements
// that are plainly cut short, then without any that it still objects to.
func (e *Extractor) parse(src []byte) (parsed, error) {
	tree, err := e.parseOnce(src)
	if err != nil || !tree.Broken {
		return parsed{root: tree.Root, src: src}, err
	}
	m := newMender(src)
	p := parsed{src: m.text}
	p.brokenAt, p.broken = m.firstCut()
	for round := 0; ; round++ {
		if tree, err = e.parseOnce(m.text); err != nil {
			return parsed{}, err
		}
		p.root = tree.Root
		if tree.Broken && (!p.broken || tree.BrokenAt < p.brokenAt) {
			p.broken, p.brokenAt = true, tree.BrokenAt
		}
		if !tree.Broken || round == maxMendings || !m.dropErrors(tree) {
			return p, nil
		}
	}
}

const (
	maxMendings = 2
	// maxIndents stays below the 383 levels at which the grammar's scanner can
	// overrun its buffer, which aborts the process. Python itself allows 100.
	maxIndents = 350
)

func (e *Extractor) parseOnce(src []byte) (treesitter.Tree, error) {
	if indentations(src) > maxIndents {
		return treesitter.Tree{}, fmt.Errorf("more than %d different indentations", maxIndents)
	}
	return e.grammar().Parse(src)
}

// indentations counts the distinct widths of indentation, measured as the scanner
// measures them. Its stack cannot be deeper than that.
func indentations(src []byte) int {
	var seen [1 << 16 / 64]uint64
	var width uint16
	count, leading := 0, true
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c == '\n' || c == '\r' || c == '\f' || c == 0:
			width, leading = 0, true
		case !leading:
		case c == ' ':
			width++
		case c == '\t':
			width += 8
		case bytes.HasPrefix(src[i:], []byte("\\\n")):
			i++
		case bytes.HasPrefix(src[i:], []byte("\\\r\n")):
			i += 2
		default:
			if leading = false; seen[width/64]&(1<<(width%64)) == 0 {
				seen[width/64] |= 1 << (width % 64)
				count++
			}
		}
	}
	return count
}
