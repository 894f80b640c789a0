package peers_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
)

func twoBranches(t *testing.T) (main, a, b checkout) {
	main = newRepository(t, shop)
	return main, main.branch("a"), main.branch("b")
}

func (d checkout) peers(want ...string) {
	d.Helper()
	lists(d, d.result("peers").Value.(protocol.Peers).Agents, func(p protocol.Peer) string {
		return strings.Join(append(append([]string{p.Name}, p.Clients...), p.Changing...), " ")
	}, want...)
}

func TestPeersAreTheWorktreesWithAClientOrUnmergedChanges(t *testing.T) {
	main, a, b := twoBranches(t)
	main.peers("main")
	a.edit("db/db.go", "return 1", "return 2")
	a.commit()
	_, leave := b.as("bea").join("1")
	main.peers("main", "a db/db.go#Count", "bea bea")

	leave()
	c := main.branch("c")
	c.caller.Client = "editor"
	c, _ = c.join("2")
	c.news()
	main.git("merge", "a")
	main.peers("main", "c editor")
}

func TestAWorktreeThatIsGoneDropsOut(t *testing.T) {
	main, a, b := twoBranches(t)
	a.edit("db/db.go", "return 1", "return 2")
	b.edit("db/db.go", "return 1", "return 3")
	main.peers("main", "a db/db.go#Count", "b db/db.go#Count")
	main.git("worktree", "remove", "--force", a.caller.Workspace)
	main.check(os.RemoveAll(b.caller.Workspace))
	main.peers("main")
}

func TestAWorktreeThatIsNotFilledYetRemovesNothing(t *testing.T) {
	main := newRepository(t, shop)
	half := main.checkout("half")
	main.git("worktree", "add", "--no-checkout", half.caller.Workspace)
	half.write("-- app/app.go --\n")
	main.peers("main")
}

func TestNoOverlapIsAnnouncedWhileGitRewritesAWorktree(t *testing.T) {
	main, a, b := twoBranches(t)
	lock := main.path(".git/worktrees/b/index.lock")
	main.check(os.WriteFile(lock, nil, 0o600))
	a.edit("db/db.go", "return 1", "return 2")
	b.edit("db/db.go", "return 1", "return 3")
	a.hears("")
	time.Sleep(500 * time.Millisecond) // there is no event to wait for, only its absence
	a.hears("")
	main.check(os.Remove(lock))
	a.awaitNews()
}

func TestAWorktreeThatGitCannotReadIsListedWithTheCause(t *testing.T) {
	main, a, _ := twoBranches(t)
	main.check(os.WriteFile(main.path(".git/worktrees/a/HEAD"), []byte("nonsense"), 0o600))
	main.says("peers", a.caller.Workspace+"\n  changes unknown: git ")
	main.says(`impact {"symbol": "Open"}`, "TestOpen")
}

func TestOnlyDifferentChangesToOneDefinitionOverlap(t *testing.T) {
	_, a, b := twoBranches(t)
	a.edit("db/db.go", "return 1", "return 2")
	b.edit("db/db.go", "return nil", "panic(0)", "\tname string\n", "\tname string\n\tsize int\n")
	a.edit("db/db.go", "\tname string\n", "\topen bool\n\tname string\n")
	a.overlaps()
	b.edit("db/db.go", "{ return 1 }", "{\n\treturn 2 // the same\n}")
	a.overlaps("conflict b db/db.go#Count") // though only git minds the layout
	b.edit("db/db.go", "return 2", "return 3")
	a.overlaps("conflict b db/db.go#Count", "both-change b db/db.go#Count")
	b.overlaps("conflict a db/db.go#Count", "both-change a db/db.go#Count")
	a.says("peers", "overlap with b: conflict in db/db.go#Count\n  cannot land")
	a.says(`impact {"symbol": "DB"}`, "overlap: b changes db/db.go#DB.Close")
}

func TestOneNameAddedToTwoFilesOfAPackageOverlaps(t *testing.T) {
	_, a, b := twoBranches(t)
	const repeatable = "func init() {}\nvar _ = 1\n"
	a.write("-- db/a.go --\npackage db\nfunc Sum() {}\n" + repeatable + "-- a.py --\ndef f(): pass\n")
	b.write("-- db/b.go --\npackage db\n" + repeatable + "-- b.py --\ndef f(): pass\n" +
		"-- app/b.go --\npackage main\nfunc Sum() {}\n" +
		"-- db/b_plan9.go --\npackage db\nfunc Sum() {}\n" +
		"-- db/b_test.go --\npackage db_test\nfunc Sum() {}\n")
	a.overlaps("breaks b db/b_plan9.go#Sum db/b_plan9.go#Sum") // in the build for Plan 9
	b.check(os.Remove(b.path("db/b_plan9.go")))
	a.overlaps()
	b.edit("db/b.go", "func init", "func Sum() {}\nfunc init")
	a.overlaps("breaks b db/b.go#Sum db/b.go#Sum", "both-change b db/b.go#Sum")
	b.overlaps("breaks a db/b.go#Sum db/b.go#Sum", "both-change a db/a.go#Sum")
}

