package code_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/state/code/search"
)

func liveHeap() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func (p *project) indexFile() os.FileInfo {
	return must(os.Stat(filepath.Join(p.runtime, "index.db")))(p.t)
}

func TestBranchSwitchesLeaveNothingBehind(t *testing.T) {
	p := newRepository(t, small)
	callees := map[string]string{"a": "Aa", "b": "Bb"}
	for branch, callee := range callees {
		p.git("switch", "-qc", branch, "main")
		text := caller("on"+branch, callee)
		for i := range 300 {
			text += fmt.Sprintf("func %sFiller%d() {}\n", branch, i)
		}
		p.write("branch.go", text)
		p.commit()
	}
	switchOften := func(times int) {
		for i := range times {
			branch := []string{"a", "b"}[i%2]
			p.git("switch", "-q", branch)
			if edges, _ := p.trace(callees[branch], "callers"); len(edges) == 0 || edges[0].ID != "branch.go#on"+branch {
				t.Fatalf("after switch %d: %v", i, edges)
			}
		}
		p.settle()
	}
	switchOften(50)
	heap, disk := liveHeap(), p.indexFile().Size()
	switchOften(1000)
	if grown := liveHeap() - heap; grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	if grown := p.indexFile().Size() - disk; grown > 128<<10 {
		t.Errorf("index.db grew by %d bytes", grown)
	}
}

func TestEndlessEditsAreForgotten(t *testing.T) {
	p := newProject(t, small)
	filler := "const filler = `" + strings.Repeat("x", 1<<20) + "`\n"
	edit := func(from, to int) {
		for i := from; i < to; i++ {
			p.write("edited.go", caller(fmt.Sprint("edit", i), "Bb")+filler)
			p.wantCallers("Bb", fmt.Sprint("edited.go#edit", i))
		}
		p.settle()
	}
	edit(0, 60)
	heap, disk := liveHeap(), p.indexFile().Size()
	edit(60, 180)
	if grown := liveHeap() - heap; grown > 8<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	if grown := p.indexFile().Size() - disk; grown > 30<<20 {
		t.Errorf("index.db grew by %d bytes over 120 MiB of edits", grown)
	}
}

func TestBusyLogWritesNoIndex(t *testing.T) {
	p := newRepository(t, small)
	p.settle()
	before := p.indexFile()
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	for i := range 150 {
		<-tick.C
		p.write("app.log", fmt.Sprintf("line %d.", i))
		if i%50 == 0 && !p.status().Settled {
			t.Fatal("a log file made work for the graph")
		}
	}
	if hits := p.search(search.Text, "line 149."); hits.Total != 1 {
		t.Errorf("the last line: %+v", hits)
	}
	if after := p.indexFile(); !after.ModTime().Equal(before.ModTime()) {
		t.Error("index.db was written")
	}
}
