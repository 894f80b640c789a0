package owner_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/tools"
)

const matrixFile = "../../testdata/trust/matrix.txt"

// The cells of the matrix.
const (
	admitted = "yes"
	readOnly = "ro"
	noEdit   = "edit"
	refused  = "-"
)

// A row says what each caller gets for one request.
type row struct {
	cells map[string]string
	ask   string
}

// matrix returns the rows of one table, and fails unless they are those named.
func (c callerSet) matrix(table string, names []string) map[string]row {
	text, err := os.ReadFile(matrixFile)
	must(c.T, err)
	_, section, _ := strings.Cut(string(text), "\n"+table+" ")
	section, _, _ = strings.Cut(section, "\n\n")
	section = strings.NewReplacer("$WORK", c.cfg.Workspace, "$NOTE", c.note, "$ABSENT", notes.IDOf("absent")).Replace(section)
	lines := strings.Split(strings.TrimSpace(section), "\n")
	columns := strings.Fields(lines[0])
	c.wantSame("columns", columns, slices.Collect(maps.Keys(c.callers)))
	rows := map[string]row{}
	for _, line := range lines[1:] {
		name, rest, _ := strings.Cut(line, "  ")
		words := strings.Fields(rest)
		rows[name] = row{map[string]string{}, strings.Join(words[len(columns):], " ")}
		for i, column := range columns {
			rows[name].cells[column] = words[i]
		}
	}
	c.wantSame(table+" rows", slices.Collect(maps.Keys(rows)), names)
	return rows
}

func (c callerSet) wantSame(what string, have, need []string) {
	c.Helper()
	if have, need := slices.Sorted(slices.Values(have)), slices.Sorted(slices.Values(need)); !slices.Equal(have, need) {
		c.Fatalf("%s has the %s\n%q, and needs\n%q", matrixFile, what, have, need)
	}
}

// verdict returns the cell for a reply, or the reply itself if the request was at fault.
func verdict(status int, reply string) string {
	var code protocol.Code
	if match := regexp.MustCompile(`"code":"([a-z-]+)"`).FindStringSubmatch(reply); match != nil && !strings.Contains(reply, `"entries":[`) { // the audit log quotes refusals
		code = protocol.Code(match[1])
	}
	switch {
	case code == protocol.ReadOnly:
		return readOnly
	case code == protocol.Forbidden && strings.Contains(reply, "may not edit"):
		return noEdit
	case code == protocol.Forbidden || slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusConflict}, status):
		return refused
	case code == protocol.BadArgument || code == protocol.Internal || strings.Contains(reply, `"error":{`) || status != http.StatusOK && code == "":
		return fmt.Sprint(status, " ", reply)
	default:
		return admitted
	}
}

func (c callerSet) wantCell(what, who, want string, status int, reply string) {
	c.Helper()
	if got := verdict(status, reply); got != want {
		c.Errorf("%s, for %s: got %s, want %s: %.300s", what, who, got, want, reply)
	}
}

func TestTheTrustMatrix(t *testing.T) {
	c := newCallerSet(t)
	c.checkTools()
	c.checkResources()
	c.checkRoutes()

	// The routes left every caller's event stream open.
	if peers := c.callers["user"].outcome("peers", "{}").Text; !strings.Contains(peers, "ada") || strings.Contains(peers, "far") {
		t.Errorf("only the project's own agents may be its peers:\n%s", peers)
	}
}

func (c callerSet) toolRows() map[string]row {
	var names []string
	for _, tool := range tools.All() {
		names = append(names, tool.Name)
	}
	return c.matrix("tool", names)
}

func (c callerSet) checkTools() {
	rows := c.toolRows()
	for who, caller := range c.callers {
		_, listing := caller.send(http.MethodPost, protocol.MCPPath, message("tools/list", "{}"))
		for _, tool := range tools.All() {
			ask, overMCP, onPage := rows[tool.Name].ask, rows[tool.Name].cells[who], refused
			if strings.HasSuffix(who, "page") {
				overMCP, onPage = onPage, overMCP
			}
			for _, route := range routes() {
				status, reply := caller.send(http.MethodPost, protocol.MCPPath, toolCall(tool.Name, ask), route...)
				c.wantCell(fmt.Sprint(tool.Name, route), who, overMCP, status, reply)
			}
			status, reply := caller.send(http.MethodPost, "/ui/tools/"+tool.Name, `{"arguments": `+ask+`}`)
			c.wantCell(tool.Name+" on the page", who, onPage, status, reply)

			// The list goes by who the caller is, not by where it is or what the owner may write.
			if listed := strings.Contains(listing, fmt.Sprintf(`"name":%q`, tool.Name)); listed != (overMCP == admitted || overMCP == noEdit) && !strings.HasSuffix(who, "away") && overMCP != readOnly {
				c.Errorf("%s is listed for %s: %v", tool.Name, who, listed)
			}
			if strings.HasSuffix(who, "away") && slices.ContainsFunc(tool.Params(), func(p tools.Param) bool { return p.Name == "workspace" }) {
				var arguments map[string]any
				must(c.T, json.Unmarshal([]byte(ask), &arguments))
				arguments["workspace"] = c.cfg.Workspace
				encoded, _ := json.Marshal(arguments)
				status, reply := caller.send(http.MethodPost, protocol.MCPPath, toolCall(tool.Name, string(encoded)), protocol.WorkspaceHeader, url.PathEscape(c.other))
				c.wantCell(tool.Name+" by its workspace argument", who, refused, status, reply)
			}
		}
	}
}

