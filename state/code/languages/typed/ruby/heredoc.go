package ruby

import (
	"bytes"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
)

// withoutHeredocs returns a copy of src, of the same length, in which a heredoc is a
// plain string and only the code interpolated in its text remains. It also returns the
// lines of text whose blanks matter.
//
// The grammar's scanner aborts the process on a long delimiter, and on too many open
// ones. It opens none without a "<<" directly before a word, and the copy has no such place.
func withoutHeredocs(src []byte) (out []byte, verbatim []string) {
	out = bytes.Clone(src)
	if bytes.HasPrefix(out, []byte("\uFEFF")) {
		copy(out, "   ")
	}
	if !bytes.Contains(out, []byte("<<")) {
		return out, nil
	}
	lines := slices.Collect(bytes.Lines(out))
	numbers := map[string][]int{} // of the lines that have each text
	for i, line := range lines {
		text := string(bytes.TrimSpace(line))
		numbers[text] = append(numbers[text], i)
	}
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			continue
		}
		statement := endsStatement(line)
		for at := 0; at < len(line); at++ {
			opener, word := heredocAt(line[at:])
			next, _ := slices.BinarySearch(numbers[word], i+1)
			if opener == "" || next == len(numbers[word]) {
				continue
			}
			copy(line[at:], `"`+strings.Repeat(" ", len(opener)-2)+`"`)
			if after := numbers[word][next] + 1; after < len(lines) && closesList(lines[after]) {
				statement = false
			}
			for i < numbers[word][next] {
				if i++; opener[2] != '~' {
					verbatim = append(verbatim, strings.TrimRight(string(lines[i]), "\r\n"))
				}
				blank(lines[i], statement && !strings.HasSuffix(opener, "'"))
			}
		}
	}
	for i := 0; i+2 < len(out); i++ {
		if c := out[i+2]; out[i] != '<' || out[i+1] != '<' || !scan.IsWordByte(c) && !strings.ContainsRune("~-'\"`", rune(c)) {
			continue
		}
		if out[i+1] = ' '; i > 0 && out[i-1] == ' ' {
			out[i-1] = '<' // "class <<self" becomes "class<< self"
		}
	}
	return out, verbatim
}

// heredocAt returns the opener that code starts with, if any, and its delimiter.
func heredocAt(code []byte) (opener, word string) {
	if len(code) < 3 || code[0] != '<' || code[1] != '<' {
		return "", ""
	}
	start := 2
	if code[2] == '~' || code[2] == '-' {
		start++
	}
	end := start
	if start < len(code) && strings.ContainsRune("'\"`", rune(code[start])) {
		if length := bytes.IndexByte(code[start+1:], code[start]); length > 0 {
			return string(code[:start+length+2]), string(code[start+1:][:length])
		}
	}
	for end < len(code) && scan.IsWordByte(code[end]) {
		end++
	}
	if end == start {
		return "", ""
	}
	return string(code[:end]), string(code[start:end])
}

// endsStatement reports whether a statement may follow a line: it is not within a list.
func endsStatement(line []byte) bool {
	first, _, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
	balanced := func(opener, closer string) bool {
		return bytes.Count(line, []byte(opener)) == bytes.Count(line, []byte(closer))
	}
	return balanced("(", ")") && balanced("[", "]") && balanced("{", "}") &&
		!bytes.HasSuffix(bytes.TrimSpace(line), []byte(",")) && !bytes.HasSuffix(first, []byte(":")) &&
		!bytes.Contains(line, []byte("=>"))
}

// closesList reports whether the line after a heredoc shows that it was the last item of a list.
func closesList(line []byte) bool { return bytes.IndexAny(bytes.TrimSpace(line), ")]") == 0 }

// blank clears a line of text. If it is interpolated, each whole #{...} in it stays as a statement.
func blank(line []byte, interpolated bool) {
	line = bytes.TrimRight(line, "\r\n")
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' && i+1 < len(line) {
			line[i+1] = ' '
		}
		if interpolated && bytes.HasPrefix(line[i:], []byte("#{")) {
			length := bytes.IndexAny(line[i+2:], "{}")
			if interpolated = length >= 0 && line[i+2+length] == '}'; interpolated {
				copy(line[i:], ";(")
				i += 2 + length
				line[i] = ')'
				continue
			}
		}
		line[i] = ' '
	}
}
