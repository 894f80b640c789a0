package code_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/impact"
)

// Each of 50 callers of base is named in 51 files, which is more than the allowance covers.
func TestImpactStopsAndSaysSoOnlyPastTheBudget(t *testing.T) {
	const n = 50
	var archive, calls strings.Builder
	archive.WriteString("-- base.py --\ndef base(): pass\n")
	for i := range n {
		fmt.Fprintf(&archive, "def middle%d(): base()\n", i)
		fmt.Fprintf(&calls, "    base.middle%d()\n", i)
	}
	for i := range n {
		fmt.Fprintf(&archive, "-- top%d.py --\nimport base\ndef top%[1]d():\n%s", i, &calls)
	}
	usual := newProject(t, archive.String())
	tight := &project{t: t, root: usual.root, runtime: tempDir(t), budget: 1}
	tight.open()
	for _, p := range []*project{usual, tight} {
		p.query(func(s *graph.Snapshot) error {
			reach := must(impact.OfSymbols(t.Context(), s, []graph.Symbol{must(s.Find("base.py#base"))(t)}))(t)
			if len(reach.Affected) != 2*n || (reach.Unfollowed > 0) != (p == tight) {
				t.Errorf("with the budget %d, %d are affected and %d unfollowed", p.budget, len(reach.Affected), reach.Unfollowed)
			}
			return nil
		})
	}
}
