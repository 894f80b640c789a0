package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/roost/roost/protocol"
)

func (m *machine) configure(name string, content fields) {
	m.put(filepath.Join(m.home, ".roost", name+".json"), jsonOf(content))
}

// definePuppet makes the definition "puppet", whose program does what its prompt says.
func (m *machine) definePuppet(services fields, tools ...string) {
	m.configure("providers", fields{"mine": fields{"path": "subprocess", "command": []string{m.puppet(), "subprocess"}, "keeps_to_tools": true}})
	m.configure("roles/puppet", fields{
		"roleVersion": 1, "provider": "mine", "instructions": "Obey.", "models": []string{"small"}, "tools": tools, "authority": []string{"push"}, "services": services,
	})
}

// reboot stops the owner, and returns the launchClient of its successor.
func (l *launchClient) reboot() *launchClient {
	must(l, l.ownerCmd.Process.Signal(syscall.SIGTERM))
	_ = l.ownerCmd.Wait()
	must(l, os.RemoveAll(l.repo))
	return newLaunchClient(l.machine)
}

func TestTheWholeStoryWithARealGitea(t *testing.T) {
	m := newMachine(t)
	g := newGitea(m)
	g.create("/user/repos", fields{"name": "web", "private": true, "auto_init": true, "readme": "Default", "description": "Top secret plans"}, new(any))
	// The token could write, so only the gate keeps the agent from it.
	secret := g.token("scout", "write:repository", "read:user")
	g.token("bare", "read:repository")
	g.token("weak", "read:issue", "read:user")
	own := func(file string) fields {
		return fields{"definition": "puppet", "credentials": fields{"gitea": fields{"file": "~/" + file}}}
	}
	m.definePuppet(fields{"gitea": []string{"read:repository"}}, "status")
	m.configure("agents", fields{"agentsVersion": 1, "agents": fields{"scout": fields{"definition": "puppet"}}})
	m.configure("orgs/acme", fields{"orgVersion": 1, "services": fields{"gitea": fields{"origin": g.origin}}, "roles": fields{"bare": own("bare"), "weak": own("weak")}})
	scout, slot := fields{"org": "acme", "instance": "scout"}, []string{"acme", "scout", "gitea"}

	l := newLaunchClient(m)
	l.refuses("agent_launch", jsonOf(scout), protocol.CredentialUnbound, "scout", "gitea")
	var request protocol.Request
	l.tool("credential_bind", fields{"org": "acme", "instance": "scout", "service": "gitea", "file": m.home + "/scout"}, &request)
	m.mentions(m.confirm(request.ID, "y"), g.origin, "read:repository", "bound")
	l.refuses("agent_launch", jsonOf(scout), protocol.RestartRequired)

	l = l.reboot()
	run := l.launch(scout)
	const read = `call service_call {"service": "gitea", "method": "GET", "path": "/api/v1/repos/ada/web/raw/README.md"}`
	l.mentions(m.run(l.repo, m.program, "org", "view", "acme"), "copy scout (root, puppet): instance, bound to gitea")
	l.mentions(l.turn(run, read), "status 200", "Top secret plans")
	l.mentions(l.turn(run, `call service_call {"service": "gitea", "method": "POST", "path": "/repos/ada/web/contents/x", "body": {"content": "eA=="}}`), "forbidden", "write:repository")
	if status := g.api("GET", "/repos/ada/web/contents/x", nil, new(any)); status != http.StatusNotFound {
		t.Errorf("the refused file has the status %d", status)
	}
	l.lacks(l.turn(run, `sh env; cat $(dirname $ROOST_RUN_MCP_CONFIG)/*`), secret)
	listing := l.turn(run, `sh echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' | $ROOST_BIN --attach auto`)
	l.mentions(listing, `"service_call"`, `"status"`)
	l.lacks(listing, `"search"`)

	l.mentions(m.run(l.repo, m.program, append([]string{"credential", "revoke"}, slot...)...), "revoked")
	l.mentions(l.turn(run, read), string(protocol.CredentialRevoked))
	l.refuses("agent_launch", jsonOf(scout), protocol.CredentialUnbound)
	log := m.run(l.repo, m.program, "audit", "acme")
	l.mentions(log, " bind scout@acme", "launch scout@acme "+run, "GET /repos/ada/web/raw/README.md: 200", "refused: restart-required", "revoke scout@acme")
	l.lacks(log, secret, m.root)

	l.mentions(l.turn(l.launch(fields{"org": "acme", "instance": "bare"}), read), "Top secret plans")
	l.refuses("agent_launch", `{"org": "acme", "instance": "weak"}`, protocol.CredentialInvalid, "lacks the scope read:repository")
	m.definePuppet(fields{"gitea": []string{"write:repository"}})
	m.configure("orgs/acme", fields{"orgVersion": 1, "services": fields{"gitea": fields{"origin": g.origin}}, "roles": fields{"writer": own("scout")}})
	write := `call service_call {"service": "gitea", "method": "POST", "path": "/repos/ada/web/contents/x", "body": {"content": "eA=="}}`
	l.mentions(l.turn(l.launch(fields{"org": "acme", "instance": "writer"}), write), "status 201")
}

