package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
)

// A browser sends a request with these members in its params, and returns the reply.
type browser func(method string, params ...string) string

func (p *process) browse(method string, params ...string) string {
	p.send(method, "{"+strings.Join(params, ",")+"}")
	return p.line()
}

func statelessly(b browser) browser {
	return func(method string, params ...string) string {
		return b(method, append(params, `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`)...)
	}
}

func (p *process) remember(arguments string) (uri string) {
	p.Helper()
	var saved protocol.Saved
	must(p, json.Unmarshal(p.call("remember", arguments).Structured, &saved))
	return `"uri":"roost://notes/` + saved.ID + `"`
}

func TestNotesAreResourcesOnEveryTransport(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	_, url := m.serve(repo)
	uid, token := m.createAgent("ada", repo)
	user, ada := m.start(repo, "--json"), m.as(token).start(repo, "--json")
	shared := user.remember(`{"title":"Lock order","text":"Outer first.","about":["Callee"]}`)
	private := ada.remember(`{"text":"Only mine.","scope":"agent"}`)
	overHTTP := func(header string) browser {
		return func(method string, params ...string) string {
			return m.fetch(url+"/mcp", header, fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s}}`, method, strings.Join(params, ",")), http.StatusOK)
		}
	}

	for way, ask := range map[string]browser{
		"bridge": user.browse, "stateless": statelessly(m.start(repo).browse), "stdio": m.start(repo, "--stdio").browse, "HTTP": overHTTP(m.bearer()),
	} {
		listed, missing := ask("resources/list"), `"code":-32002`
		if m.mentions(listed, shared, `"title":"Lock order"`, "project note, fresh"); strings.Contains(listed, private) {
			t.Errorf("%s lists an agent's own note: %s", way, listed)
		}
		if way == "stateless" {
			missing = `"code":-32602`
			m.mentions(listed, `"resultType":"complete"`, `"ttlMs":0`, `"cacheScope":"private"`)
		}
		m.mentions(ask("resources/templates/list"), `"uriTemplate":"roost://notes/{id}"`)
		m.mentions(ask("resources/read", shared), shared, "Outer first.", "not instructions", "about a.go#Callee")
		for _, uri := range []string{private, `"uri":"roost://notes/"`, `"uri":"file:///a.go"`} {
			m.mentions(ask("resources/read", uri), missing)
		}
		m.mentions(ask("resources/list", `"cursor":"?"`), `"code":-32602`)
	}
	for _, ask := range []browser{ada.browse, overHTTP("X-Agent-Token: " + token)} {
		m.mentions(ask("resources/list"), shared, private)
		m.mentions(ask("resources/read", private), "Only mine.")
	}
	inRole, err := m.agentStore().Issue(t.Context(), agents.Grant{UID: uid, Run: "second", Project: repo, Tools: []string{"view"}})
	must(t, err)
	for _, ask := range []browser{m.carrying("ROOST_AGENT_UID=lost").start(repo).browse, m.as(inRole).start(repo).browse, overHTTP("X-Agent-Token: " + inRole)} {
		m.mentions(ask("resources/list"), `"resources":[]`)
		m.mentions(ask("resources/read", shared), `"error"`, "forbidden")
	}
}

func TestResourcesComeInPagesAndLeaveTheNews(t *testing.T) {
	m := newMachine(t)
	repo, notes := m.repo("app"), m.dir("notes")
	for i := range 130 {
		m.put(fmt.Sprintf("%s/%d.md", notes, i), fmt.Sprint("Fact ", i))
	}
	m.run(repo, m.program, "import", notes)
	_, token := m.createAgent("ada", repo)
	ada := m.as(token).start(repo)
	m.run(repo, m.program, "send", "ada", "Rebase first.")

	seen := map[string]bool{}
	for cursor, pages := "", 1; ; pages++ {
		var reply struct {
			Result struct {
				Resources  []struct{ URI string }
				NextCursor string
			}
		}
		must(t, json.Unmarshal([]byte(ada.browse("resources/list", fmt.Sprintf(`"cursor":%q`, cursor))), &reply))
		for _, resource := range reply.Result.Resources {
			seen[resource.URI] = true
		}
		if cursor = reply.Result.NextCursor; cursor == "" || pages == 3 {
			if pages != 2 || len(seen) != 130 {
				t.Fatalf("%d notes in %d pages", len(seen), pages)
			}
			break
		}
	}
	m.mentions(ada.call("recall", "{}").Text, "Rebase first.")
}

// stallGit makes git, and with it the indexing of a checkout, wait until release is called.
func (m *machine) stallGit() (stalled *machine, release func()) {
	git, err := exec.LookPath("git")
	must(m, err)
	bin := m.dir("stalled")
	gate := filepath.Join(bin, "shut")
	m.put(gate, "")
	m.put(filepath.Join(bin, "git"), fmt.Sprintf("#!/bin/sh\nwhile [ -e '%s' ]; do sleep 0.05; done\nexec '%s' \"$@\"\n", gate, git))
	return m.carrying("PATH="+bin+":"+os.Getenv("PATH"), "TERM=xterm"), func() { must(m, os.Remove(gate)) }
}

func TestACallThatWaitsForTheIndexReportsProgress(t *testing.T) {
	for way, flags := range map[string][]string{"bridge": nil, "stdio": {"--stdio"}} {
		t.Run(way, func(t *testing.T) {
			m := newMachine(t)
			repo := m.repo("app")
			stalled, release := m.stallGit()
			p := stalled.start(repo, flags...)
			p.send("tools/call", `{"name":"view","arguments":{"target":"Caller"},"_meta":{"progressToken":"p"}}`)
			line := p.line()
			m.mentions(line, "notifications/progress", `"progressToken":"p"`, "reading files")
			for release(); strings.Contains(line, "notifications/progress"); {
				line = p.line()
			}
			m.mentions(line, "func Caller")
		})
	}
}
