package typed_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/typed/java"
)

func TestCurrent(t *testing.T) {
	const maker = "package lib; public class Maker { public static A make() { return null; } }"
	before := map[string]string{
		"app/Main.java":  "package app; import lib.*; class Main { void run() { Maker.make().go(); Late.go(); } }",
		"lib/Maker.java": maker,
		"lib/A.java":     "package lib; public class A { public void go() {} }",
		"lib/User.java":  "package lib; class User { A a = Maker.make(); }",
	}
	language := typed.New(java.Rules())
	old := langtest.NewTree(t, language, before)
	links := langtest.Resolve(t, language.Resolver(old), old.File("app/Main.java"))[0]
	for _, c := range []struct {
		name, path, source string // an empty source deletes the file
		current            bool
	}{
		{"an unrelated file is added", "lib/B.java", "package lib; class B { void go() {} }", true},
		{"another user of the same names is deleted", "lib/User.java", "", true},
		{"a body and a comment change", "lib/Maker.java", "// hi\n" + strings.Replace(maker, "null", "new A()", 1), true},
		{"a result changes", "lib/Maker.java", strings.Replace(maker, "A make", "Object make", 1), false},
		{"a receiver's class is deleted", "lib/A.java", "", false},
		{"the package hides a wildcard's class", "app/Maker.java", "package app; class Maker {}", false},
		{"an awaited class is added", "anywhere/Late.java", "package lib; public class Late {}", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			after := maps.Clone(before)
			if after[c.path] = c.source; c.source == "" {
				delete(after, c.path)
			}
			now := langtest.NewTree(t, language, after)
			if got := language.Resolver(now).Current(now.File("app/Main.java"), links); got != c.current {
				t.Errorf("Current = %v, want %v", got, c.current)
			}
		})
	}
}

// TestLimits checks that code which defeats inference costs the rest of its file nothing.
func TestLimits(t *testing.T) {
	language := typed.New(java.Rules())
	for name, src := range map[string]string{
		"classes in a ring": "class A extends B { void f() { g(); x.y(); } } class B extends A {}",
		"own member base":   "class A extends A.B { void f() { g(); } }",
		"own bound":         "class A<T extends U, U extends T> { void f(T t, A a) { t.g(); a.f(t, a); } }",
		"growing base":      "class A<T> extends A<A<T>> { T f(A<A<T>> a) { return a.f(a).f(a); } }",
		"deep hierarchy":    "class C0 {}" + langtest.Repeat(1000, "class C%[2]d extends C%[1]d {}") + "class U { void f(C1000 c) { c.g(); } }",
		"diamonds":          "interface I0 {} interface J0 {}" + langtest.Repeat(60, "interface I%[2]d extends I%[1]d, J%[1]d {} interface J%[2]d extends I%[1]d, J%[1]d {}") + "class U { void f(I60 i) { i.g(); } }",
		"doubling":          "class P<A, B> { P<P<A, B>, P<A, B>> d() { return null; } void f() { d()" + strings.Repeat(".d()", 100) + ".g(); } }",
		"variables":         "class A { void f() { var v0 = this;" + langtest.Repeat(5000, "var v%[2]d = v%[1]d.g();") + "} A g() {} }",
		"overloads":         "class A {" + langtest.Repeat(600, "class T%[1]d {} void f(T%[1]d t) { f(t); }") + "}",
		"nested lambdas":    "class A { <T> T f(java.util.function.Function<A, T> g) { return " + strings.Repeat("f(a -> a.", 60) + "toString()" + strings.Repeat(")", 60) + "; } }",
	} {
		t.Run(name, func(t *testing.T) {
			tree := langtest.NewTree(t, language, map[string]string{"M.java": src + "\nclass Z { void end() { new Z().end(); } }\n"})
			uses := langtest.Resolve(t, language.Resolver(tree), tree.Files()...)[0].Named("end")
			if len(uses) != 1 || uses[0].ID() != "M.java#Z.end" {
				t.Errorf("the last call has targets %+v", uses)
			}
		})
	}
}
