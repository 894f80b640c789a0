package ruby

import (
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/lang"
)

// A layout is the [lang.Tokenizer] and [lang.Structure] of Ruby. Only the grammar can tell
// a comment from a "#" in a literal.
type layout struct{ grammar func() *treesitter.Grammar }

// Tokens has a ";" between statements. A trailing comma is layout, and so is the choice
// of quotes around plain text.
func (l layout) Tokens(code string) []string {
	code = strings.ReplaceAll(strings.TrimPrefix(code, "\uFEFF"), "\r\n", "\n")
	plain, verbatim := withoutHeredocs([]byte(code))
	tree, _ := l.grammar().Parse(plain) // what cannot be parsed has words, and no comments
	var tokens []string
	var at uint32
	for n := range tree.Root.Descendants() {
		if kind := n.Kind(); n.Start() >= at && (kind == comment || kind == text || kind == literal) {
			tokens = appendWords(tokens, code[at:n.Start()])
			token := code[n.Start():n.End()]
			if inner := strings.Trim(token, "'"); len(inner) == len(token)-2 && !strings.ContainsAny(inner, `"\{$@`) {
				token = `"` + inner + `"`
			}
			if at = n.End(); kind != comment {
				tokens = append(tokens, token)
			}
		}
	}
	tokens = appendWords(tokens, code[at:])
	if n := len(tokens); n > 0 && tokens[n-1] == ";" {
		tokens = tokens[:n-1]
	}
	return append(tokens, verbatim...)
}

// continuing are the tokens after which the end of a line ends no statement.
const continuing = " ; , . ( [ { = + - * & | \\ do then else begin "

// appendWords adds the tokens of code that has no literals or comments.
func appendWords(tokens []string, code string) []string {
	for code = strings.ReplaceAll(code, "\\\n", " "); code != ""; {
		n := 1
		for isWordByte(code[0]) && n < len(code) && isWordByte(code[n]) {
			n++
		}
		if isWordByte(code[0]) && n < len(code) && (code[n] == '?' || code[n] == '!') {
			n++
		}
		token := code[:n]
		switch code = code[n:]; token {
		case " ", "\t", "\r":
			continue
		case "\n", ";":
			if len(tokens) == 0 || compact.Listed(continuing, tokens[len(tokens)-1]) {
				continue
			}
			token = ";"
		case ")", "]", "}", ".", "end":
			if last := len(tokens) - 1; last >= 0 && (tokens[last] == ";" || tokens[last] == ",") {
				tokens = tokens[:last]
			}
		}
		tokens = append(tokens, token)
	}
	return tokens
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
