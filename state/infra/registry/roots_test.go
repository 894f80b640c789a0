package registry_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

func (f *fixture) runtime() (_ registry.Runtime, rootsFile string) {
	dir := f.dir("runtime")
	return registry.Runtime(dir), filepath.Join(dir, "ingest_roots.json")
}

func equal(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: %q, want %q", what, got, want)
	}
}

func TestSyncSeesEachWayOfSavingAtOnce(t *testing.T) {
	f := newFixture(t)
	runtime, file := f.runtime()
	a, b := f.dir("a 日本"), f.dir("b 日本")
	var applied []string
	follower := runtime.Follow(func(roots []string) { applied = roots })
	expect := func(what string, want ...string) {
		t.Helper()
		if roots := follower.Sync(); roots.Broken != nil {
			t.Errorf("%s: %v", what, roots.Broken)
		}
		equal(t, what, applied, want...)
	}

	f.write(file, nil)
	expect("a new, empty file")
	f.write(file, fmt.Appendf(nil, "\ufeff[\r\n  %q\r\n]\r\n", a))
	expect("a byte order mark and CRLF", a)
	for range 50 {
		for _, root := range []string{a, b} {
			f.writeJSON(file, []string{root})
			expect("in place, at the same size, in the same instant", root)
		}
	}
	f.writeJSON(file+"~", []string{b, a + "/", a})
	must(t, os.Rename(file+"~", file))
	expect("replaced by rename", b, a)
	must(t, os.Remove(file))
	expect("deleted")
}

func TestABrokenEditKeepsTheLastGoodListAndIsNeverOverwritten(t *testing.T) {
	for content, cause := range map[string]string{"[\n\"/a\",\n]": "line 3", `{"roots": []}`: "object", `[1]`: "number", "null": "null", " \n": "empty"} {
		f := newFixture(t)
		runtime, file := f.runtime()
		good := f.dir("good")
		must(t, runtime.Declare(t.Context(), good))
		f.write(file, []byte(content))

		roots := runtime.Roots()
		equal(t, content, roots.Paths, good)
		mentions(t, roots.Problem(), file, cause)
		if err := runtime.Declare(t.Context(), f.dir("new")); err == nil || protocol.AsRefusal(err).Code != protocol.Conflict {
			t.Errorf("%s: declaring gave %v", content, err)
		}
		if data, _ := os.ReadFile(file); string(data) != content {
			t.Errorf("%s was overwritten with %s", content, data)
		}
	}
}

func TestEditsAreAppliedWithNoCallToPromptIt(t *testing.T) {
	f := newFixture(t)
	runtime, file := f.runtime()
	applied := make(chan []string, 16)
	follower := runtime.Follow(func(roots []string) { applied <- roots })
	<-applied
	ctx, cancel := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() { follower.Watch(ctx) })
	defer watching.Wait()
	defer cancel()

	for _, want := range [][]string{{f.dir("a")}, {f.dir("a"), f.dir("b")}, {}} {
		f.writeJSON(file, want)
		eventually(t, "the edit is applied", func() bool { return len(applied) > 0 })
		equal(t, "applied", <-applied, want...)
	}
}

func TestConcurrentDeclarationsAreAllKept(t *testing.T) {
	f := newFixture(t)
	runtime, file := f.runtime()
	f.writeJSON(file, []string{"/by/hand"})
	var writers sync.WaitGroup
	for i := range 16 {
		declare := runtime.Declare
		if i%2 == 0 {
			declare = runtime.DeclareAutomatically
		}
		writers.Go(func() {
			if err := declare(t.Context(), fmt.Sprint("/root/", i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if roots := runtime.Roots(); len(roots.Paths) != 17 || len(roots.Automatic) != 8 || roots.Paths[0] != "/by/hand" {
		t.Errorf("got %+v", roots)
	}
}

func TestAPathThatJSONWouldMangleIsRefused(t *testing.T) {
	runtime, _ := newFixture(t).runtime()
	if err := runtime.Declare(t.Context(), "/caf\xe9"); err == nil || len(runtime.Roots().Paths) > 0 {
		t.Errorf("got %v, and the roots %q", err, runtime.Roots().Paths)
	}
}

func TestEditsGoThroughASymlinkAndMatchAnySpelling(t *testing.T) {
	f := newFixture(t)
	runtime, file := f.runtime()
	repo, dotfile := f.dir("repo"), filepath.Join(f.dir("dotfiles"), "roots.json")
	f.writeJSON(dotfile, []string{repo + "/", "/gone"})
	must(t, os.Symlink(dotfile, file))

	must(t, runtime.Declare(t.Context(), repo))
	equal(t, "after declaring again", runtime.Roots().Paths, repo+"/", "/gone")
	for _, root := range []string{repo, "/gone"} {
		if dropped, err := runtime.Drop(t.Context(), root); !dropped || err != nil {
			t.Errorf("drop %s: %v, %v", root, dropped, err)
		}
	}
	if data, _ := os.ReadFile(dotfile); string(data) != "[]\n" {
		t.Errorf("the link's target holds %q", data)
	}
}

func TestAutomaticRootsGiveWayAndAreWithdrawn(t *testing.T) {
	f := newFixture(t)
	covered, gone, kept, promoted := f.dir("src/covered"), f.dir("gone"), f.dir("kept"), f.dir("src/promoted")
	auto := f.owner(fields{"auto_started": true}, "/by/hand/and/missing")
	for _, root := range []string{covered, gone, kept, promoted} {
		must(t, auto.DeclareAutomatically(t.Context(), root))
	}
	must(t, auto.Declare(t.Context(), promoted))
	must(t, os.Remove(gone))
	hand := f.owner(nil, f.dir("src"))
	f.owner(fields{"channel": "dev"}, kept)

	f.finds(covered, "", hand, byCoverage)
	f.refuses(promoted, "", protocol.AmbiguousOwner) // the user's own doing

	self, _ := f.Holder(auto)
	withdrawn, err := f.Withdraw(t.Context(), self.Instance, "/no-home")
	must(t, err)
	equal(t, "withdrawn", withdrawn, covered, gone)
	equal(t, "left", auto.Roots().Paths, "/by/hand/and/missing", kept, promoted)
}

func TestWhatIsDeclaredForAPlace(t *testing.T) {
	f := newFixture(t)
	home, repo := f.repo("home"), f.repo("repo")
	worktree, ofHome, impostor := filepath.Join(f.root, "tree"), filepath.Join(f.root, "dotfiles"), f.dir("impostor")
	f.git(repo, "worktree", "add", worktree)
	f.git(home, "worktree", "add", ofHome)
	f.write(filepath.Join(impostor, ".git"), []byte("gitdir: fake"))
	f.write(filepath.Join(impostor, "fake/commondir"), []byte(filepath.Join(repo, ".git")))

	for dir, want := range map[string]string{
		f.dir("repo/sub"): repo, f.dir("tree/sub"): repo, f.dir("home/plain"): f.dir("home/plain"),
		home: "", "/": "", ofHome: ofHome, impostor: impostor,
	} {
		if got := registry.Repository(registry.Around(dir, home), home); got != want {
			t.Errorf("%s: %q, want %q", dir, got, want)
		}
	}
}
