package layout

import (
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
)

// A scanner splits code into tokens.
type scanner struct {
	scan.Scanner
	// open are the unclosed brackets, with '$' for that of a template's substitution.
	open []byte
}

func (s *scanner) innermost() byte {
	if len(s.open) == 0 {
		return 0
	}
	return s.open[len(s.open)-1]
}

// next returns a token, or "" at the end, and whether a line ended before it.
func (s *scanner) next() (token string, newline bool) {
	for {
		code := strings.TrimLeft(s.Rest, " \t\r\n\f\v")
		blank := s.Take(len(s.Rest) - len(code))
		newline = newline || strings.Contains(blank, "\n")
		switch {
		// "://" is a URL in the text of an element.
		case strings.HasPrefix(code, "//") && (blank != "" || s.Last() != ":"):
			s.Take(scan.Line(code))
		case strings.HasPrefix(code, "/*"):
			_, s.Rest, _ = strings.Cut(code[2:], "*/")
		case code == "":
			return "", newline
		default:
			return s.token(), newline
		}
	}
}

func (s *scanner) token() string {
	switch c, word := s.Rest[0], scan.Word(s.Rest, inWords); {
	case word > 0:
		return s.Take(word)
	case c == '"' || c == '\'':
		if n := closedOnLine(s.Rest); n > 0 {
			return requoted(s.Take(n))
		}
	case c == '`', c == '}' && s.innermost() == '$':
		return s.template()
	case c == '/' && s.expectsOperand():
		if n := closedOnLine(s.Rest); n > 0 {
			return s.Take(n)
		}
	case c == '(' || c == '[' || c == '{':
		s.open = append(s.open, c)
	case c == ')' || c == ']' || c == '}':
		s.open = s.open[:max(0, len(s.open)-1)]
	}
	return s.Take(scan.Operator(s.Rest, "=>", "++", "--", "||"))
}

// requoted spells a string in one way, whichever quotes it has.
func requoted(literal string) string {
	text := literal[1 : len(literal)-1]
	if strings.Contains(text, `\`) {
		text = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`).Replace(text)
	}
	return `"` + text + `"`
}

// inWords are the bytes that only JavaScript allows in a name.
const inWords = "$#"

// expectsOperand reports whether a slash here starts a regular expression.
func (s *scanner) expectsOperand() bool {
	switch s.Last() {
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
	if s.Rest[0] == '}' {
		s.open = s.open[:len(s.open)-1]
	}
	n := 1
	for ; n < len(s.Rest) && s.Rest[n] != '`'; n++ {
		if s.Rest[n] == '\\' {
			n++
		} else if strings.HasPrefix(s.Rest[n:], "${") {
			s.open, n = append(s.open, '$'), n+1
			break
		}
	}
	return s.Take(min(n+1, len(s.Rest)))
}
