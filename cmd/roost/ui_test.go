package main

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
)

func (m *machine) forbids(url string, header http.Header) {
	m.Helper()
	request, err := http.NewRequestWithContext(m.Context(), http.MethodPost, url, strings.NewReader("{}"))
	must(m, err)
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	must(m, err)
	must(m, response.Body.Close())
	if response.StatusCode != http.StatusForbidden {
		m.Errorf("%s answered %s", url, response.Status)
	}
}

func TestUIStartsAnOwnerAndABrowserButNotForAnAgent(t *testing.T) {
	m := newMachine(t)
	repo, browser := m.repo("repo"), filepath.Join(m.root, "browser")
	m.put(browser, "#!/bin/sh\necho \"$@\" > \"$HOME/opened\"\n")
	for _, variable := range []string{protocol.AgentTokenVariable, protocol.AgentUIDVariable} {
		cmd := m.command(repo, m.program, "ui")
		cmd.Env = append(cmd.Env, variable+"=any")
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "launched as an agent") {
			t.Errorf("with %s: %v, %s", variable, err, out)
		}
	}
	m.mentions(m.run(repo, m.program, "ui"), "/ui/enter?link=", "Open this link")
	m.mentions(m.run(m.home, m.program, "ui", "--json"), `"url":"http://127.0.0.1:`)

	m.variables = []string{"BROWSER=no-such-browser:" + browser + " --tab %s"}
	link := m.run(repo, m.program, "ui")
	m.eventually("the browser has the link", func() bool {
		opened, _ := os.ReadFile(filepath.Join(m.home, "opened"))
		return string(opened) == "--tab "+link
	})
}

func TestThePageKeepsToItsOriginAndSaysWhenTheOwnerGoes(t *testing.T) {
	s := plainScene(t)
	page, base := s.page, s.owners()[0].BaseURL()
	page.await(`document.cookie === "" && !location.href.includes("key=")`)

	// The browser takes no text for markup. This tab's console is not watched, as it will say so.
	if c, ok := page.window.(chromium); ok {
		ctx, closeTab := chromedp.NewContext(c.ctx)
		defer closeTab()
		_, err := chromedp.Run(ctx, chromedp.NavigateResponse(base+"/ui/"))
		must(t, err)
		if _, err := chromedp.Run(ctx, chromedp.Evaluate[chromedp.Void](`document.body.innerHTML = "<b>"`)); err == nil || !strings.Contains(err.Error(), "TrustedHTML") {
			t.Errorf("markup from a string gave %v", err)
		}
	}

	// A neighbour on another port is sent the cookie, and can do nothing with it.
	cookies := make(chan string, 1)
	neighbour := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/ui/" {
			cookies <- r.Header.Get("Cookie")
		}
	}))
	defer neighbour.Close()
	page.another().open(neighbour.URL + "/ui/")
	cookie := <-cookies
	s.mentions(cookie, "roost-page-")
	s.forbids(base+"/ui/tools/status", http.Header{"Cookie": {cookie}})

	// Nor does a live agent's token open anything, even beside the host secret.
	s.provide(fields{"path": "subprocess", "command": []string{s.puppet(), "subprocess"}})
	s.tool("agent_create", fields{"name": "reviewer", "provider": "mine"}, new(any))
	secret, err := approval.Secret(filepath.Join(s.home, ".roost"))
	must(t, err)
	agent := http.Header{protocol.AgentTokenHeader: {s.token(s.launch(fields{"agent": "reviewer"}))}, protocol.HostSecretHeader: {secret}}
	s.forbids(base+protocol.PageLinkPath, agent)
	s.forbids(base+"/ui/decision", agent)

	// Any site can link to the page, and a key that it makes up must not end the session.
	linked := page.another()
	linked.open(base + "/ui/#/requests?key=invented")
	linked.shows("main", "Nothing is waiting")

	// There are more tabs than a browser has connections for, and each is live.
	var last *tab
	for range 4 {
		last = page.another()
		last.open(base + "/ui/#/notes?in=" + url.QueryEscape(s.project))
		last.shows("main", "No notes yet")
	}
	s.remember(fields{"text": "Seen in every tab."})
	last.shows(".note", "Seen in every tab.")

	page.visit("note")
	page.press("Unsaved")
	must(t, s.ownerCmd.Process.Signal(syscall.SIGTERM))
	_ = s.ownerCmd.Wait()
	page.shows(".alarm", "stopped or restarted", "roost ui")
	last.shows(".alarm", "stopped or restarted")
	page.look("gone")

	s.serve(s.project, "--port", base[strings.LastIndexByte(base, ':')+1:])
	page.choose("button", "Try again")
	page.shows(".alarm", "This session is over")
	last.open(base + "/ui/enter?link=spent")
	last.shows("main", "needs a new link")
	last.look("door")
	last.open(s.link())
	page.counts(".alarm p", 0)
	page.await(`document.querySelector("[name=title]").value === "Unsaved"`)
}