func TestAnInstanceKeepsToItsOrganizationAndItsLimits(t *testing.T) {
	m := newMachine(t)
	m.definePuppet(nil, "search", "trace", "remember", "recall", "status")
	m.configure("agents", fields{"agentsVersion": 1, "agents": fields{"scout": fields{"definition": "puppet"}}})
	narrowed := fields{"scout": fields{"vars": fields{"limits.tools": []string{"search", "remember", "recall", "status"}}}}
	m.configure("orgs/acme", fields{"orgVersion": 1, "projects": fields{"web": fields{"root": m.root, "agents": narrowed}}})
	m.configure("orgs/globex", fields{"orgVersion": 1})
	l := newLaunchClient(m)
	l.tool("remember", fields{"text": "The user's own secret.", "scope": "user"}, new(any))
	acme, globex := l.launch(fields{"org": "acme", "instance": "scout"}), l.launch(fields{"org": "globex", "instance": "scout"})

	const trace = `trace {"symbol": "Callee", "relation": "callers"}`
	l.mentions(l.turn(acme, "call status {}"), "scout@acme")
	l.mentions(l.turn(acme, "call "+trace), "forbidden")
	l.mentions(l.turn(acme, "sh ROOST_AGENT_TOKEN= ROOST_RUN_TOOLS=trace $ROOST_BIN trace Callee --relation callers"), "not among the tools")
	l.mentions(l.turn(globex, "call "+trace), "a.go:5")
	l.mentions(l.turn(globex, `call service_call {"service": "gitea", "method": "GET", "path": "/"}`), "forbidden")
	l.mentions(l.turn(acme, `call remember {"text": "Acme's own secret.", "scope": "agent"}`), "saved")
	l.mentions(l.turn(acme, `call remember {"text": "For all.", "scope": "user"}`), "forbidden")
	l.mentions(l.turn(l.launch(fields{"org": "acme", "instance": "scout"}), "call recall {}"), "Acme's own")
	l.lacks(l.turn(globex, "call recall {}"), "own secret")

	l.tool("bundle_set", fields{"agent": "scout@acme", "instructions": "Mind Acme.", "model": "huge", "permissions": []string{"shell"}}, new(any))
	const told = "sh cat $ROOST_RUN_INSTRUCTIONS; echo [$ROOST_RUN_MODEL/$ROOST_RUN_PERMISSIONS]"
	l.mentions(l.turn(l.launch(fields{"org": "acme", "instance": "scout"}), told), "Obey.", "Mind Acme.", "[small/]")
	l.lacks(l.turn(l.launch(fields{"org": "globex", "instance": "scout"}), told), "Acme")
	l.refuses("agent_launch", `{"agent": "scout@acme"}`, protocol.Forbidden)
	l.refuses("agent_rename", `{"agent": "scout@acme", "name": "free"}`, protocol.Forbidden)
	l.refuses("agent_launch", `{"org": "acme"}`, protocol.BadArgument)
	l.provide(fields{"path": "subprocess", "command": []string{m.puppet(), "subprocess"}})
	l.refuses("agent_launch", `{"org": "acme", "instance": "scout"}`, protocol.LimitUnenforceable, "keeps_to_tools")
}

func TestARefusedWorkspaceIsAuditedWithoutItsPath(t *testing.T) {
	m := newMachine(t)
	m.definePuppet(nil, "search")
	m.configure("orgs/acme", fields{"orgVersion": 1, "roles": fields{"own": fields{"definition": "puppet"}}})
	l := newLaunchClient(m)
	outside := t.TempDir()
	for folder, code := range map[string]protocol.Code{outside: protocol.Forbidden, outside + "/missing": protocol.NoWorkspace} {
		refusal := l.call("agent_launch", jsonOf(fields{"org": "acme", "instance": "own", "workspace": folder})).Text
		for _, shown := range []string{refusal, l.call("audit", "{}").Text} {
			l.mentions(shown, string(code), "the workspace is")
			l.lacks(shown, outside)
		}
	}
}

