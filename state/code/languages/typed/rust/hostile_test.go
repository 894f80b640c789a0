package rust_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/typed/rust"
)

// TestLimits checks that code which defeats inference costs the rest of its file nothing.
func TestLimits(t *testing.T) {
	language := rust.New()
	for name, src := range map[string]string{
		"nested macros":  "fn f() { " + strings.Repeat("m!(a, ", 150) + strings.Repeat(")", 150) + "; }",
		"odd macro":      "m! { " + strings.Repeat("a b => (c d), ", 1000) + "}",
		"pushes":         "fn f() { let v = Vec::new(); " + strings.Repeat("v.push(v[0].a());", 1000) + "}",
		"doubling":       "type T0 = u8;" + langtest.Repeat(200, "type T%[2]d = (T%[1]d, T%[1]d);") + "fn f(x: T200) { x.0.y() }",
		"globs in ring":  langtest.Repeat(300, "mod m%[1]d { pub use crate::m%[2]d::*; pub use crate::m0::*; }") + "fn f() { m0::g() }",
		"uses in ring":   "use self::a as b; use self::b as a; fn f() { a(); b::c() }",
		"own target":     "struct A<T>(T); impl<T> std::ops::Deref for A<T> { type Target = A<A<T>>; } fn f(a: A<u8>) { a.b(); for x in a { x.c() } }",
		"traits in ring": "trait A: B { type X: A<X = Self::X>; } trait B: A {} fn f<T: A>(x: T::X::X) { x.y() }",
		"Latin-1":        "// caf\xe9\n",
	} {
		t.Run(name, func(t *testing.T) {
			tree := langtest.NewTree(t, language, map[string]string{"lib.rs": src + "\nstruct Z; impl Z { fn end(self) {} } fn last() { Z.end() }\n"})
			uses := langtest.Resolve(t, language.Resolver(tree), tree.Files()...)[0].Named("end")
			if len(uses) != 1 || uses[0].ID() != "lib.rs#Z.end" {
				t.Errorf("the last call has targets %+v", uses)
			}
		})
	}
}

func FuzzFile(f *testing.F) {
	langtest.Fuzz(f, rust.New(), "../../../../../testdata/lang/rust", "lib.rs")
}

func BenchmarkProject(b *testing.B) { langtest.Bench(b, rust.New(), "ROOST_BENCH_RUST") }
