package layout

import (
	"slices"
	"testing"
)

func TestOnlyLayoutIsLeftOut(t *testing.T) {
	same := [][2]string{
		{"def f(a,b):\n  return a+b # sum", "    def f(\n        a,\n        b,\n    ):\r\n        \"\"\"Add.\"\"\"\n\n        return a + b\n"},
		{"if a: b; c\nd", "if a:\n\tb\n\tc\nd"},
		{`x = u'it\'s' "!"`, `x = "it's!"`},
		{"x = a and \\\n b", "x = (\n a\n and b\n)"},
		{"return a, b", "return (\n a,\n b,\n)"},
		{"for (a, b) in c: pass", "for a, b in (c): pass"},
		{"return (a in (b, c))", "return a in (\n b,\n c,\n)"},
		{"f(a)", "f(\n a,\n)"},
		{"x = [a]", "x = [a,]"},
		{"from a import b", "from a import (\n b,\n)"},
		{"x = 0XFF", "x = 0xff"},
	}
	different := [][2]string{
		{"if a:\n  b\n  c", "if a:\n  b\nc"},
		{"x = (a,)", "x = (a)"},
		{"x = a in (b, c)", "x = a in b, c"},
		{"x[a,]", "x[a]"},
		{"f((a, b))", "f(a, b)"},
		{"x = a, (b, c)", "x = a, b, c"},
		{"x = (a + b) * c", "x = a + b * c"},
		{"x = '# a'", "x = '# b'"},
		{"x = 'a b'", "x = 'a  b'"},
		{"x = f'{a}'", "x = '{a}'"},
		{"return ()", "return"},
		{"x = a\n-b", "x = a - b"},
	}
	for want, pairs := range map[bool][][2]string{true: same, false: different} {
		for _, pair := range pairs {
			if a, b := Strip(pair[0]), Strip(pair[1]); slices.Equal(a, b) != want {
				t.Errorf("%q gives %q\n%q gives %q", pair[0], a, pair[1], b)
			}
		}
	}
}

func FuzzStrip(f *testing.F) {
	for _, seed := range []string{"(", ")]", "'\\", "'''a", "\\", "(,)", "if:", ":;"} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, code string) { Strip(code) })
}
