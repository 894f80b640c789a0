package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/roost/roost/protocol"
)

const commitAll = "; git add -A; " + committing + "commit -qm Work"

// task launches ada on a branch, has it run some commands, and returns its run.
func (r launchCase) task(branch, script string) protocol.Run {
	r.Helper()
	run := r.runTool("agent_launch", fields{"agent": "ada", "branch": branch})
	r.turn(run.ID, "sh "+script)
	return run
}

// fails runs a subcommand that must exit with an error, and returns what it printed.
func (l *launchClient) fails(args ...string) string {
	l.Helper()
	out, err := l.command(l.repo, l.program, args...).CombinedOutput()
	if err == nil {
		l.Fatalf("roost %v did not fail:\n%s", args, out)
	}
	return string(out)
}

func (l *launchClient) git(args ...string) string {
	l.Helper()
	return strings.TrimSpace(l.run(l.repo, "git", args...))
}

func (l *launchClient) expectNoWorktrees() {
	l.Helper()
	if left := l.git("worktree", "list") + "\n" + l.git("branch"); strings.Count(left, "\n") != 1 {
		l.Errorf("there is left:\n%s", left)
	}
}

func TestThreeAgentsWithCollidingTasksReachAMainThatBuilds(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.run(r.repo, "sh", "-ec", "git branch -M main; printf 'module a\\n\\ngo 1.22\\n' >go.mod; echo '# Changes' >CHANGES.md; echo build >.gitignore"+commitAll)
	ask := func(agent, script string) string {
		r.roost("agent", "prompt", agent, "sh "+script)
		return r.roost("agent", "output", agent, "--wait-s", "20")
	}
	for agent, task := range map[string]string{
		"ada": "perl -pi -e 's/Callee\\(\\) {/Callee(int) {/; s/{ Callee\\(\\)/{ Callee(1)/' a.go; echo 'A number.' >>CHANGES.md; mkdir build; touch build/out",
		"bob": "printf 'package a\\n\\nfunc Again() { Callee() }\\n' >b.go",
		"cyd": "printf 'package a\\n\\nfunc Other() {}\\n' >c.go; echo 'Another function.' >>CHANGES.md",
	} {
		if agent != "ada" {
			r.roost("agent", "create", agent, "--provider", "mine")
		}
		r.roost("agent", "launch", agent, "--branch", agent)
		ask(agent, task+commitAll)
	}
	r.mentions(r.roost("peers"), "could land on main now; is in the way of bob, cyd", "conflict in CHANGES.md", "b.go#Again newly uses it here, so the merge breaks")
	r.mentions(r.roost("land", "ada"), "landed ada on main", "worktree and branch are removed", "will hear why: ", "bob", "cyd")

	r.mentions(r.roost("agent", "runs"), "cannot land on main yet: it conflicts with main", "cannot land on main yet: it would bring new problems")
	r.mentions(r.fails("land", "bob"), "b.go:3: not enough arguments")
	r.mentions(r.fails("land", "cyd"), "CHANGES.md:2: conflict")
	r.mentions(ask("bob", "$ROOST_BIN status"), "overlap: main changes the signature of a.go#Callee, and your b.go#Again has a new use of it, so the merge breaks")
	r.mentions(ask("cyd", "$ROOST_BIN check --with main || true"), "overlap: main conflicts with your work in CHANGES.md", "would fail")
	ask("bob", committing+"merge -q --no-edit main; perl -pi -e 's/Callee\\(/Callee(2/' b.go"+commitAll)
	ask("cyd", committing+"merge -q main; perl -ni -e 'print unless /^[<=>]{7}/' CHANGES.md"+commitAll)
	r.mentions(r.roost("land", "bob", "--squash"), "removed")
	var landed protocol.Landed
	if r.tool("land", fields{"worktree": "cyd"}, &landed); landed.Commit != r.git("rev-parse", "main") || !landed.Removed {
		t.Errorf("got %+v", landed)
	}

	r.expectNoWorktrees()
	r.mentions(r.git("show", "main:CHANGES.md", "main:b.go", "main:c.go"), "A number.", "Another function.", "Callee(2)", "Other()")
	build := exec.CommandContext(t.Context(), "go", "build", ".")
	build.Dir = r.repo
	if out, err := build.CombinedOutput(); err != nil {
		t.Errorf("main does not build: %v\n%s", err, out)
	}
}

