package owner_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestARunRenamesOnlyInItsOwnCheckoutAndWithLeaveToEdit(t *testing.T) {
	c := newCallerSet(t)
	user, nested := c.callers["user"], filepath.Join(c.cfg.Workspace, "nested")
	must(t, exec.CommandContext(t.Context(), "git", "init", "-q", nested).Run())
	c.put(filepath.Join(nested, "a.go"), "package a\n\nfunc Callee() {}\n")
	user.result("bundle_set", `{"agent": "ada", "permissions": ["edit"]}`, new(any))
	_, token := user.launch(`"agent": "ada"`)
	editor := c.caller(token)

	const ask = `{"symbol": "Callee", "to": "Renamed", "workspace": %q}`
	if outcome := c.callers["agent"].outcome("rename", fmt.Sprintf(ask, ".")); !strings.Contains(outcome.Text, "may not edit") {
		t.Errorf("a run from before the permission: %s", outcome.Text)
	}
	if outcome := editor.outcome("rename", fmt.Sprintf(ask, nested)); !strings.Contains(outcome.Text, "only its own checkout") {
		t.Errorf("in another checkout: %s", outcome.Text)
	}
	editor.result("rename", fmt.Sprintf(ask, "."), new(any))
	for dir, want := range map[string]string{c.cfg.Workspace: "Renamed", nested: "Callee"} {
		if text, err := os.ReadFile(filepath.Join(dir, "a.go")); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s has %q: %v", dir, text, err)
		}
	}
}
