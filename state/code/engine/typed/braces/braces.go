// Package braces tells code from its layout in the languages that descend from C. It
// reads any fragment without a grammar, in linear time. It holds no state.
package braces

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/lang"
)

// A Layout is the [lang.Tokenizer] and [lang.Structure] of one language.
type Layout struct {
	// Imports are the words that start an import, which a semicolon ends. A directive
	// such as "#include" ends with its line.
	Imports []string
	// ImportsNames says that an import which ends in a name does nothing but bring in that name.
	ImportsNames bool
	// Directives says that a line which starts with "#" ends a token of its own.
	Directives bool
	// HashComments says that "#" starts a comment too, unless "[" follows.
	HashComments bool
	// OptionalSemicolons says that a semicolon is layout.
	OptionalSemicolons bool
	// NestedComments says that a block comment may hold another.
	NestedComments bool
	// Literal, if set, returns the length of the token that code starts with, where it is
	// one of the language's own: a raw string, say, or a lifetime. Otherwise it returns 0.
	Literal func(code string) int
	// PreambleFiles are the names of the files whose opening comment describes their package.
	PreambleFiles []string
}

// Tokens implements [lang.Tokenizer]. A trailing comma is layout.
func (l Layout) Tokens(code string) []string {
	s, directive := scan.Scanner{Rest: scan.Plain(code)}, false
	for s.Rest != "" {
		if n := l.blank(s.Rest); n > 0 {
			if s.Take(n) == "\n" && directive {
				s.Add(";")
				directive = false
			}
			continue
		}
		token := s.Take(l.token(s.Rest))
		if scan.Nesting(token) < 0 {
			s.Drop(",")
		}
		if token != ";" || !l.OptionalSemicolons {
			s.Add(token)
		}
		directive = directive || l.Directives && token[0] == '#'
	}
	if directive {
		s.Add(";")
	}
	return s.Tokens
}

// blank returns the length of the blank or the comment that code starts with.
func (l Layout) blank(code string) int {
	switch {
	case code[0] <= ' ':
		return 1
	case strings.HasPrefix(code, "\\\n"):
		return 2
	case strings.HasPrefix(code, "//"), l.HashComments && code[0] == '#' && !strings.HasPrefix(code, "#["):
		return scan.Line(code)
	case !strings.HasPrefix(code, "/*"):
		return 0
	}
	for i, depth := 2, 1; i+1 < len(code); i++ {
		if code[i:i+2] == "/*" && l.NestedComments {
			i, depth = i+1, depth+1
		} else if code[i:i+2] == "*/" {
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(code)
}

func (l Layout) token(code string) int {
	if l.Literal != nil {
		if n := l.Literal(code); n > 0 {
			return min(n, len(code))
		}
	}
	switch c := code[0]; {
	case strings.HasPrefix(code, `"""`):
		return scan.Until(code, 3, `"""`)
	case c == '"' || c == '\'':
		return scan.Quoted(code, "\r\n")
	case scan.Word(code[:1], "$") > 0 || c == '#' && l.Directives:
		return 1 + scan.Word(code[1:], "$")
	}
	return scan.Operator(code, "=>", "->", "++", "--", "&&", "||", "==", "!=", "<=", "::")
}

// Signature implements [lang.Structure]: what stands before a body, or before a variable's
// value. All of an alias is its signature.
func (Layout) Signature(kind lang.Kind, tokens []string) string {
	depth := 0
	for i, token := range tokens {
		isValue := token == "=" && !kind.IsType() && !kind.Callable()
		if depth == 0 && kind != lang.Type && (token == "{" || token == "=>" || isValue) {
			return strings.Join(tokens[:i], " ")
		}
		switch token {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
	}
	return strings.Join(tokens, " ")
}

// Loose implements [lang.Structure].
func (l Layout) Loose(tokens []string) (imports, rest []string) {
	for len(tokens) > 0 {
		if !slices.Contains(l.Imports, tokens[0]) {
			rest, tokens = append(rest, tokens[0]), tokens[1:]
			continue
		}
		end := slices.Index(tokens, ";")
		if end < 0 {
			return imports, append(rest, tokens...)
		}
		imports, tokens = append(imports, strings.Join(tokens[1:end], " ")), tokens[end+1:]
	}
	return imports, rest
}

// Binds implements [lang.Structure].
func (l Layout) Binds(entry string) string {
	if !l.ImportsNames || strings.Contains(entry, ",") {
		return ""
	}
	return scan.LastName(entry)
}

// Preamble implements [lang.Structure]: the first "/**" comment of a file, or its "//!" lines.
func (l Layout) Preamble(path string, src []byte) string {
	if !slices.Contains(l.PreambleFiles, path[strings.LastIndexByte(path, '/')+1:]) {
		return ""
	}
	var text strings.Builder
	for code := scan.Plain(string(src)); code != "" && l.blank(code) > 0; code = code[l.blank(code):] {
		blank := code[:l.blank(code)]
		if line, ok := strings.CutPrefix(blank, "//!"); ok {
			text.WriteString(strings.TrimSpace(line) + "\n")
		} else if comment, ok := strings.CutPrefix(blank, "/**"); ok {
			text.Reset() // a licence may come first
			for line := range strings.Lines(strings.TrimSuffix(comment, "*/")) {
				text.WriteString(strings.Trim(line, " \t\r\n*") + "\n")
			}
		}
	}
	return strings.TrimSpace(text.String())
}
