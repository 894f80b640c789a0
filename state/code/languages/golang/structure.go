package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/lang"
)

// Signature implements [lang.Structure]. The names of parameters are no part of it.
func (*language) Signature(kind lang.Kind, tokens []string) string {
	switch {
	case len(tokens) == 0:
		return ""
	case kind.Callable():
		return functionSignature(tokens)
	case kind.IsType():
		return strings.Join(tokens, " ")
	}
	for len(tokens) > 2 && tokens[1] == "," { // names that share a type
		tokens = tokens[2:]
	}
	if end := slices.IndexFunc(tokens, func(t string) bool { return t == "=" || strings.IndexAny(t, "`\"") == 0 }); end > 0 {
		tokens = tokens[:end] // without a value or a tag
	}
	return strings.Join(tokens[1:], " ")
}

func functionSignature(tokens []string) string {
	code := "package p; func " + strings.TrimPrefix(strings.Join(tokens, " "), "func ")
	file, _ := parser.ParseFile(token.NewFileSet(), "", code, parser.SkipObjectResolution) // a broken body does no harm
	if len(file.Decls) == 0 {
		return ""
	}
	decl, ok := file.Decls[0].(*ast.FuncDecl)
	if !ok {
		return ""
	}
	var b strings.Builder
	for _, list := range []*ast.FieldList{decl.Recv, decl.Type.TypeParams, decl.Type.Params, decl.Type.Results} {
		if list != nil {
			for _, field := range list.List {
				b.WriteString(strings.Repeat(types.ExprString(field.Type)+",", max(1, len(field.Names))))
			}
		}
		b.WriteByte(';')
	}
	return b.String()
}

// Loose implements [lang.Structure].
func (*language) Loose(tokens []string) (imports, rest []string) {
	importing := false
	for i, t := range tokens {
		switch t {
		case "import":
			importing = true
		case "const", "var", "type", "func":
			importing = false
		case "(", ")", ";": // all that stays of a group whose members are definitions
		default:
			if !importing {
				rest = append(rest, t)
			} else if strings.IndexAny(t, "`\"") == 0 && tokens[i-1] == "_" {
				rest = append(rest, t) // it is imported for its side effects
			} else if strings.IndexAny(t, "`\"") == 0 {
				imports = append(imports, t)
			}
		}
	}
	return imports, rest
}

// Binds implements [lang.Structure]. A path does not tell its package's name.
func (*language) Binds(string) string { return "" }

// Preamble implements [lang.Structure].
func (*language) Preamble(_ string, src []byte) string {
	file, _ := parser.ParseFile(token.NewFileSet(), "", src, parser.PackageClauseOnly|parser.ParseComments)
	text := file.Doc.Text()
	if rest, ok := strings.CutPrefix(text, "Package "+file.Name.Name+" "); ok {
		return rest
	}
	if file.Name.Name != "main" || strings.HasPrefix(text, "Copyright") {
		return ""
	}
	return text
}
