package typescript_test

import (
	"maps"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/typescript"
)

func TestCurrent(t *testing.T) {
	const classes = "class A { go() { return 1 } }\nclass B { go() {} }\n"
	before := map[string]string{
		"app.ts":       "import { make } from './lib'\nimport { f } from './late'\nimport { g } from 'pkg'\nmake().go(); f(); g(); h()\n",
		"lib/index.ts": "export * from './impl'\n",
		"lib/impl.js":  classes + "export function make() { return new A() }\n",
		"pkg/index.ts": "export function g() {}\n",
	}
	language := typescript.New()
	old := langtest.NewTree(t, language, before)
	links := langtest.Resolve(t, language.Resolver(old), old.File("app.ts"))[0]
	for _, c := range []struct {
		name, path, source string // an empty source deletes the file
		current            bool
	}{
		{"an unrelated file is added", "lib/new.ts", "export function f() {}\n", true},
		{"a body and a comment change", "lib/impl.js", "// hi\n" + classes + "export function make() { log(1); return new A() }\n", true},
		{"a result changes", "lib/impl.js", classes + "export function make() { return new B() }\n", false},
		{"a module is deleted", "lib/impl.js", "", false},
		{"a module is hidden by another", "lib/impl.ts", "export {}\n", false},
		{"an awaited module is added", "late.tsx", "export function f() {}\n", false},
		{"an awaited global is declared", "env.d.ts", "declare function h(): void\n", false},
		{"a base is configured", "tsconfig.json", `{"compilerOptions": {"baseUrl": "."}}`, false},
		{"a package is named", "pkg/package.json", `{"name": "pkg"}`, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			after := maps.Clone(before)
			if after[c.path] = c.source; c.source == "" {
				delete(after, c.path)
			}
			now := langtest.NewTree(t, language, after)
			if got := language.Resolver(now).Current(now.File("app.ts"), links); got != c.current {
				t.Errorf("Current = %v, want %v", got, c.current)
			}
		})
	}
}
