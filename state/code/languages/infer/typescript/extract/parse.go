package extract

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/roost/roost/state/code/engine/treesitter"
)

// parse parses src. After an error it tries a copy of the same length, mended of the
// valid syntax that the grammar lacks.
func parse(grammar *treesitter.Grammar, src []byte, jsx bool) (treesitter.Tree, error) {
	src = declareResources(src)
	tree, err := grammar.Parse(src)
	if err != nil || !tree.Broken {
		return tree, err
	}
	mended := bytes.Clone(src)
	treesitter.Overwrite(mended, regexp.MustCompile(unparsed), ' ')
	separateSignatures(mended, jsx)
	if bytes.Equal(mended, src) {
		return tree, nil
	}
	second, err := grammar.Parse(mended)
	if err != nil || second.Broken && second.BrokenAt <= tree.BrokenAt {
		return tree, nil
	}
	return second, nil
}

// unparsed has a group for each piece of syntax that the grammar lacks and that can be left out:
// a type parameter's variance, the "type" of "export type *", and a module as a call's type argument.
const unparsed = `(?m)(?:[<,]|\*/|^)\s*(in\s+out|out)\s+[A-Z]|[<,]\s*(in)\s+[A-Z]|\bexport\s+(type)\s+\*|\w(<\s*typeof import\([^()]*\)\s*>)\(`

// declareResources returns src with "const" for each "using" or "await using" that starts
// a declaration, which the grammar would take for an assignment.
func declareResources(src []byte) []byte {
	if !bytes.Contains(src, []byte("using ")) {
		return src
	}
	src = bytes.Clone(src)
	for line := range bytes.Lines(src) {
		code := bytes.TrimLeft(line, " \t")
		name, ok := bytes.CutPrefix(bytes.TrimPrefix(code, []byte("await ")), []byte("using "))
		if end := bytes.IndexAny(name, "=:"); ok && end > 0 && len(bytes.Fields(name[:end])) == 1 {
			copy(code[:len(code)-len(name)], "const       ")
		}
	}
	return src
}

// separateSignatures puts a semicolon before each generic call signature that follows
// a member without one. The grammar would read it as that member's type arguments.
func separateSignatures(src []byte, jsx bool) {
	var previous []byte // the last line of code
	for line := range bytes.Lines(src) {
		code := bytes.TrimSpace(line)
		if len(code) == 0 || code[0] == '/' || code[0] == '*' {
			continue
		}
		at := bytes.IndexByte(line, '<')
		continued := len(previous) == 0 || strings.IndexByte("=({[,;:?|&<", previous[len(previous)-1]) >= 0 ||
			bytes.HasSuffix(previous, []byte("=>"))
		if code[0] == '<' && at > 0 && !continued && (!jsx || bytes.Contains(code, []byte(">("))) {
			line[at-1] = ';'
		}
		previous, _, _ = bytes.Cut(code, []byte(" //"))
	}
}
