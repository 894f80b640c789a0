package peers_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/peers"
)

// failures checks the overlaps that come from a merge.
func (d checkout) failures(want ...string) {
	d.Helper()
	var failing []protocol.Overlap
	for _, o := range d.impact("").Overlaps {
		if o.Kind.FailsMerge() {
			failing = append(failing, o)
		}
	}
	lists(d, failing, func(o protocol.Overlap) string { return string(o.Kind) + " " + o.With + " " + o.ID + " " + o.User }, want...)
}

func (d checkout) merging(with string, want ...string) protocol.Check {
	d.Helper()
	result := d.result(fmt.Sprintf(`check {"with": %q}`, with)).Value.(protocol.Check)
	lists(d, result.Problems, func(p protocol.Problem) string { return fmt.Sprint(p.Kind, " ", p.Path, ":", p.Line, " ", p.Cause) }, want...)
	return result
}

func TestAConflictIsFoundInAnyKindOfFile(t *testing.T) {
	main := newRepository(t, shop+"-- ci.yaml --\non: push\n-- schema.sql --\ncreate table a (x int);\n-- logo.bin --\n\x00one\n-- docs/a.txt --\nsome\nlines\nto\nmove\n")
	a, b := main.branch("a"), main.branch("b")
	for i, d := range []checkout{a, b} {
		d.edit("go.mod", "1.22", fmt.Sprint("1.2", 3+i))
		d.edit("ci.yaml", "push", fmt.Sprint("event", i))
		d.edit("logo.bin", "one", fmt.Sprint("version", i))
		d.edit("app/app.go", "func main() { stop(start()) }\n", fmt.Sprintf("func main() { stop(start()) }\n\nfunc added%d() {}\n", i))
		d.edit("db/db.go", "// Open opens it.", fmt.Sprint("// Open ", i))
	}
	a.check(os.Remove(a.path("schema.sql")))
	b.edit("schema.sql", ";\n", ";\ncreate table b (y int);\n")
	a.write("-- tool --\na file\n")
	b.write("-- tool/run --\nin a folder\n-- docs/b.txt --\nnew\n")
	a.git("mv", "docs", "manual")
	a.commit() // and b's work is not

	objects := func() (n int) {
		main.check(filepath.WalkDir(main.path(".git"), func(string, fs.DirEntry, error) error { n++; return nil }))
		return n
	}
	before := objects()
	b.merging("a", "conflict go.mod:3", "conflict ci.yaml:1", "conflict logo.bin:1", "conflict app/app.go:15", "conflict db/db.go:12",
		"conflict schema.sql:1", "conflict tool:1", "conflict manual/b.txt:1")
	a.failures("conflict b go.mod", "conflict b ci.yaml", "conflict b logo.bin", "conflict b app/app.go", "conflict b db/db.go#Open",
		"conflict b schema.sql", "conflict b tool", "conflict b manual/b.txt")
	b.says(`check {"with": "a"}`, "go.mod:3: conflict: b and a both change these lines\n    go 1.24", "schema.sql deleted in a and modified in b")
	if after := objects(); after != before {
		t.Errorf("the repository has %d files, and had %d", after, before)
	}
}

func TestAnEditOfTextAloneIsNews(t *testing.T) {
	_, a, b := twoBranches(t)
	a.edit("README.md", "# Shop", "# Store")
	a.result("peers")
	b.edit("README.md", "# Shop", "# Market")
	if news := a.awaitNews(); news != "overlap: b conflicts with your work in README.md" {
		t.Errorf("got %q", news)
	}
}

func TestEditsToOneDefinitionThatMergeCleanlyAreOnlyBothChange(t *testing.T) {
	main := newRepository(t, "-- a.py --\ndef f():\n    x = 1\n    y = 2\n    z = 3\n    return x\n")
	a, b := main.branch("a"), main.branch("b")
	a.edit("a.py", "x = 1", "x = 4")
	b.edit("a.py", "return x", "return z")
	a.overlaps("both-change b a.py#f")
	a.says("peers", "overlap with b: both change a.py#f")
	a.merging("b")
}

