// Package java is Java for the code graph: its syntax lowered for package [typed], and
// the rules of its conversions.
//
// A type is found by the package that its file declares, wherever the file lies, so no
// build file is read. Where two modules declare one name, the nearer is taken.
//
// For example:
//
//	import shop.Cart;
//	void pay(Cart cart) { cart.total(2); }
//
// The import enters "Cart" in the file's scope as the path shop.Cart, and the parameter binds the local
// cart to that name. The call becomes a site whose node is Call(Member("total", TypeName("Cart")), int).
// The engine finds the file that publishes shop.Cart, and links the site to the total that takes an int.
// Members that Lombok would generate are declared as if they were written (lombok.go, builders.go).
//
// The language is safe for concurrent use.
package java

import (
	"bytes"
	_ "embed"
	"regexp"
	"strings"

	"github.com/roost/roost/state/code/engine/treesitter"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/junit"
)

//go:embed prelude.java.txt
var prelude string

// The full names of the types that the syntax implies.
const (
	objectType = "java.lang.Object"
	stringType = "java.lang.String"
	arrayOf    = "java.lang.$Array"
)

// Rules describes the language of Java files.
func Rules() typed.Rules {
	return typed.Rules{
		Name: "java", CREndsLine: true, Role: role, Grammar: loadGrammar, Parse: parse, Lower: lower, Prelude: prelude, TestCommands: junit.Commands, Suites: junit.Suites(),
		Layout:      braces.Layout{Imports: []string{"import"}, ImportsNames: true, PreambleFiles: []string{"package-info.java"}},
		Lookup:      typed.Lookup{Implicit: []string{"java.lang"}, Root: objectType, Overloads: true, InheritsOverloads: true, MethodsApart: true},
		Conversions: typed.Conversions{Array: arrayOf, Converts: converts, Boxed: boxed, Arithmetic: arithmetic},
		FromPeer:    fromKotlin,
		Checks:      checks(),
	}
}

// parse parses src. After an error it tries again without the annotations before a "...", which the grammar lacks.
func parse(grammar *treesitter.Grammar, _ string, src []byte) (treesitter.Tree, error) {
	tree, err := grammar.Parse(src)
	if err != nil || !tree.Broken {
		return tree, err
	}
	if src = bytes.Clone(src); treesitter.Overwrite(src, regexp.MustCompile(`((?:@[\w.]*\w\s*)+)\.\.\.`), ' ') {
		return grammar.Parse(src)
	}
	return tree, nil
}

func role(path string) lang.Role {
	if strings.HasSuffix(path, ".java") {
		return lang.Source
	}
	return lang.Unrelated
}
