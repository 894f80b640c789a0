package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/launch/worktree"
)

func diffTool() Tool {
	return Tool{
		Name:        "diff",
		Description: "Show the lines that this checkout has changed since its base, whether they are committed or not, and its new files.",
		Example:     "roost diff",
		handler:     handle(runDiff, diffText),
	}
}

type diffArguments struct {
	page
	inWorkspace
}

func runDiff(ctx context.Context, req request, args diffArguments) (protocol.Diff, error) {
	const usualFiles, mostFiles = 20, 200
	view, err := req.view(args.Workspace)
	if err != nil {
		return protocol.Diff{}, err
	}
	state, base, err := req.Peers.State(ctx, view.Root())
	if err != nil {
		return protocol.Diff{}, err
	}
	files, total, err := state.Patches(ctx, base.Commit, func(all []git.Edit) []git.Edit { return first(window(args.page, all, usualFiles), mostFiles) })
	if err != nil {
		return protocol.Diff{}, err
	}
	commits, commitsTotal, err := worktree.CommitsSince(ctx, state.Location, base.Commit)
	files = fit(args.page, append([]protocol.Patch{}, files...), func(p protocol.Patch) int { return len(p.Path) + len(p.Hunks) + rowOverhead })
	return protocol.Diff{
		Base: base.Commit, BaseReason: base.Reason, Files: files, Total: total, Offset: args.Offset, Commits: commits, CommitsTotal: commitsTotal,
	}, err
}

func diffText(d protocol.Diff) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s changed since %s (%s)\n", count(d.Total, "file"), shortCommit(d.Base), oneLine(d.BaseReason))
	for _, p := range d.Files {
		head := p.Path
		if p.Was != "" {
			head += ", moved from " + p.Was
		} else if p.Change != "" {
			head += ", " + string(p.Change)
		}
		b.WriteString(oneLine(head) + "\n" + p.Hunks)
		if p.Omitted != "" {
			b.WriteString("… " + p.Omitted + "\n")
		}
	}
	writeRest(&b, d.Offset, len(d.Files), d.Total)
	return b.String()
}