func TestWhatHasLandedIsComparedLikeAnyonesWork(t *testing.T) {
	main, a, b := twoBranches(t)
	a.edit("db/db.go", "Count()", "Count(int)")
	a.edit("db/db_test.go", "Count() }", "Count(1) }")
	a.commit()
	b.edit("app/app.go", "idle() {}", "idle() { db.Count() }")
	if news := b.result("peers").News; len(news) != 1 {
		t.Errorf("got %q", news)
	}
	b.failures("breaks a db/db.go#Count app/app.go#idle")

	main.git("merge", "a")
	if news := b.awaitNews(); !strings.HasPrefix(news, "overlap: main changes the signature of db/db.go#Count, and your app/app.go#idle has a new use of it, so the merge breaks") {
		t.Errorf("got %q", news)
	}
	b.overlaps("breaks main db/db.go#Count app/app.go#idle", "we-use main db/db.go#Count app/app.go#idle")
	b.merging("main", "arguments app/app.go:11 db/db.go#Count")

	// One that forks now has the change too, but is not to blame for it.
	c := main.branch("c")
	c.edit("app/app.go", `"shop"`, `"store"`)
	b.failures("breaks main db/db.go#Count app/app.go#idle")
	c.overlaps()

	b.git("merge", "main")
	b.overlaps()
}

func TestTheBaseBranchNeedsNoWorktree(t *testing.T) {
	d := newRepository(t, shop)
	d.git("branch", "work")
	d.edit("db/db.go", "return 1", "return 2")
	d.commit()
	d.git("update-ref", "refs/remotes/origin/main", "main")
	d.git("switch", "work")
	d.git("branch", "--force", "main", "work")
	d.news()
	d.edit("db/db.go", "return 1", "return 3")
	if news := d.awaitNews(); news != "overlap: origin/main conflicts with your work in db/db.go#Count" {
		t.Errorf("got %q", news)
	}
	d.merging("origin/main", "conflict db/db.go:21")
	d.merging("main")
	d.says(`check {"with": "absent"}`, "not-found")
	d.says(`check {"with": "--all"}`, "bad-argument")
	d.says(`check {"with": "main", "base": "HEAD"}`, "bad-argument")
}

func TestAMergeBreaksWhatNeitherSideNames(t *testing.T) {
	for name, c := range map[string]struct {
		ours, theirs func(checkout)
		want         string
	}{
		"a new method of an interface, and a new implementation": {
			func(d checkout) {
				d.edit("db/db.go", "Close() error }", "Close() error; Flush() }", "type Price", "func (d *DB) Flush() {}\n\ntype Price")
			},
			func(d checkout) {
				d.write("-- app/file.go --\npackage main\ntype file struct{}\nfunc (file) Close() error { return nil }\nfunc tidy() { stop(file{}) }\n")
			},
			"app/file.go#tidy",
		},
		"a cycle of imports": {
			func(d checkout) {
				d.write("-- db/log.go --\npackage db\nimport \"example.com/shop/log\"\nvar _ = log.Level\n")
			},
			func(d checkout) {
				d.write("-- log/db.go --\npackage log\nimport \"example.com/shop/db\"\nvar _ = db.Count\n")
			},
			"db/log.go",
		},
		"a Python function that is gone": {
			func(d checkout) { d.edit("zoo/animals.py", "def feed(", "def nourish(") },
			func(d checkout) {
				d.write("-- zoo/day.py --\nfrom zoo import animals\n\ndef day():\n    animals.feed(1)\n")
			},
			"zoo/day.py#day",
		},
		"a TypeScript module that has moved": {
			func(d checkout) { d.git("mv", "web/old.ts", "web/new.ts") },
			func(d checkout) { d.write("-- web/use.ts --\nimport anything from './old'\nanything()\n") },
			"web/use.ts",
		},
	} {
		t.Run(name, func(t *testing.T) {
			main := newRepository(t, shop+zoo+"-- log/log.go --\npackage log\nvar Level = 1\n-- web/old.ts --\nexport default function () {}\n")
			a, b := main.branch("a"), main.branch("b")
			c.ours(a)
			c.theirs(b)
			a.says("peers", "the merge breaks", c.want)
			a.says(`check {"with": "b"}`, "would fail")
			b.says(`check {"with": "a"}`, "would fail")
		})
	}
}

