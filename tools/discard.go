package tools

import (
	"context"
	"fmt"

	"github.com/roost/roost/protocol"
)

func discardTool() Tool {
	return Tool{
		Name:        "discard",
		Description: "Remove a worktree that roost made, and its branch, and stop its runs. It refuses if work would be lost.",
		Example:     "roost discard first-try --force",
		Writes:      true,
		handler:     handle(runDiscard, discardText),
	}
}

type discardArguments struct {
	Worktree string `json:"worktree" arg:"required" doc:"A name from peers."`
	Force    bool   `json:"force" doc:"Remove it whatever it holds. Its work is kept in a commit, which the result names."`
	inWorkspace
}

func runDiscard(ctx context.Context, req request, args discardArguments) (result protocol.Discarded, err error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return result, err
	}
	worktrees, err := req.worktreeNames(ctx, view)
	if err != nil {
		return result, err
	}
	checkout, err := worktrees.Checkout(args.Worktree)
	if err != nil {
		return result, err
	}
	return req.Runs.Discard(ctx, checkout.Location, args.Force)
}

func discardText(r protocol.Discarded) string {
	text := fmt.Sprintf("removed %s and its branch %s\n", oneLine(r.Workspace), oneLine(r.Branch))
	if r.Commit != "" {
		text += fmt.Sprintf("its work is in the commit %s, which %s keeps; `git branch NAME %s` gets it back\n", r.Commit, oneLine(r.Ref), shortCommit(r.Commit))
	}
	return text
}
