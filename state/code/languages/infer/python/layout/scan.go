package layout

import (
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
)

// A scanner reads logical lines. A string becomes one token: its prefix in lower
// case, one double quote, and its content.
type scanner struct{ scan.Scanner }

// line returns the next logical line, which is empty if it has only a comment.
func (s *scanner) line() (indent int, tokens []string) {
	lead := s.Take(len(s.Rest) - len(strings.TrimLeft(s.Rest, " \t")))
	indent = len(lead) + 7*strings.Count(lead, "\t")
	for depth := 0; s.Rest != ""; {
		switch c := s.Rest[0]; {
		case c == '\n' && depth <= 0:
			s.Take(1)
			return indent, tokens
		case c == '#':
			s.Take(scan.Line(s.Rest))
		case c == '\\':
			s.Take(scan.Until(s.Rest, 0, "\n"))
		case c <= ' ':
			s.Take(1)
		default:
			token := s.token()
			depth += scan.Nesting(token)
			if prefix, content, ok := strings.Cut(token, `"`); ok && len(tokens) > 0 && strings.HasPrefix(tokens[len(tokens)-1], prefix+`"`) {
				tokens[len(tokens)-1] += content // adjacent strings are one
			} else {
				tokens = append(tokens, token)
			}
		}
	}
	return indent, tokens
}

func (s *scanner) token() string {
	n := scan.Word(s.Rest, "")
	switch word := s.Rest[:n]; {
	case n <= 2 && n < len(s.Rest) && isQuote(s.Rest[n]) && strings.Trim(word, "bfrtuBFRTU") == "":
		return s.text(strings.Trim(strings.ToLower(s.Take(n)), "u"))
	case n > 0 && word[0] <= '9':
		return strings.ToLower(s.Take(n))
	case n > 0:
		return s.Take(n)
	}
	if len(s.Rest) > 1 && s.Rest[1] == '=' && strings.IndexByte("+-*/%&|^@<>=!:", s.Rest[0]) >= 0 {
		return s.Take(2)
	}
	return s.Take(scan.Operator(s.Rest, "**=", "//=", "<<=", ">>=", "**", "//", "<<", ">>", "->"))
}

// text reads a string from its opening quote.
func (s *scanner) text(prefix string) string {
	quote := s.Rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.Rest, triple) {
		quote = triple
	}
	s.Take(len(quote))
	token := []byte(prefix + `"`)
	for s.Rest != "" && !strings.HasPrefix(s.Rest, quote) && (len(quote) > 1 || s.Rest[0] != '\n') {
		switch {
		case s.Rest[0] != '\\' || len(s.Rest) == 1:
			token = append(token, s.Take(1)...)
		case isQuote(s.Rest[1]) && !strings.Contains(prefix, "r"):
			token = append(token, s.Take(2)[1])
		default:
			token = append(token, s.Take(2)...)
		}
	}
	s.Rest = strings.TrimPrefix(s.Rest, quote)
	return string(token)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isText(token string) bool { return strings.Contains(token, `"`) }
