package typed_test

import (
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/engine/typed"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/typed/csharp"
	"github.com/roost/roost/state/code/languages/typed/java"
	"github.com/roost/roost/state/code/languages/typed/kotlin"
	"github.com/roost/roost/state/code/languages/typed/ruby"
	"github.com/roost/roost/state/code/languages/typed/rust"
)

// A namesakes is a checkout with many namesakes. In its texts "§" is the number of one of them.
type namesakes struct {
	language lang.Language
	// files are written once for each number. Those of one path are joined, after its head and before its tail.
	heads, files, tails map[string]string
	// user calls a function of a name, which must be the one on the line that has mark.
	user, name, mark string
}

func namesakeCases() map[string]namesakes {
	type texts = map[string]string
	return map[string]namesakes{
		"impls of From": {
			language: rust.New(), user: "src/u§.rs", name: "from", mark: "(s: S§)",
			heads: texts{"Cargo.toml": "[package]\nname = \"a\"", "src/lib.rs": "pub struct E;\n"},
			files: texts{
				"src/lib.rs": "mod u§; pub struct S§; impl From<S§> for E { fn from(s: S§) -> Self { E } }\n",
				"src/u§.rs":  "use crate::{E, S§}; fn f(s: S§) -> E { E::from(s) }",
			},
		},
		"Rust types of one name": {
			language: rust.New(), user: "src/u§.rs", name: "go", mark: "go(&self) {§}",
			heads: texts{"Cargo.toml": "[package]\nname = \"a\""},
			files: texts{"src/lib.rs": "mod u§;\n", "src/u§.rs": "struct E; impl E { fn go(&self) {§} }\nfn f(e: E) { e.go() }"},
		},
		"glob imports": {
			language: rust.New(), user: "src/u§.rs", name: "go§", mark: "fn go§(",
			heads: texts{"Cargo.toml": "[package]\nname = \"a\""},
			files: texts{"src/lib.rs": "mod m§; mod u§; pub use m§::*;\n", "src/m§.rs": "pub fn go§() {}", "src/u§.rs": "fn f() { crate::go§() }"},
		},
		"C# extension methods": {
			language: csharp.New(), user: "U§.cs", name: "Show", mark: "this T§ ",
			files: texts{
				"T§.cs": "namespace A; class T§ {} static class X§ { public static void Show(this T§ t) {} }",
				"U§.cs": "using A; class U§ : T§ { void F(U§ u) { u.Show(); } }",
			},
		},
		"C# extension methods in namespaces": {
			language: csharp.New(), user: "U§.cs", name: "Show", mark: "class X§ ",
			files: texts{
				"T§.cs": "namespace A§; static class X§ { public static void Show(this string s) {} }",
				"U§.cs": "using A§; class U§ { void F(string s) { s.Show(); } }",
			},
		},
		"parts of a class": {
			language: csharp.New(), user: "U§.cs", name: "Add", mark: "Add(int n, T§ ",
			files: texts{
				"P§.cs": "class T§ {} partial class P : I<T§> { public void Add(int n, T§ t) {} void F§(T§ t) { Add(1, t); } }",
				"U§.cs": "class U§ { void F(P p) { p.Add(1, new T§()); } }",
			},
		},
		"Kotlin extensions": {
			language: typed.New(kotlin.Rules()), user: "U§.kt", name: "show", mark: "T§.show",
			files: texts{"T§.kt": "package a\nclass T§\nfun T§.show() {}\n", "U§.kt": "package b\nimport a.*\nfun f§(t: T§) { t.show() }\n"},
		},
		"Kotlin overloads": {
			language: typed.New(kotlin.Rules()), user: "U§.kt", name: "show", mark: "show(t: T§)",
			files: texts{"T§.kt": "package a\nclass T§\nfun show(t: T§) {}\n", "U§.kt": "package a\nfun f§(t: T§) { show(t) }\n"},
		},
		"a visitor": {
			language: typed.New(java.Rules()), user: "T§.java", name: "visit", mark: "visit(T§ ",
			heads: texts{"V.java": "interface V {\n"}, tails: texts{"V.java": "}"},
			files: texts{"V.java": "void visit(T§ t);\n", "T§.java": "class T§ { void accept(V v) { v.visit(this); } }"},
		},
		"wildcard imports": {
			language: typed.New(java.Rules()), user: "U.java", name: "go§", mark: "void go§(",
			files: texts{
				"U.java":     "import p§.*; class U§ { void f() { T§.go§(); } }\n",
				"p§/T§.java": "package p§; public class T§ { public static void go§() {} }",
			},
		},
		"a reopened class": {
			language: ruby.New(), user: "u§.rb", name: "go§", mark: "def go§;",
			files: texts{"c§.rb": "class C\n  def go§; end\nend\n", "u§.rb": "class C\n  def use§; go§; end\nend\nC.new.go§\n"},
		},
	}
}

func numbered(text string, i int) string { return strings.ReplaceAll(text, "§", strconv.Itoa(i)) }

func (c namesakes) sources(size int) map[string]string {
	parts := map[string][]string{}
	for i := range size {
		for path, text := range c.files {
			parts[numbered(path, i)] = append(parts[numbered(path, i)], numbered(text, i))
		}
	}
	sources := map[string]string{}
	maps.Copy(sources, c.heads)
	for path, texts := range parts {
		sources[path] += strings.Join(texts, "") + c.tails[path]
	}
	return sources
}

// TestManyNamesakes checks that each use finds its own among more namesakes than a call is ever tried against.
func TestManyNamesakes(t *testing.T) {
	const size = 400
	for name, c := range namesakeCases() {
		t.Run(name, func(t *testing.T) {
			sources := c.sources(size)
			tree := langtest.NewTree(t, c.language, sources)
			r := c.language.Resolver(tree)
			for _, i := range []int{0, 57, 99, size - 1} {
				user := tree.File(numbered(c.user, i))
				links := langtest.Resolve(t, r, user)[0]
				uses := links.Named(numbered(c.name, i))
				if len(uses) != 1 || uses[0].Path == "" || uses[0].Sites[0].Likely {
					t.Fatalf("%s has the uses %+v", user.Path, uses)
				}
				lines := strings.Split(sources[uses[0].Path], "\n")
				if line := lines[tree.File(uses[0].Path).Facts.Def(uses[0].Qualified).Line-1]; !strings.Contains(line, numbered(c.mark, i)) {
					t.Errorf("%s calls %s", user.Path, line)
				}
				if !c.language.Resolver(tree).Current(user, links) {
					t.Errorf("%s is stale in its own tree", user.Path)
				}
			}
		})
	}
}

// TestIndexIsAnInput checks that links depend on what an index ruled out for them.
func TestIndexIsAnInput(t *testing.T) {
	c := namesakeCases()["Kotlin extensions"]
	sources := c.sources(100)
	sources["X.kt"], sources["Alias.kt"] = "package a\nfun Other.show() {}\n", "package a\ntypealias Other = T8\n"
	old := langtest.NewTree(t, c.language, sources)
	links := langtest.Resolve(t, c.language.Resolver(old), old.File("U9.kt"))[0]
	sources["Alias.kt"] = "package a\ntypealias Other = T9\n"
	now := langtest.NewTree(t, c.language, sources)
	if c.language.Resolver(now).Current(now.File("U9.kt"), links) {
		t.Error("the links hold, though another extension now suits the call")
	}
}
