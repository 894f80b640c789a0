package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/tools"
)

func (m *machine) storeFile() string { return filepath.Join(m.home, ".roost/store.db") }

// agentStore works on the machine's store beside its owners.
func (m *machine) agentStore() *agents.Store {
	return agents.New(agents.Config{Shared: bolt.New(m.storeFile()), Channel: bolt.New(filepath.Join(m.root, "channel.db"))})
}

// createAgent makes an agent, and a token for the run "first" in a project.
func (m *machine) createAgent(name, project string) (uid, token string) {
	m.Helper()
	agent, err := m.agentStore().Create(m.Context(), "", name, "codex", "")
	must(m, err)
	token, err = m.agentStore().Issue(m.Context(), agents.Grant{UID: agent.UID, Run: "first", Project: project})
	must(m, err)
	return agent.UID, token
}

// carrying returns the machine as a process with these variables has it.
func (m *machine) carrying(variables ...string) *machine {
	with := *m
	with.variables = variables
	return &with
}

func (m *machine) as(token string) *machine {
	return m.carrying(protocol.AgentTokenVariable + "=" + token)
}

// shellRefuses runs a subcommand that must be refused.
func (m *machine) shellRefuses(dir string, code protocol.Code, args ...string) string {
	m.Helper()
	out, err := m.command(dir, m.program, args...).CombinedOutput()
	if fmt.Sprint(err) != "exit status 1" || !strings.HasPrefix(string(out), "roost: "+string(code)+": ") {
		m.Errorf("roost %v: %v: %s; want %s", args, err, out, code)
	}
	return string(out)
}

func (p *process) isAgent(name, uid string) {
	p.Helper()
	if status := p.status("{}"); status.Agent == nil || *status.Agent != name || status.AgentUID != uid {
		p.Errorf("want %s, %s; the status is %+v", name, uid, status)
	}
}

func toolNames(t testing.TB, reply string) (names []string) {
	t.Helper()
	var listed struct {
		Result struct{ Tools []struct{ Name string } }
	}
	must(t, json.Unmarshal([]byte(reply), &listed))
	for _, tool := range listed.Result.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// agentTools names what an agent may call: the everyday tools, inbox, and the one behind its hooks.
func agentTools() (names []string) {
	for _, tool := range tools.All() {
		if tool.Everyday && tool.Name != protocol.ServiceCall || tool.Name == "inbox" || tool.Name == protocol.SessionNewsTool {
			names = append(names, tool.Name)
		}
	}
	return names
}

// mayCallWhatIsListed asserts that each tool is forbidden unless it is listed, and returns the list.
func (p *process) mayCallWhatIsListed() []string {
	p.Helper()
	p.send("tools/list", "{}")
	listed := toolNames(p, p.line())
	for _, tool := range tools.All() {
		text := p.call(tool.Name, `{"no_such_argument":1}`).Text
		if want := map[bool]string{true: "bad-argument", false: "forbidden"}[slices.Contains(listed, tool.Name)]; !strings.HasPrefix(text, want) {
			p.Errorf("%s gave %q, want %s", tool.Name, text, want)
		}
	}
	return listed
}

func TestEachStandingMayCallWhatItIsShown(t *testing.T) {
	for name, flags := range map[string][]string{"bridge": {"--tools=all", "--json"}, "stdio": {"--tools=all", "--json", "--stdio"}} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			repo := m.repo("app")
			uid, token := m.createAgent("ada", repo)

			agent := m.as(token).start(repo, flags...)
			if agent.isAgent("ada", uid); !slices.Equal(agent.mayCallWhatIsListed(), agentTools()) {
				t.Error("an agent does not have just the tools for agents")
			}
			lost := m.carrying("ROOST_AGENT_UID="+uid, "ROOST_AGENT_TOKEN= ").start(repo, flags...)
			listed := lost.mayCallWhatIsListed()
			if status := lost.status("{}"); status.Agent != nil || !status.Unproven || !slices.Contains(listed, "trace") || slices.Contains(listed, "recall") {
				t.Errorf("a UID alone gets %v, and the status %+v", listed, status)
			}
			for _, tool := range tools.All() {
				if tool.Writes && slices.Contains(listed, tool.Name) {
					t.Errorf("a UID alone may call %s", tool.Name)
				}
			}
			// The owner that the agent's bridge started is no agent itself.
			user := m.carrying("ROOST_AGENT_UID=", "ROOST_AGENT_TOKEN=").start(repo, flags...)
			if status := user.status("{}"); status.Agent != nil || status.Unproven || len(user.mayCallWhatIsListed()) != len(tools.All())-1 { // all but service_call
				t.Errorf("the user's status is %+v", status)
			}
			if environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", user.owner())); strings.Contains(string(environ), token) {
				t.Error("the owner inherited the token")
			}
		})
	}
}

