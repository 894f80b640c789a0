package typescript_test

import (
	"fmt"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/typescript"
)

// TestLongChains checks that a name is found behind more re-exports than an evaluator may descend.
func TestLongChains(t *testing.T) {
	const length = 1000
	for _, link := range []string{"export * from './m%d'", "export { end } from './m%d'", "import { end } from './m%d'; export { end }"} {
		sources := map[string]string{"app.ts": "import { end } from './m0'\nend()", fmt.Sprintf("m%d.ts", length): "export function end() {}"}
		for i := range length {
			sources[fmt.Sprintf("m%d.ts", i)] = fmt.Sprintf(link, i+1)
		}
		language := typescript.New()
		tree := langtest.NewTree(t, language, sources)
		if uses := langtest.Resolve(t, language.Resolver(tree), tree.File("app.ts"))[0].Named("end"); len(uses) != 1 || uses[0].ID() != "m1000.ts#end" {
			t.Errorf("%s: the call has targets %+v", link, uses)
		}
	}
}

// TestNewExport checks that one more export behind an index leaves the links to the others current.
func TestNewExport(t *testing.T) {
	sources := map[string]string{
		"app.ts":   "import { b } from './index'\nb()",
		"index.ts": "export * from './a'\nexport * from './b'",
		"a.ts":     "export function a() {}",
		"b.ts":     "export function b() {}",
	}
	language := typescript.New()
	old := langtest.NewTree(t, language, sources)
	links := langtest.Resolve(t, language.Resolver(old), old.File("app.ts"))[0]
	for source, current := range map[string]bool{"export function c() {}": true, "export function b() {}": false} {
		sources["a.ts"] = source
		now := langtest.NewTree(t, language, sources)
		if got := language.Resolver(now).Current(now.File("app.ts"), links); got != current {
			t.Errorf("with %q, Current = %v", source, got)
		}
	}
}
