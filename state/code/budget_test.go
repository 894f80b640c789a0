package code_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"weak"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/search"
)

// With a budget of one byte everything is spilled, and no links or text stay in memory.
func TestACheckoutPastTheBudgetGivesTheSameAnswers(t *testing.T) {
	for _, language := range must(filepath.Glob("../../testdata/lang/*"))(t) {
		cases := must(filepath.Glob(filepath.Join(language, "*.txtar")))(t)
		if len(cases) == 0 || filepath.Base(language) == "markdown" { // prose has no graph
			continue
		}
		t.Run(filepath.Base(language), func(t *testing.T) {
			usual := newProject(t, string(must(os.ReadFile(cases[0]))(t)))
			tight := &project{t: t, root: usual.root, runtime: tempDir(t), budget: 1}
			same := func(when string) {
				t.Helper()
				tight.settle()
				wantList(t, "the graph "+when, tight.graph(), usual.graph()...)
				wantList(t, "the ranking "+when, ranked(tight), ranked(usual)...)
			}
			tight.open()
			same("when built")
			tight.close()
			spilled := must(os.Stat(filepath.Join(tight.runtime, "index.spill")))(t)
			tight.open()
			same("when reopened")
			if now := must(os.Stat(filepath.Join(tight.runtime, "index.spill")))(t); !os.SameFile(spilled, now) || now.Size() != spilled.Size() {
				t.Error("what was spilled was not taken up again")
			}
			tight.close()
			check(t, os.Truncate(filepath.Join(tight.runtime, "index.spill"), 100))
			tight.open()
			same("when reopened on a damaged file")
			check(t, os.Remove(usual.path(usual.files()[len(usual.files())-1])))
			same("after an edit")
		})
	}
}

func TestSpilledContentsOutlastTheLossOfIndexDB(t *testing.T) {
	p := &project{t: t, root: newProject(t, small).root, runtime: tempDir(t), budget: 1}
	p.open()
	p.settle()
	// While it is open, no other file can take its inode.
	spilled := must(os.Open(filepath.Join(p.runtime, "index.spill")))(t)
	defer spilled.Close()
	check(t, os.Remove(filepath.Join(p.runtime, "index.db")))
	p.close()
	p.open()
	p.settle()
	if !os.SameFile(must(spilled.Stat())(t), must(os.Stat(spilled.Name()))(t)) {
		t.Error("what was spilled was not taken up again")
	}
}

func TestEditsPastTheBudgetLeaveNothingBehind(t *testing.T) {
	const files, edits = 2000, 100
	p := &project{t: t, root: newProject(t, "").root, runtime: tempDir(t), budget: 1 << 20}
	for i := range files {
		p.write(fmt.Sprintf("filler%d.py", i), "# "+strings.Repeat("x", 1<<10)+"\n")
	}
	p.open()
	edit := func(from, to int) {
		for i := from; i < to; i++ {
			p.write("edited.py", fmt.Sprintf("def callee(): pass\ndef edit%d(): callee()\n", i))
			p.wantCallers("callee", fmt.Sprint("edited.py#edit", i))
		}
		p.settle()
	}
	edit(0, 5)
	heap := liveHeap()
	edit(5, 5+edits)
	if grown := liveHeap() - heap; grown > edits*files*4 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
}

func TestBuffersLetGoOfAClosedView(t *testing.T) {
	p := newProject(t, small)
	var buffers graph.Buffers
	defer buffers.Clear()
	check(t, buffers.Set(p.path("unsaved.go"), []byte(caller("unsaved", "Bb"))))
	ask := func() weak.Pointer[view.View] {
		check(t, buffers.Query(t.Context(), p.view(), func(*graph.Snapshot) error { return nil }))
		return weak.Make(p.view().View)
	}
	first := ask()
	p.close()
	p.open()
	ask()
	if liveHeap(); first.Value() != nil {
		t.Error("the closed view is still in memory")
	}
}

func ranked(p *project) (rows []string) {
	for _, hit := range p.search(search.Auto, "what calls a method in main").Hits {
		rows = append(rows, hit.Path+" "+hit.ID)
	}
	return rows
}
