package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/excerpt"
)

// rowOverhead is roughly what a row adds to an id and its code.
const rowOverhead = 10

// A row is one line of a list of hits or edges.
type row struct {
	protocol.Hit
	marks []string
}

func hitRows(hits []protocol.Hit) []row {
	rows := make([]row, len(hits))
	for i, hit := range hits {
		rows[i].Hit = placed(hit)
	}
	return rows
}

// byFile groups items by their path. Files, and the items of each, keep their order.
func byFile[T any](items []T, pathOf func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		i, ok := index[pathOf(item)]
		if !ok {
			i, index[pathOf(item)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// pathSizes returns a function that gives the length of a path the first time, and then zero.
func pathSizes() func(path string) int {
	said := map[string]bool{}
	return func(path string) int {
		if said[path] {
			return 0
		}
		said[path] = true
		return len(path)
	}
}

// hitSizes returns a function that gives the bytes that each next hit adds to [writeRows].
func hitSizes() func(protocol.Hit) int {
	pathSize := pathSizes()
	return func(h protocol.Hit) int {
		code := max(len(h.Text), excerpt.Size(h.Folded))
		return pathSize(h.Path) + len(nameIn(h.Path, h.ID)) + code + rowOverhead
	}
}

// nameIn returns an id without its path, if that is the given one.
func nameIn(path, id string) string {
	if name, ok := strings.CutPrefix(id, path); ok && (name == "" || name[0] == '#') {
		return strings.TrimPrefix(name, "#")
	}
	return id
}

// writeRows writes a line "path:line Qualified.Name: code" for each row, grouped by file. Only
// the first row of a file has the path. A row with source has that below it, in place of the code.
func writeRows(b *strings.Builder, rows []row, indent string) {
	for _, group := range byFile(rows, func(r row) string { return r.Path }) {
		// Two uses in one line read the same.
		group = slices.CompactFunc(group, func(a, b row) bool { return a.Line == b.Line && a.ID == b.ID && slices.Equal(a.marks, b.marks) })
		if slices.ContainsFunc(group, func(r row) bool { return r.Source != "" && r.EndLine == 0 }) {
			writeInContext(b, group, indent)
			continue
		}
		for i, r := range group {
			if r.SourceLine == r.EndLine && len(r.Source) <= len(r.Text)+rowOverhead { // the row is all of it
				r.Folded, r.EndLine = protocol.Folded{}, 0
			}
			b.WriteString(indent)
			r.write(b, i == 0)
			writeFolded(b, r.Folded, r.EndLine)
		}
	}
}

func (r row) write(b *strings.Builder, withPath bool) {
	if withPath {
		b.WriteString(r.Path)
	}
	b.WriteByte(':')
	b.WriteString(strconv.Itoa(r.Line))
	if r.EndLine > 0 {
		b.WriteByte('-')
		b.WriteString(strconv.Itoa(r.EndLine))
	}
	if name := nameIn(r.Path, r.ID); name != "" {
		b.WriteByte(' ')
		b.WriteString(name)
	}
	if r.Source == "" {
		b.WriteString(": ")
		b.WriteString(r.Text)
	}
	if r.marks != nil {
		b.WriteString("  [" + strings.Join(r.marks, ", ") + "]")
	}
	b.WriteByte('\n')
}

// writeInContext writes the rows of one file with the lines around them, each line once. As in
// grep, a colon follows the number of a row's own line, and a dash that of any other.
func writeInContext(b *strings.Builder, rows []row, indent string) {
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.Line, b.Line) })
	written := 0
	for i, r := range rows {
		if i == 0 || r.Source == "" || r.SourceLine > written+1 || r.ID != rows[i-1].ID || r.marks != nil || rows[i-1].marks != nil {
			b.WriteString(indent)
			r.write(b, i == 0)
		}
		n := r.SourceLine - 1
		for line := range strings.Lines(r.Source) {
			if n++; i+1 < len(rows) && n >= rows[i+1].Line {
				break
			}
			mark := "-"
			if n == r.Line {
				mark = ":"
			}
			if n == r.Line && r.StartsLate() {
				line = r.Text + "\n"
			}
			if n > written {
				b.WriteString(strconv.Itoa(n) + mark + line)
				written = n
			}
		}
	}
}

// writeFolded writes numbered lines, with a mark for each gap up to the line last. It returns
// the longest gap, which is empty if there is none.
func writeFolded(b *strings.Builder, source protocol.Folded, last int) (longest excerpt.Span) {
	if source.Source == "" {
		return longest
	}
	passages := append([]protocol.Passage{source.Passage}, source.Parts...)
	slices.SortFunc(passages, func(a, b protocol.Passage) int { return a.SourceLine - b.SourceLine })
	next := passages[0].SourceLine
	for _, p := range append(passages, protocol.Passage{SourceLine: last + 1}) {
		if gap := (excerpt.Span{First: next, Last: p.SourceLine - 1}); gap.First <= gap.Last {
			b.WriteString("…\n")
			if gap.Last-gap.First >= longest.Last-longest.First {
				longest = gap
			}
		}
		next = p.SourceLine
		for line := range strings.Lines(p.Source) {
			b.WriteString(strconv.Itoa(next))
			b.WriteByte('\t')
			b.WriteString(line)
			next++
		}
	}
	return longest
}

// leftOut returns the first files of the rows after a page: those that its budget cut, and
// then those of the later rows.
func leftOut(cut []protocol.Hit, later []protocol.FileCount) []protocol.FileCount {
	const footerBytes = 900
	var all []protocol.FileCount
	for _, hit := range cut {
		all = append(all, protocol.FileCount{Path: hit.Path, Count: 1})
	}
	var files []protocol.FileCount
	for _, group := range byFile(append(all, later...), func(f protocol.FileCount) string { return f.Path }) {
		for _, f := range group[1:] {
			group[0].Count += f.Count
		}
		files = append(files, group[0])
	}
	return within(footerBytes, files, func(f protocol.FileCount) int { return len(f.Path) + len(" (1), ") })
}

// writeLeftOut names the files of the rest rows that follow a page.
func writeLeftOut(b *strings.Builder, files []protocol.FileCount, rest int) {
	var named []string
	for _, f := range files {
		if rest -= f.Count; f.Count > 1 {
			f.Path = fmt.Sprintf("%s (%d)", f.Path, f.Count)
		}
		named = append(named, f.Path)
	}
	if rest > 0 {
		named = append(named, "others")
	}
	if len(files) > 0 {
		b.WriteString("  in " + oneLine(strings.Join(named, ", ")) + "\n")
	}
}

// count returns a number with its noun, as in "1 line" or "2 lines".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// oneLine keeps a name from a file, which may be anything, from starting a line.
func oneLine(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(name)
	}
	return name
}

func listed(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