func TestLandRunsHooksAsTheUserAndUndoesWhatTheyRefuse(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	run := r.task("one", "echo 1 >one"+commitAll)
	r.run(r.repo, "sh", "-ec", "touch later"+commitAll+"; echo '// Unsaved.' >>a.go")
	hook := filepath.Join(r.repo, ".git/hooks/commit-msg")
	r.put(hook, "#!/bin/sh\necho \"the hook says ${IN_THE_SHELL:-no}\" | tee -a \"$1\"; test -n \"$IN_THE_SHELL\"\n")
	must(t, os.Chmod(hook, 0o700))
	before := r.git("rev-parse", "HEAD")
	for _, args := range [][]string{{"land", "one"}, {"land", "one", "--squash"}} {
		r.mentions(r.fails(args...), "is as it was", "the hook says no")
		if status := r.git("status", "--porcelain"); status != "M a.go" || r.git("rev-parse", "HEAD") != before {
			t.Errorf("%v left %q", args, status)
		}
	}

	// One that stages the user's work, and then formats a merged file.
	formatter := filepath.Join(r.repo, ".git/hooks/prepare-commit-msg")
	r.put(formatter, "#!/bin/sh\ngit add -u; echo formatted >>one; exit 1\n")
	must(t, os.Chmod(formatter, 0o700))
	for _, args := range [][]string{{"land", "one"}, {"land", "one", "--squash"}} {
		_, rest, _ := strings.Cut(r.fails(args...), "`git show ")
		saved, _, _ := strings.Cut(rest, "`")
		r.mentions(r.git("show", saved), "+formatted")
		if status := r.git("status", "--porcelain"); status != "M a.go" || r.git("diff", "--cached") != "" {
			t.Errorf("%v left %q", args, status)
		}
	}
	must(t, os.Remove(formatter))

	r.runTool("agent_prompt", fields{"run_id": run.ID, "text": "sh until test -e '" + r.home + "/go'; do sleep 0.01; done; echo .env >>$(git rev-parse --git-path info/exclude); touch .env"})
	r.mentions(r.fails("land", "one"), run.ID+" is in a turn")
	r.mentions(r.fails("discard", "one"), run.ID+" is at work")
	r.put(filepath.Join(r.home, "go"), "")
	r.runTool("agent_output", fields{"run_id": run.ID, "wait_s": 20})
	r.mentions(r.carrying("IN_THE_SHELL=yes").run(r.repo, r.program, "land", "one"), "landed one", `is kept`, `git ignores, such as ".env"`)
	r.mentions(r.git("log", "-1"), "Merge branch 'one'", "the hook says yes")
}

func TestLandTellsAFilteredFileFromAChangedOne(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.run(r.repo, "sh", "-ec", "git config filter.up.clean 'tr a-z A-Z'; git config filter.up.smudge 'tr A-Z a-z'; echo 'big filter=up' >.gitattributes; echo one >big"+commitAll)
	r.task("one", "echo TWO >big"+commitAll)
	r.put(filepath.Join(r.repo, "big"), "own\n")
	r.mentions(r.fails("land", "one"), "is as it was", "big")
	r.run(r.repo, "sh", "-ec", "grep -q own big; echo one >big")
	r.mentions(r.roost("peers"), "could land")
	r.mentions(r.roost("land", "one"), "landed one")
	r.run(r.repo, "grep", "-q", "two", "big")
}

func TestTwoThatBreakEachOtherNeverBothLand(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	names := []string{"one", "two"}
	for _, name := range names {
		r.task(name, "printf 'package a\\nfunc Twice() {}\\n' >"+name+".go"+commitAll)
	}
	outs := make([][]byte, len(names))
	var both sync.WaitGroup
	for i, name := range names {
		both.Go(func() { outs[i], _ = r.command(r.repo, r.program, "land", name).CombinedOutput() })
	}
	both.Wait()
	r.mentions(string(outs[0])+string(outs[1]), "landed ", "redeclared")
}

func TestARunLandsOnTheBranchThatItCameFrom(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.git("branch", "-M", "main")
	r.git("branch", "release")
	run := r.runTool("agent_launch", fields{"agent": "ada", "base": "release", "branch": "fix"})
	r.turn(run.ID, "sh touch fix"+commitAll)
	r.mentions(r.fails("land", "fix"), "no worktree has release checked out")
	r.git("switch", "release")
	r.mentions(r.roost("land", "fix"), "landed fix on release", "removed")
	r.lacks(r.git("ls-tree", "main"), "fix")
}

func TestDiscardLosesNothingEvenAfterARestart(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.task("squashed", "echo 1 >one"+commitAll+"; echo 2 >one"+commitAll)
	r.task("unmerged", "echo .env >.gitignore"+commitAll+"; echo loose >loose; echo ignored >.env; git update-index --assume-unchanged a.go; echo // overlooked >>a.go")
	must(t, r.ownerCmd.Process.Signal(syscall.SIGTERM))
	_ = r.ownerCmd.Wait()
	must(t, os.RemoveAll(filepath.Join(string(r.channel()), "runs")))
	r.mentions(r.fails("discard", "squashed"), "commits that are not merged")
	r.run(r.repo, "sh", "-ec", "git merge --squash squashed"+commitAll+"; echo 3 >one"+commitAll)
	r.mentions(r.roost("peers"), "discard removes it")
	r.lacks(r.roost("discard", "squashed"), "commit")

	r.mentions(r.fails("discard", "unmerged"), `uncommitted files, such as "loose"`)
	tip := r.git("rev-parse", "unmerged")
	_, rest, _ := strings.Cut(r.roost("discard", "unmerged", "--force"), "in the commit ")
	commit, _, _ := strings.Cut(rest, ",")
	r.expectNoWorktrees()
	r.run(r.repo, "sh", "-ec", "git reflog expire --expire=now --all; git prune")
	r.mentions(r.git("show", commit), "+loose", "+ignored", "+// overlooked")
	if parent := r.git("rev-parse", commit+"^"); parent != tip {
		t.Errorf("the work stands on %s, and the branch was at %s", parent, tip)
	}
}
