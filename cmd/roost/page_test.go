package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/roost/roost/protocol"
)

func TestThePageDrawsWorktreesAndCode(t *testing.T) {
	m := newMachine(t)
	m.definePuppet(nil)
	s := newScene(m)
	page := s.page
	page.eval("performance.setResourceTimingBufferSize(1e6)")
	for i, view := range [][2]string{
		{"worktrees", "Nothing is being changed"}, {"code", "Most central definitions"}, {"notes", "No notes yet"}, {"agents", "No runs yet"},
		{"orgs", "No organizations yet"}, {"health", "live.unidentified"}, {"requests", "Nothing is waiting"},
	} {
		page.press(kb.Escape + fmt.Sprint(i+1))
		page.shows("main", view[1])
		page.look("empty-" + view[0])
	}

	// While nothing changes, the page asks for nothing.
	page.await(`performance.now() - performance.getEntriesByType("resource").at(-1).responseEnd > 1500`)

	page.press("1")
	currencies, limits := s.staff("currencies", "Round to each currency's own unit."), s.staff("daily-limits", "Refuse a transfer above the daily limit.")
	statements := s.staff("statements", "Make statements monthly, with rounded totals.")
	sync := s.delegate("journal-sync", "Reuse the journal's memory when it is compacted.", func(dir string) {
		s.edit(dir, "journal/file.go", "f.entries = nil", "f.entries = f.entries[:0]")
	})
	s.edit(currencies, "books/money.go", "Round(amount Money) Money { return amount / 100 * 100 }", "Round(amount, unit Money) Money { return amount / unit * unit }")
	s.edit(currencies, "books/ledger.go", "l.balances[to] += amount", "l.balances[to] += Round(amount, 1)")
	s.edit(currencies, "books/entry.go", "Amount   Money", "Amount   Money // in the ledger's currency", "Entry{from, to, amount}", "Entry{From: from, To: to, Amount: amount}")
	s.edit(limits, "books/ledger.go", "l.balance(from) < amount", "l.balance(from) < amount || amount > 1e6")
	s.edit(limits, "api/payments.go", `"sales"`, `"till"`)
	s.edit(statements, "reports/statement.go", "return sum", "return books.Round(sum)", `"Statement"`, `"Monthly statement"`)
	page.shows(".overlap", "Ledger.Transfer", "changed in 2 worktrees", "Round", "new signature")
	page.shows(".present", "currencies", "daily-limits", "statements")
	page.shows(".matrix", "journal/file.go")
	page.shows(".work", "can land")
	page.look("worktrees")
	page.await(`document.querySelector(".overlap .use").ariaLabel === "statements newly uses Round in Total"`)
	page.choose(".overlap .use", "")
	page.shows(".source", "books.Round(sum)")
	page.eval("history.back()")
	page.shows(".overlap", "Round")

	// The page looks on, and must leave a worktree's messages to whoever works there.
	s.tool("send", fields{"to": "main", "text": "Wait for me.", "workspace": sync}, new(any))
	page.visit("health")
	page.shows("main", "settled", "spawn.no_token.subprocess")
	page.look("health")
	s.mentions(s.run(s.project, s.program, "status"), "Wait for me.")

	s.remember(fields{"title": "Journal first", "text": "Append to the journal before touching a balance: recovery replays it.", "about": "Ledger.Transfer"})
	page.press("/")
	page.await(`document.activeElement.type === "search"`)
	page.press("Ledger.Transfer")
	page.shows(".panel .aside", "read as")
	page.await(`document.querySelector(".hit .mono").textContent === "Ledger.Transfer"`)
	page.look("search")
	page.press(kb.ArrowDown + "\r")
	page.shows(".source", "func (l *Ledger) Transfer")
	page.shows(".note", "Journal first")
	page.shows(".left .node:not(.likely)", "Server.Pay", "Server.Refund", "PayInterest")
	page.shows(".left .node.likely", "ChargeFee")
	page.look("symbol")
	page.press("?")
	page.shows("dialog", "Go to a section")
	page.look("keys")
	page.press(kb.Escape)
	page.choose(".right .node", "checkAmount")
	page.shows(".hub", "checkAmount")
	page.eval("history.go(-2)")
	page.await(`document.querySelector("[type=search]")?.value === "Ledger.Transfer"`)
	page.eval("history.forward()")
	page.shows(".hub", "Transfer")
	page.reload()
	page.shows(".hub", "Transfer")
	page.visit("symbol", "id", "books/ledger.go")
	page.shows("main", "Outline", "Ledger.Balance")
	page.look("file")
	page.visit("symbol", "id", "Append")
	page.look("ambiguous")
	page.visit("symbol", "id", "Journal")
	page.shows(".right .node", "File")

	s.put(filepath.Join(s.project, "api/<b>.go"), "package api\n\n// Odd is "+hostile+"\u202e.\nfunc Odd() {}\n")
	page.visit("symbol", "id", "Odd")
	page.keepsAsText(".source")
	page.shows("main", `\u202e`, "api/<b>.go")
	page.visit("code", "q", hostile, "mode", "text")
	page.keepsAsText(".hit")
	page.visit("code", "q", "(", "mode", "regex")
	page.shows(".refusal", "bad-argument")
	page.visit("", "in", filepath.Join(m.root, "removed"))
	page.shows("main", "cannot be opened")
	page.look("removed")
	page.choose("main a", s.project)
	page.shows(".overlap", "Round")
}

