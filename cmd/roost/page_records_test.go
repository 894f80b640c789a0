package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/roost/roost/protocol"
)

func TestThePageChangesOnlyTheNoteThatWasMeant(t *testing.T) {
	s := plainScene(t)
	page := s.page
	id := s.remember(fields{"title": "Rounding", "text": "First.", "about": "Round"}).ID
	s.remember(fields{"id": id, "version": 1, "text": "Second."})
	s.remember(fields{"id": id, "version": 2, "text": "Third."})
	expect := func(id, want string) {
		t.Helper()
		note := s.recall(id)
		got := fmt.Sprintf("%d %q %s", note.Version, note.Title, note.Text)
		for _, anchor := range note.Anchors {
			got += " " + anchor.ID
		}
		if got != want {
			t.Errorf("the note is %s, want %s", got, want)
		}
	}

	page.visit("note", "id", id)
	page.doubleClick(`[aria-label="Restore version 2"]`)
	page.shows(".message", "Version 2 is back")
	page.choose("button", "Forget")
	expect(id, `4 "Rounding" Second. books/money.go#Round`)
	s.remember(fields{"id": id, "version": 4, "text": "Corrected."})
	page.choose("dialog button", "Forget")
	page.shows(".message", "Not forgotten")
	page.shows(".padded .prose", "Corrected.")

	page.choose("button", "Edit")
	page.eval(`document.querySelector("[name=title]").select() || document.querySelector("[name=title]").focus()`)
	page.press(kb.Backspace)
	page.pressCtrlEnter()
	page.shows(".message", "Saved as version 6")
	expect(id, `6 "" Corrected. books/money.go#Round`)

	page.shows(".byline", "version 6")
	page.choose("button", "Edit")
	page.eval(`document.activeElement.select()`)
	page.press("Again.")
	s.tool("forget", fields{"id": id, "workspace": s.project}, new(any))
	page.choose("button", "Save as a new note")
	page.shows(".padded .prose", "Again.")
	expect(page.param("id"), `1 "" Again. books/money.go#Round`)

	// Each symbol has its own draft, and a forgotten text on other code makes a new note.
	addNote := func(symbol string) {
		page.visit("symbol", "id", symbol)
		page.counts(".message", 0)
		page.choose("a", "Add a note")
		page.shows("h1", "New note")
	}
	addNote("NewEntry")
	page.press("Left behind")
	addNote("Heading")
	page.press("\tCorrected.")
	page.pressCtrlEnter()
	page.shows(".anchors", "Heading")
	expect(page.param("id"), `1 "" Corrected. reports/statement.go#Heading`)
	addNote("NewEntry")
	page.await(`document.querySelector("[name=title]").value === "Left behind"`)

	page.visit("notes")
	page.choose(".tabs a", "Forgotten")
	page.shows(".note .badge", "forgotten")
	page.counts(".note", 1)
	page.look("forgotten")
	page.choose(".note a", "Corrected.")
	page.choose(`[aria-label="Restore version 6"]`, "")
	page.shows(".padded .prose", "Corrected.")
	expect(id, `8 "" Corrected. books/money.go#Round`)
}

func TestThePageAsksNoQuestionOverAnotherRecord(t *testing.T) {
	s := plainScene(t)
	page := s.page
	page.visit("note", "id", s.remember(fields{"text": "Seen first."}).ID)
	page.visit("note", "id", s.remember(fields{"text": "Seen second."}).ID)
	page.choose("button", "Forget")
	page.shows("dialog", "Forget this note?")
	page.eval("history.back()")
	page.shows("h1", "Seen first.")
	page.counts("dialog", 0)
	page.visit("notes")
	page.counts(".note", 2)
}

func TestThePageLosesNoNoteWithACheckout(t *testing.T) {
	s := plainScene(t)
	page := s.page
	id := s.remember(fields{"text": "Stays.", "about": "Round"}).ID
	passing := s.worktree("passing")
	page.visit("note", "id", id, "in", passing)
	page.choose("button", "Edit")
	page.eval(`document.activeElement.select()`)
	page.press("Still ")
	s.run(s.project, "git", "worktree", "remove", passing)
	page.shows(".conflict", "cannot be found from this checkout")
	page.press("here.")

	page.visit("notes")
	page.shows("main", "cannot be opened")
	page.choose("main a", s.project)
	page.choose(".note a", "Stays.")
	page.choose("button", "Save")
	page.shows(".message", "Saved as version 2")
	page.shows(".padded .prose", "Still here.")

	page.visit("note", "id", id, "in", passing)
	page.shows("main", "cannot be opened")
}

