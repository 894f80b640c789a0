package owner_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
)

// twoOrgs is a repository in which acme and globex work beside the user.
type twoOrgs struct {
	callerSet
	acmeRun           protocol.Run
	acmeNote, userDir string
}

func newTwoOrgs(t *testing.T) twoOrgs {
	o := twoOrgs{callerSet: newCallerSet(t)}
	user := o.callers["user"]
	o.userDir = o.cfg.Workspace + "-users"
	for _, args := range [][]string{{"add", "."}, {"commit", "-m", "First"}, {"worktree", "add", o.userDir}} {
		must(t, exec.CommandContext(t.Context(), "git", append([]string{"-C", o.cfg.Workspace, "-c", "user.name=t", "-c", "user.email=t@example.org"}, args...)...).Run())
	}
	o.put(filepath.Join(o.cfg.RoostHome, "roles/all.json"),
		`{"roleVersion": 1, "provider": "mine", "tools": ["orient", "search", "view", "impact", "check", "status", "recall", "remember", "forget", "peers", "send", "inbox"]}`)
	for _, org := range []string{"acme", "globex"} {
		o.put(filepath.Join(o.cfg.RoostHome, "orgs", org+".json"), `{"orgVersion": 1, "roles": {"own": {"definition": "all"}, "second": {"definition": "all"}}}`)
	}
	in := func(dir, id string, headers ...[]string) caller {
		c := caller{o.served, http.DefaultTransport, append(slices.Concat(headers...), protocol.WorkspaceHeader, url.PathEscape(dir), protocol.ClientIDHeader, id)}
		c.send(http.MethodGet, protocol.EventsPath, "")
		return c
	}
	o.callers = map[string]caller{"user": user}
	for who, instance := range map[string][2]string{"acme": {"acme", "own"}, "colleague": {"acme", "second"}, "globex": {"globex", "own"}} {
		run, token := user.launch(fmt.Sprintf(`"org": %q, "instance": %q, "worktree": true`, instance[0], instance[1]))
		if o.callers[who] = in(run.Workspace, who, token); who == "acme" {
			o.acmeRun = run
		} else if who == "globex" {
			o.callers["tokenless"] = in(run.Workspace, "tokenless", o.bearer(), []string{protocol.AgentUIDHeader, "lost", protocol.RunHeader, run.ID})
		}
	}
	o.put(filepath.Join(o.acmeRun.Workspace, "a.go"), "package a\n\nfunc Callee() { println() }\n")
	o.put(filepath.Join(o.acmeRun.Workspace, "acme_plan.go"), "package a\n\nfunc AcmePlan() { Callee() }\n")
	o.put(filepath.Join(o.userDir, "a.go"), "package a\n\nfunc Callee(int) {}\n")
	var saved protocol.Saved
	user.result("remember", `{"text": "user's-note"}`, &saved)
	o.note = saved.ID
	o.callers["acme"].result("remember", `{"text": "acme-note", "about": "Callee"}`, &saved)
	o.acmeNote = saved.ID
	for _, who := range []string{"acme", "globex"} { // only these wait for the notes to be loaded
		o.callers[who].result("recall", "{}", new(any))
	}
	return o
}

func TestTheTrustMatrixForTwoOrganizations(t *testing.T) {
	o := newTwoOrgs(t)
	text, err := os.ReadFile("../../testdata/trust/organizations.txt")
	must(t, err)
	_, table, _ := strings.Cut(string(text), "\ntool ")
	table = strings.NewReplacer("$ACME_NOTE", o.acmeNote, "$USER_NOTE", o.note, "$ACME_DIR", o.acmeRun.Workspace, "$ACME_BRANCH", o.acmeRun.Branch, "$USER_DIR", o.userDir).Replace(table)
	rows := strings.Split(strings.TrimSpace(table), "\n")
	columns, version := strings.Fields(rows[0]), 1
	for _, row := range rows[1:] {
		open, end := strings.Index(row, "{"), strings.LastIndex(row, "}")+1
		cells, sign := strings.Fields(row[:open]), strings.TrimSpace(row[end:])
		for i, who := range columns {
			ask := strings.ReplaceAll(row[open:end], "$VERSION", fmt.Sprint(version))
			request := toolCall(cells[0], ask)
			if strings.Contains(cells[0], "/") {
				request = message(cells[0], ask)
			}
			_, reply := o.callers[who].send(http.MethodPost, protocol.MCPPath, request, protocol.BridgeHeader, string(protocol.Both))
			through := !strings.Contains(reply, `"isError":true`) && !strings.Contains(reply, `"error":{`)
			if through && strings.Contains(row, "$VERSION") {
				version++
			}
			if got := through && (sign == "." || strings.Contains(reply, sign)); got != (cells[1+i] == admitted) {
				t.Errorf("%s %s, for %s: want %s for %s, got %.600s", cells[0], ask, who, cells[1+i], sign, reply)
			}
			for _, private := range []string{"acme", o.acmeRun.ID, o.acmeNote} {
				if i < 2 && strings.Contains(strings.ToLower(reply), private) && !strings.Contains(ask, private) {
					t.Errorf("%s %s tells %s of %s: %.600s", cells[0], ask, who, private, reply)
				}
			}
		}
	}

	log := o.callers["user"].outcome("audit", `{"org": "globex", "limit": 1000}`).Text
	for _, want := range []string{"forget own@globex", o.acmeNote + " (of another organization) refused", "read own@globex", "message own@globex", "remember own@globex"} {
		if !strings.Contains(log, want) {
			t.Errorf("the audit log lacks %q:\n%s", want, log)
		}
	}
}

func TestAMessageToASharedWorktreeStaysInItsOrganization(t *testing.T) {
	o := newTwoOrgs(t)
	inUsers := fmt.Sprintf(`{"workspace": %q}`, o.userDir)
	o.callers["acme"].result("send", fmt.Sprintf(`{"to": %q, "text": "acme-news"}`, o.userDir), new(any))
	o.callers["user"].result("send", fmt.Sprintf(`{"to": %q, "text": "acme-orders"}`, o.acmeRun.Workspace), new(any))
	for _, ask := range []string{inUsers, fmt.Sprintf(`{"workspace": %q}`, o.acmeRun.Workspace)} {
		if got := o.callers["globex"].outcome("status", ask).Text; strings.Contains(got, "acme") {
			t.Errorf("globex got: %s", got)
		}
	}
	if got := o.callers["user"].outcome("status", inUsers).Text + o.callers["acme"].outcome("inbox", "{}").Text; !strings.Contains(got, "acme-news") || !strings.Contains(got, "acme-orders") {
		t.Errorf("the recipients got: %s", got)
	}
	o.callers["user"].result("send", fmt.Sprintf(`{"to": %q, "text": "acme-took-this"}`, o.userDir), new(any))
	o.callers["acme"].result("send", `{"to": "everyone", "text": "acme-to-all"}`, new(any))
	if got := o.callers["acme"].outcome("inbox", inUsers).Text; !strings.Contains(got, "acme-took-this") {
		t.Errorf("acme got: %s", got)
	}
	for _, asked := range [][2]string{{"inbox", inUsers}, {"inbox", "{}"}, {"send", `{"to": "everyone", "text": "x"}`}, {"send", fmt.Sprintf(`{"to": %q, "text": "x"}`, o.acmeRun.ID)}} {
		if got := o.callers["globex"].outcome(asked[0], asked[1]).Text; strings.Contains(got, "acme") || strings.Contains(got, "to "+o.acmeRun.ID) {
			t.Errorf("globex got: %s", got)
		}
	}
}
