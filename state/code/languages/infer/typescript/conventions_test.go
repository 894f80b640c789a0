package typescript_test

import (
	"slices"
	"testing"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/typescript"
	"github.com/roost/roost/state/code/languages/infer/typescript/layout"
)

func TestSignature(t *testing.T) {
	structure := typescript.New().(lang.Structure)
	for _, c := range []struct {
		kind       lang.Kind
		code, want string
	}{
		{lang.Function, "function f({ a }: P): { b: 1 } { g() }", "function f ( { a } : P ) : { b : 1 }"},
		{lang.Function, "const f = (a = () => 1) => a", "const f = ( a = ( ) => 1 )"},
		{lang.Class, "class A extends B {}", "class A extends B"},
		{lang.Const, "const a: T = 1", "const a : T"},
		{lang.Type, "type T = A", "type T = A"},
	} {
		if got := structure.Signature(c.kind, layout.Strip(c.code)); got != c.want {
			t.Errorf("%s has the signature %q, want %q", c.code, got, c.want)
		}
	}
}

func TestLooseAndPreamble(t *testing.T) {
	structure := typescript.New().(lang.Structure)
	imports, rest := structure.Loose(layout.Strip("import a, { b as c } from 'x'; import('y')"))
	if !slices.Equal(imports, []string{`"x" a`, `"x" b as c`}) || len(rest) != 4 {
		t.Errorf("imports %q, rest %q", imports, rest)
	}
	for src, want := range map[string]string{"/**\n * Draws.\n * @module ui\n */": "Draws.", "/** Of f. */ f()": ""} {
		if got := structure.Preamble("ui/index.ts", []byte(src)); got != want {
			t.Errorf("the preamble of %q is %q", src, got)
		}
	}
}

func TestTestCommands(t *testing.T) {
	language := typescript.New()
	tree := langtest.NewTree(t, language, map[string]string{
		"test/a.js":           "",
		"web/package.json":    `{"devDependencies": {"vitest": "1"}}`,
		"web/src/b c.spec.ts": "",
	})
	runtime := language.Resolver(tree).(lang.Runtime)
	var tests []lang.Symbol
	for _, f := range tree.Sources() {
		if entry, _ := runtime.Entry(lang.Symbol{File: f}); entry == lang.Test {
			tests = append(tests, lang.Symbol{File: f})
		}
	}
	got, err := runtime.TestCommands(lang.TestRun{Checkout: tree.Checkout, Tests: tests})
	want := []string{"node --test ./test/a.js", "(cd ./web/ && npx --no -- vitest run './src/b c.spec.ts')"}
	if err != nil || !slices.Equal(got.Commands, want) {
		t.Errorf("commands %q, error %v", got.Commands, err)
	}
}
