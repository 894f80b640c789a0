package launch

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/worktree"
)

// folderPrefix begins the name of each run's folder.
const folderPrefix = "roost-"

// A record is how a run was launched, which is what it takes to release or resume it. It holds no token.
type record struct {
	ID      string    `json:"run_id"`
	Started time.Time `json:"started"`
	// Resumed is when it was last launched again, if it was.
	Resumed  time.Time `json:"resumed,omitzero"`
	Agent    string    `json:"agent,omitempty"`
	AgentUID string    `json:"agent_uid,omitempty"`
	Provider string    `json:"provider"`
	// PerTurn is set for a program that has a process for each turn.
	PerTurn bool `json:"per_turn,omitempty"`
	instance

	// Workspace is where it works, and Asked the folder that its first launch named.
	Workspace string             `json:"workspace"`
	Asked     string             `json:"asked,omitempty"`
	Worktree  *worktree.Worktree `json:"worktree,omitempty"`
	// A run without a worktree works in Checkout, which was at the commit Head when it started.
	Checkout registry.Location `json:"checkout,omitzero"`
	Head     string            `json:"head,omitempty"`
	// Project is the main checkout of the repository that it works in.
	Project string `json:"project,omitempty"`
	// Editable is the checkout that it works in, if it may edit that.
	Editable string `json:"editable,omitempty"`
	// Folder holds the files that were made for the program.
	Folder string `json:"folder"`
	// Memory is the program's memory folder, if it has one.
	Memory string `json:"memory,omitempty"`
	// PID is the `roost run` that the run lasts as long as, or 0 for a headless one.
	PID int64 `json:"pid,omitempty"`
}

// A progress is the part of a run that changes, and that the next owner needs.
type progress struct {
	// Renamed is its agent's name, if that has changed since the launch.
	Renamed string `json:"renamed,omitempty"`
	// Task is its first prompt, and Queued has the start of each that waits.
	Task   string   `json:"task,omitempty"`
	Queued []string `json:"queued,omitempty"`
	InTurn bool     `json:"in_turn,omitempty"`
	// Session is what its program knows the conversation by.
	Session string `json:"session,omitempty"`
	// CanResume is set if a new process could take the next turn, and nobody has stopped the run.
	CanResume bool `json:"can_resume,omitempty"`

	// Final is "" until it has ended. Interrupted says that it ended with its owner.
	Final       protocol.RunState `json:"final,omitempty"`
	Failure     *protocol.Refusal `json:"failure,omitempty"`
	Ended       time.Time         `json:"ended,omitzero"`
	Interrupted bool              `json:"interrupted,omitempty"`
}

func (r *record) inTerminal() bool { return r.PID != 0 }

func (r *record) launched() time.Time { return cmp.Or(r.Resumed, r.Started) }

// hasWorktree reports whether roost made a worktree for the run, and that is still there.
func (r *record) hasWorktree() bool {
	if r.Worktree == nil {
		return false
	}
	_, err := os.Stat(r.Worktree.Dir)
	return !errors.Is(err, fs.ErrNotExist)
}

func (r *record) scope() Scope {
	return Scope{RunID: r.ID, AgentUID: r.AgentUID, Workspace: r.Workspace, Project: r.Project, Tools: r.Tools, Editable: r.Editable}
}
