package kotlin_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/typed/kotlin"
)

func TestHostile(t *testing.T) {
	langtest.Survives(t, typed.New(kotlin.Rules()), "m.kt", map[string]string{
		"last annotation": "class A\n@B",
		"open annotation": "class A {\nval x = 1\n@B(c ",
		"annotations":     "val x = 1\n" + strings.Repeat("@A\n", 300) + "@B",
		"nested comments": strings.Repeat("/* ", 16000) + strings.Repeat("*/ ", 16000),
		"open comments":   strings.Repeat("/* ", 1000),
		"nested strings":  "val x = " + strings.Repeat(`"${`, 300) + "1" + strings.Repeat(`}"`, 300),
		"open strings":    "val x = " + strings.Repeat(`"""${`, 300),
		"nested lambdas":  "fun f(a: String) = " + strings.Repeat("a.run { g(); ", 60) + strings.Repeat("}", 60),
		"rings":           "class A : A() {\ncompanion object : A()\nfun f() = g(A.h)\n}\ntypealias B = B\nval b: B = b.c\n",
		"Latin-1":         "// caf\xe9\nfun na\xefve() {}",
	})
}

func TestTokens(t *testing.T) {
	langtest.Tokens(t, typed.New(kotlin.Rules()), "fun `it's`() { g(\"x // y\"); h() }",
		"/** a /* b */ c */\r\nfun `it's`() {\r\n  g(\r\n\"x // y\", // why\r\n)\r\n  h()\r\n}\r\n",
		"fun `it's`() { g(\"x  // y\"); h() }", "fun `it's`() { g(\"x // y\"); h }")
}

func FuzzFile(f *testing.F) {
	langtest.Fuzz(f, typed.New(kotlin.Rules()), "../../../../../testdata/lang/kotlin", "m.kt")
}
