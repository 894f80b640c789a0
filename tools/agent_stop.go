package tools

import (
	"context"

	"github.com/roost/roost/protocol"
)

func agentStopTool() Tool {
	return Tool{
		Name:        "agent_stop",
		Description: "End a run's processes and revoke its token. Its worktree is removed unless it holds uncommitted or unmerged work.",
		Example:     "roost agent stop run_4kq7",
		Writes:      true,
		handler:     handle(agentStop, runText),
	}
}

func agentStop(ctx context.Context, req request, args aboutRun) (protocol.Run, error) {
	id, err := req.findRun(ctx, args.RunID)
	if err != nil {
		return protocol.Run{}, err
	}
	run, err := req.Runs.Stop(id)
	return lastTurn(run), err
}
