package tools_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
)

// longClass has 30 methods of 21 lines from line 2, and then one of 600 from line 632.
func longClass() string {
	source := "-- big.py --\nclass Big:\n"
	for i := range 30 {
		source += fmt.Sprintf("    def method%d(self):\n", i) + strings.Repeat("        self.count = self.count + 1\n", 20)
	}
	source += "    def long(self):\n"
	for i := range 599 {
		source += fmt.Sprintf("        self.count = self.count + %d\n", 633+i)
	}
	return source
}

func TestViewFoldsALongDefinitionAroundWhatWasAsked(t *testing.T) {
	c := newCheckout(t, longClass())
	for line, want := range map[string][]string{
		`view {"target":"big.py:1100"}`: {"632\t    def long(self):\n…\n1080\t", "1100\t        self.count = self.count + 1100\n", "such as big.py:633-1079\n"},
		`view {"target":"Big"}`:         {"1\tclass Big:\n", "…\n23\t    def method1(self):\n…\n", "632\t    def long(self):\n…\n", "such as big.py:633-1231\n"},
		`view {"target":"long"}`:        {"632\t    def long(self):\n633\t", "-1231\n"},
		`view {"target":"big.py"}`:      {"632-1231 Big.long: def long(self):\n"},
	} {
		if got := c.says(line, want...); len(got) > 7000 {
			t.Errorf("%s has %d bytes", line, len(got))
		}
	}
	if e := value[protocol.Viewed](c, `view {"target":"big.py:1100"}`); e.SourceLine != 1080 || e.Offset != 1080-632 || len(e.Parts) != 1 {
		t.Errorf("the source starts on line %d, at offset %d, beside %+v", e.SourceLine, e.Offset, e.Parts)
	}
}

func TestViewNeverCutsARange(t *testing.T) {
	if e := value[protocol.Viewed](newCheckout(t, longClass()), `view {"target":"big.py:2-1200"}`); strings.Count(e.Source, "\n") != 1199 {
		t.Errorf("got %d lines", strings.Count(e.Source, "\n"))
	}
}

func TestViewOfSeveralTargets(t *testing.T) {
	c := newCheckout(t, shop)
	got, _ := json.Marshal(value[protocol.Viewed](c, `view {"targets":["main.go:99","main.go:1-1"]}`))
	const want = `{"views":[{"target":"main.go:99","code":"not-found","message":"main.go has no line 99"},` +
		`{"id":"main.go","path":"main.go","line":1,"end_line":1,"source":"package main\n","source_line":1,"total":1,"notes":[]}]}`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
	if e := value[protocol.Viewed](c, `view {"target":"main.go"}`); len(e.Outline) != 4 || e.Total != 4 || strings.Count(e.Source, "\n") != 15 {
		t.Errorf("a short file is %+v", e.Excerpt)
	}
}

func TestAnAmbiguousNameComesWithSignatures(t *testing.T) {
	c := newCheckout(t, `
-- p/Svc.java --
package p;
public class Svc { public int find() { return 1; } public int find(int id) { return 1; } }
-- user.rb --
module Admin
  class User
    def valid?
    end
  end
end
`)
	c.says(`trace {"symbol":"Svc.find"}`, "ambiguous", "p/Svc.java#Svc.find: public int find()\n", ": public int find(int id)")
	for _, line := range []string{`view {"target":"User#valid?"}`, `view {"target":"Admin::User#valid?"}`, `search {"query":"Admin::User#valid?"}`} {
		c.says(line, "user.rb:3-4")
	}
}

func TestViewTakesSeveralRangesOfAFile(t *testing.T) {
	c := newCheckout(t, "-- a.txt --\none\ntwo\nthree\nfour\nfive\nsix\n")
	for target, want := range map[string]string{
		"a.txt:5-9,1-2":   "a.txt:1-2,5-6\n1\tone\n2\ttwo\n…\n5\tfive\n6\tsix\n",
		"a.txt:1-2,2-3":   "a.txt:1-3\n1\tone\n2\ttwo\n3\tthree\n",
		"a.txt:1-1, 3-3":  "a.txt:1-1,3-3\n1\tone\n…\n3\tthree\n",
		"a.txt:2,4":       "a.txt:2-2,4-4\n2\ttwo\n…\n4\tfour\n",
		"a.txt:1-2,70-80": "bad-argument: 70-80 is not a range within a.txt, whose lines are 1-6\n",
	} {
		if got := c.text(`view {"target":"` + target + `"}`); got != want {
			t.Errorf("%s gives %q, want %q", target, got, want)
		}
	}
}

