package peers_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
)

// landable returns two branches of a repository in which git can commit.
func landable(t *testing.T) (main, a, b checkout) {
	main, a, b = twoBranches(t)
	main.git("config", "user.name", "t")
	main.git("config", "user.email", "t@example.invalid")
	return main, a, b
}

// refuses checks that a call is refused for a reason, and leaves the checkout as it was.
func (d checkout) refuses(line, reason string) {
	d.Helper()
	state := func() string { return d.git("rev-parse", "HEAD") + d.git("status", "--porcelain") + d.git("diff") }
	before := state()
	if _, err := d.call(line); err == nil || !strings.Contains(err.Error(), reason) {
		d.Errorf("%s gave %v, want %q", line, err, reason)
	}
	if after := state(); after != before {
		d.Errorf("%s left %q, where there was %q", line, after, before)
	}
}

func TestPeersSaysWhoCouldLandAndLandAgrees(t *testing.T) {
	main, a, b := landable(t)
	const landA, landB = `land {"worktree": "a"}`, `land {"worktree": "b", "squash": true}`
	main.refuses(landA, "nothing that main lacks")
	main.refuses(`land {"worktree": "main"}`, "on main itself")
	main.refuses(`land {"worktree": "absent"}`, "not-found")

	a.edit("db/db.go", "Count()", "Count(int)")
	main.says("peers", "cannot land on main yet: it has uncommitted work in db/db.go")
	main.refuses(landA, "uncommitted work in db/db.go")
	a.commit()
	main.says("peers", "cannot land on main yet: it would bring new problems")
	main.refuses(landA, "db/db_test.go:10: not enough arguments")
	a.edit("db/db_test.go", "Count() }", "Count(1) }")
	a.commit()
	b.edit("app/app.go", "idle() {}", "idle() { db.Count() }")
	b.commit()
	main.says("peers", "could land on main now; is in the way of a", "could land on main now; is in the way of b")

	main.edit("db/db.go", "It is small", "It is large")
	main.refuses(landA, `uncommitted work in "db/db.go", which the merge changes`)
	main.says("peers", "cannot land on main yet: the checkout of main has uncommitted work in db/db.go", "could land on main now; is in the way of a")
	main.git("checkout", ".")
	main.git("switch", "-c", "aside")
	main.says("peers", "cannot land on main yet: no worktree has main checked out")
	main.refuses(landA, "no worktree has main checked out")
	main.git("switch", "main")
	main.edit("README.md", "# Shop", "# Store")
	main.git("add", ".")
	main.refuses(landA, "staged")
	main.git("reset")
	main.says(`land {"worktree": "a", "dry_run": true}`, "a could land on main now")
	landed := main.result(landA).Value.(protocol.Landed)
	if landed.Commit != a.git("rev-parse", "HEAD") || landed.Removed || strings.Join(landed.Blocked, " ") != "b" || main.git("status", "--porcelain") != "M README.md" {
		t.Errorf("got %+v", landed)
	}
	main.refuses(landB, "app/app.go:11: not enough arguments")

	// What is broken in b alone is right once it is merged.
	b.edit("app/app.go", "Count()", "Count(1)")
	b.commit()
	main.says("peers", "could land on main now\n")
	main.result(landB)
	if log := main.git("log", "-1", "--format=%p %B"); !strings.HasSuffix(log, landed.Commit[:7]+" Squash branch 'b'\n\n* Work\n* Work") {
		t.Errorf("got %q", log)
	}
	main.refuses(landB, "nothing that main lacks")
	main.refuses(`discard {"worktree": "b", "force": true}`, "roost did not make")
}

func TestAConflictDoesNotLand(t *testing.T) {
	main, a, _ := landable(t)
	a.edit("go.mod", "1.22", "1.23")
	a.commit()
	main.edit("go.mod", "1.22", "1.24")
	main.commit()
	main.says("peers", "cannot land on main yet: it conflicts with main")
	main.refuses(`land {"worktree": "a"}`, "go.mod:3: conflict: a and main both change these lines")
}

func TestABreakOfWhatHasLandedDoesNotLand(t *testing.T) {
	main := newRepository(t, "-- agent.rb --\nclass Agent < Framework::Base\n  def purge\n  end\nend\n")
	a := main.branch("a")
	a.write("-- sweeper.rb --\nclass Sweeper < Agent\n  def check\n    purge\n  end\nend\n")
	a.commit()
	main.edit("agent.rb", "purge", "clear")
	main.commit()
	main.says("peers", "cannot land on main yet: it would bring new problems when merged with main")
	main.refuses(`land {"worktree": "a"}`, "sweeper.rb:3: Sweeper has no member purge")
}

func TestAMergeDriverLeavesNoTraceInAWorktree(t *testing.T) {
	main := newRepository(t, "-- .gitattributes --\n*.lock merge=own\n-- docs/.gitattributes --\nlog merge=union\n-- a.lock --\n1\n-- docs/log --\n1\n")
	main.git("config", "merge.own.driver", "false")
	a, b := main.branch("a"), main.branch("b")
	a.write("-- a.lock --\n2\n-- docs/log --\n2\n")
	b.write("-- a.lock --\n3\n-- docs/log --\n3\n")
	a.check(os.Chtimes(a.path(""), time.Time{}, time.Unix(1, 0)))
	a.merging("b")
	if info, err := os.Stat(a.path("")); err != nil || info.ModTime().Unix() != 1 {
		t.Errorf("a file was made in the worktree: %v", err)
	}
}

func TestLandOverwritesNoIgnoredFile(t *testing.T) {
	main, a, _ := landable(t)
	a.write("-- local/config.yml --\ntheirs\n")
	a.commit()
	main.write("-- .gitignore --\nlocal\n")
	main.commit()
	const land = `land {"worktree": "a"}`
	for _, mine := range []string{"local", "local/config.yml", "local/config.yml/inside"} {
		main.write("-- " + mine + " --\nmine\n")
		main.refuses(land, `"`+mine+`", which git does not track`)
		main.check(os.RemoveAll(main.path("local")))
	}
	main.write("-- local/beside --\nmine\n")
	main.result(land)
}

func TestHalfARebaseDoesNotLand(t *testing.T) {
	main, a, _ := landable(t)
	for _, name := range []string{"one", "two"} {
		a.write("-- " + name + " --\n")
		a.commit()
	}
	a.git("-c", "sequence.editor=perl -pi -e 's/^pick/edit/'", "rebase", "-i", "HEAD~2")
	main.says("peers", "cannot land on main yet: it has an unfinished rebase")
	main.refuses(`land {"worktree": "`+a.path("")+`"}`, "unfinished rebase")
}

func TestAnOwnerLandsNothingThatWouldRunAProgram(t *testing.T) {
	main, a, _ := landable(t)
	a.write("-- .gitattributes --\n*.md filter=prose\n")
	a.commit()
	main.git("merge", "a")
	a.edit("README.md", "# Shop", "# Store")
	a.commit()
	const land = `land {"worktree": "a"}`
	for setting, reason := range map[string]string{"commit.gpgSign": "signing", "filter.prose.smudge": "filter program of README.md"} {
		main.git("config", setting, "true")
		main.refuses(land, reason)
		main.git("config", "--unset", setting)
	}
	main.write("-- hooks/post-merge --\n#!/bin/sh\n")
	main.check(os.Chmod(main.path("hooks/post-merge"), 0o700))
	main.git("config", "core.hooksPath", "hooks")
	main.refuses(land, "would run the hook post-merge, and an owner runs nothing of a repository's; run `roost land a` in a shell")
}
