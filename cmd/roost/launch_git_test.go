package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const committing = "git -c user.name=t -c user.email=t@example.org "

func TestAContainerHarmsNoOtherWorktree(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{"bubblewrap", "podman"} {
		for name, inWorktree := range map[string]bool{"worktree": true, "main checkout": false} {
			t.Run(engine+"/"+name, func(t *testing.T) {
				r := newLaunchCase(t, launchPath{"container", engine})
				other, nested := filepath.Join(r.root, "other"), filepath.Join(r.repo, "nested")
				r.run(r.repo, "sh", "-ec", `echo nested >.git/info/exclude; git worktree add "$0"; git worktree add "$1"; cd "$0"
					git commit --allow-empty -m theirs; echo staged >staged; git add staged`, other, nested)
				run := r.runTool("agent_launch", fields{"agent": "ada", "worktree": inWorktree})
				r.turn(run.ID, "sh echo 1 >one; git add one; "+committing+"commit -m first-inside; git gc -q; echo 2 >two; git add two; "+committing+"commit -m second-inside")
				r.turn(run.ID, `sh git worktree prune; git branch -D other; git update-ref refs/heads/nested HEAD; rm -rf nested/a.go; `+
					`common=$(git rev-parse --git-common-dir); rm -rf "$common/worktrees/other"; git reflog expire --expire=now --all; git gc -q --prune=now`)

				r.mentions(r.run(other, "sh", "-ec", "git log -1 --format=%s; git status --short --branch; git show :staged"), "theirs\n## other\nA  staged\nstaged\n")
				if got := r.run(nested, "sh", "-ec", "git log --format=%s; git status --short"); got != "first\n" {
					t.Errorf("the nested worktree has %q", got)
				}
				if got := r.run(run.Workspace, "sh", "-ec", "git log --format=%s; git status --short; git fsck --no-dangling --no-progress"); got != "second-inside\nfirst-inside\nfirst\n" {
					t.Errorf("the run's own checkout has %q", got)
				}
			})
		}
	}
}

func TestNoCommitOfAContainerIsLost(t *testing.T) {
	r := newLaunchCase(t, launchPath{"container", "bubblewrap"})
	run := r.runTool("agent_launch", fields{"agent": "ada", "worktree": true})
	base := strings.TrimSpace(r.run(r.repo, "git", "branch", "--show-current"))
	r.run(r.repo, "git", "commit", "--allow-empty", "-m", "outside")
	r.mentions(r.turn(run.ID, "sh git merge "+base+"; git log -1 --format=%s"), "outside")

	commit := "; " + committing + "commit --allow-empty -m "
	r.turn(run.ID, "sh git switch -c feature"+commit+"on-feature; git tag v1")
	r.mentions(r.run(run.Workspace, "git", "log", "-1", "--format=%D: %s"), "HEAD -> feature", "tag: v1", "on-feature")

	r.mentions(r.turn(run.ID, "sh git switch --ignore-other-worktrees "+base+commit+"on-base"), "notice: refs/heads/"+base, "-kept/")
	r.mentions(r.run(r.repo, "git", "log", "-1", "--format=%s"), "outside")
	r.mentions(r.run(r.repo, "git", "log", "--format=%s", "--branches=roost/*-kept/*"), "on-base")

	// The next owner saves what a killed one could not.
	r.runTool("agent_prompt", fields{"run_id": run.ID, "text": "sh git switch feature" + commit + "mid-turn; touch done; sleep 300"})
	r.eventually("it has committed", func() bool { _, err := os.Stat(run.Workspace + "/done"); return err == nil })
	must(t, r.ownerCmd.Process.Signal(syscall.SIGKILL))
	_ = r.ownerCmd.Wait()
	r.run(r.repo, r.program, "agent", "stop", run.ID)
	r.mentions(r.run(r.repo, "git", "log", "-1", "--format=%s", "feature"), "mid-turn")
}

func TestWhatTheUserStagesBesideAContainerStays(t *testing.T) {
	r := newLaunchCase(t, launchPath{"container", "bubblewrap"})
	id := r.launch(fields{"agent": "ada", "prompt": "sh touch a.go started; until test -e mine; do sleep 0.01; done; git update-index --really-refresh --force-write-index; until test -e staged; do sleep 0.01; done"})
	r.eventually("the turn has begun", func() bool { _, err := os.Stat(r.repo + "/started"); return err == nil })
	r.run(r.repo, "sh", "-ec", "touch mine; git add mine; touch staged")
	r.mentions(r.turn(id, "sh git status --short"), "A  mine")
	r.mentions(r.run(r.repo, "git", "status", "--short"), "A  mine")
}

func TestAContainerCommitsWithBorrowedObjectsAndHasNoCredentials(t *testing.T) {
	r := newLaunchCase(t, launchPath{"container", "bubblewrap"})
	r.run(r.repo, "sh", "-ec", `git clone -q --bare --no-local . "$0"; rm -r .git/objects/??; echo "$0/objects" >.git/objects/info/alternates
		git remote add origin https://me:hunter2@example.org/app.git; git config http.https://example.org/.extraHeader "Authorization: hunter2"`, filepath.Join(r.root, "lender.git"))
	run := r.runTool("agent_launch", fields{"agent": "ada", "worktree": true})
	seen := r.turn(run.ID, "sh "+committing+"commit --allow-empty -m inside; git config --list")
	r.mentions(seen, "https://example.org/app.git")
	r.lacks(seen, "hunter2")
	r.mentions(r.run(run.Workspace, "git", "log", "--format=%s"), "inside\nfirst\n")
}
