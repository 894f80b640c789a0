package ruby

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
)

// A layout is the [lang.Tokenizer] and [lang.Structure] of Ruby. Only the grammar can tell
// a comment from a "#" in a literal.
type layout struct{ grammar func() *treesitter.Grammar }

// Tokens has a ";" between statements. A trailing comma is layout, and so is the choice
// of quotes around plain text.
func (l layout) Tokens(code string) []string {
	code = scan.Plain(code)
	plain, verbatim := withoutHeredocs([]byte(code))
	tree, _ := l.grammar().Parse(plain) // what cannot be parsed has words, and no comments
	parsed := scan.Parsed{Comment: comment, Literals: []treesitter.Kind{text, literal}, Words: addWords, Literal: addLiteral}
	return append(parsed.Tokens(code, tree.Root), verbatim...)
}

func addLiteral(s *scan.Scanner, token string) {
	if inner := strings.Trim(token, "'"); len(inner) == len(token)-2 && !strings.ContainsAny(inner, `"\{$@`) {
		token = `"` + inner + `"`
	}
	s.Add(token)
}

func addWords(s *scan.Scanner) {
	for s.Rest = strings.ReplaceAll(s.Rest, "\\\n", " "); s.Rest != ""; {
		n := scan.Word(s.Rest, "")
		if n == 0 || n < len(s.Rest) && (s.Rest[n] == '?' || s.Rest[n] == '!') {
			n++
		}
		switch token := s.Take(n); token {
		case " ", "\t", "\r":
		case "\n", ";":
			s.EndStatement(",", ".", "(", "[", "{", "=", "+", "-", "*", "&", "|", `\`, "do", "then", "else", "begin")
		case ")", "]", "}", ".", "end":
			s.Drop(";", ",")
			fallthrough
		default:
			s.Add(token)
		}
	}
}

// Signature is a definition's first statement, or a constant's name.
func (layout) Signature(kind lang.Kind, tokens []string) string {
	end := slices.IndexFunc(tokens, func(t string) bool { return t == ";" || t == "end" || t == "=" && kind == lang.Const })
	if end < 0 {
		end = len(tokens)
	}
	return strings.Join(tokens[:end], " ")
}

func (layout) Loose(tokens []string) (imports, rest []string) {
	for len(tokens) > 0 {
		end := slices.Index(tokens, ";")
		if end < 0 {
			end = len(tokens)
		}
		if tokens[0] == "require" || tokens[0] == "require_relative" {
			imports = append(imports, strings.Join(tokens[1:end], " "))
		} else {
			rest = append(rest, tokens[:end]...)
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return imports, rest
}

func (layout) Binds(string) string { return "" }

func (layout) Preamble(string, []byte) string { return "" }

// commentStart returns where the comment lines directly above an offset begin, or that offset.
func commentStart(src string, at uint32) uint32 {
	floor := max(0, int(at)-compact.MaxComment)
	for {
		above, ownLine := strings.CutSuffix(strings.TrimRight(src[floor:at], " \t"), "\n")
		line := strings.TrimLeft(above[strings.LastIndexByte(above, '\n')+1:], " \t\uFEFF")
		if !ownLine || !strings.HasPrefix(line, "#") {
			return at
		}
		at = uint32(floor + len(above) - len(line))
	}
}
