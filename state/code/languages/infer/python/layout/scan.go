package layout

import "strings"

// A scanner reads logical lines. A string becomes one token: its prefix in lower
// case, one double quote, and its content.
type scanner struct{ rest string }

// line returns the next logical line, which is empty if it has only a comment.
func (s *scanner) line() (indent int, tokens []string) {
	lead := s.take(len(s.rest) - len(strings.TrimLeft(s.rest, " \t")))
	indent = len(lead) + 7*strings.Count(lead, "\t")
	for depth := 0; s.rest != ""; {
		switch c := s.rest[0]; {
		case c == '\n' && depth <= 0:
			s.take(1)
			return indent, tokens
		case c == '#' || c == '\\':
			end := strings.IndexByte(s.rest, '\n')
			if end < 0 {
				end = len(s.rest)
			} else if c == '\\' {
				end++
			}
			s.take(end)
		case c <= ' ':
			s.take(1)
		default:
			token := s.token()
			depth += nesting(token)
			if prefix, content, ok := strings.Cut(token, `"`); ok && len(tokens) > 0 && strings.HasPrefix(tokens[len(tokens)-1], prefix+`"`) {
				tokens[len(tokens)-1] += content // adjacent strings are one
			} else {
				tokens = append(tokens, token)
			}
		}
	}
	return indent, tokens
}

func (s *scanner) take(n int) string {
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	return taken
}

func (s *scanner) token() string {
	n := 0
	for n < len(s.rest) && isWordByte(s.rest[n]) {
		n++
	}
	switch word := s.rest[:n]; {
	case n <= 2 && n < len(s.rest) && isQuote(s.rest[n]) && strings.Trim(word, "bfrtuBFRTU") == "":
		return s.text(strings.Trim(strings.ToLower(s.take(n)), "u"))
	case n > 0 && word[0] <= '9':
		return strings.ToLower(s.take(n))
	case n > 0:
		return s.take(n)
	}
	for _, operator := range []string{"**=", "//=", "<<=", ">>=", "**", "//", "<<", ">>", "->"} {
		if strings.HasPrefix(s.rest, operator) {
			return s.take(len(operator))
		}
	}
	if len(s.rest) > 1 && s.rest[1] == '=' && strings.IndexByte("+-*/%&|^@<>=!:", s.rest[0]) >= 0 {
		return s.take(2)
	}
	return s.take(1)
}

// text reads a string from its opening quote.
func (s *scanner) text(prefix string) string {
	quote := s.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.rest, triple) {
		quote = triple
	}
	s.take(len(quote))
	token := []byte(prefix + `"`)
	for s.rest != "" && !strings.HasPrefix(s.rest, quote) && (len(quote) > 1 || s.rest[0] != '\n') {
		switch {
		case s.rest[0] != '\\' || len(s.rest) == 1:
			token = append(token, s.take(1)...)
		case isQuote(s.rest[1]) && !strings.Contains(prefix, "r"):
			token = append(token, s.take(2)[1])
		default:
			token = append(token, s.take(2)...)
		}
	}
	s.rest = strings.TrimPrefix(s.rest, quote)
	return string(token)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isText(token string) bool { return strings.Contains(token, `"`) }

func isWordByte(c byte) bool { return c == '_' || c >= 0x80 || c-'0' < 10 || (c|0x20)-'a' < 26 }

// nesting returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}
