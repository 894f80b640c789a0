package code_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/search"
)

func (p *project) wantSkipped(path, reason string) {
	p.t.Helper()
	skipped := p.status().Skipped
	if !slices.ContainsFunc(skipped, func(s protocol.Skipped) bool { return s.Path == path && strings.Contains(s.Reason, reason) }) {
		p.t.Errorf("%s is not skipped for %q: %+v", path, reason, skipped)
	}
}

func TestFilesAreThoseOfGit(t *testing.T) {
	p := newRepository(t, `
-- build/tracked.py --
def built(): pass
-- deploy/run.py --
-- vendor/x/x.go --
package x
-- generated/big.go --
package big
`)
	outside := newRepository(t, "-- secret.txt --\nclassified\n")
	p.git("submodule", "-q", "add", outside.root, "sub")
	p.git("clone", "-q", outside.root, "nested")
	p.write(".gitignore", "# outputs\r\nbuild/\r\nnode_modules\r\n")
	p.write(".roostignore", "\uFEFFgenerated/\n")
	p.write("build/output.py", "")
	p.write("node_modules/dep/index.js", "")
	p.write("untracked.txt", "")
	check(t, os.Symlink("loop", p.path("loop")))
	check(t, os.Symlink(".", p.path("deploy/again")))
	check(t, os.Symlink(outside.root, p.path("out")))
	check(t, os.Symlink(outside.path("secret.txt"), p.path("out.txt")))
	check(t, syscall.Mkfifo(p.path("pipe.go"), 0o644))
	check(t, syscall.Mkfifo(p.path("deploy/.gitignore"), 0o644))

	wantList(t, "files", p.files(), ".gitignore", ".gitmodules", ".roostignore", "build/tracked.py", "deploy/run.py", "untracked.txt", "vendor/x/x.go")
	p.wantSkipped("out.txt", "symbolic link")
	p.wantSkipped("pipe.go", "not a regular file")
	if hits := p.search(search.Text, "classified"); hits.Total != 0 {
		t.Errorf("read outside the root: %+v", hits)
	}
	for _, path := range []string{"out.txt", "out/secret.txt", "../x.go", outside.path("secret.txt"), "/etc/passwd:1", "../project-2/a.go#F"} {
		if refusal := p.refusal(path); refusal.Code != protocol.Forbidden {
			t.Errorf("%s: %v, want forbidden", path, refusal)
		}
	}
	for _, own := range []string{"nested", "sub"} {
		wantList(t, "files of "+own, p.at(p.path(own)).files(), "secret.txt")
	}
}

func TestIgnoreRulesApplyAtOnce(t *testing.T) {
	p := newRepository(t, "-- a.txt --\n")
	p.write("logs/x.log", "")
	has := func(want bool) {
		t.Helper()
		if got := slices.Contains(p.files(), "logs/x.log"); got != want {
			t.Errorf("indexed: %v, want %v", got, want)
		}
	}
	has(true)
	p.write(".gitignore", "*.log\n")
	has(false)
	p.write("logs/.gitignore", "!x.log\n")
	has(true)
	p.write(".git/info/exclude", "logs\n")
	has(false)
	p.git("add", "-f", "logs/x.log")
	has(true)
	p.git("rm", "-qf", "--cached", "logs/x.log")
	has(false)
	p.write(".git/info/exclude", "")
	has(true)

	user := p.at(tempDir(t))
	user.write("ignore", "/logs/\n")
	p.git("config", "core.excludesFile", user.path("ignore"))
	has(false)
	user.write("ignore", "")
	has(true)

	user.write("other", "/logs/\n")
	hiding := "[core]\nexcludesFile = " + user.path("other") + "\n"
	p.git("config", "include.path", "included")
	has(true)
	p.write(".git/included", hiding)
	has(false)
	p.write(".git/included", "")
	has(true)
	p.git("config", "extensions.worktreeConfig", "true")
	has(true)
	p.write(".git/config.worktree", hiding)
	has(false)
	p.git("config", "--worktree", "core.excludesFile", "")
	has(true)

	p.at(p.path("logs")).git("init", "-q")
	has(false)
	check(t, os.RemoveAll(p.path("logs/.git")))
	has(true)
}

func TestRepositoryRunsNoProgram(t *testing.T) {
	p := newRepository(t, small+"-- .gitattributes --\n* filter=evil diff=evil\n")
	p.close()
	evidence := filepath.Join(tempDir(t), "ran")
	p.write(".git/evil", "#!/bin/sh\ntouch "+evidence+"\n")
	check(t, os.Chmod(p.path(".git/evil"), 0o755))
	for _, key := range []string{"core.fsmonitor", "core.pager", "pager.ls-files", "pager.config", "filter.evil.clean", "diff.evil.textconv", "core.sshCommand"} {
		p.git("config", key, p.path(".git/evil"))
	}
	p.open()
	p.write("main.go", caller("main", "Bb"))
	p.wantCallers("Bb", "main.go#main")
	p.settle()
	if _, err := os.Stat(evidence); err == nil {
		t.Fatal("the repository's configuration ran a program")
	}
	p.git("ls-files")
	if _, err := os.Stat(evidence); err != nil {
		t.Fatal("the control failed: plain git did not run it either")
	}
}

func TestOnlyDeclaredRootsAreShown(t *testing.T) {
	p := newRepository(t, small)
	scratch := p.at(p.root + "-scratch")
	scratch.write("x.txt", "")
	refused := func(dir string, want protocol.Code) {
		t.Helper()
		if _, err := p.workspaces.View(dir); err == nil || protocol.AsRefusal(err).Code != want {
			t.Errorf("%q: %v, want %s", dir, err, want)
		}
	}
	refused(scratch.root, protocol.Forbidden)
	refused(filepath.Dir(p.root), protocol.Forbidden)
	refused(p.path("absent"), protocol.NoWorkspace)
	refused("", protocol.NoWorkspace)

	p.workspaces.SetRoots([]string{p.path("lib"), scratch.root, os.Getenv("HOME")})
	wantList(t, "a declared subfolder", p.at(p.path("lib")).files(), "lib.go")
	wantList(t, "a folder without git", scratch.files(), "x.txt")
	refused(p.root, protocol.Forbidden)
	refused(os.Getenv("HOME"), protocol.NoWorkspace)
	refused("/", protocol.NoWorkspace)
}

func TestRuntimeRootInsideACheckoutIsHidden(t *testing.T) {
	p := newRepository(t, "-- a.txt --\n")
	p.close()
	p.runtime = p.path(".roost")
	p.write(".roost/http-auth-token-v1", "secret")
	p.open()
	wantList(t, "files", p.files(), "a.txt")
}