func TestAnAgentIsOneIdentityThroughoutAndANamesakeGetsNoneOfIt(t *testing.T) {
	m := newMachine(t)
	repo, worktree := m.repo("app"), filepath.Join(m.root, "worktree")
	m.run(repo, "git", "worktree", "add", worktree)
	uid, token := m.createAgent("ada", repo)
	agent := m.as(token).start(repo, "--json")
	agent.call("remember", `{"text":"the walrus is mine","scope":"agent"}`)
	m.run(repo, m.program, "bundle", "set", "ada", "--instructions", "Be brief.")

	must(t, syscall.Kill(int(agent.owner()), syscall.SIGKILL))
	agent.isAgent("ada", uid)
	m.run(repo, m.program, "agent", "rename", "ada", "grace", "--channel", "other")
	agent.isAgent("grace", uid)
	moved := m.as(token).start(worktree, "--json", "--channel", "other")
	moved.isAgent("grace", uid)
	m.mentions(moved.call("recall", `{"query":"walrus"}`).Text, "is mine")
	m.mentions(m.run(repo, m.program, "bundle", "get", "grace"), "Be brief.")

	otherUID, otherToken := m.createAgent("ada", repo)
	namesake := m.carrying("ROOST_AGENT_TOKEN="+otherToken, "ROOST_AGENT_UID="+uid).start(repo, "--json")
	namesake.send("initialize", `{"protocolVersion":"2025-06-18","clientInfo":{"name":"grace"}}`)
	namesake.line()
	namesake.isAgent("ada", otherUID)
	if got := namesake.call("recall", `{"query":"walrus"}`).Text + m.run(repo, m.program, "bundle", "get", "ada"); strings.Contains(got, "is mine") || strings.Contains(got, "Be brief") {
		t.Errorf("the namesake got %s", got)
	}
}

func TestAWrongOrRevokedTokenIsRefusedAtOnceInEveryChannel(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	adaUID, ada := m.createAgent("ada", repo)
	_, bob := m.createAgent("bob", repo)
	revoked, deleted := m.as(ada).start(repo, "--json"), m.as(bob).start(repo, "--json", "--stdio")
	revoked.status("{}")
	deleted.status("{}")
	must(t, m.agentStore().Revoke(t.Context(), adaUID, "first"))
	revoked.refuses("status", "{}", protocol.Forbidden, "revoked")
	m.run(repo, m.program, "agent", "delete", "bob", "--channel", "other")
	deleted.refuses("status", "{}", protocol.Forbidden, "revoked")

	said := ""
	for _, wrong := range []string{ada, "guess", "two\r\nlines"} {
		said += m.as(wrong).shellRefuses(repo, protocol.Forbidden, "search", "Callee")
	}
	log, err := os.ReadFile(m.channel().LogFile())
	if must(t, err); strings.Contains(said+string(log), ada) {
		t.Error("a token was shown")
	}
}

func TestAnAgentStaysInItsProject(t *testing.T) {
	m := newMachine(t)
	repo, other, worktree := m.repo("app"), m.repo("app-two"), filepath.Join(m.root, "worktree")
	m.run(repo, "git", "worktree", "add", worktree)
	m.run(repo, m.program, "ingest", other)
	_, token := m.createAgent("ada", repo)
	must(t, os.Symlink(other, filepath.Join(repo, "link")))

	agent := m.as(token).start(repo, "--json")
	if got := agent.status(in(worktree)).Workspace; got != worktree {
		t.Errorf("its worktree shows %s", got)
	}
	for _, outside := range []string{other, "../app-two", "link"} {
		agent.refuses("status", in(outside), protocol.Forbidden, "outside this agent's project")
		agent.refuses("remember", fmt.Sprintf(`{"text":"x","workspace":%q}`, outside), protocol.Forbidden)
	}
	strayed := m.as(token).start(other, "--json")
	strayed.refuses("search", `{"query":"Callee"}`, protocol.Forbidden, repo)
	strayed.refuses("recall", `{}`, protocol.Forbidden, repo)
	if got := m.as(token).start(m.home, "--json").status("{}").Workspace; got != repo {
		t.Errorf("from the home folder it sees %s", got)
	}
}

