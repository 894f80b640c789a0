package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
)

func worktreesTool() Tool {
	return Tool{
		Name:        "worktrees",
		Description: "List every worktree of this clone with its name and branch. Unlike peers it has the clean ones too, and indexes none.",
		Example:     "roost worktrees",
		handler:     handle(listWorktrees, worktreesText),
	}
}

type worktreesArguments struct {
	page
	inWorkspace
}

func listWorktrees(ctx context.Context, req request, args worktreesArguments) (protocol.Worktrees, error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return protocol.Worktrees{}, err
	}
	overview, err := req.known(req.Peers.Names(ctx, view.Root()))
	if err != nil {
		return protocol.Worktrees{}, err
	}
	all := overview.Worktrees()
	shown := share(args.page, all, budget, func(w protocol.Worktree) int { return len(worktreeRow(w)) })
	return protocol.Worktrees{Worktrees: shown, Total: len(all), Offset: args.Offset}, nil
}

func worktreesText(list protocol.Worktrees) string {
	var b strings.Builder
	for _, w := range list.Worktrees {
		b.WriteString(worktreeRow(w))
	}
	writeRest(&b, list.Offset, len(list.Worktrees), list.Total)
	return b.String()
}

func worktreeRow(w protocol.Worktree) string {
	return oneLine(fmt.Sprintf("%s on %s in %s", w.Name, cmp.Or(w.Branch, "no branch"), w.Workspace)) + "\n"
}
