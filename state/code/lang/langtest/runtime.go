package langtest

import (
	"testing"

	"github.com/roost/roost/state/code/lang"
)

// Entries returns the ids of the definitions in tree that have an entry, and the
// commands that run its test functions one by one and then by the file.
func Entries(t testing.TB, language lang.Language, tree *Tree) (entries map[string]lang.Entry, commands []string) {
	t.Helper()
	runtime, entries := language.Resolver(readable{tree}).(lang.Runtime), map[string]lang.Entry{}
	var tests []lang.Symbol
	for _, f := range tree.Sources() {
		for i := range f.Facts.Defs {
			s := lang.Symbol{File: f, Def: &f.Facts.Defs[i]}
			entry, err := runtime.Entry(s)
			if err != nil {
				t.Fatal(err)
			}
			if entry != lang.ByName {
				entries[s.ID()] = entry
			}
			if entry == lang.Test && s.Def.Kind.Callable() {
				tests = append(tests, s)
			}
		}
	}
	for _, breadth := range []lang.Breadth{lang.JustTests, lang.WholeFiles} {
		plan, err := runtime.TestCommands(lang.TestRun{Checkout: tree.Checkout, Tests: tests, Breadth: breadth})
		if err != nil {
			t.Fatal(err)
		}
		commands = append(commands, plan.Commands...)
	}
	return entries, commands
}

// A readable is a tree that also gives the text of its source files, which a [lang.Runtime] may read.
type readable struct{ *Tree }

func (t readable) Read(f *lang.File) ([]byte, error) { return []byte(t.sources[f.Path]), nil }

// Checkout is the tree's [lang.Checkout].
func (t *Tree) Checkout(path string) (string, bool) {
	text, ok := t.sources[path]
	return text, ok
}