func TestViewReadsAndSearchesInOneCall(t *testing.T) {
	c := newCheckout(t, "-- a.txt --\none\ntwo\n-- conf/b.ini --\n1\n2\n3\n4\nport = 80\n6\n7\n8\n9\n-- conf/c.ini --\nport = /x/\n-- d.ini --\nport = 1\n")
	const want = "a.txt:2-2\n2\ttwo\nfor conf:/^port/:\nconf/b.ini:5\n2-2\n3-3\n4-4\n5:port = 80\n6-6\n7-7\n8-8\nconf/c.ini:1\n1:port = /x/\n"
	if got := c.text(`view {"targets":["a.txt:2-2","conf:/^port/"]}`); got != want {
		t.Errorf("got %q", got)
	}
	if v := value[protocol.Viewed](c, `view {"target":"*.ini:/= /x/|= 1/"}`); hitPaths(v.Matches.Hits) != "conf/c.ini d.ini" {
		t.Errorf("got %+v", v.Matches)
	}
	c.says(`view {"target":"b.ini:1-1,9-9,/none|= 80/"}`, "conf/b.ini:1-1,9-9\n1\t1\n…\n9\t9\n", "5:port = 80\n")
	c.says(`view {"target":"c.ini://x//"}`, "1:port = /x/\n")
	c.says(`view {"target":"a.txt:/one/,/two/"}`, "1:one\n2:two\n")
	c.says(`view {"targets":["a.txt:/(/","none:/a/","a.txt:/ONE/","d.ini"]}`, "a.txt:/(/: bad-argument: error parsing regexp",
		`none:/a/: not-found: path "none" selects no file`, "for a.txt:/ONE/:\nno matches\n1 line in another case", "1\tport = 1\n")
}

func TestViewFindsAFileByTheEndOfItsPath(t *testing.T) {
	c := newCheckout(t, "-- web/cart/list.py --\ndef cart(): pass\n-- web/user/list.py --\nuser = 1\n-- web/only.py --\nonly = 1\n-- only/only.py.txt --\n")
	for _, target := range []string{"cart/list.py", "cart/list.py:1", "cart/list.py:1-1", "cart/list.py:/def/"} {
		c.says(`view {"target":"`+target+`"}`, "web/cart/list.py:1", "def cart(): pass")
	}
	c.says(`view {"target":"only.py"}`, "web/only.py:1-1\n")
	for _, target := range []string{"list.py", "list.py:1-1", "list.py#cart"} {
		c.says(`view {"target":"`+target+`"}`, "ambiguous: 2 files end with list.py", "web/cart/list.py", "web/user/list.py")
	}
	for _, lines := range []string{"1-", "L1-L2", "1:3", "/def", "/def/i", "/def/,1-3"} {
		c.says(`view {"target":"cart/list.py:`+lines+`"}`, "bad-argument", "cannot follow a file")
	}
	c.says(`view {"target":"art/list.py"}`, "not-found")
}

func TestViewFindsAMemberWithoutItsOwner(t *testing.T) {
	c := newCheckout(t, "-- app/a.py --\nclass A:\n    def all(self): pass\n    def run(self): pass\nclass B:\n    def run(self): pass\n-- empty.py --\n")
	c.says(`view {"targets":["app/a.py#all","a.py#B.run"]}`, "app/a.py:2-2 method A.all\n", "app/a.py:5-5 method B.run\n")
	c.says(`view {"target":"app/a.py#run"}`, "not-found", "A.run", "B.run")
	c.says(`view {"target":"empty.py"}`, "the file is empty\n")
}
