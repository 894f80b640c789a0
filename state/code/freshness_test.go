package code_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/search"
	"github.com/roost/roost/state/infra/programtest"
	"github.com/roost/roost/state/infra/wake"
)

const small = `
-- go.mod --
module example.com/m
-- lib/lib.go --
package lib

func Aa() {}
func Bb() {}
-- main.go --
package main

import "example.com/m/lib"

func main() { lib.Aa() }
`

func caller(name, callee string) string {
	return fmt.Sprintf("package main\n\nimport \"example.com/m/lib\"\n\nfunc %s() { lib.%s() }\n", name, callee)
}

// changeInEveryWay asks straight after each kind of change.
func changeInEveryWay(p *project) {
	p.wantCallers("Aa", "main.go#main")

	p.write("main.go", caller("main", "Bb"))
	p.wantCallers("Aa")
	p.wantCallers("Bb", "main.go#main")

	before := must(os.Stat(p.path("main.go")))(p.t)
	p.write("main.go", caller("main", "Aa"))
	check(p.t, os.Chtimes(p.path("main.go"), before.ModTime(), before.ModTime()))
	p.wantCallers("Aa", "main.go#main")

	check(p.t, os.Rename(p.path("main.go"), p.path("start.go")))
	p.wantCallers("Aa", "start.go#main")

	p.write("new/deep/er/x.go", caller("x", "Aa"))
	p.wantCallers("Aa", "new/deep/er/x.go#x", "start.go#main")

	check(p.t, os.Rename(p.path("new"), p.path("moved")))
	p.wantCallers("Aa", "moved/deep/er/x.go#x", "start.go#main")
	p.write("moved/deep/er/x.go", caller("y", "Aa"))
	p.wantCallers("Aa", "moved/deep/er/x.go#y", "start.go#main")

	check(p.t, os.RemoveAll(p.path("moved")))
	p.wantCallers("Aa", "start.go#main")

	p.git("switch", "-qc", "other")
	p.commit()
	p.git("switch", "-q", "main")
	p.wantCallers("Aa", "main.go#main")
	p.git("switch", "-q", "other")
	p.wantCallers("Aa", "start.go#main")
}

func TestFirstCallSeesEveryChange(t *testing.T) {
	p := newRepository(t, small)
	changeInEveryWay(p)
}

func TestAChangeIsPublishedUnasked(t *testing.T) {
	p := newRepository(t, small)
	p.close()
	published := wake.New()
	p.published = published.Raise
	p.open()
	p.settle()
	<-published
	for _, change := range []func(){
		func() { p.write("main.go", caller("main", "Bb")) },
		func() { check(t, os.RemoveAll(p.path("lib"))) },
	} {
		change()
		select {
		case <-published:
		case <-time.After(2 * time.Minute):
			t.Fatalf("nothing was published: %+v", p.status())
		}
	}
}

// TestFreshnessWithoutEvents repeats in the other modes what runs in the best one by default.
func TestFreshnessWithoutEvents(t *testing.T) {
	for _, mode := range []protocol.WatchMode{protocol.WatchGit, protocol.WatchSweep} {
		t.Run(string(mode), func(t *testing.T) {
			if t.Setenv(protocol.WatchVariable, string(mode)); mode == protocol.WatchGit {
				programtest.UseMonitoringGit(t)
			}
			t.Run("status", func(t *testing.T) {
				p := newRepository(t, small)
				for deadline := time.Now().Add(time.Minute); p.status().Watch != mode; time.Sleep(5 * time.Millisecond) {
					if time.Now().After(deadline) {
						t.Fatalf("%+v", p.status())
					}
				}
			})
			t.Run("every change", TestFirstCallSeesEveryChange)
			t.Run("unasked", TestAChangeIsPublishedUnasked)
			t.Run("no owner", TestEditsWhileNoOwnerRan)
			t.Run("callees", TestUntouchedFilesFollowTheirCallees)
			t.Run("worktrees", TestEachWorktreeSeesItsOwnFiles)
			t.Run("at once", TestWritersAndReadersAtOnce)
			t.Run("replaced root", TestReplacedRootIsReadAgain)
		})
	}
}

func TestCodeComesBeforeTests(t *testing.T) {
	p := newProject(t, small+"-- a_test.go --\n"+caller("TestA", "Aa"))
	p.wantCallers("Aa", "main.go#main", "a_test.go#TestA")
}

func TestEditsWhileNoOwnerRan(t *testing.T) {
	p := newRepository(t, small)
	p.settle()
	p.close()
	before := must(os.Stat(p.path("main.go")))(t)
	p.write("main.go", caller("main", "Bb"))
	check(t, os.Chtimes(p.path("main.go"), before.ModTime(), before.ModTime()))
	p.open()
	p.wantCallers("Aa")
	p.wantCallers("Bb", "main.go#main")
}