func TestThePagesPicturesStayReadableInACrowd(t *testing.T) {
	s := plainScene(t)
	for i := range 200 {
		pack := fmt.Sprint("job", i%7*(i%3))
		s.put(filepath.Join(s.project, "jobs", pack, fmt.Sprintf("step%d.go", i)),
			fmt.Sprintf("package %s\n\nimport \"example.org/ledger/books\"\n\nfunc Step%d() books.Money { return books.Round(%[2]d) }\n", pack, i))
	}
	s.commit(s.project)
	for i := range 16 {
		dir := s.worktree(fmt.Sprint([]string{"refunds-", "retry-payments-", "audit-"}[i%3], i))
		s.edit(dir, fmt.Sprintf("jobs/job0/step%d.go", i%11*3), "return ", fmt.Sprint("return ", i, " + "))
		s.edit(dir, fmt.Sprintf("jobs/job0/step%d.go", 60+i*3), "return ", "return -")
	}
	page := s.page
	page.counts(".matrix thead th", 16)
	page.counts(".overlap", 5)
	page.counts(".tally:not(.legend *)", 32)
	page.await(`(box => box.scrollWidth <= box.clientWidth)(document.querySelector(".matrix").parentElement)`)
	page.choose(".fold", "step0.go")
	page.counts(".inner .clash", 2)
	page.look("crowd-worktrees")

	page.visit("symbol", "id", "Round")
	page.shows("main", "Used at 200 sites")
	page.counts(".left .node.group", 10)
	page.look("crowd-callers")
	page.choose(".left .node", "job0/")
	page.shows(".turns.left", "1–10 of 86")
	page.choose(".turns.left a", "Next")
	page.shows(".turns.left", "11–20 of 86")
	page.look("crowd-group")
	page.choose(".left .node", "Step")
	page.shows(".right .node", "Round")
}

func TestThePageEditsNotesAndLosesNothing(t *testing.T) {
	s := plainScene(t)
	page := s.page
	id := s.remember(fields{"title": "Overdrafts", "text": "`Ledger.Transfer` refuses an overdraft under the lock, so callers need no check of their own."}).ID
	s.remember(fields{"title": hostile, "text": "Escapes " + hostile, "scope": "user"})
	s.remember(fields{"text": "Amounts are cents, and are never floats.", "about": "books/money.go"})
	page.press("3")
	page.counts(".note", 3)
	page.keepsAsText(".note")
	s.edit(s.project, "books/ledger.go", "l.balance(from) < amount", "l.balance(from)+l.credit < amount")
	page.shows(".tabs .count", "1")
	page.look("notes")
	page.choose(".tabs a", "Out of date")
	page.counts(".note", 1)
	page.shows(".diff .added", "l.credit")
	page.choose(".note a", "Overdrafts")
	page.shows(".diff .hunk", "@@")
	page.shows(".diff", "return ErrOverdrawn")
	page.look("note")
	page.choose("button", "Still true")
	page.shows(".badge", "fresh")

	// Another's edit arrives in the middle of a word, which goes on where it was.
	page.choose("button", "Edit")
	page.eval(`document.activeElement.setSelectionRange(0, 0)`)
	page.press("Mi")
	s.remember(fields{"id": id, "version": 2, "text": "Theirs: a credit line counts too."})
	page.shows(".conflict", "Version 3", "Theirs")
	page.press("ne: ")
	page.pressCtrlEnter()
	page.shows(".message", "Not saved")
	page.look("conflict")
	page.reload()
	page.choose("button", "Save over version 3")
	page.shows(".message", "Saved as version 4")
	if note := s.recall(id); !strings.HasPrefix(note.Text, "Mine: `Ledger.Transfer` refuses") || note.Author != "page" {
		t.Errorf("the note is %+v", note)
	}
	page.shows(".past", "Theirs")
	page.choose(`[aria-label="Restore version 3"]`, "")
	page.shows(".padded .prose", "Theirs")

	page.choose("button", "Edit")
	page.press("Kept. ")
	s.tool("forget", fields{"id": id, "workspace": s.project}, new(any))
	page.choose("button", "Save as a new note")
	page.shows(".padded .prose", "Kept. ", "Theirs")
	page.choose("button", "Forget")
	page.choose("dialog button", "Forget")
	page.shows("main", "Agents no longer see this note")

	page.visit("note", "about", "Round")
	page.press("Rounding\tIt rounds towards zero.")
	page.look("new-note")
	page.choose("button", "Save")
	page.shows(".anchors", "books/money.go")
	page.press("3")
	page.counts(".note", 3)
	page.press("/towards")
	page.counts(".note", 1)
	s.remember(fields{"text": "Work towards one currency."})
	page.counts(".note", 2)
	page.await(`document.activeElement.value === "towards"`)
}

