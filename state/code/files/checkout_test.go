package files

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/roost/roost/state/infra/registry"
)

// A follower keeps the list of a checkout's files as a view does.
type follower struct {
	*testing.T
	*Checkout
	files map[string]bool
}

func follow(t *testing.T, root string) *follower {
	location, _ := registry.Checkout(root)
	f := &follower{t, Open(Config{Root: root, Location: location, Scratch: t.TempDir()}), map[string]bool{}}
	t.Cleanup(f.Close)
	return f
}

func (f *follower) update() error {
	pending, err := f.Barrier(f.Context())
	if check(f, err); !pending {
		return nil
	}
	changes, err := f.Scan(f.Context())
	for _, path := range changes.Removed {
		delete(f.files, path)
	}
	for _, path := range changes.Touched {
		f.files[path] = true
	}
	return err
}

func (f *follower) wants(want ...string) {
	f.Helper()
	check(f, f.update())
	if got := slices.Sorted(maps.Keys(f.files)); !slices.Equal(got, want) {
		f.Errorf("the files are %q, want %q", got, want)
	}
}

// settle waits until no stamp is too young to be trusted, since those are read again anyway.
func (f *follower) settle() {
	for _ = f.update(); ; _ = f.update() {
		s := f.settings.Load()
		if !s.index.changed() && !s.configs.Outdated() && !slices.ContainsFunc(s.outer, outerRules.changed) {
			return
		}
	}
}

func TestAFailureOfGitIsNotRemembered(t *testing.T) {
	root := newRepository(t)
	write(t, root+"/.gitignore", "*.gen\n")
	write(t, root+"/tracked.gen", "")
	write(t, root+"/secret", "")
	write(t, root+"/.git/mine", "secret\n")
	runGit(t, root, "", "add", "--force", "tracked.gen")
	runGit(t, root, "", "config", "core.excludesFile", root+"/.git/mine")
	path := os.Getenv("PATH")

	t.Setenv("PATH", "")
	f := follow(t, root)
	if f.settle(); f.update() == nil {
		t.Error("the scan does not say that git failed")
	}
	t.Setenv("PATH", path)
	f.wants(".gitignore", "tracked.gen")

	// What git said before stands while it fails.
	runGit(t, root, "", "add", ".gitignore")
	runGit(t, root, "", "config", "user.name", "t")
	t.Setenv("PATH", "")
	if f.update() == nil || !f.files["tracked.gen"] || f.files["secret"] {
		t.Errorf("the files are %v", f.files)
	}
}

func withoutDescriptors(t *testing.T, work func()) {
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
	defer func() { check(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }()
	work()
}

func TestALackOfDescriptorsIsNotRemembered(t *testing.T) {
	root := newRepository(t)
	write(t, root+"/old/a", "")
	f := follow(t, root)
	f.settle()
	write(t, root+"/new/b", "")
	write(t, root+"/.gitignore", "secret\n")
	write(t, root+"/old/secret", "")
	withoutDescriptors(t, func() {
		if f.update() == nil || !f.files["old/a"] {
			t.Errorf("the scan reports no error, or has lost files: %v", f.files)
		}
	})
	f.wants(".gitignore", "new/b", "old/a")

	var late *Checkout
	cfg := f.cfg
	withoutDescriptors(t, func() { late = Open(cfg) })
	defer late.Close()
	if (&follower{t, late, map[string]bool{}}).wants(".gitignore", "new/b", "old/a"); late.source.failure() != f.source.failure() {
		t.Errorf("it still sweeps, because %s", late.source.failure())
	}
}

func TestOnlyARealRepositoryHidesItsFolder(t *testing.T) {
	root := newRepository(t)
	write(t, root+"/empty/a", "")
	check(t, os.Mkdir(root+"/empty/.git", 0o700))
	write(t, root+"/orphan/b", "")
	write(t, root+"/orphan/.git", "gitdir: ../.git/modules/gone\n")
	f := follow(t, root)
	f.settle()
	f.wants("empty/a", "orphan/b")
	if around := registry.Around(root+"/empty", ""); around.Root != root {
		t.Errorf("the checkout around it is %s", around.Root)
	}
	runGit(t, root+"/empty", "", "init", "--quiet")
	f.wants("orphan/b")
	check(t, os.Remove(root+"/empty/.git/HEAD"))
	f.wants("empty/a", "orphan/b")
}

func TestExplainAgreesWithTheScan(t *testing.T) {
	root := newRepository(t)
	write(t, root+"/.gitignore", "# outputs\nbuild/\n*.log\n")
	write(t, root+"/a/.gitignore", "!keep.log\n")
	write(t, root+"/a/.roostignore", "\n/gen\n")
	write(t, root+"/.git/info/exclude", "mine\n")
	reasons := map[string]string{
		"a/new.go": "no ignore rule", "a/keep.log": "no ignore rule", "a/x.log": `"*.log" at .gitignore:3`,
		"build/out/x": `"build/" at .gitignore:2`, "build/kept": "git tracks it, although", "a/gen/x": `"/gen" at a/.roostignore:2`,
		"a/mine": ".git/info/exclude:1", "sub/x": "sub/ is a submodule", ".git/x": "own files",
	}
	for path := range reasons {
		write(t, filepath.Join(root, path), "")
	}
	runGit(t, root, "", "add", "--force", "build/kept", "a/gen/x")
	runGit(t, root+"/sub", "", "init", "--quiet")
	check(t, os.Symlink("a", root+"/link"))
	reasons["link/new.go"], reasons["absent"] = "symbolic link", "no such file"
	f := follow(t, root)
	check(t, f.update())
	for path, want := range reasons {
		if included, reason, err := f.Explain(path); err != nil || included != f.files[path] || !strings.Contains(reason, want) {
			t.Errorf("%s: %v, %q, %v; want %q", path, included, reason, err, want)
		}
	}
	var ignored []string
	check(t, f.Ignored(t.Context(), func(rel, reason string) {
		if ignored = append(ignored, rel); !strings.Contains(reason, cmp.Or(reasons[rel], reasons[rel+"x"], "a known path")) {
			t.Errorf("%s is ignored because %s", rel, reason)
		}
	}))
	if want := []string{"a/gen/", "a/mine", "a/x.log", "build/out/", "sub/"}; !slices.Equal(ignored, want) {
		t.Errorf("ignored are %q, want %q", ignored, want)
	}
}
