// Package kotlin is Kotlin for the code graph: its syntax lowered for package [typed].
//
// A declaration is found by the package that its file declares, wherever the file lies, so
// no build file is read. [typed.JVM] lets it and Java see each other.
//
// For example:
//
//	fun Cart.empty() { … }
//	fun reset(cart: Cart) = cart.apply { empty() }
//
// The first line is an extending function, which its file publishes by its name. The lambda is lowered as a
// scope with an implicit receiver, whose type the prelude's apply gives as Cart. The engine finds no member
// "empty" there, tries the extending functions that are in scope on that receiver, and links the site to the first line.
//
// The language is safe for concurrent use.
package kotlin

import (
	_ "embed"
	"path"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/scan"
	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/junit"
)

//go:embed prelude.kt.txt
var prelude string

// Rules describes the language of .kt and .kts files.
func Rules() typed.Rules {
	return typed.Rules{
		Name: "kotlin", CREndsLine: true, Role: role, Grammar: loadGrammar, Parse: newParse(), Lower: lower, Prelude: prelude,
		TestCommands: junit.Commands, Suites: junit.Suites(),
		Layout: layout{braces.Layout{OptionalSemicolons: true, NestedComments: true, Literal: backticked}},
		Lookup: typed.Lookup{
			Model: typed.Receivers, Implicit: []string{"kotlin"}, Root: "kotlin.Any", Overloads: true, InheritsOverloads: true, ImplicitParameter: true,
		},
		Conversions: typed.Conversions{Array: "kotlin.Array", Converts: converts},
		FromPeer:    fromJava,
		Checks:      checks(),
	}
}

// role leaves out Gradle's build scripts, whose names are all Gradle's own.
func role(file string) lang.Role {
	if ext := path.Ext(file); ext == ".kt" || ext == ".kts" && path.Base(file) != "build.gradle.kts" {
		return lang.Source
	}
	return lang.Unrelated
}

// converts lets an Int stand for any whole number, since it may be a literal. The standard
// library extends no other.
func converts(from, to string) typed.Fit {
	if from == "kotlin.Int" && compact.Listed(" kotlin.Long kotlin.Short kotlin.Byte ", to) {
		return typed.Converted
	}
	if owner, _ := ir.Split(from); owner == "kotlin" && from != "kotlin.Any" && strings.Contains(to, ".") &&
		!strings.HasPrefix(to, "kotlin.") && !strings.HasPrefix(to, "java.") {
		return typed.Never
	}
	return typed.Undecided
}

// A layout is that of braces, with Kotlin's signatures and imports.
type layout struct{ braces.Layout }

func backticked(code string) int {
	if code[0] == '`' {
		return scan.Until(code, 1, "`")
	}
	return 0
}

// Signature ends at a function's "=" too, as it does at a variable's.
func (l layout) Signature(kind lang.Kind, tokens []string) string {
	if kind.Callable() {
		kind = lang.Var
	}
	return l.Layout.Signature(kind, tokens)
}

// operators are the functions that code calls without naming them.
const operators = " plus minus times div rem rangeTo rangeUntil contains get set invoke compareTo iterator next hasNext inc dec not unaryPlus unaryMinus" +
	" plusAssign minusAssign timesAssign divAssign remAssign getValue setValue provideDelegate assign "

func (layout) Binds(entry string) string {
	if name := scan.LastName(entry); !compact.Listed(operators, name) && !strings.HasPrefix(name, "component") {
		return name
	}
	return ""
}

func (layout) Loose(tokens []string) (imports, rest []string) {
	for len(tokens) > 0 {
		if tokens[0] != "import" || len(tokens) < 2 {
			rest, tokens = append(rest, tokens[0]), tokens[1:]
			continue
		}
		end := 2
		for end+1 < len(tokens) && (tokens[end] == "." || tokens[end] == "as") {
			end += 2
		}
		imports, tokens = append(imports, strings.Join(tokens[1:end], " ")), tokens[end:]
	}
	return imports, rest
}