func TestAProblemThatOneSideHasIsNotTheMerges(t *testing.T) {
	_, a, b := twoBranches(t)
	a.edit("app/app.go", "idle() {}", "idle() { absent() }")
	b.edit("app/app.go", "\treturn db.Open", "\tmissing()\n\treturn db.Open")
	a.merging("b")
	a.failures()
}

func TestBesideAConflictOnlyWhatBreaksEitherWayIsReported(t *testing.T) {
	_, a, b := twoBranches(t)
	for name, d := range map[string]checkout{"one": a, "two": b} {
		d.edit("app/app.go", "func idle", "func "+name+"() {}\n\nfunc idle")
		d.write("-- app/" + name + ".go --\npackage main\nimport \"example.com/shop/db\"\nvar _, _ = " + name + ", db.Open\n")
	}
	a.merging("b", "conflict app/app.go:11")
	a.edit("db/db.go", "func Count", "func Total")
	b.edit("app/two.go", "db.Open", "db.Count")
	a.merging("b", "conflict app/app.go:11", "missing app/two.go:3 db/db.go#Count")
}

func TestSquashedAndPickedWorkCountsAsMerged(t *testing.T) {
	main, a, b := twoBranches(t)
	for _, n := range []string{"2", "3"} {
		a.edit("db/db.go", "int { return ", "int { return "+n)
		a.commit()
	}
	b.edit("app/app.go", `"shop"`, `"store"`)
	b.edit("README.md", "# Shop", "# Store")
	b.commit()
	b.edit("app/app.go", "idle() {}", "idle() { start() }")
	b.commit()
	main.git("merge", "--squash", "a")
	main.commit()
	main.git("cherry-pick", "b~")
	main.peers("main", "b app/app.go#idle")
	b.overlaps()

	main.edit("db/db.go", "return 321", "return 4")
	main.commit()
	main.peers("main", "b app/app.go#idle")
	a.overlaps()
	a.changes()
}

func TestAMergeRunsNoProgramOfTheRepositorys(t *testing.T) {
	main := newRepository(t, shop+"-- .gitattributes --\n*.lock merge=lock filter=lock\n-- a.lock --\none\n")
	a, b := main.branch("a"), main.branch("b")
	ran := filepath.Join(t.TempDir(), "ran")
	main.git("config", "merge.lock.driver", "touch "+ran)
	main.git("config", "filter.lock.clean", "touch "+ran)
	a.edit("a.lock", "one", "two")
	b.edit("a.lock", "one", "three")
	if sites := a.merging("b").UncheckedSites; len(sites) != 1 || sites[0] != "a.lock" {
		t.Errorf("unchecked are %q", sites)
	}
	if _, err := os.Stat(ran); err == nil {
		t.Error("a program ran")
	}
}

func TestOfTwentyWorktreesOnlyThePairsThatCouldTouchAreMerged(t *testing.T) {
	const n = 20
	archive := "-- go.mod --\nmodule example.com/many\n"
	for i := range n {
		archive += fmt.Sprintf("-- f%d.go --\npackage many\n\nfunc F%[1]d() {}\n", i)
	}
	main := newRepository(t, archive)
	var log bytes.Buffer
	main.env.Peers.Close()
	main.env.Peers = peers.Open(peers.Config{Code: main.env.Code, Store: main.store, Now: time.Now, Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	var all []checkout
	for i := range n {
		all = append(all, main.branch(fmt.Sprint("w", i)))
		all[i].edit(fmt.Sprintf("f%d.go", i), "()", "(int)")
	}
	all[0].edit("f0.go", "{}", "{ F1() }")
	all[0].failures("breaks w1 f1.go#F1 f0.go#F0")
	all[2].failures()
	main.env.Peers.Close()
	if merges := strings.Count(log.String(), "trying a merge"); merges != 1 {
		t.Errorf("%d pairs were merged:\n%s", merges, &log)
	}
}
