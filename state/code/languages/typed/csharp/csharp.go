// Package csharp is C# for the code graph: its syntax lowered for package [typed], and
// the rules of its conversions.
//
// A checkout is read as one assembly, with every branch of an #if that can stand beside
// the others. Where two projects declare one name, the nearer is taken.
//
// For example:
//
//	namespace Shop { static class Extras { public static int Total(this Cart cart) { … } } }
//	using Shop; … cart.Total()
//
// Total is lowered as an extending function, which its file publishes by its name. The call becomes a site
// whose node is Call(Member("Total", the declared type of cart)). The engine finds no such member of Cart,
// so it tries the extending functions whose namespace the file uses, and links the site to Extras.Total.
//
// The language is safe for concurrent use.
package csharp

import (
	_ "embed"
	"path"
	"strings"

	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/lang"
)

//go:embed prelude.cs.txt
var prelude string

// The full names of the types that the syntax implies.
const (
	objectType = "System.Object"
	stringType = "System.String"
	boolType   = "System.Boolean"
	intType    = "System.Int32"
	arrayOf    = "System.ArrayOf"
	tupleOf    = "System.ValueTuple"
	sequenceOf = "System.Collections.Generic.IEnumerable"
)

// indexer is the name by which a type knows its indexers.
const indexer = "[]"

// New returns the language of C# files, Razor views and Blazor components.
func New() lang.Language {
	return typed.New(typed.Rules{
		Name: "csharp", CREndsLine: true, Role: role, Grammar: loadGrammar, Lower: lower, Prelude: prelude, TestCommands: testCommands, Suites: suites(),
		Dialect: dialect, Translate: translate, Locator: newLocator,
		Parse: func(g *treesitter.Grammar, _ string, src []byte) (treesitter.Tree, error) {
			return g.Parse(withoutDirectives(src))
		},
		Layout: braces.Layout{Imports: []string{"using"}, Directives: true, Literal: literal},
		Lookup: typed.Lookup{
			// These are the implicit usings of a project that the SDK makes.
			Implicit: []string{"System", "System.Collections.Generic", "System.Linq", "System.Threading.Tasks", "System.Threading", "System.IO"},
			Root:     objectType, Overloads: true, InheritsOverloads: true, NearestOverloads: true, GenericArity: true, Variants: true,
		},
		Conversions: typed.Conversions{Array: arrayOf, Converts: converts, Boxed: boxed, Prefers: prefersSigned, Arithmetic: arithmetic},
		Checks:      checks(),
	})
}

func role(file string) lang.Role {
	switch path.Ext(file) {
	case ".cs", ".cshtml", ".razor":
		return lang.Source
	case ".csproj":
		return lang.Config
	}
	return lang.Unrelated
}

// literal returns the length of the verbatim or raw string that code starts with, or 0.
func literal(code string) int {
	if quotes := len(code) - len(strings.TrimLeft(code, `"`)); quotes >= 3 {
		return scan.Until(code, quotes, code[:quotes])
	}
	if !strings.HasPrefix(code, `@"`) && !strings.HasPrefix(code, `@$"`) {
		return 0
	}
	n := scan.Until(code, strings.IndexByte(code, '"')+1, `"`)
	for n < len(code) && code[n] == '"' { // a doubled quote stands for one
		n = scan.Until(code, n+1, `"`)
	}
	return n
}