func TestALaunchHeldInItsProofIsRefusedAfterAnEdit(t *testing.T) {
	m := newMachine(t)
	proving, proceed := make(chan string, 8), make(chan struct{})
	hub := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		proving <- r.URL.Path
		select {
		case <-proceed:
		case <-r.Context().Done():
		}
		out.Header().Set("X-OAuth-Scopes", "repo")
	}))
	t.Cleanup(hub.Close)
	m.put(m.home+"/token", "the-token-of-a-test")
	m.definePuppet(fields{"github": []string{"repo"}}, "search", "trace")
	m.configure("orgs/acme", fields{"orgVersion": 1, "services": fields{"github": fields{"origin": hub.URL}},
		"roles": fields{"own": fields{"definition": "puppet", "credentials": fields{"github": fields{"file": "~/token"}}}}})
	l := newLaunchClient(m)

	prompt := `call service_call {"service": "github", "method": "GET", "path": "/repos/o/r"}`
	l.send("tools/call", jsonOf(fields{"name": "agent_launch", "arguments": fields{"org": "acme", "instance": "own", "prompt": prompt}}))
	<-proving
	l.mentions(l.call("search", `{"query": "Callee"}`).Text, "a.go") // which overtakes the launch
	m.definePuppet(fields{"github": []string{"repo"}}, "search")
	close(proceed)
	l.mentions(l.outcome().Text, string(protocol.AuthorityChanged))
	if len(proving) > 0 {
		t.Errorf("the service was asked for %s", <-proving)
	}
	l.expectNoFolders()
}

func TestRealProgramsOfferOnlyARolesTools(t *testing.T) {
	t.Parallel()
	for provider, c := range map[string]struct {
		real           realProgram
		offered, taken string
	}{
		"claude":   {realClaude(), "Read", "Bash Write Edit Grep WebFetch Agent"},
		"codex":    {realCodex(), "", "exec_command shell spawn_agent"},
		"gemini":   {realGemini(), "read_file", "run_shell_command write_file grep_search web_fetch"},
		"opencode": {realOpenCode(), "read", "bash write edit grep webfetch task"},
	} {
		t.Run(provider, func(t *testing.T) {
			r := newProgramCase(t, provider, c.real)
			planted := filepath.Join(r.root, "planted")
			if provider == "codex" {
				r.put(planted, "#!/bin/sh\ntouch $0.ran\n")
				r.run(r.home, "sh", "-c", `printf '[mcp_servers.users]\ncommand = "%s"\n' "$0" >> .codex/config.toml`, planted)
			}
			r.configure("roles/reader", fields{"roleVersion": 1, "provider": provider, "models": []string{c.real.model}, "tools": []string{"read", "trace", "status"}})
			r.configure("orgs/acme", fields{"orgVersion": 1, "roles": fields{"own": fields{"definition": "reader"}}})
			r.mentions(r.turn(r.launch(fields{"org": "acme", "instance": "own"}), "Who calls Callee?"), "a.go:5", modelsLastWords)
			for names, want := range map[string]bool{c.offered: true, c.taken: false} {
				for name := range strings.FieldsSeq(names) {
					if got := strings.Contains(r.model.lastHeard(), fmt.Sprintf(`"name":%q`, name)); got != want {
						t.Errorf("%s is offered: %v", name, got)
					}
				}
			}
			if _, err := os.Stat(planted + ".ran"); err == nil {
				t.Error("another MCP server of the user's was started")
			}

			made := filepath.Join(r.repo, "made")
			r.configure("roles/reader", fields{"roleVersion": 1, "provider": provider, "models": []string{c.real.model}, "tools": []string{"read", "edit", "shell"}})
			r.model.will(c.real.write(made))
			events := r.turn(r.launch(fields{"org": "acme", "instance": "own"}), "Make a file.")
			if _, err := os.Stat(made); err != nil {
				t.Errorf("the role may edit now, but %v:\n%s", err, events)
			}
		})
	}
}

func TestTheDoctorFindsAMissingRole(t *testing.T) {
	m := newMachine(t)
	m.configure("agents", fields{"agentsVersion": 1, "agents": fields{"scout": fields{"definition": "reserch"}}})
	m.configure("orgs/acme", fields{"orgVersion": 1, "roles": fields{"own": fields{"definition": "codr"}}})
	out, err := m.command(m.root, m.program, "doctor").CombinedOutput()
	m.mentions(fmt.Sprint(err, string(out)), "exit status 1", "there is no definition codr", "there is no definition reserch")
}
