package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

func agentRunsTool() Tool {
	return Tool{
		Name:        "agent_runs",
		Description: "List this channel's runs, newest first, each with its task, its last message, its commits, its changed files and whether it could land.",
		Example:     "roost agent runs",
		handler:     handle(agentRuns, runsText),
	}
}

type agentRunsArguments struct {
	Brief bool `json:"brief" doc:"Leave out the last messages and the work, so that no checkout is read."`
	page
}

func agentRuns(ctx context.Context, req request, args agentRunsArguments) (protocol.Runs, error) {
	req.Runs.RefreshNames(ctx)
	all := req.Runs.List()
	shown := window(args.page, all, 64)
	if !args.Brief {
		req.Runs.Describe(ctx, shown)
		req.addLandings(ctx, shown)
	}
	shown = within(args.bytes(2*budget), shown, func(r protocol.ListedRun) int { return len(runRow(r)) })
	return protocol.Runs{Runs: shown, Total: len(all), Offset: args.Offset}, nil
}

// findRun returns the id of the run that a name stands for where the caller is.
func (r request) findRun(ctx context.Context, name string) (string, error) {
	checkout, _ := r.Code.Locate(r.Caller.Workspace)
	return r.Runs.Find(ctx, name, checkout.Main)
}

// addLandings looks at each project once. A run whose worktree cannot be looked at gets none.
func (r request) addLandings(ctx context.Context, runs []protocol.ListedRun) {
	known := map[string]*protocol.Landing{}
	for i, run := range runs {
		if run.Branch == "" || run.ChangedTotal == 0 {
			continue
		}
		checkout, _ := r.Code.Locate(run.Workspace)
		if _, seen := known[checkout.Dir]; !seen {
			worktrees, err := r.Peers.Overview(ctx, run.Workspace)
			if err == nil {
				worktrees, err = worktrees.WithLandings(ctx)
			}
			if err == nil {
				maps.Insert(known, worktrees.Landings())
			}
		}
		runs[i].Landing = known[checkout.Dir]
	}
}

func runsText(list protocol.Runs) string {
	if list.Total == 0 {
		return "there are no runs; agent_launch starts one"
	}
	var b strings.Builder
	for _, run := range list.Runs {
		b.WriteString(runRow(run))
	}
	writeRest(&b, list.Offset, len(list.Runs), list.Total)
	return b.String()
}

func runRow(run protocol.ListedRun) string {
	const shownCommits, shownFiles = 3, 8
	var b strings.Builder
	b.WriteString(runHead(run.ID, run.State, cmp.Or(run.Agent, run.Provider), run.Workspace, run.Branch))
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&b, "  %s: %s\n", label, text)
		}
	}
	line("task", gist(run.Task))
	line("said", gist(run.LastMessage))
	var commits []string
	for _, c := range first(run.Commits, shownCommits) {
		commits = append(commits, fmt.Sprintf("%.7s %s", c.Hash, gist(c.Subject)))
	}
	var shared, uncommitted string
	if run.Branch == "" {
		shared = " in its checkout, by anyone"
	}
	if run.Uncommitted > 0 {
		uncommitted = fmt.Sprintf(" (%d uncommitted)", run.Uncommitted)
	}
	line("commits"+shared, someOf(commits, run.CommitsTotal))
	line("changed"+shared, someOf(first(run.Changed, shownFiles), run.ChangedTotal)+uncommitted)
	line("work unknown", gist(run.Problem))
	if run.Landing != nil {
		b.WriteString("  " + landingText(run.Landing) + "\n")
	}
	if run.Resumable {
		b.WriteString("  " + resumableText)
	}
	return b.String()
}

// gist returns the start of a text, on one line.
func gist(text string) string {
	const widest = 200
	return oneLine(graph.Clip([]byte(strings.Join(strings.Fields(text), " ")), widest))
}
