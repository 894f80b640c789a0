package typescript

import (
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/locate"
)

// Signature implements [lang.Structure]: what stands before a function's or a class's
// body, or before a variable's value. All of a type is its signature.
func (*language) Signature(kind lang.Kind, tokens []string) string {
	if kind == lang.Interface || kind == lang.Type {
		return strings.Join(tokens, " ")
	}
	if kind == lang.Component { // its props are definitions of their own
		return ""
	}
	depth := 0
	for i, token := range tokens {
		// A brace that follows one of these opens a type.
		isBody := token == "{" && i > 0 && !slices.Contains([]string{":", "|", "&", "<", "=>", "extends"}, tokens[i-1])
		if depth == 0 && (isBody || token == "=>" && kind.Callable() || token == "=" && !kind.Callable() && kind != lang.Class) {
			return strings.Join(tokens[:i], " ")
		}
		switch token {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
	}
	return strings.Join(tokens, " ")
}

// Loose implements [lang.Structure].
func (*language) Loose(tokens []string) (imports, rest []string) {
	for len(tokens) > 0 {
		end := -1
		if len(tokens) > 1 && tokens[0] == "import" && tokens[1] != "(" && tokens[1] != "." {
			end = slices.IndexFunc(tokens, func(token string) bool { return token[0] == '"' })
		}
		if end < 0 {
			rest, tokens = append(rest, tokens[0]), tokens[1:]
			continue
		}
		names := strings.TrimSuffix(strings.Join(tokens[1:end], " "), "from")
		for name := range strings.SplitSeq(names, ",") {
			imports = append(imports, tokens[end]+" "+strings.Trim(name, " {}"))
		}
		tokens = tokens[end+1:]
	}
	return imports, rest
}

// Binds implements [lang.Structure]. JSX may be compiled to calls of React or h.
func (*language) Binds(entry string) string {
	if name := scan.LastName(entry); name != "React" && name != "h" {
		return name
	}
	return ""
}

// Preamble implements [lang.Structure]: the opening comment of an index file, if a tag
// says that it is about the module.
func (*language) Preamble(file string, src []byte) string {
	if stem, _ := locate.Split(file); path.Base(stem) != "index" {
		return ""
	}
	comment, opens := strings.CutPrefix(strings.TrimLeft(string(src), "\uFEFF \t\r\n"), "/**")
	comment, _, _ = strings.Cut(comment, "*/")
	var text strings.Builder
	tagged := false
	for line := range strings.Lines(comment) {
		line = strings.TrimLeft(line, " \t*")
		switch tag, after, _ := strings.Cut(strings.TrimSpace(line), " "); tag {
		case "@file", "@fileoverview", "@packageDocumentation":
			tagged, line = true, after+"\n"
		case "@module":
			tagged = true
		}
		if !strings.HasPrefix(line, "@") {
			text.WriteString(line)
		}
	}
	if !opens || !tagged {
		return ""
	}
	return strings.TrimSpace(text.String())
}
