package code_test

import (
	"fmt"
	"testing"

	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/graph"
)

func TestThousandsOfChangedFilesAreListedWithoutTheirDefinitions(t *testing.T) {
	const many = 5001
	p := newRepository(t, "-- README.txt --\n")
	history, _ := p.workspaces.Locate(p.root)
	tracker := changes.NewTracker(history, new(changes.Baselines))
	wantUntraced := func(want int) {
		t.Helper()
		p.query(func(s *graph.Snapshot) error {
			if set := must(tracker.Since(t.Context(), s, ""))(t); len(set.Untraced) != want {
				t.Errorf("%d files are untraced, want %d", len(set.Untraced), want)
			}
			return nil
		})
	}
	for i := range many {
		p.write(fmt.Sprintf("m%d.py", i), "def f(): pass\n")
	}
	wantUntraced(1 + many)
	p.write("m0.py", "def g(): pass\n")
	wantUntraced(many)
}