func TestANewCallOverlapsWithANewSignature(t *testing.T) {
	_, a, b := twoBranches(t)
	a.edit("db/db.go", "Open(name string)", "Open(name string, size int)")
	b.edit("app/app.go", "\treturn db.Open", "\tidle()\n\treturn db.Open")
	b.overlaps() // the call is as it was

	b.edit("app/app.go", "idle() {}", `idle() { db.Open("x") }`)
	b.overlaps("breaks a db/db.go#Open app/app.go#idle", "we-use a db/db.go#Open app/app.go#idle")
	b.edit("app/app.go", `"shop"`, `"store"`)
	a.overlaps("breaks b db/db.go#Open app/app.go#idle", "they-use b db/db.go#Open app/app.go#idle", "they-use b db/db.go#Open app/app.go#start")

	b.edit("db/db.go", "Open(name string)", "Open(name string, size int)")
	b.overlaps() // written for the new signature
}

func TestANewCallOverlapsWithARemovalButNotWithABodyOrAMove(t *testing.T) {
	_, a, b := twoBranches(t)
	b.edit("app/app.go", "idle() {}", "idle() { db.Count() }")
	a.edit("db/db.go", "return 1", "return 2")
	b.overlaps()
	a.edit("db/db.go", "func Count() int { return 2 }", "")
	b.overlaps("breaks a db/db.go#Count app/app.go#idle", "we-use a db/db.go#Count app/app.go#idle")
	a.write("-- db/count.go --\npackage db\nfunc Count() int { return 2 }\n")
	b.overlaps()
}

func TestANewCallInPythonOverlapsToo(t *testing.T) {
	main := newRepository(t, zoo)
	a := main.branch("a")
	a.edit("zoo/animals.py", "(self, name)", "(self, name, age)")
	main.edit("tests/test_animals.py", `Dog("a")`, `Dog("b")`)
	main.overlaps("we-use a zoo/animals.py#Dog.__init__ tests/test_animals.py#Checks.test_name")
}

func TestABranchDoesNotOverlapWithTheCommitsThatItWasMadeFrom(t *testing.T) {
	a := newRepository(t, shop).branch("a")
	a.edit("db/db.go", "return 1", "return 2")
	a.commit()
	b := a.branch("b")
	b.edit("db/db.go", "return 2", "return 3")
	b.overlaps()
	a.edit("db/db.go", "return 2", "return 4")
	b.overlaps("conflict a db/db.go#Count", "both-change a db/db.go#Count")
}

func TestEachClientHearsOfAnOverlapOnceWithoutAsking(t *testing.T) {
	main, a, b := twoBranches(t)
	first, _ := a.join("1")
	second, _ := a.join("2")
	first.news()
	a.edit("app/app.go", "idle() {}", "idle() { db.Count() }")
	b.edit("db/db.go", "Count()", "Count(int)") // nobody has ever called from b
	const want = "overlap: b changes the signature of db/db.go#Count, and your app/app.go#idle has a new use of it, " +
		"so the merge breaks: not enough arguments in call to db.Count; have (); want (int)"
	if got := [...]string{first.awaitNews(), second.news(), first.news(), main.news()}; got != [...]string{want, want, "", ""} {
		t.Errorf("got %q", got)
	}

	a.edit("app/app.go", "db.Count()", "db.Count(); db.Count()")
	if news := first.result("peers").News; news != nil {
		t.Errorf("a further edit repeated %q", news)
	}
	b.edit("db/db.go", "Count(int)", "Count()")
	first.overlaps()
	b.edit("db/db.go", "Count()", "Count(int)")
	if got := first.awaitNews(); got != want {
		t.Errorf("an overlap that came back gave %q", got)
	}
}

func TestManyNewOverlapsTakeTwoLines(t *testing.T) {
	_, a, b := twoBranches(t)
	a.write("-- db/db.go --\npackage db\n")
	b.edit("db/db.go", "return 1", "return 2", "return nil", "panic(0)", "{ return name }", "{ panic(0) }")
	if news := b.result("peers").News; len(news) != 2 || !strings.HasSuffix(news[1], "and 2 more, which impact lists") {
		t.Errorf("got %q", news)
	}
}

func TestACallerWithoutItsTokenLearnsOfNobody(t *testing.T) {
	_, a, b := twoBranches(t)
	b.as("bea").join("1")
	a.edit("db/db.go", "return 1", "return 2")
	b.edit("db/db.go", "return 1", "return 3")
	b.result(`send {"to": "a", "text": "hello"}`)
	a.caller.Trust = protocol.AsUnproven
	a.overlaps("conflict b db/db.go#Count", "both-change b db/db.go#Count")
	a.says("peers", "forbidden")
	if news := a.news(); news != "" {
		t.Errorf("got %q", news)
	}
}

func TestOrientInALoneWorktreeWaitsForNoScan(t *testing.T) {
	main := newRepository(t, "-- a.py --\ndef refund(): pass\n")
	release, err := main.env.Peers.HoldScan(t.Context(), main.caller.Workspace)
	main.check(err)
	main.says(`orient {"task":"refund"}`, "def refund")
	release()
	main.branch("other").edit("a.py", "pass", "return 1")
	main.says(`orient {"task":"refund"}`, "other worktrees: 1")
}
