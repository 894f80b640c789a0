package typescript_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/typescript"
)

func TestRefusals(t *testing.T) {
	for want, src := range map[string]string{
		"levels deep": strings.Repeat("{", 16000) + strings.Repeat("}", 16000),
		"larger than": strings.Repeat("x = 1\n", 3<<20),
	} {
		if _, err := typescript.New().Extract([]byte(src)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

// TestLimits checks that code which defeats inference costs the rest of its file nothing.
func TestLimits(t *testing.T) {
	language := typescript.New()
	for name, src := range map[string]string{
		"minified":        langtest.Repeat(20000, "var v%[1]d=f(%[2]d);"),
		"assignments":     "let x\n" + strings.Repeat("x = x.a()\n", 5000),
		"returns":         langtest.Repeat(5000, "function f%[1]d() { return f%[2]d() }\n") + "f0().x",
		"doubling":        "type T0<X> = X\n" + langtest.Repeat(200, "type T%[2]d<X> = T%[1]d<T%[1]d<X>>\n") + "let t: T200<Z>; t.y",
		"endless type":    "type L<T> = T extends any ? L<[T]> | L<T[]> : T; let l: L<Z>; l.x",
		"own default":     "interface I<T = T> { t: T }; let i: I; i.t.x; function f<U extends U>(u: U) { u.x }",
		"deep hierarchy":  "class C0 {}\n" + langtest.Repeat(1000, "class C%[2]d extends C%[1]d {}\n") + "new C1000().x",
		"classes in ring": "class A extends B {}; class B extends A {}; new A().x; A.y",
		"aliases in ring": "const a = b, b = a; a()",
		"own promise":     "interface P extends Promise<P> {}; async function f(p: P) { (await p).x }",
		"own export":      "export * from './m'; import { q } from './m'; export { q }; q()",
	} {
		t.Run(name, func(t *testing.T) {
			tree := langtest.NewTree(t, language, map[string]string{"m.ts": src + "\nclass Z { end() {} }\nnew Z().end()\n"})
			uses := langtest.Resolve(t, language.Resolver(tree), tree.Files()...)[0].Named("end")
			if len(uses) != 1 || uses[0].ID() != "m.ts#Z.end" {
				t.Errorf("the last call has targets %+v", uses)
			}
		})
	}
}

func TestCommentsInRings(t *testing.T) {
	language := typescript.New()
	tree := langtest.NewTree(t, language, map[string]string{"m.js": `
/** @typedef {B} A */ /** @typedef {import("./m").A} B */
/** @template T @typedef {L<L<T>> | T[]} L */
/** @param {A<Z>} a @param {L<Z>} l @param {` + strings.Repeat("function(", 5000) + `} f */
function use(a, l, f) { a.x; l.y[0].z; f()() }
class Z { end() {} }
new Z().end()
`})
	if uses := langtest.Resolve(t, language.Resolver(tree), tree.Files()...)[0].Named("end"); len(uses) != 1 || uses[0].ID() != "m.js#Z.end" {
		t.Errorf("the last call has targets %+v", uses)
	}
}

func TestProblemAndLines(t *testing.T) {
	language := typescript.New()
	for _, c := range []struct{ name, path, before, problem string }{
		{"Latin-1", "m.js", "/* caf\xe9 */ s = { 'na\xefve': 1 }\n", ""},
		{"byte order mark and CRLF", "m.ts", "\ufeffimport 'a'\r\n\r\n", ""},
		{"a cast", "m.ts", "x = <T>y\n", ""},
		{"an element", "m.tsx", "x = <T>y</T>\n", ""},
		{"syntax that the grammar lacks", "m.ts", "export type * from 'a'\ninterface I<out T> {}\n", ""},
		{"stray operator", "m.ts", "a = 1\nb = * 2;\n", "syntax error on line 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			facts := langtest.NewTree(t, language, map[string]string{c.path: c.before + "/** Doc. */\nfunction größe() {}\n"}).Files()[0].Facts
			if facts.Problem != c.problem {
				t.Errorf("problem %q, want %q", facts.Problem, c.problem)
			}
			d := facts.Def("größe")
			if d == nil || int(d.Start) != len(c.before) || int(d.Line) != strings.Count(c.before, "\n")+2 {
				t.Errorf("definition %+v", d)
			}
		})
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte("class\x00{\xff(){'"))
	langtest.Fuzz(f, typescript.New(), "../../../../../testdata/lang/typescript", "m.ts", "m.js")
}

func FuzzTokens(f *testing.F) {
	f.Add("`a${/[/]'\\")
	tokenizer := typescript.New().(lang.Tokenizer)
	f.Fuzz(func(t *testing.T, code string) {
		for _, token := range tokenizer.Tokens(code) {
			if token == "" {
				t.Error("an empty token")
			}
		}
	})
}
