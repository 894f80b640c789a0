package worktree

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/state/infra/registry"
)

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// added returns a worktree of a new repository, on which setup was run.
func added(t *testing.T, setup string) Worktree {
	t.Setenv("HOME", t.TempDir())
	dir := t.TempDir()
	shell(t, dir, `git init -q; git config user.name t; git config user.email t@example.org
		echo one >a; echo '*.log' >.gitignore; echo 'a filter=sly' >.gitattributes; git add .; git commit -qm first
		`+setup)
	origin, err := registry.Locate(dir, "/")
	if err != nil {
		t.Fatal(err)
	}
	w, err := Add(t.Context(), origin, t.TempDir(), "run", "", "")
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestWorkIsKept(t *testing.T) {
	const commit = "echo two >a; git commit -qam second"
	for name, c := range map[string]struct{ work, origin, kept string }{
		"untouched":            {"test $(cat a) = one", "", ""},
		"merged":               {commit, "git merge -q roost/run", ""},
		"the origin moved off": {"", "git checkout -q --orphan other; git commit -qm other", ""},
		"edited":               {"echo two >a", "", "uncommitted"},
		"untracked, unshown":   {"touch b", "git config status.showUntrackedFiles no", "uncommitted"},
		"ignored":              {"touch notes.log", "", "uncommitted"},
		"committed":            {commit, "", "not merged"},
		"committed, detached":  {"git checkout -q --detach; " + commit, "", "not merged"},
		"overlooked":           {"git update-index --assume-unchanged a; echo two >a", "", "uncommitted"},
		"left on no branch":    {"git checkout -q --detach; " + commit + "; git checkout -q -", "", "not merged"},
		"amended and merged":   {commit + "; git commit -q --amend -m again", "git merge -q roost/run", ""},
		"committed, then left": {commit + "; git checkout -q HEAD~", "", "not merged"},
	} {
		t.Run(name, func(t *testing.T) {
			w := added(t, "")
			shell(t, w.Dir, c.work)
			shell(t, w.Origin.Root, c.origin)
			err := w.Remove(t.Context())
			_, missing := os.Stat(w.Dir)
			branch := shell(t, w.Origin.Root, "git branch --list "+w.Branch)
			if c.kept == "" && (err != nil || missing == nil || branch != "") {
				t.Errorf("it should be gone: %v, branch %q", err, branch)
			}
			if c.kept != "" && (err == nil || !strings.Contains(err.Error(), c.kept) || missing != nil || branch == "") {
				t.Errorf("it should be kept as %s: %v, %v, branch %q", c.kept, err, missing, branch)
			}
		})
	}
}

func TestDiscardTellsWorkFromWhatCanBeMadeAgain(t *testing.T) {
	const (
		setup = `git config --global protocol.file.allow always; git config --global user.name t; git config --global user.email t@example.org
			git clone -q . ~/lib; git submodule -q add ~/lib lib; mkdir bin; touch bin/run; echo /vendor >>.gitignore; git add .; git commit -qm second`
		inLib = "git submodule -q update --init; cd lib; "
	)
	w := added(t, setup)
	for _, c := range []struct{ work, kept string }{
		{"mkdir -p build/x bin/node_modules; touch build/x/a.log bin/node_modules/a.log", ""},
		{"touch bin/notes.log", "bin/notes.log"},
		{"mkdir -p data/out; touch data/out/a.log", "data/out/a.log"},
		{"git clone -q ~/lib vendor/fork", "vendor/fork/"},
		{"touch lib/unseen", "submodule"},
		{"rm lib/unseen; " + inLib, ""},
		{inLib + "echo two >a", "submodule"},
		{inLib + "git stash -q", "submodule"},
		{inLib + "git stash pop -q; git commit -qam second; cd ..; git commit -qam third", "submodule"},
	} {
		shell(t, w.Dir, "git clean -qffdx; "+c.work)
		if err := w.CheckDiscard(t.Context()); (err == nil) != (c.kept == "") || err != nil && !strings.Contains(err.Error(), c.kept) {
			t.Errorf("%s: got %v, want %q", c.work, err, c.kept)
		}
	}
	if _, _, err := w.Discard(t.Context(), true); err == nil {
		t.Error("force removed the only copy of a submodule's commit")
	}
}

func TestForceKeepsWhatIsStagedOrPutAside(t *testing.T) {
	w := added(t, "")
	shell(t, w.Dir, `touch b; git add b; git commit -qm second; echo aside >a; ! git rebase -q --autostash --exec false HEAD~
		echo staged >c; git add c; echo later >c`)
	commit, _, err := w.Discard(t.Context(), true)
	if err != nil {
		t.Fatal(err)
	}
	kept := shell(t, w.Origin.Root, "git log -m -p "+commit)
	for _, line := range []string{"+aside", "+staged", "+later"} {
		if !strings.Contains(kept, line) {
			t.Errorf("%s is not in\n%s", line, kept)
		}
	}
}

func TestTheRepositoryRunsNothing(t *testing.T) {
	ran := filepath.Join(t.TempDir(), "ran")
	w := added(t, `printf '#!/bin/sh\necho $0 >>`+ran+`; exit 0\n' >.git/sly; chmod +x .git/sly
		for hook in post-checkout reference-transaction post-index-change; do cp .git/sly .git/hooks/$hook; done
		git config hook.sly.command $PWD/.git/sly
		for event in post-checkout reference-transaction post-index-change; do git config --add hook.sly.event $event; done
		git config core.fsmonitor $PWD/.git/sly
		for key in smudge clean; do git config -f .git/more filter.sly.$key $PWD/.git/sly; done
		git config -f .git/more filter.sly.required true
		git config 'includeIf.onbranch:roost/*.path' more`)
	shell(t, w.Dir, "test $(cat a) = one; touch -t 200101010000 a") // which makes git read it again
	if err := w.Remove(t.Context()); err != nil {
		t.Error(err)
	}
	if programs, err := os.ReadFile(ran); err == nil {
		t.Fatalf("these ran:\n%s", programs)
	}
	shell(t, w.Origin.Root, "git worktree add -q -b roost/plain "+w.Dir+"; grep -q git/sly "+ran+"; grep -q post-checkout "+ran)
}
