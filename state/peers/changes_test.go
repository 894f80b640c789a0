package peers_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestChangesTellASignatureFromABodyAndIgnoreLayout(t *testing.T) {
	d := newRepository(t, shop)
	d.edit("db/db.go", "// Open opens it.", "// Open is new.", "func Count() int { return 1 }", "func Count() int {\n\treturn 1 // one\n}")
	d.changes()

	d.edit("db/db.go", "clean(name string) string { return name }", "clean(s string) string { return s }",
		"Open(name string)", "Open(name string, size int)", "\tname string\n", "\tname string\n\tsize int\n", "func (d *DB) Close() error { return nil }", "")
	d.write("-- db/new.go --\npackage db\nfunc Fresh() {}\n-- notes.txt --\nx\n")
	d.changes("body db/db.go#clean", "signature db/db.go#Open", "added db/db.go#DB.size", "removed db/db.go#DB.Close", "added db/new.go#Fresh", "added notes.txt")
	d.says("impact", "not followed, since not parsed or only in part: notes.txt")
}

func TestChangesInPython(t *testing.T) {
	d := newRepository(t, zoo)
	d.edit("zoo/animals.py", `"woof"`, `'woof'`, "def feed(animal,\n         grams=1):", "def feed(animal, grams=1):\n    \"\"\"Feeds.\"\"\"")
	d.changes()
	d.edit("zoo/animals.py", "import os", "import os\nimport sys", "tidy(name)\n", "tidy(name) + sys.platform\n", "grams=1", "kilos=1")
	d.changes("body zoo/animals.py#Dog.__init__", "signature zoo/animals.py#feed")
	d.edit("zoo/animals.py", "import os", "import posix as os")
	d.changes("body zoo/animals.py", "body zoo/animals.py#Dog.__init__", "signature zoo/animals.py#feed")
}

func TestAMoveWithinAPackageBreaksNothing(t *testing.T) {
	d := newRepository(t, shop)
	d.edit("db/db.go", "func Count() int { return 1 }", "")
	d.write("-- db/count.go --\npackage db\nfunc Count() int { return 1 }\n")
	d.changes("moved db/count.go#Count db/db.go#Count")
	d.selects()
}

func TestTheBaseIsWhereTheBranchLeftMain(t *testing.T) {
	main := newRepository(t, shop)
	d := main.branch("work")
	d.edit("db/db.go", "return 1", "return 2")
	d.commit()
	d.edit("app/app.go", "idle() {}", "idle() { return }")
	main.edit("db/db.go", "return nil", "panic(0)")
	main.commit()
	d.changes("body db/db.go#Count", "body app/app.go#idle")
	d.says(`impact {"base": "HEAD"}`, "(HEAD): 1\nbody app/app.go#idle")
	d.says(`impact {"base": "main"}`, "(where it left main): 2")

	main.git("merge", "--no-edit", "work")
	d.changes("body app/app.go#idle")
	main.changes()
}

func TestTheMainBranchIsTheOneThatOriginNames(t *testing.T) {
	origin := newRepository(t, shop)
	origin.git("branch", "--move", "develop")
	d := origin.checkout("clone")
	origin.git("clone", ".", d.caller.Workspace)
	d.git("switch", "--create", "work")
	d.git("branch", "--delete", "develop")
	d.edit("db/db.go", "return 1", "return 2")
	d.commit()
	d.says("impact", "(where it left develop): 1")
}

func TestABaseIsNeverReadAsAnOption(t *testing.T) {
	d := newRepository(t, shop)
	written := filepath.Join(d.dir, "written")
	for _, base := range []string{"--output=" + written, "-h", "--"} {
		d.says(`impact {"base": "`+base+`"}`, "bad-argument", "is not a revision")
	}
	for _, base := range []string{"nowhere", "^main", "main..HEAD", "HEAD:go.mod", "@{9}"} {
		d.says(`impact {"base": "`+base+`"}`, "not-found", "names no commit")
	}
	if _, err := os.Stat(written); err == nil {
		t.Error("git wrote a file")
	}
	d.says(`impact {"base": "main", "symbol": "Open"}`, "bad-argument")
}

func TestAFolderWithoutGit(t *testing.T) {
	d := newFolder(t, shop)
	d.says("impact", "bad-argument", "is not a git checkout", "pass symbol")
	d.says(`impact {"symbol": "clean"}`, "TestOpen")
	d.says("peers", "(you)")
	d.says("orient", "keeps the stock")
}

func TestARepositoryWithNoCommits(t *testing.T) {
	d := newFolder(t, "-- a.go --\npackage a\nfunc A() {}\n")
	d.git("init", "--initial-branch", "main")
	d.says("impact", "there is no commit yet", "added a.go#A")
	d.says("peers", "main (you)", "changing a.go#A")
	d.commit()
	d.changes()
}

