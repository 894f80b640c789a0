package rust_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/typed/rust"
)

func TestTestCommands(t *testing.T) {
	tree := langtest.NewTree(t, rust.New(), map[string]string{
		"Cargo.toml":             "[package]\nname = 'app'\n",
		"src/main.rs":            "fn main() {} #[test] fn starts() {} fn helper() {}",
		"my db/Cargo.toml":       "[package]\nname = 'db'\n",
		"my db/src/lib.rs":       "mod disk { mod page; }",
		"my db/src/disk/page.rs": "#[cfg(test)] mod tests { #[test] fn b() {} #[tokio::test] async fn a() {} }",
		"my db/tests/smoke.rs":   "#[test] fn runs() {}",
	})
	runtime := rust.New().Resolver(tree).(lang.Runtime)
	entries := map[lang.Entry][]lang.Symbol{}
	for _, f := range tree.Sources() {
		for i := range f.Facts.Defs {
			s := lang.Symbol{File: f, Def: &f.Facts.Defs[i]}
			entry, err := runtime.Entry(s)
			if err != nil {
				t.Fatal(err)
			}
			entries[entry] = append(entries[entry], s)
		}
	}
	if programs := entries[lang.Program]; len(programs) != 1 || programs[0].ID() != "src/main.rs#main" {
		t.Errorf("the programs are %v", programs)
	}
	want := []string{
		"cargo test '--manifest-path=my db/Cargo.toml' --lib -- --exact disk::page::tests::a disk::page::tests::b",
		"cargo test '--manifest-path=my db/Cargo.toml' --test=smoke -- --exact runs",
		"cargo test --bin=app -- --exact starts",
	}
	for _, breadth := range []lang.Breadth{lang.JustTests, lang.WholeFiles} {
		if got, err := runtime.TestCommands(lang.TestRun{Checkout: tree.Checkout, Tests: entries[lang.Test], Breadth: breadth}); err != nil || !slices.Equal(got.Commands, want) {
			t.Errorf("breadth %v: got %q, %v; want %q", breadth, got.Commands, err, want)
		}
		for i := range want {
			want[i], _, _ = strings.Cut(want[i], " -- ")
		}
	}
}

func TestTokens(t *testing.T) {
	got := rust.New().(lang.Tokenizer).Tokens("f::<'a>('b', '\\'', br#\"x\" // y\"#, \"two\nlines\", /* a /* b */ */ r#fn,) // c")
	want := []string{"f", "::", "<", "'", "a", ">", "(", "'b'", ",", `'\''`, ",", `br#"x" // y"#`, ",", "\"two\nlines\"", ",", "r", "#", "fn", ")"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