func TestUntouchedFilesFollowTheirCallees(t *testing.T) {
	p := newRepository(t, `
-- go.mod --
module example.com/m
-- main.go --
package main

import "example.com/m/lib"

func main() { lib.New().Run() }
-- app.py --
from helpers import assist

def start():
    assist()
`)
	p.settle()
	const types = "package lib\n\ntype A int\ntype B int\n\nfunc (A) Run() {}\nfunc (B) Run() {}\n"
	p.write("lib/lib.go", types+"func New() A { return 0 }\n")
	p.write("helpers.py", "def assist(): pass\n")
	p.wantCallers("A.Run", "main.go#main")
	p.wantCallers("assist", "app.py#start")

	p.write("lib/lib.go", types+"func New() B { return 0 }\n")
	p.wantCallers("A.Run")
	p.wantCallers("B.Run", "main.go#main")
	p.wantRebuilt()
}

func TestEachWorktreeSeesItsOwnFiles(t *testing.T) {
	main := newRepository(t, small)
	beside, inside := filepath.Join(filepath.Dir(main.root), "beside"), main.path(".claude/worktrees/x")
	main.wantCallers("Aa", "main.go#main")
	main.git("worktree", "add", "-q", beside)
	main.git("worktree", "add", "-q", inside)
	bare, ofBare := filepath.Join(tempDir(t), "bare.git"), filepath.Join(tempDir(t), "of-bare")
	main.git("clone", "-q", "--bare", main.root, bare)
	main.at(bare).git("worktree", "add", "-q", ofBare)
	main.at(bare).git("worktree", "add", "-q", ofBare+"-sibling")
	main.workspaces.SetRoots([]string{main.root, ofBare + "-sibling"})

	trees := map[string]string{"beside": beside, "inside": inside, "ofBare": ofBare}
	for name, dir := range trees {
		main.at(dir).write(name+".go", caller(name, "Bb"))
	}
	for name, dir := range trees {
		main.at(dir).wantCallers("Bb", name+".go#"+name)
		main.at(filepath.Join(dir, "lib")).wantCallers("Bb", name+".go#"+name)
	}
	main.wantCallers("Bb")
	wantList(t, "the main checkout's files", main.files(), "go.mod", "lib/lib.go", "main.go")
}

func TestWritersAndReadersAtOnce(t *testing.T) {
	p := newRepository(t, small)
	var writers sync.WaitGroup
	for w := range 8 {
		writers.Go(func() {
			for i := range 25 {
				word := fmt.Sprintf("w%dn%dx", w, i)
				p.write(fmt.Sprintf("d%d/e%d/f.go", w, i%3), caller(word, "Bb"))
				if hits := p.search(search.Symbol, word); hits.Total != 1 {
					t.Errorf("%s has %d hits straight after its write", word, hits.Total)
				}
			}
		})
	}
	writers.Wait()
	if edges, _ := p.trace("Bb", protocol.Callers); len(edges) != 8*3 {
		t.Errorf("%d callers, want %d", len(edges), 8*3)
	}
}

func TestReplacedRootIsReadAgain(t *testing.T) {
	p := newProject(t, small)
	p.wantCallers("Aa", "main.go#main")
	check(t, os.Rename(p.root, p.root+"-old"))
	p.write("only.txt", "text")
	wantList(t, "files", p.files(), "only.txt")
	p.write("second.txt", "text")
	wantList(t, "files", p.files(), "only.txt", "second.txt")
}

func TestDownloadedDependencyIsNoticed(t *testing.T) {
	modules := tempDir(t)
	t.Setenv("GOMODCACHE", modules)
	p := newProject(t, `
-- go.mod --
module example.com/m

require example.org/Box v1.2.0
-- main.go --
package main

import box "example.org/Box"

type T int

func (T) Run() {}

func main() { box.Of(T(1)).Run() }
`)
	edges, unresolved := p.trace("T.Run", protocol.Callers)
	if len(edges) != 0 || len(unresolved) != 1 {
		t.Fatalf("without the dependency: %v, unresolved %v", edges, unresolved)
	}
	p.at(modules).write("example.org/!box@v1.2.0/box.go", "package box\n\nfunc Of[T any](v T) T { return v }\n")
	// The module cache is looked at once a second.
	for deadline := time.Now().Add(10 * time.Second); len(edges) == 0 && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		edges, _ = p.trace("T.Run", protocol.Callers)
	}
	p.wantCallers("T.Run", "main.go#main")
}
