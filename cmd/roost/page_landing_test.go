package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePageSaysWhatEachWorktreeDoes(t *testing.T) {
	s := plainScene(t)
	page := s.page
	const before, after = "migrate-the-payments-", "-service-to-the-new-ledger"
	units, users := s.worktree(before+"eu"+after), s.worktree(before+"us"+after)
	tidy := s.worktree("tidy")
	page.shows("select option", "task/tidy")
	s.run(tidy, "git", "switch", "-c", "spring-clean")
	page.shows("select option", "spring-clean")

	s.edit(units, "books/money.go", "Round(amount Money)", "Round(amount, unit Money)")
	s.edit(users, "api/payments.go", ", amount)", ", books.Round(amount))")
	s.edit(users, "reports/statement.go", "return sum", "return books.Round(sum)")
	page.counts(".overlap .use", 3)
	page.shows(".heading", "3 overlaps")
	page.await(`[...document.querySelectorAll(".work [data-heading=Overlaps]")].map(e => e.textContent).join() === "3,3,0"`)
	page.shows(".matrix thead", "-eu-", "-us-")
	page.shows("select", "-eu-", "-us-")

	s.edit(units, "journal/file.go", "f.entries = nil", "f.entries = f.entries[:0]")
	must(t, os.Remove(filepath.Join(tidy, "journal/file.go")))
	page.shows(".overlap", "removed in 1 worktree, changed in 1")
	page.look("removal")
	page.counts(`.overlap [aria-label="spring-clean removed file.go"]`, 1)
	page.counts(`.overlap [aria-label^="spring-clean changes"]`, 0)
	page.choose(`.overlap [aria-label="spring-clean removed File.Compact"]`, "")
	page.shows(".source", "f.entries[:0]")
}

func TestThePageSaysWhatLandingWouldDo(t *testing.T) {
	m := newMachine(t)
	m.definePuppet(nil)
	s := newScene(m)
	page := s.page
	s.delegate("units", "Round to a unit.", func(dir string) {
		s.edit(dir, "books/money.go", "Round(amount Money)", "Round(amount, unit Money)")
	})
	totals := s.worktree("totals")
	s.edit(totals, "reports/statement.go", "return sum", "return books.Round(sum)")
	s.run(totals, "git", "commit", "-am", "Round the totals")
	page.shows("select option", "units · ")
	page.counts(".work .primary", 2)

	s.edit(s.project, "books/money.go", "package books", "// Draft.\npackage books")
	page.shows(".work", "the checkout of main has uncommitted work in books/money.go")
	page.counts(".work .primary", 1)
	s.run(s.project, "git", "checkout", ".")
	page.counts(".work .primary", 2)

	page.choose(".work a", "units")
	page.choose(".note a", "units")
	page.shows("h2", "Output")
	run := page.param("id")
	page.choose(".heading a", "roost/")
	page.choose("button", "Land")
	page.choose("dialog button", "Land")
	page.shows(".message", "Landed units")
	page.choose(".work a", "totals")
	page.shows(".alert", "new problems when merged with main")
	page.shows("h2", "No new problems before the merge", "1 commit")
	page.shows(".commit", "Round the totals")

	page.visit("run", "id", run)
	page.shows(".heading", "stopped", "roost/")
	page.counts(".heading a", 0)
}

func TestThePageLandsAndDiscardsWork(t *testing.T) {
	m := newMachine(t)
	m.definePuppet(nil)
	s := newScene(m)
	page := s.page
	titles := s.delegate("titles", "Name statements by their month.", func(dir string) {
		s.edit(dir, "reports/statement.go", `"Statement"`, `"Monthly statement"`)
		s.put(filepath.Join(dir, "NOTES.md"), hostile+"\n")
	})
	rival := s.delegate("rival", "Call a statement a summary.", func(dir string) {
		s.edit(dir, "reports/statement.go", `"Statement"`, `"Summary"`)
		s.edit(dir, "books/ledger.go", "checkAmount(amount)", "checkAmount()")
	})
	page.shows(".work", "Name statements by their month.", "can land", "is in the way of rival", "new problems")
	page.counts(".work .primary", 1)
	page.look("landing")

	page.choose(".work a", "titles")
	page.shows(".diff .added", "Monthly statement")
	page.keepsAsText(".diff")
	page.shows(".merge", "With rival", "conflict")
	page.shows("main", "No new problems", "2 files changed", "Name statements")
	page.look("worktree")

	// Only the commit that the dialog names may land.
	page.choose("button", "Land")
	page.shows("dialog", "Land titles on main?")
	page.look("land")
	s.edit(titles, "journal/file.go", "drops old", "drops all")
	s.commit(titles)
	page.choose("dialog button", "Land")
	page.shows(".message", "nothing was landed")
	page.shows("main", "3 files changed")
	page.choose("button", "Land")
	page.focus("dialog input", "")
	page.press(" ")
	page.choose("dialog button", "Land")
	page.shows(".message", "Landed titles on main", "cannot land as they are now: rival")
	page.lacks(".work a", "titles")
	if log := s.run(s.project, "git", "log", "--format=%h", "-G", "Monthly statement|drops all"); strings.Count(log, "\n") != 1 {
		t.Errorf("its work should be one commit of main, and is in %q", log)
	}

	page.choose(".work a", "rival")
	page.shows(".merge", "With its base, main", "conflict")
	page.shows(".hit", "not enough arguments")
	page.lacks("button", "Land")
	page.look("blocked")
	s.put(filepath.Join(s.project, ".git/info/exclude"), "plan.txt\n")
	s.put(filepath.Join(rival, "plan.txt"), "Ignored, and still work.\n")
	page.choose("button", "Discard")
	page.shows("dialog", "Discard rival?", "Call a statement a summary.", "ignored files included")
	page.choose("dialog button", "Discard")
	page.shows("dialog", "Discarded rival")
	commit := strings.TrimPrefix(page.eval(`document.querySelector("dialog .command").textContent`), "git branch NAME ")
	s.mentions(s.run(s.project, "git", "show", commit+":reports/statement.go"), "Summary")
	s.mentions(s.run(s.project, "git", "show", commit+":plan.txt"), "still work")
	if _, err := os.Stat(rival); err == nil {
		t.Error("the worktree is still there")
	}
}
