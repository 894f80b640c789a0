package view

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/roost/roost/state/code/names"
)

// rowWidth is how many bytes of a line stand in a row of a list.
const rowWidth = 160

// Text is the content of a file.
type Text []byte

// Lines returns the number of line breaks between two offsets, negative if to is
// the earlier.
func (t Text) Lines(from, to int) int {
	if to < from {
		return -t.Lines(to, from)
	}
	return bytes.Count(t[from:to], []byte{'\n'})
}

// LineAround returns the bounds of the line that holds an offset, without its break.
func (t Text) LineAround(at int) (start, end int) {
	start, end = bytes.LastIndexByte(t[:at], '\n')+1, len(t)
	if n := bytes.IndexByte(t[at:], '\n'); n >= 0 {
		end = at + n
	}
	return start, end
}

// LineStart returns the offset of a line, and whether the text has that line.
func (t Text) LineStart(line int) (int, bool) {
	at := 0
	for ; line > 1; line-- {
		n := bytes.IndexByte(t[at:], '\n')
		if n < 0 {
			return len(t), false
		}
		at += n + 1
	}
	return at, line == 1 && at < len(t)
}

// Word yields the offsets at which the text has a name, and no longer one.
func (t Text) Word(name string) iter.Seq[int] {
	inName := func(r rune, _ int) bool { return names.InIdentifier(r) }
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := bytes.Index(t[from:], []byte(name))
			if i < 0 {
				return
			}
			at := from + i
			from = at + len(name)
			if !inName(utf8.DecodeLastRune(t[:at])) && !inName(utf8.DecodeRune(t[from:])) && !yield(at) {
				return
			}
		}
	}
}

// Row returns the line that holds an offset, trimmed, and cut to the part around
// the offset if it is long.
func (t Text) Row(at int) string {
	start, end := t.LineAround(at)
	start = end - len(bytes.TrimLeft(t[start:end], " \t"))
	lead := ""
	if end-start > rowWidth && at-start > rowWidth*2/3 {
		for start, lead = at-rowWidth/2, "…"; start < at && !utf8.RuneStart(t[start]); {
			start++
		}
	}
	return lead + Clip(bytes.TrimRight(t[start:end], " \t\r"), rowWidth)
}

// Clip returns at most width bytes of a line as valid UTF-8, and marks any cut.
func Clip(line []byte, width int) string {
	if len(line) <= width {
		return strings.ToValidUTF8(string(line), "\uFFFD")
	}
	for width > 0 && !utf8.RuneStart(line[width]) {
		width--
	}
	return Clip(line[:width], width) + "…"
}

// NameEnd returns the end of the name at an offset, which stands for a definition of a
// given name. It is that very name, or else an alias: a word whose first letter may be
// any, as in #private.
func (t Text) NameEnd(start int, name string) int {
	at := start
	if end := start + len(name); end <= len(t) && string(t[start:end]) == name {
		at = end
	}
	for {
		r, size := utf8.DecodeRune(t[at:])
		if size == 0 || at > start && !names.InIdentifier(r) {
			return at
		}
		at += size
	}
}