func TestThePageFollowsRunsAndDecidesRequests(t *testing.T) {
	m := newMachine(t)
	m.definePuppet(fields{"gitea": []string{"read:repository"}}, "status")
	m.configure("providers", fields{"mine": fields{"path": "subprocess", "command": []string{m.puppet(), "subprocess"}, "memory_dir": "{home}/memory"}})
	m.configure("agents", fields{"agentsVersion": 1, "agents": fields{"scout": fields{"definition": "puppet"}, "lander": fields{"definition": "missing"}}})
	// Nothing is sent to a service before a restart, which this test never makes.
	m.configure("orgs/acme", fields{"orgVersion": 1, "services": fields{"gitea": fields{"origin": "https://git.example.org"}}, "projects": fields{"web": fields{"root": m.root}}})
	m.configure("orgs/globex", fields{"orgVersion": 1})
	s := newScene(m)
	page := s.page

	page.press("4")
	s.tool("agent_create", fields{"name": "flaky-tests", "provider": "mine"}, new(any))
	s.tool("bundle_set", fields{"agent": "flaky-tests", "instructions": hostile}, new(any))
	run := s.launch(fields{"agent": "flaky-tests", "workspace": s.project, "prompt": `call remember {"text": "Mine alone.", "scope": "agent"}`})
	page.shows(".list", run, "idle")
	s.mentions(s.run(s.project, s.program, "agent", "runs"), run+" idle: flaky-tests in "+s.project)
	s.mentions(s.run(s.project, s.program, "org", "list"), "acme\nglobex\n")
	page.look("agents")
	page.choose(".list a", "flaky-tests")
	page.keepsAsText(".facts")
	page.look("agent")
	page.choose("a", "Its own notes")
	page.choose(".note a", "Mine alone.")
	page.shows("main", "an agent's own note")
	page.visit("run", "id", run)
	page.focus("textarea", "")
	page.press("sh ls")
	s.turn(run, hostile)
	page.keepsAsText(".events")
	page.press(" books\t\r")
	page.shows(".events", "money.go")
	page.look("run")
	page.choose("button", "Stop")
	page.choose("dialog button", "Stop")
	page.shows("h1", "stopped")

	secret := filepath.Join(m.home, "token")
	s.put(secret, "not-a-real-token")
	var binding, release protocol.Request
	s.tool("credential_bind", fields{"org": "acme", "instance": "scout", "service": "gitea", "file": secret}, &binding)
	s.tool("memory_release", fields{"agent": "flaky-tests", "list_id": s.folders("flaky-tests").ListID, "index": 0}, &release)
	page.shows(".bar .count", "2")
	page.press("5")
	page.shows(".list", "unbound", "refused", "no proven gitea credential", "bind-request")
	page.look("orgs")
	page.press("7")
	page.shows(".request", binding.ID, release.ID, "read:repository")
	page.look("requests")
	page.choose(".request button", "Approve")
	page.shows("dialog", "https://git.example.org")
	page.look("approval")
	page.press("\r") // which is Cancel
	page.counts("dialog", 0)
	page.counts(".request", 2)
	page.choose(".request:last-child button", "Deny")
	page.shows(".message", "declined")
	page.counts(".request", 1)
	page.choose(".request button", "Approve")
	page.choose("dialog button", "Approve")
	page.shows("main", "Nothing is waiting")
	s.mentions(s.call("audit", "{}").Text, `"action":"bind"`)
	if len(s.folders("flaky-tests").Folders) != 1 {
		t.Error("a release that was denied took place")
	}
}

func TestThePageShowsWhatHappensOutsideItsOwner(t *testing.T) {
	m := newMachine(t)
	m.definePuppet(fields{"gitea": []string{"read:repository"}}, "status")
	m.configure("agents", fields{"agentsVersion": 1, "agents": fields{"scout": fields{"definition": "puppet"}}})
	acme := fields{"orgVersion": 1, "services": fields{"gitea": fields{"origin": "https://git.example.org"}}}
	m.configure("orgs/acme", acme)
	s := newScene(m)
	s.page.press("5")
	s.page.shows(".list", "scout")

	secret := filepath.Join(m.home, "token")
	s.put(secret, "not-a-real-token")
	s.run(m.repo("elsewhere"), s.program, "credential", "bind", "acme", "scout", "gitea", secret, "--channel", "second")
	s.page.shows(".bar .count", "1")

	acme["projects"] = fields{"storefront": fields{"root": m.root}}
	m.configure("orgs/acme", acme)
	s.page.shows(".list", "storefront")
	m.configure("orgs/initech", fields{"orgVersion": 1})
	s.page.shows("main", "initech")
}