func TestAShallowCloneFallsBackToHEAD(t *testing.T) {
	origin := newRepository(t, shop)
	work := origin.branch("work")
	work.edit("db/db.go", "return 1", "return 2")
	work.commit()
	d := origin.checkout("clone")
	origin.git("clone", "--depth", "1", "--no-single-branch", "--branch", "work", "file://"+origin.caller.Workspace, d.caller.Workspace)
	d.edit("app/app.go", "idle() {}", "idle() { return }")
	d.says("impact", "shallow clone): 1\nbody app/app.go#idle")
	d.says(`impact {"base": "HEAD~1"}`, "not-found", "shallow")
}

func TestADetachedHEAD(t *testing.T) {
	d := newRepository(t, shop)
	d.says("peers", "main (you) in")
	d.git("switch", "--detach")
	d.edit("db/db.go", "return 1", "return 2")
	d.commit()
	d.changes("body db/db.go#Count")
	d.says("peers", "on no branch")
}

func TestAnUnfinishedMergeCountsOnlyTheBranchsOwnChanges(t *testing.T) {
	main := newRepository(t, shop)
	d := main.branch("work")
	d.edit("db/db.go", "return 1", "return 2")
	d.commit()
	main.edit("db/db.go", "return 1", "return 3")
	main.edit("app/app.go", "idle() {}", "idle() { return }")
	main.commit()
	if _, err := d.try("merge", "main"); err == nil {
		t.Fatal("the merge did not conflict")
	}
	d.says("impact", "a merge is unfinished", "db/db.go#Count", "only in part: db/db.go")
	for _, c := range d.impact("").Changed {
		if c.Change == "removed" || c.ID == "app/app.go#idle" {
			t.Errorf("%v is not the branch's change", c)
		}
	}
}

func TestFilesThatAreOnlyOutOfSightAreNotRemoved(t *testing.T) {
	d := newRepository(t, shop+"-- .roostignore --\nREADME.md\n")
	d.git("sparse-checkout", "set", "db")
	d.changes()
	d.check(os.Remove(d.path("db/db_test.go")))
	d.changes("removed db/db_test.go#TestOpen", "removed db/db_test.go#TestCount", "removed db/db_test.go#TestPrint")
}

func TestLineEndsThatGitConvertsAreNoChange(t *testing.T) {
	d := newRepository(t, shop+"-- .gitattributes --\n*.md eol=crlf\n-- marked.txt --\n\uFEFFtext\n").branch("work")
	d.changes()
}

func TestARepositoryRunsNoProgramAndIsNotWrittenTo(t *testing.T) {
	d := newRepository(t, shop+"-- .gitattributes --\n* filter=f diff=d\n")
	ran := filepath.Join(d.dir, "ran")
	for _, key := range []string{"filter.f.clean", "filter.f.smudge", "diff.d.textconv", "diff.d.command", "diff.external", "core.fsmonitor", "core.pager"} {
		d.git("config", key, "touch "+ran+"; cat")
	}
	before := must(os.Stat(d.path(".git"))).ModTime()
	d.edit("db/db.go", "return 1", "return 2")
	d.changes("body db/db.go#Count")
	d.says("peers", "db/db.go#Count")
	if _, err := os.Stat(ran); err == nil {
		t.Error("a program of the repository's ran")
	}
	if !must(os.Stat(d.path(".git"))).ModTime().Equal(before) {
		t.Error(".git was written to")
	}
}

func TestAnImportThatNothingNeededMayGo(t *testing.T) {
	files := []struct{ path, unused, needed, rest string }{
		{"a.py", "import time\n", "import json\n", "# in time\ndef f(x): return json.dumps(x.time)\n"},
		{"b.py", "from a import f\n", "from app import signals\n", ""},
		{"c.py", "from os import sep\n", "from a import f\n", ""},
		{"a.ts", "import { x } from './x'\n", "import './polyfill'\n", "export const y = 1\n"},
		{"A.vue", "import { x } from './x'\n", "import MyCard from './card.vue'\n", "</script>\n<template><my-card/></template>\n"},
		{"A.java", "import java.util.List;\n", "import java.util.*;\n", "class A { Map<A, A> m; }\n"},
		{"a.kt", "import java.util.List\n", "import p.getValue\n", "val x by y\n"},
		{"a.php", "use App\\Old;\n", "use App\\Tax;\n", "function f() { return 'a' . Tax::rate(); }\n"},
	}
	archive := "-- app/signals.py --\nprint()\n-- d.py --\nfrom c import f\nf()\n"
	for _, f := range files {
		archive += "-- " + f.path + " --\n" + map[string]string{"a.php": "<?php\n", "A.vue": "<script setup>\n"}[f.path] + f.unused + f.needed + f.rest
	}
	d := newRepository(t, archive)
	for _, f := range files {
		d.edit(f.path, f.unused, "")
	}
	d.changes()
	var want []string
	for _, f := range files {
		d.edit(f.path, f.needed, "")
		want = append(want, "body "+f.path)
	}
	d.changes(want...)
}
