package python

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/lang"
)

// Signature implements [lang.Structure]: the header of a def or a class, without its
// decorators, or a variable's annotation.
func (language) Signature(kind lang.Kind, tokens []string) string {
	for statement := range statements(tokens) {
		if end := slices.Index(statement, "="); end >= 0 && !kind.Callable() && kind != lang.Class {
			statement = statement[:end]
		}
		if len(statement) > 0 && statement[0] != "@" {
			return strings.Join(statement, " ")
		}
	}
	return ""
}

// statements yields the tokens of each statement, or header of a block.
func statements(tokens []string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for len(tokens) > 0 { // the first token is the mark that starts each
			end := slices.Index(tokens[1:], tokens[0]) + 1
			if end == 0 {
				end = len(tokens)
			}
			if !yield(tokens[1:end]) {
				return
			}
			tokens = tokens[end:]
		}
	}
}

// Loose implements [lang.Structure].
func (language) Loose(tokens []string) (imports, rest []string) {
	for statement := range statements(tokens) {
		keyword := slices.Index(statement, "import")
		if keyword < 0 {
			rest = append(rest, statement...)
			continue
		}
		from := strings.Join(statement[:keyword], " ")
		for name := range strings.SplitSeq(strings.Join(statement[keyword+1:], " "), ",") {
			imports = append(imports, from+" "+strings.Trim(name, " ()"))
		}
	}
	return imports, rest
}

// Binds implements [lang.Structure]. "import a.b" loads more than the name that it binds.
func (language) Binds(entry string) string {
	if strings.HasPrefix(entry, "from __future__ ") || !strings.HasPrefix(entry, "from ") && strings.Contains(entry, ".") && !strings.Contains(entry, " as ") {
		return ""
	}
	return scan.LastName(entry)
}

var docstring = lazily(`(?s)\A(?:\s*#[^\n]*\n)*\s*[rRuU]?(?:"""(.*?)"""|'''(.*?)''')`)

// Preamble implements [lang.Structure].
func (language) Preamble(file string, src []byte) string {
	if path.Base(file) != "__init__.py" {
		return ""
	}
	m := docstring().FindSubmatch(src)
	if m == nil {
		return ""
	}
	return string(m[1]) + string(m[2])
}
