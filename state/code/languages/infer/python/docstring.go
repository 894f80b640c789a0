package python

import "strings"

// Docstring implements [lang.Docstrings]: the string that follows the colon of a header,
// without the indentation that its lines share.
func (language) Docstring(src []byte) string {
	depth := 0
	for at, c := range src {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ':':
			if depth > 0 {
				continue
			}
			if m := docstring().FindSubmatch(src[at+1:]); m != nil {
				return dedent(string(m[1]) + string(m[2]))
			}
			return ""
		}
	}
	return ""
}

// dedent leaves the first line out of account, since it follows the quotes.
func dedent(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	shared := len(text)
	for _, line := range lines[1:] {
		if words := strings.TrimLeft(line, " \t"); words != "" {
			shared = min(shared, len(line)-len(words))
		}
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(shared, len(lines[i])):]
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
