package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestThePageShowsCodeAsItIsAndSaysWhatIsMissing(t *testing.T) {
	s := plainScene(t)
	page := s.page
	write := func(path, content string) { s.put(filepath.Join(s.project, path), content) }

	page.visit("symbol", "id", "books/entry.go")
	page.choose("a", "Show the source")
	page.shows(".source", "func NewEntry")
	s.edit(s.project, "books/entry.go", "amount} }\n", "amount} }\n\nvar makers = []any{NewEntry}\n\n// The last line.\n")
	page.shows(".source", "The last line.")
	s.run(s.project, "git", "mv", "books/entry.go", "books/entries.go")
	page.shows(".heading", "books/entries.go", "was in books/entry.go")
	page.shows(".source", "The last line.")

	page.visit("symbol", "id", "books/entries.go#NewEntry")
	page.shows(".left .node.value", "makers", "as a value")
	page.shows(".left .node:not(.value)", "Ledger.Transfer")
	page.shows(".hit .badge", "as a value")
	s.run(s.project, "git", "mv", "books/entries.go", "books/entry.go")
	page.shows(".heading", "was in books/entries.go")
	page.look("value")
	page.choose(".tabs a", "History")
	page.shows(".commit", "work")
	page.look("history")

	// What is deleted is not taken for its namesake.
	write("tools/fees.py", "def waive(account):\n    account.fee = 0\n")
	write("tools/other.py", "def waive(): pass\n")
	page.visit("symbol", "id", "tools/other.py#waive")
	page.shows(".source", "def waive()")
	must(t, os.Remove(filepath.Join(s.project, "tools/other.py")))
	page.shows(".refusal", "not-found", "tools/fees.py#waive")
	write("jobs.yaml", "monthly: waive\n")
	page.visit("symbol", "id", "tools/fees.py#waive")
	page.shows(".panel", "1 unresolved use", "jobs.yaml:1")
	page.look("unresolved")

	write("api/routes.go", `package api

import "net/http"

func Serve() { http.HandleFunc("GET /accounts/{id}", showAccount) }

func showAccount(http.ResponseWriter, *http.Request) {}

func poll() { http.Get("/accounts/7") }

func init() { http.HandleFunc("GET /statements", showTheStatementsOfEveryAccountInTheLedger) }

func showTheStatementsOfEveryAccountInTheLedger(http.ResponseWriter, *http.Request) {}
`)
	page.visit("code")
	page.choose(".tabs a", "Routes")
	page.shows(".list", "GET /accounts/{id}", "api/routes.go:5")
	page.resize(phoneWidth)
	page.await(`(box => box.scrollWidth <= box.clientWidth)(document.querySelector(".scroll"))`)
	page.look("routes")
	page.choose(".list a", "showAccount")
	page.shows(".panel", "Serves 1 route")
	page.shows(".left .node", "poll", "GET /accounts/{id}")
	page.look("handler")

	write(".gitignore", "*.gen.go\n")
	write(".roostignore", "fixtures/\n")
	write("books/tax.gen.go", "package books\n\nfunc Tax() {}\n")
	write("fixtures/big.go", "package fixtures\n")
	write("vendored/lib.go", "package lib\n")
	s.run(filepath.Join(s.project, "vendored"), "git", "init")
	page.visit("code", "q", "books/tax.gen.go")
	page.shows("main", "not indexed", ".gitignore")
	page.visit("code", "q", "func Tax", "mode", "text")
	page.choose("a", "Ask why a file is missing")
	page.shows(".list", "books/tax.gen.go", "*.gen.go", "fixtures/", ".roostignore", "vendored/", "submodule")
	page.focus("[name=path]", "")
	page.press("fixtures/big.go")
	page.shows("main [role=status]", "fixtures/big.go: not indexed", ".roostignore")
	page.look("missing-file")
}

func TestThePageKeepsTheUsersPlace(t *testing.T) {
	s := plainScene(t)
	page := s.page
	var many strings.Builder
	for i := range 120 {
		fmt.Fprintf(&many, "func Step%d() {}\n", i)
	}
	s.put(filepath.Join(s.project, "books/steps.go"), "package books\n\n"+many.String())

	page.visit("code", "q", "func Step", "mode", "text")
	page.choose(".hit", "Step40")
	page.shows(".hub", "Step40")
	page.eval("history.back()")
	const inSight = `(e => e && scrollY > 0 && e.getBoundingClientRect().bottom < innerHeight)([...document.querySelectorAll(".hit")][40])`
	page.await(inSight)
	page.reload()
	page.await(inSight)
	page.choose(".pager a", "Next")
	page.shows(".pager", "51–100")
	page.await("scrollY === 0")

	page.visit("symbol", "id", "books/steps.go", "show", "source")
	page.eval(`document.querySelector(".source").scrollTop = 900`)
	page.reload()
	page.await(`document.querySelector(".source")?.scrollTop === 900`)

	link := s.link()
	for range 2 {
		page.open(link)
		page.shows(".matrix", "books/steps.go")
	}

	page.visit("symbol", "id", "Step7")
	must(t, s.ownerCmd.Process.Signal(syscall.SIGSTOP))
	t.Cleanup(func() { _ = s.ownerCmd.Process.Signal(syscall.SIGCONT) })
	page.shows(".pulse", "Not answering")
	page.look("stuck")
	must(t, s.ownerCmd.Process.Signal(syscall.SIGCONT))
	page.shows(".pulse", "Live")

	s.eventually("the owner has the address", func() bool {
		bookmark, _ := os.ReadFile(filepath.Join(s.owners()[0].RuntimeRoot, "page.json"))
		return strings.Contains(string(bookmark), "Step7")
	})
	s.launchClient = s.reboot()
	page.open(s.link())
	page.shows(".hub", "Step7")
}
