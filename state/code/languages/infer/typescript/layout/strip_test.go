package layout

import (
	"slices"
	"testing"
)

func TestStrip(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"f(a, b); // why\n", "/** doc */\nf(\n  a,\n  b,\n)", true},
		{`x = 'it\'s'`, `x = "it's"`, true},
		{"xs.map(x => x)", "xs.map((x) => x)", true},
		{"type T = A | B", "type T =\n  | A\n  | B;", true},
		{"if (a) { return; }", "if (a) {\n  return\n}", true},
		{"`a${ {b}.b /* c */ }d`", "`a${{ b }.b}d`", true},
		{"<p>don't {a( b )}</p>", "<p>don't {a(b)}</p>", true},
		{"return a", "return\na", false},
		{"for (;a;) b()", "for (a;;) b()", false},
		{"`a b`", "`a  b`", false},
		{"'a // b'", "'a // c'", false},
		{"x = /[/]*a/; b()", "x = /[/]*a/; c()", false},
		{"<a>http://x</a>", "<a>http://y</a>", false},
		{"[a,,]", "[a,]", false},
		{"a + +b", "a++ b", false},
	} {
		if a, b := Strip(c.a), Strip(c.b); slices.Equal(a, b) != c.same {
			t.Errorf("%q gives %q, and %q gives %q", c.a, a, c.b, b)
		}
	}
}
