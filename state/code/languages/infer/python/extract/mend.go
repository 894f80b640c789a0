package extract

import (
	"bytes"
	"sort"
	"unicode/utf8"

	"github.com/roost/roost/state/code/engine/treesitter"
)

// A mender rewrites source that the parser rejects, keeping every offset.
//
// It blanks comments, replaces bytes that are not UTF-8, and joins the lines inside
// brackets; the grammar stumbles on valid code over these. And it replaces broken
// statements with harmless ones.
type mender struct {
	text       []byte
	statements []span // the logical lines
	cuts       []int  // where those start that were cut short
}

type span struct{ start, end int }

func newMender(src []byte) *mender {
	m := &mender{text: bytes.Clone(src)}
	for i := 0; i < len(m.text); {
		r, size := utf8.DecodeRune(m.text[i:])
		if r == utf8.RuneError && size == 1 || r == 0 {
			m.text[i] = '_'
		}
		i += size
	}
	for i := len(src) - len(bytes.TrimPrefix(src, []byte("\ufeff"))); i < len(m.text); {
		switch m.text[i] {
		case ' ', '\t', '\r', '\n', '\f':
			i++
		case '#':
			i = m.blankComment(i)
		default:
			i = m.statement(i)
		}
	}
	return m
}

func (m *mender) firstCut() (at uint32, ok bool) {
	if len(m.cuts) == 0 {
		return 0, false
	}
	return uint32(m.cuts[0]), true
}

// statement reads the logical line at start and returns its end.
func (m *mender) statement(start int) int {
	indent := start - bytes.LastIndexByte(m.text[:start], '\n') - 1
	depth, whole, i := 0, true, start
scan:
	for i < len(m.text) {
		switch m.text[i] {
		case '#':
			i = m.blankComment(i)
			continue
		case '"', '\'':
			var closed bool
			i, closed = m.skipString(i)
			whole = whole && closed
			continue
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
			whole = whole && depth >= 0
		case '\\':
			if end := m.lineEnd(i); end < len(m.text) && len(bytes.TrimSpace(m.text[i+1:min(end, i+3)])) == 0 {
				m.blank(i, end+1)
			}
		case '\n':
			if depth <= 0 || m.startsStatement(i+1, indent) {
				break scan
			}
			m.text[i] = ' '
		}
		i++
	}
	s := span{start, i}
	m.statements = append(m.statements, s)
	if !whole || depth != 0 || m.lacksColon(s) {
		m.cuts = append(m.cuts, start)
		m.replace(s)
	}
	return i
}

func (m *mender) lineEnd(from int) int {
	if i := bytes.IndexByte(m.text[from:], '\n'); i >= 0 {
		return from + i
	}
	return len(m.text)
}

func (m *mender) blank(from, to int) {
	for i := from; i < to; i++ {
		m.text[i] = ' '
	}
}

func (m *mender) blankComment(from int) int {
	end := m.lineEnd(from)
	m.blank(from, end)
	return end
}

// skipString returns the end of the string that opens at start. One that is never
// closed ends with its first line.
func (m *mender) skipString(start int) (end int, closed bool) {
	quote := m.text[start : start+1]
	if triple := bytes.Repeat(quote, 3); bytes.HasPrefix(m.text[start:], triple) {
		quote = triple
	}
	for i := start + len(quote); i < len(m.text); i++ {
		switch {
		case bytes.HasPrefix(m.text[i:], []byte("\\\r\n")):
			i += 2
		case m.text[i] == '\\':
			i++
		case bytes.HasPrefix(m.text[i:], quote):
			return i + len(quote), true
		case m.text[i] == '\n' && len(quote) == 1:
			return i, false
		}
	}
	return m.lineEnd(start), false
}

// word returns the identifier at an offset, looking past "async", and where it ends.
func (m *mender) word(at int) (word string, end int) {
	const longest = 256
	for {
		for at < len(m.text) && (m.text[at] == ' ' || m.text[at] == '\t') {
			at++
		}
		rest := string(m.text[at:min(at+longest, len(m.text))])
		word = rest[:nameLength(rest)]
		if at += len(word); word != "async" {
			return word, at
		}
	}
}

// startsStatement reports whether the line at start cannot continue an open bracket
// of a statement with the given indentation.
func (m *mender) startsStatement(start, indent int) bool {
	line := m.text[start:m.lineEnd(start)]
	code := bytes.TrimLeft(line, " \t")
	word, end := m.word(start)
	switch word {
	case "def", "class", "return", "import", "raise", "try", "while", "with", "pass", "assert":
		return true
	}
	assigns := word != "" && bytes.HasPrefix(m.text[end:], []byte(" = "))
	return len(line)-len(code) <= indent && (assigns || bytes.HasPrefix(code, []byte("@")))
}

func opensBlock(keyword string) bool {
	switch keyword {
	case "def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with":
		return true
	}
	return false
}

func (m *mender) lacksColon(s span) bool {
	keyword, _ := m.word(s.start)
	return opensBlock(keyword) && !bytes.Contains(m.text[s.start:s.end], []byte(":"))
}

// replace leaves of a statement only what its neighbours need: the name that it
// defines, and the block that it opens.
func (m *mender) replace(s span) {
	keyword, afterKeyword := m.word(s.start)
	name, afterName := m.word(afterKeyword)
	keep, tail := afterKeyword, ":"
	switch keyword {
	case "def", "class":
		if keep = afterName; name == "" {
			keep, tail = s.start, "if 1:"
		} else if keyword == "def" {
			tail = "():"
		}
	case "if", "elif", "while", "with":
		tail = " 1:"
	case "for":
		keep, tail = s.start, "if 1:"
	case "else", "try", "except", "finally":
	default:
		if tail = "=0"; keyword == "" || !bytes.HasPrefix(m.text[afterKeyword:s.end], []byte(" = ")) {
			keep, tail = s.start, "0"
		}
	}
	end := s.end
	if keep+len(tail) == end+1 && end+1 < len(m.text) && m.text[end+1] == ' ' {
		end++ // borrow the newline, and a column of the next line's indentation
		m.text[end] = '\n'
	}
	if keep+len(tail) > end {
		keep, tail = s.start, "0"
	}
	m.blank(keep, end)
	copy(m.text[keep:end], tail)
}

// dropErrors replaces the statements at which the errors of a tree start, and
// reports whether there were any.
func (m *mender) dropErrors(tree treesitter.Tree) bool {
	done := map[int]bool{}
	drop := func(at uint32) {
		i := sort.Search(len(m.statements), func(i int) bool { return m.statements[i].end >= int(at) })
		if i < len(m.statements) && !done[i] {
			done[i] = true
			m.replace(m.statements[i])
		}
	}
	for n := range tree.Root.Descendants() {
		if n.Kind() == treesitter.Error {
			drop(n.Start())
		}
	}
	return len(done) > 0
}
