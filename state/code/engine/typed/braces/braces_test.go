package braces_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/engine/typed/braces"
	"github.com/roost/roost/state/code/lang"
)

func layout() braces.Layout {
	return braces.Layout{Imports: []string{"import", "#include"}, Directives: true, NestedComments: true, PreambleFiles: []string{"info"}}
}

func TestTokens(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"f(a,b)", "\uFEFFf( a, /* x /* y */ */\r\n b, ) // z", true},
		{"#define A \\\n 1\nb", "#define A 1\r\nb", true},
		{"\"\"\"\na\n\"\"\"", "\"\"\"\r\na\r\n\"\"\"", true},
		{"#define A 1\nb", "#define A\n1 b", false},
		{`"a // b"`, `"a // c"`, false},
		{`"a\" b"`, `"a\"  b"`, false},
		{"a - -b", "a--b", false},
	} {
		if a, b := layout().Tokens(c.a), layout().Tokens(c.b); slices.Equal(a, b) != c.same {
			t.Errorf("%q and %q: same should be %v", a, b, c.same)
		}
	}
}

func TestAnatomy(t *testing.T) {
	l := layout()
	if got, want := l.Signature(lang.Method, l.Tokens("@A({1}) int f(int a = 1) { g(); }")), "@ A ( { 1 } ) int f ( int a = 1 )"; got != want {
		t.Errorf("a method's signature is %q, want %q", got, want)
	}
	if got := l.Signature(lang.Field, l.Tokens("int n = 1;")); got != "int n" {
		t.Errorf("a field's signature is %q", got)
	}
	imports, rest := l.Loose(l.Tokens("package p;\nimport a.B;\n#include <c>\n"))
	if got := strings.Join(imports, "|") + " and " + strings.Join(rest, " "); got != "a . B|< c > and package p ;" {
		t.Errorf("the loose tokens are %q", got)
	}
	src := []byte("/** Licence. */\n/**\n * Parses.\n */\npackage p;")
	if got, other := l.Preamble("p/info", src), l.Preamble("p/other", src); got != "Parses." || other != "" {
		t.Errorf("the preambles are %q and %q", got, other)
	}
}

func FuzzTokens(f *testing.F) {
	f.Add("#a\\\n/*/ \"\"\" '\\")
	f.Fuzz(func(t *testing.T, code string) {
		if slices.Contains(layout().Tokens(code), "") {
			t.Error("an empty token")
		}
	})
}
