package bash

import (
	"bytes"
	"slices"
	"strings"
)

// withoutHeredocs returns a copy of src, of the same length, in which a here-document is
// a plain redirection and only the commands substituted in its text remain.
//
// The grammar's scanner keeps open delimiters in a buffer that it can overrun, which
// aborts the process. It opens none without a "<<", and the copy has no such pair.
func withoutHeredocs(src []byte) []byte {
	out := bytes.Clone(src)
	if bytes.HasPrefix(out, []byte("\uFEFF")) {
		copy(out, "   ")
	}
	if !bytes.Contains(src, []byte("<<")) {
		return out
	}
	lines := slices.Collect(bytes.Lines(out))
	numbers := map[string][]int{} // of the lines that have each text
	for i, line := range lines {
		text := string(bytes.Trim(line, "\t\r\n"))
		numbers[text] = append(numbers[text], i)
	}
	for i := 0; i < len(lines); i++ {
		for _, opened := range delimiters(string(lines[i])) {
			ends := numbers[opened.word]
			if next, _ := slices.BinarySearch(ends, i+1); next < len(ends) {
				for i < ends[next] {
					i++
					blank(lines[i], !opened.quoted)
				}
			}
		}
	}
	for i := 1; i < len(out); i++ {
		if out[i-1] == '<' && out[i] == '<' {
			out[i-1] = ' '
		}
	}
	return out
}

type delimiter struct {
	word   string
	quoted bool
}

// delimiters returns those of the here-documents that a line opens.
func delimiters(line string) (found []delimiter) {
	if strings.HasPrefix(strings.TrimSpace(line), "#") {
		return nil
	}
	for _, rest := range strings.Split(strings.ReplaceAll(line, "<<<", " "), "<<")[1:] {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, "-"), " \t")
		bare, stops := strings.TrimLeft(rest, `'"\`), " \t\r\n;&|<>()'\""
		if bare != rest && rest[0] != '\\' {
			stops = rest[:1]
		}
		if end := strings.IndexAny(bare, stops); end > 0 {
			found = append(found, delimiter{bare[:end], bare != rest})
		}
	}
	return found
}

// blank clears a line of text. If it is expanded, each whole $(...) in it stays.
func blank(line []byte, expanded bool) {
	line = bytes.TrimRight(line, "\r\n")
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' && i+1 < len(line) {
			line[i+1] = ' '
		}
		if expanded && bytes.HasPrefix(line[i:], []byte("$(")) {
			length := parenthesized(line[i+1:])
			if i += length; length > 0 {
				continue
			}
			expanded = false
		}
		line[i] = ' '
	}
}

// parenthesized returns the length of the group that text starts with, or 0 if it is open.
func parenthesized(text []byte) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