// fetch makes a request with one header, "Name: value", and posts the body if there is one.
func (m *machine) fetch(url, header, body string, want int) string {
	m.Helper()
	request, err := http.NewRequestWithContext(m.Context(), map[bool]string{true: "GET", false: "POST"}[body == ""], url, strings.NewReader(body))
	must(m, err)
	name, value, _ := strings.Cut(header, ": ")
	request.Header.Set(name, value)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	must(m, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if must(m, err); response.StatusCode != want {
		m.Errorf("%s with %s: %s %s; want %d", url, name, response.Status, reply, want)
	}
	return string(reply)
}

func (m *machine) bearer() string {
	token, err := m.channel().Token()
	must(m, err)
	return "Authorization: Bearer " + token
}

func TestOverHTTPAnAgentTokenAloneIsEnough(t *testing.T) {
	const list, call = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q}}`
	m := newMachine(t)
	repo := m.repo("app")
	uid, token := m.createAgent("ada", repo)
	_, url := m.serve(repo, "--tools", "all")
	agent := "X-Agent-Token: " + token

	m.mentions(m.fetch(url+"/mcp", agent, fmt.Sprintf(call, "status"), http.StatusOK), "agent: ada")
	m.mentions(m.fetch(url+"/mcp", agent, fmt.Sprintf(call, "agent_list"), http.StatusOK), "forbidden")
	if listed := toolNames(t, m.fetch(url+"/mcp", agent, list, http.StatusOK)); !slices.Equal(listed, agentTools()) {
		t.Errorf("it is shown %v", listed)
	}
	m.fetch(url+"/metrics", agent, "", http.StatusForbidden)
	m.fetch(url+"/terminal", agent, `{"agent":"ada"}`, http.StatusForbidden)
	for _, header := range []string{"X-Agent-Token: wrong", "X-Agent-Token: ", "X-Agent-Uid: " + uid} {
		m.fetch(url+"/mcp", header, list, http.StatusUnauthorized)
		m.fetch(url+"/metrics", header, "", http.StatusUnauthorized)
	}
	stranger := m.carrying("ROOST_AGENT_TOKEN="+token, "ROOST_HOME="+m.dir("empty"))
	m.mentions(stranger.run(repo, m.program, "status", "--attach", url), "agent: ada")
}

func TestTheGaugesCountConnectedClients(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	uid, token := m.createAgent("ada", repo)
	_, url := m.serve(repo)
	gauges := func(tokenless, unidentified int) {
		t.Helper()
		want := fmt.Sprintf("live.tokenless_or_unknown %d\nlive.unidentified %d\n", tokenless, unidentified)
		m.eventually(want, func() bool { return strings.HasPrefix(m.run(repo, m.program, "metrics"), want) })
	}
	gauges(0, 0)
	lost := m.carrying("ROOST_AGENT_UID="+uid).start(repo, "--json")
	for _, client := range []*process{m.as(token).start(repo, "--json"), lost, m.start(repo, "--json"), m.start(repo, "--json")} {
		client.status("{}")
	}
	gauges(1, 2)
	text := m.fetch(url+"/metrics", m.bearer(), "", http.StatusOK)
	m.mentions(text, "# TYPE roost_live_unidentified gauge\nroost_live_unidentified 2\n", "\nroost_identity_row_lookup_error_total 0\n",
		"# TYPE roost_spawn_no_token_total counter\nroost_spawn_no_token_total{path=\"acp\"} 0\nroost_spawn_no_token_total{path=\"app_server\"} 0\n")
	_ = lost.end(syscall.SIGKILL)
	gauges(0, 2)
}

func TestANoteNamesItsAuthorByTokenOrElseByClient(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	_, token := m.createAgent("ada", repo)
	old, modern := m.start(repo), m.start(repo)
	old.send("initialize", `{"protocolVersion":"2025-06-18","clientInfo":{"name":"édi\ntor"}}`)
	old.line()
	old.call("remember", `{"text":"one"}`)
	modern.send("tools/call", `{"name":"remember","arguments":{"text":"two"},"_meta":{"io.modelcontextprotocol/clientInfo":{"name":"stateless"}}}`)
	modern.line()
	m.run(repo, m.program, "remember", "three")
	m.as(token).run(repo, m.program, "remember", "four")
	m.mentions(m.run(repo, m.program, "recall"), "édi tor", "stateless", "shell", "ada")
}
