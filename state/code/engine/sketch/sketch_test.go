package sketch_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/engine/sketch"
)

// calls returns, sorted, the strings that f is called with.
func calls(language sketch.Language, text string) (found []string) {
	for n := range sketch.Parse(language, text).All() {
		if n.Is(sketch.Call) && n.Name() == "f" && n.Arg(0).Is(sketch.String) {
			found = append(found, n.Arg(0).Text)
		}
	}
	slices.Sort(found)
	return found
}

var cases = []struct {
	language   sketch.Language
	text, want string
}{
	{sketch.Script, "x = /[/'(]/; f('a'); <p>it's {f<T>(\"b\")} https://x</p> // f('no')\n`${f('c')}`", "a b c"},
	{sketch.Python, "'''f('no')'''\nx = r'\\''; f(r'a\\d') # f('no')\nf'{f(\"b\")}'", `a\d b`},
	{sketch.Ruby, "x = <<~SQL\n f 'no' end\nSQL\ndef g = f(:a)\nif x then f 'b', to: 1 do f %q(c) end end", "a b c"},
	{sketch.PHP, "<?php # f('no')\n$x = <<<'A'\n it's\nA;\n$this->f('a', fn () => X::f('b'));", "a b"},
	{sketch.Rust, `fn g<'a>(x: &'a str) { f(r#"a"b"#)?.f::<T>("c"); let q = '"'; f("d") }`, `a"b c d`},
	{sketch.CSharp, `[f("a")] void G() { f(@"b\"); f($"{f("c")}"); }`, `a b\ c`},
	{sketch.Go, "func (s *S) G() { a, b := f(`a\\`), f(\"b\"); go func() { f(\"c\") }() }", `a\ b c`},
}

func TestLiteralsHideCode(t *testing.T) {
	for _, c := range cases {
		if got := strings.Join(calls(c.language, c.text), " "); got != c.want {
			t.Errorf("%s\nhas the calls %q, want %q", c.text, got, c.want)
		}
	}
}

func TestDeepNestingEnds(t *testing.T) {
	for _, unit := range []string{"(", "a(", "`${", `"#{`, "a=", "a=>", "a ", "a<", "|a|", "@a", "a: ", "do ", "return ", "{a}", "a+", "a,", "/["} {
		for language := sketch.Go; language <= sketch.Rust; language++ {
			if calls(language, strings.Repeat(unit, 3000)) != nil {
				t.Errorf("%q has calls", unit)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add(uint8(c.language), c.text)
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		for n := range sketch.Parse(sketch.Language(language)%(sketch.Rust+1), text).All() {
			if n.Start < 0 || n.Start > n.End || n.End > len(text) || n.At > len(text) {
				t.Fatalf("a node is at %d-%d in %d bytes", n.Start, n.End, len(text))
			}
		}
	})
}
