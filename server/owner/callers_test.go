package owner_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/server/owner"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/launch"
)

// A caller is one way of coming to an owner.
type caller struct {
	served
	transport http.RoundTripper
	headers   []string
}

// send returns a reply's status and body. That of an event stream is left open, and unread.
func (c caller) send(method, path, body string, headers ...string) (int, string) {
	c.Helper()
	r, err := http.NewRequestWithContext(c.Context(), method, c.Instance().BaseURL()+path, strings.NewReader(body))
	must(c.T, err)
	r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for pair := range slices.Chunk(slices.Concat(c.headers, headers), 2) {
		r.Header.Set(pair[0], pair[1])
	}
	response, err := c.transport.RoundTrip(r)
	must(c.T, err)
	if response.Header.Get("Content-Type") == "text/event-stream" {
		c.Cleanup(func() { _ = response.Body.Close() })
		return response.StatusCode, ""
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	must(c.T, err)
	return response.StatusCode, string(reply)
}

func message(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
}

func toolCall(name, arguments string) string {
	return message("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments))
}

// outcome calls a tool as a bridge does.
func (c caller) outcome(name, arguments string) mcpserver.Outcome {
	c.Helper()
	_, reply := c.send(http.MethodPost, protocol.MCPPath, toolCall(name, arguments), protocol.BridgeHeader, string(protocol.Both))
	outcome, err := mcpserver.ReadReply([]byte(reply))
	must(c.T, err)
	return outcome
}

func (c caller) result(name, arguments string, into any) {
	c.Helper()
	outcome := c.outcome(name, arguments)
	if outcome.Refused {
		c.Fatalf("%s: %s", name, outcome.Text)
	}
	must(c.T, json.Unmarshal(outcome.Structured, into))
}

func (s served) caller(headers ...[]string) caller {
	return caller{s, http.DefaultTransport, append(slices.Concat(headers...), protocol.WorkspaceHeader, url.PathEscape(s.cfg.Workspace))}
}

func (s served) bearer() []string { return []string{"Authorization", "Bearer " + s.token} }

func (s served) put(path, content string) {
	must(s.T, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s.T, os.WriteFile(path, []byte(content), 0o600))
}

// A callerSet is an owner of two projects, and a caller of every kind.
type callerSet struct {
	served
	callers map[string]caller
	// other is the second project, and note is a note of the first.
	other, note string
}

func newCallerSet(t *testing.T) callerSet {
	t.Setenv("HOME", t.TempDir())
	s := serve(t, func(cfg *owner.Config) {
		cfg.Program, cfg.MCP.ListAll = "roost", true
		must(t, exec.CommandContext(t.Context(), "git", "init", "-q", cfg.Workspace).Run())
	})
	c, user := callerSet{served: s, other: filepath.Join(s.cfg.Home, "the other", "project")}, s.caller(s.bearer())
	s.put(filepath.Join(s.cfg.Workspace, "a.go"), "package a\n\nfunc Callee() {}\n")
	s.put(filepath.Join(c.other, "b.go"), "package b\n")
	user.result("ingest", fmt.Sprintf(`{"path": %q}`, c.other), new(any))
	var saved protocol.Saved
	user.result("remember", `{"text": "The first note."}`, &saved)
	c.note = saved.ID
	c.configure()

	var ada protocol.Agent
	user.result("agent_create", `{"name": "ada", "provider": "mine"}`, &ada)
	user.result("agent_create", `{"name": "far", "provider": "mine"}`, new(any))
	run, agent := user.launch(`"agent": "ada"`)
	stopped, revoked := user.launch(`"agent": "ada"`)
	user.result("agent_stop", fmt.Sprintf(`{"run_id": %q}`, stopped.ID), new(any))
	_, away := user.launch(fmt.Sprintf(`"agent": "far", "workspace": %q`, c.other))
	anonymous, _ := user.launch(`"provider": "mine"`)
	roaming, _ := user.launch(fmt.Sprintf(`"provider": "mine", "workspace": %q`, c.other))
	_, instance := user.launch(`"org": "acme", "instance": "own"`)

	hostSecret, err := approval.Secret(s.cfg.RoostHome)
	must(t, err)
	secret := []string{protocol.HostSecretHeader, hostSecret}
	readOnly := serve(t, func(cfg *owner.Config) {
		*cfg = s.cfg
		cfg.ReadOnly, cfg.Runtime = true, s.cfg.Runtime+"-read-only"
	})
	socket := c.runSocket(run.ID, ada.UID)
	c.callers = map[string]caller{
		"nobody": s.caller(), "revoked": s.caller(revoked, s.bearer()), "secret": s.caller(secret),
		"user": user, "host": s.caller(s.bearer(), secret),
		"agent": s.caller(agent), "posing": s.caller(agent, s.bearer(), secret), "away": s.caller(away), "instance": s.caller(instance),
		"no-id":      s.caller([]string{protocol.RunHeader, anonymous.ID}, s.bearer(), secret),
		"no-id-away": s.caller([]string{protocol.RunHeader, roaming.ID}, s.bearer(), secret),
		"uid":        s.caller([]string{protocol.AgentUIDHeader, ada.UID}, s.bearer(), secret),
		"sock":       {s, socket, agent}, "bare-sock": {s, socket, append(s.bearer(), secret...)},
		"page":      s.caller(s.enter(s.link())),
		"read-only": readOnly.caller(readOnly.bearer(), secret), "read-only-page": readOnly.caller(readOnly.enter(readOnly.link())),
	}
	return c
}

// configure makes a provider that writes its token to the file that its prompt names, and
// an organization whose service is a stand-in.
func (c callerSet) configure() {
	hub := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) { out.Header().Set("X-OAuth-Scopes", "repo") }))
	c.Cleanup(hub.Close)
	for name, content := range map[string]string{
		"token":          "the-token-of-a-test\n",
		"providers.json": `{"mine": {"path": "subprocess", "command": ["sh", "-c", "echo $ROOST_AGENT_TOKEN > \"$(tail -n 1)\""], "keeps_to_tools": true}}`,
		"roles/own.json": `{"roleVersion": 1, "provider": "mine", "tools": ["search", "status", "recall", "agent_list"], "services": {"github": ["repo"]}}`,
		"orgs/acme.json": fmt.Sprintf(`{"orgVersion": 1, "services": {"github": {"origin": %q}},
			"roles": {"own": {"definition": "own", "credentials": {"github": {"file": "~/roost/token"}}}}}`, hub.URL),
	} {
		// As an editor on Windows would save them.
		c.put(filepath.Join(c.cfg.RoostHome, name), "\uFEFF "+strings.ReplaceAll(content+" \n", "\n", "\r\n"))
	}
}

// launch returns a run, and the header that has its token.
func (c caller) launch(arguments string) (run protocol.Run, header []string) {
	file := filepath.Join(c.TempDir(), "token")
	c.result("agent_launch", fmt.Sprintf(`{%s, "prompt": %q}`, arguments, file), &run)
	c.result("agent_output", fmt.Sprintf(`{"run_id": %q, "wait_s": 120}`, run.ID), &run)
	token, err := os.ReadFile(file)
	must(c.T, err)
	return run, []string{protocol.AgentTokenHeader, strings.TrimSpace(string(token))}
}

// runSocket returns a transport through a socket such as a container's run has.
func (c callerSet) runSocket(run, uid string) http.RoundTripper {
	socket := filepath.Join(c.cfg.Home, "s")
	listener, err := new(net.ListenConfig).Listen(c.Context(), "unix", socket)
	must(c.T, err)
	c.Cleanup(c.ServeRunSocket(listener, launch.Scope{RunID: run, AgentUID: uid, Workspace: c.cfg.Workspace, Project: c.cfg.Workspace}))
	return &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
}
