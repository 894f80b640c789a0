package layout

import "strings"

// A scanner splits code into tokens.
type scanner struct {
	rest   string
	tokens []string
	// open are the unclosed brackets, with '$' for that of a template's substitution.
	open []byte
}

func (s *scanner) innermost() byte {
	if len(s.open) == 0 {
		return 0
	}
	return s.open[len(s.open)-1]
}

func (s *scanner) take(n int) string {
	token := s.rest[:n]
	s.rest = s.rest[n:]
	return token
}

// next returns a token, or "" at the end, and whether a line ended before it.
func (s *scanner) next() (token string, newline bool) {
	for {
		code := strings.TrimLeft(s.rest, " \t\r\n\f\v")
		blank := s.take(len(s.rest) - len(code))
		newline = newline || strings.Contains(blank, "\n")
		switch {
		// "://" is a URL in the text of an element.
		case strings.HasPrefix(code, "//") && (blank != "" || s.last() != ":"):
			line, _, _ := strings.Cut(code, "\n")
			s.take(len(line))
		case strings.HasPrefix(code, "/*"):
			_, s.rest, _ = strings.Cut(code[2:], "*/")
		case code == "":
			return "", newline
		default:
			return s.token(), newline
		}
	}
}

func (s *scanner) token() string {
	switch c := s.rest[0]; {
	case isWordByte(c):
		n := 1
		for n < len(s.rest) && isWordByte(s.rest[n]) {
			n++
		}
		return s.take(n)
	case c == '"' || c == '\'':
		if n := closedOnLine(s.rest); n > 0 {
			return requoted(s.take(n))
		}
	case c == '`', c == '}' && s.innermost() == '$':
		return s.template()
	case c == '/' && s.expectsOperand():
		if n := closedOnLine(s.rest); n > 0 {
			return s.take(n)
		}
	case c == '(' || c == '[' || c == '{':
		s.open = append(s.open, c)
	case c == ')' || c == ']' || c == '}':
		s.open = s.open[:max(0, len(s.open)-1)]
	}
	for _, operator := range [...]string{"=>", "++", "--", "||"} {
		if strings.HasPrefix(s.rest, operator) {
			return s.take(2)
		}
	}
	return s.take(1)
}

// requoted spells a string in one way, whichever quotes it has.
func requoted(literal string) string {
	text := literal[1 : len(literal)-1]
	if strings.Contains(text, `\`) {
		text = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`).Replace(text)
	}
	return `"` + text + `"`
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c == '#' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// expectsOperand reports whether a slash here starts a regular expression.
func (s *scanner) expectsOperand() bool {
	switch s.last() {
	case "", "(", "[", "{", ",", "=", ":", "?", "!", "&", "||", "=>", ";", "return", "case", "typeof":
		return true
	}
	return false
}

// maxPattern bounds the search for the end of a regular expression, which may have none.
const maxPattern = 4 << 10

// closedOnLine returns the length of the string or regular expression that text starts
// with, or 0 if its line ends first, as after an apostrophe in the text of an element.
func closedOnLine(text string) int {
	pattern, class := text[0] == '/', false
	for i := 1; i < len(text) && text[i] != '\n' && (!pattern || i < maxPattern); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case pattern && (c == '[' || c == ']'):
			class = c == '['
		case c == text[0] && !class:
			return i + 1
		}
	}
	return 0
}

// template returns a template's text, up to its end or its next substitution.
func (s *scanner) template() string {
	if s.rest[0] == '}' {
		s.open = s.open[:len(s.open)-1]
	}
	n := 1
	for ; n < len(s.rest) && s.rest[n] != '`'; n++ {
		if s.rest[n] == '\\' {
			n++
		} else if strings.HasPrefix(s.rest[n:], "${") {
			s.open, n = append(s.open, '$'), n+1
			break
		}
	}
	return strings.ReplaceAll(s.take(min(n+1, len(s.rest))), "\r\n", "\n")
}
