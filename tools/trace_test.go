package tools_test

import (
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
)

func TestTraceGivesEveryShortestChainAndNoOther(t *testing.T) {
	c := newCheckout(t, `
-- go.mod --
module a
-- a.go --
package a

type saver interface{ save() }
type disk struct{}

func (disk) save() { write() }
func write()       {}
func left(s saver) { s.save(); left(s) }
func right()       { disk{}.save(); disk{}.save() }
func detour()      { right() }
func start()       { left(nil); right(); detour() }
`)
	var chains []string
	for _, chain := range value[protocol.Trace](c, `trace {"symbol":"start","to":"write"}`).Paths {
		names := chain[0].Of
		for _, e := range chain {
			names += " " + e.ID
		}
		chains = append(chains, strings.ReplaceAll(names, "a.go#", ""))
	}
	if got := strings.Join(chains, "; "); got != "start right disk.save write; start left disk.save write" {
		t.Errorf("got %s", got)
	}
	c.says(`trace {"symbol":"start","to":"write","limit":1}`, "1 more; pass offset=1")
	c.says(`trace {"symbol":"left","to":"left"}`, "left → left\n")
}

func TestTraceListsUnresolvedSitesUpToTheLimit(t *testing.T) {
	c := newCheckout(t, shop+"-- lost.go --\npackage main\n\nfunc lose() {\n"+strings.Repeat("\tlost.Close()\n", 39)+"}\n")
	if trace := value[protocol.Trace](c, `trace {"symbol":"DB.Close","limit":30}`); trace.Unresolved != 40 || len(trace.UnresolvedSites) != 30 {
		t.Errorf("%d of %d sites", len(trace.UnresolvedSites), trace.Unresolved)
	}
	c.says(`trace {"symbol":"DB.Close","limit":30}`, "\n  in lost.go (")
}

func TestTraceShowsALineWithTwoUsesOnce(t *testing.T) {
	c := newCheckout(t, "-- a.py --\ndef one(): pass\ndef two(): return one() + one()\n")
	if got := c.text(`trace {"symbol":"one"}`); got != "callers of a.py#one: 2\na.py:2 two: def two(): return one() + one()\n" {
		t.Errorf("got %q", got)
	}
}

func TestTraceFollowsHistoryAcrossMovesAndRenames(t *testing.T) {
	total := func(name, rate string) string {
		return "def " + name + "(items):\n    net = sum(item.price for item in items)\n    return round(net * " + rate + ", 2)\n"
	}
	const other = "\n\ndef other():\n    return 1\n"
	c := newCheckout(t, "")
	c.commit("start", "a.py", other)
	c.commit("add", "a.py", total("total", "1.1")+other)
	c.commit("unrelated", "a.py", "import os\n"+total("total", "1.1")+other+"    pass\n")
	c.commit("raise", "a.py", total("total", "1.2")+other)
	c.commit("move", "a.py", other, "b.py", "def first():\n    pass\n"+total("total", "1.2"))
	c.commit("rename", "b.py", total("gross", "1.2"))
	c.commit("rename the file", "b.py", "", "shop/c.py", total("gross", "1.2"))
	c.commit("raise again", "shop/c.py", total("gross", "1.3"))
	subjects := func(arguments string) (list string) {
		for _, commit := range value[protocol.Trace](c, `trace {"relation":"history",`+arguments+`}`).Commits {
			list += strings.TrimSpace(commit.Subject+" "+commit.Was) + "; "
		}
		return list
	}
	const all = "raise again; rename the file b.py#gross; rename b.py#total; move a.py#total; raise; add; "
	for arguments, want := range map[string]string{
		`"symbol":"gross"`:                      all,
		`"symbol":"gross","limit":1,"offset":4`: "raise; ",
		`"symbol":"shop/c.py"`:                  "raise again; rename the file b.py; rename; move; ",
	} {
		if got := subjects(arguments); got != want {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
	c.says(`trace {"symbol":"gross","relation":"history","limit":2}`, " Ada: raise again\n", "there are older ones; pass offset=2")

	c.write("shop/c.py", "", "d.py", strings.ReplaceAll(total("due", "1.3")+"def fresh():\n    pass\n", "\n", "\r\n"))
	if got := subjects(`"symbol":"due"`); got != all {
		t.Errorf("after a move that is not committed: %s", got)
	}
	c.says(`trace {"symbol":"fresh","relation":"history"}`, "has not been committed")
}

func TestAShallowCloneRanksAndSaysThatItsHistoryIsPartial(t *testing.T) {
	origin := newCheckout(t, "")
	origin.commit("start", "a.py", "def send_mail():\n    return 1\n")
	origin.commit("retry", "a.py", "def send_mail():\n    return 2\n")
	c := newCheckout(t, "")
	c.git("clone", "-q", "--depth=1", "file://"+origin.root, ".")
	c.says(`orient {"task":"send a mail"}`, "a.py:1, of 2 lines\n1\tdef send_mail():\n")
	c.says(`trace {"symbol":"send_mail","relation":"history"}`, "a.py#send_mail: 1\n", "this clone is shallow")
}

func TestTraceGivesTheHistoryOfAFolder(t *testing.T) {
	c := newCheckout(t, "")
	c.commit("start", "app/[id]/a.py", "a = 0\n", "lib/b.py", "b = 0\n")
	c.commit("change a", "app/[id]/a.py", "a = 1\n")
	c.commit("change b", "lib/b.py", "b = 1\n")
	for arguments, want := range map[string]string{`"app/[id]"`: "change a, start", `"lib/"`: "change b, start", `".","limit":2`: "change b, change a"} {
		var subjects []string
		for _, commit := range value[protocol.Trace](c, `trace {"relation":"history","symbol":`+arguments+`}`).Commits {
			subjects = append(subjects, commit.Subject)
		}
		if got := strings.Join(subjects, ", "); got != want {
			t.Errorf("%s has %s, want %s", arguments, got, want)
		}
	}
	c.says(`trace {"relation":"history","symbol":"none/"}`, "not-found")
}
