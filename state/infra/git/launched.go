package git

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/roost/roost/state/infra/registry"
)

// RunWorktrees is part of the path of each worktree that roost makes for a run.
const RunWorktrees = "/.local/share/roost/worktrees/"

// launchFile is in the worktree's own git directory, and so lasts exactly as long as the worktree.
const launchFile = "roost.json"

// A Launch is how roost made a worktree for a run.
type Launch struct {
	// Branch was made with it, at the commit Base. From is the full name of the ref that was there, if any.
	Branch string `json:"branch"`
	Base   string `json:"base"`
	From   string `json:"from,omitempty"`
}

// Save records the launch of a new worktree.
func (l Launch) Save(checkout registry.Location) error {
	encoded, _ := json.Marshal(l) // strings always encode
	return os.WriteFile(filepath.Join(checkout.GitDir, launchFile), encoded, 0o600)
}

// Launched reports whether roost made a checkout, and how.
func Launched(checkout registry.Location) (l Launch, made bool) {
	if checkout.GitDir == checkout.CommonDir {
		return l, false
	}
	if json.Unmarshal([]byte(registry.GitFile(filepath.Join(checkout.GitDir, launchFile))), &l) == nil {
		return l, true
	}
	// Version 0.1 kept no record, and named the folder and the branch after the run.
	name := filepath.Base(checkout.Root)
	if at := strings.LastIndex(name, "-run_"); at >= 0 && strings.HasSuffix(checkout.Root, RunWorktrees+name) {
		return Launch{Branch: "roost/" + name[at+1:]}, true
	}
	return l, false
}

// launchedFrom returns the local branch that roost made the checkout from, or "".
func (h History) launchedFrom() string {
	l, _ := Launched(h.Location)
	if name, isLocal := strings.CutPrefix(l.From, localRefs); isLocal && filepath.IsLocal(name) {
		return name
	}
	return ""
}