// checkResources goes by whether the note is shown, since a list that is refused is empty.
func (c callerSet) checkResources() {
	_, opening := c.callers["user"].send(http.MethodPost, protocol.MCPPath,
		message("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}`))
	if !strings.Contains(opening, `"capabilities":{"resources":{},"tools":{}}`) {
		c.Errorf("a capability has no rows in %s: %.300s", matrixFile, opening)
	}
	for method, row := range c.matrix("method", []string{"resources/list", "resources/read"}) {
		for who, caller := range c.callers {
			for _, route := range routes() {
				_, reply := caller.send(http.MethodPost, protocol.MCPPath, message(method, row.ask), route...)
				if strings.Contains(reply, "The first note.") != (row.cells[who] == admitted) {
					c.Errorf("%s%v, for %s: want %s, got %.300s", method, route, who, row.cells[who], reply)
				}
			}
		}
	}
}

func (c callerSet) checkRoutes() {
	// Each caller says that it is the user's editor, which has its buffers open.
	editor := []string{protocol.ClientIDHeader, "editor", protocol.FileHeader, url.PathEscape(filepath.Join(c.cfg.Workspace, "a.go"))}
	for _, who := range []string{"user", "read-only"} {
		c.callers[who].send(http.MethodGet, protocol.EventsPath, "", append(editor, protocol.EditorHeader, "1")...)
	}
	for pattern, row := range c.matrix("route", c.Routes()) {
		method, path, _ := strings.Cut(pattern, "/")
		path = "/" + strings.NewReplacer("{$}", "", "{file...}", "main.js", "{name}", "status").Replace(path)
		for who, caller := range c.callers {
			headers := editor
			if path == protocol.EventsPath {
				headers = []string{protocol.ClientIDHeader, who}
			}
			status, reply := caller.send(cmp.Or(strings.TrimSpace(method), http.MethodPost), path, row.ask, headers...)
			c.wantCell(pattern, who, row.cells[who], status, reply)
		}
	}
}

func TestAnInstanceIsShownNoFolderOfTheHost(t *testing.T) {
	c := newCallerSet(t)
	c.put(filepath.Join(c.cfg.RoostHome, "roles/own.json"), `{"roleVersion": 1, "provider": "mine", "tools": ["status", "view", "orient", "recall"]}`)
	c.put(filepath.Join(c.cfg.RoostHome, "orgs/acme.json"), `{"orgVersion": 1, "roles": {"own": {"definition": "own"}}}`)
	_, token := c.callers["user"].launch(`"org": "acme", "instance": "own"`)
	must(t, c.cfg.Runtime.Declare(t.Context(), filepath.Join(c.cfg.Home, "gone")))
	for _, test := range []struct{ tool, arguments, want string }{
		{"status", `{}`, ".: 1 files"},
		{"orient", `{}`, "1 file"},
		{"status", `{"workspace": "../the other/project"}`, "outside this agent's project"},
		{"recall", `{"workspace": "../the other"}`, "outside the declared roots"},
		{"status", `{"workspace": "absent"}`, "no-workspace"},
		{"status", `{"workspace": ".."}`, "no-workspace"},
		{"view", `{"target": "../b.go"}`, "outside the workspace"},
	} {
		for who, caller := range map[string]caller{"instance": c.caller(token), "agent": c.callers["agent"]} {
			outcome := caller.outcome(test.tool, test.arguments)
			shown := outcome.Text + string(outcome.Structured)
			if strings.Contains(shown, filepath.Dir(c.cfg.Home)) != (who == "agent") || who == "instance" && !strings.Contains(shown, test.want) {
				t.Errorf("%s %s, for the %s: %s", test.tool, test.arguments, who, shown)
			}
		}
	}
}

func TestAProvidersRefusalIsForeseenAndLeavesNoIdentity(t *testing.T) {
	c := newCallerSet(t)
	user := c.callers["user"]
	c.put(filepath.Join(c.cfg.RoostHome, "orgs/globex.json"), `{"orgVersion": 1, "roles": {"new": {"definition": "new"}}}`)
	c.put(filepath.Join(c.cfg.RoostHome, "providers.json"), `{"unvouched": {"path": "subprocess", "command": ["sh"]}, "faulty": {"path": "none"},
		"uninstalled": {"path": "subprocess", "command": ["no-such-program"], "keeps_to_tools": true}}`)
	c.put(filepath.Join(c.cfg.Workspace, ".codex/config.toml"), "[mcp_servers.theirs]\ncommand = 'theirs'\n")
	for provider, code := range map[string]protocol.Code{
		"unvouched": protocol.LimitUnenforceable, "codex": protocol.LimitUnenforceable, "absent": protocol.NotFound, "faulty": protocol.BadArgument, "uninstalled": protocol.LaunchFailed,
	} {
		c.put(filepath.Join(c.cfg.RoostHome, "roles/new.json"), fmt.Sprintf(`{"roleVersion": 1, "provider": %q, "tools": ["search"]}`, provider))
		const instance = `{"org": "globex", "instance": "new"}`
		launched, resolved := user.outcome("agent_launch", instance), user.outcome("org_resolve", instance)
		if !strings.HasPrefix(launched.Text, string(code)) || strings.Contains(launched.Text, c.cfg.Home) {
			t.Errorf("%s: the launch gave %s, want %s", provider, launched.Text, code)
		}
		if resolved.Text != launched.Text && code != protocol.LaunchFailed {
			t.Errorf("%s: org_resolve gave %s, and the launch %s", provider, resolved.Text, launched.Text)
		}
	}
	if agents := user.outcome("agent_list", "{}").Text; strings.Contains(agents, "globex") || !strings.Contains(agents, "own@acme") {
		t.Errorf("the agents are:\n%s", agents)
	}
}
