package python_test

import (
	"fmt"
	"testing"

	"github.com/roost/roost/state/code/lang/langtest"
	"github.com/roost/roost/state/code/languages/infer/python"
)

// TestLongChains checks that a name is found behind more imports than an evaluator may descend.
func TestLongChains(t *testing.T) {
	const length = 1000
	for _, link := range []string{"from m%d import *", "from m%d import end", "from m%d import *\n__all__ = ['end']"} {
		sources := map[string]string{"app.py": "from m0 import end\nend()", fmt.Sprintf("m%d.py", length): "def end(): pass"}
		for i := range length {
			sources[fmt.Sprintf("m%d.py", i)] = fmt.Sprintf(link, i+1)
		}
		language := python.New()
		tree := langtest.NewTree(t, language, sources)
		if uses := langtest.Resolve(t, language.Resolver(tree), tree.File("app.py"))[0].Named("end"); len(uses) != 1 || uses[0].ID() != "m1000.py#end" {
			t.Errorf("%s: the call has targets %+v", link, uses)
		}
	}
}