func TestThePageKeepsRunsAndRequestsApart(t *testing.T) {
	m := newMachine(t)
	m.configure("providers", fields{
		"mine":  fields{"path": "persistent", "command": []string{m.puppet(), "persistent"}},
		"plain": fields{"path": "subprocess", "command": []string{m.puppet(), "subprocess"}, "memory_dir": "{home}/memory"},
	})
	m.configure("roles/builder", fields{"roleVersion": 1, "provider": "plain", "services": fields{"gitea": []string{"read:repository"}}})
	m.configure("roles/planner", fields{"roleVersion": 1, "provider": "plain", "services": fields{"vikunja": []string{}}})
	m.configure("agents", fields{"agentsVersion": 1, "agents": fields{"one": fields{"definition": "builder"}, "two": fields{"definition": "builder"}, "three": fields{"definition": "planner"}}})
	m.configure("orgs/acme", fields{"orgVersion": 1, "services": fields{"gitea": fields{"origin": "https://git.example.org"}}})
	m.configure("orgs/globex", fields{"orgVersion": 1})
	s := newScene(m)
	page := s.page

	secret := filepath.Join(m.home, "token")
	s.put(secret, "not-a-real-token")
	for _, instance := range []string{"one", "two"} {
		s.tool("credential_bind", fields{"org": "acme", "instance": instance, "service": "gitea", "file": secret}, new(any))
	}
	page.visit("requests")
	page.counts(".request", 2)
	page.doubleClick(".request button")
	page.shows(".message", "declined")
	page.visit("orgs")
	page.shows(".list", "bind-declined", "no verifier for vikunja", "roost credential bind acme one gitea")
	page.lacks(".list", "bind acme three")
	page.visit("orgs", "org", "globex")
	page.shows(".list", "origin")
	page.lacks(".list", "roost credential bind")
	if log := s.call("audit", "{}").Text; strings.Count(log, "bind-declined") != 1 {
		t.Errorf("one request should be denied: %s", log)
	}

	var first, second protocol.Agent
	s.tool("agent_create", fields{"name": "ada", "provider": "mine"}, &first)
	run := s.launch(fields{"agent": "ada", "workspace": s.project, "prompt": `sh printf '\033[1;32mPASS\033[0m all'`})
	s.tool("agent_rename", fields{"agent": "ada", "name": "grace"}, new(any))
	s.tool("agent_create", fields{"name": "ada", "provider": "mine"}, &second)
	page.visit("agent", "id", second.UID)
	page.shows("main", "No runs yet")
	page.visit("agent", "id", first.UID)
	page.choose(".list a", run)
	page.shows("[data-kind=message]", "PASS all")

	// The second turn waits for a file, so the third is queued. That one ends the program.
	s.runTool("agent_prompt", fields{"run_id": run, "text": "sh until [ -e ../go ]; do sleep 0.05; done"})
	s.runTool("agent_prompt", fields{"run_id": run, "text": "crash"})
	page.shows("[data-kind=prompt]", "turn 1", "turn 2", "until")
	page.shows(".queue", "1 prompt waiting", "crash")
	page.look("queue")
	page.focus("textarea", "")
	page.press("Try ")
	s.put(filepath.Join(s.root, "go"), "")
	page.shows("h1", "failed")
	page.press("1 more")
	page.await(`document.activeElement.value === "Try 1 more"`)

	page.visit("run", "id", s.launch(fields{"agent": "ada", "workspace": s.project}))
	page.choose("button", "Stop")
	page.choose("dialog button", "Stop")
	page.shows(".message", "Stopped.")
	page.visit("run", "id", run)
	page.counts(".message", 0)
	page.await(`document.querySelector("textarea").value === "Try 1 more"`)

	// A note that is imported from another agent keeps its id.
	s.turn(s.launch(fields{"agent": "ada", "workspace": s.project}), `call remember {"text": "Known to both.", "scope": "agent"}`)
	exported := m.dir("exported")
	s.run(s.project, s.program, "export", exported, "--agent", "ada", "--scope", "agent")
	s.run(s.project, s.program, "import", exported, "--agent", "grace")
	page.visit("notes", "agent", "grace")
	page.choose(".note a", "Known to both.")
	page.shows(".padded .prose", "Known to both.")
	page.visit("note", "id", page.param("id"))
	page.choose(".refusal a", "ada")
	page.shows(".padded .prose", "Known to both.")
}
