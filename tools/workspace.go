package tools

import (
	"path/filepath"

	"github.com/roost/roost/state/code/graph"
)

// inWorkspace is embedded in the arguments of each tool that looks at code.
type inWorkspace struct {
	Workspace string `json:"workspace" doc:"Worktree folder, if not the connection's."`
}

// folder returns the absolute path that a workspace argument means, or "" if none is known.
func (r request) folder(workspace string) string {
	switch {
	case filepath.IsAbs(workspace):
		return workspace
	case r.Caller.Workspace == "":
		return ""
	default:
		return filepath.Join(r.Caller.Workspace, workspace)
	}
}

// view returns the view of a workspace argument, or without one the caller's own.
func (r request) view(workspace string) (*graph.View, error) {
	view, err := r.Code.View(r.folder(workspace))
	if err == nil {
		err = r.confine(view)
	}
	if org := r.org(); err == nil && org != "" && r.Peers != nil {
		err = r.Peers.CheckVisible(org, view.Root())
	}
	if err != nil {
		return nil, err
	}
	return view, nil
}
