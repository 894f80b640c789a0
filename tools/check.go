package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/git"
)

func checkTool() Tool {
	return Tool{
		Name:        "check",
		Description: "The errors that this checkout has and its base did not, with their causes. Needs no build.",
		Example:     "roost check --base HEAD",
		Everyday:    true,
		CodeOnly:    true,
		handler:     handle(runCheck, checkText),
	}
}

type checkArguments struct {
	Base string `json:"base" doc:"Revision to compare with; by default the main branch."`
	With string `json:"with" doc:"A peer or branch: check the merge with it."`
	page
	inWorkspace
}

func runCheck(ctx context.Context, req request, args checkArguments) (result protocol.Check, err error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return result, err
	}
	if args.With != "" {
		return checkMerge(ctx, req, view, args)
	}
	err = view.Query(ctx, func(s *graph.Snapshot) error {
		report, base, err := req.problems(ctx, view.Root(), s, args.Base)
		if err != nil {
			return err
		}
		result = describeReport(report, args.page)
		result.Base, result.BaseReason = base.Commit, base.Reason
		return nil
	})
	return result, err
}

func checkMerge(ctx context.Context, req request, view *graph.View, args checkArguments) (result protocol.Check, err error) {
	if args.Base != "" {
		return result, protocol.Refuse(protocol.BadArgument, "base has no meaning for a merge, whose base git finds; pass base or with")
	}
	worktrees, err := req.worktreeNames(ctx, view)
	if err != nil {
		return result, err
	}
	report, err := worktrees.Merge(ctx, args.With)
	if err == nil {
		result = describeReport(report, args.page)
		result.With = args.With
	}
	return result, err
}

// problems compares a snapshot of the checkout at root with where it left a revision.
func (r request) problems(ctx context.Context, root string, s *graph.Snapshot, revision string) (*check.Report, git.Base, error) {
	pair, base, err := r.Peers.Pair(ctx, root, s, revision)
	if err != nil {
		return nil, base, err
	}
	report, err := check.Compare(ctx, pair)
	return report, base, err
}

func describeReport(report *check.Report, p page) protocol.Check {
	result := protocol.Check{Problems: []protocol.Problem{}, Total: len(report.Problems), Unchecked: len(report.Unchecked), Offset: p.Offset}
	size := func(p check.Problem) int { return len(p.Path) + len(p.Message) + len(p.Text) + 20 }
	for _, problem := range share(p, report.Problems, budget, size) {
		result.Problems = append(result.Problems, problem.Problem)
	}
	for _, site := range first(report.Unchecked, p.size(shownUnresolved)) {
		if site.Line > 0 {
			site.Path = fmt.Sprint(site.Path, ":", site.Line)
		}
		result.UncheckedSites = append(result.UncheckedSites, site.Path)
	}
	return result
}

func checkText(r protocol.Check) string {
	var b strings.Builder
	switch {
	case r.With == "":
		fmt.Fprintf(&b, "%s since %s (%s)\n", count(r.Total, "new problem"), shortCommit(r.Base), oneLine(r.BaseReason))
	case r.Total == 0:
		fmt.Fprintf(&b, "the merge with %s has no conflict, and no problem that neither side has\n", oneLine(r.With))
	default:
		fmt.Fprintf(&b, "the merge with %s would fail: %s\n", oneLine(r.With), count(r.Total, "problem"))
	}
	// Those of one cause are mended together, so they stand together.
	cause := func(p protocol.Problem) string {
		if p.Cause == p.ID {
			return ""
		}
		return p.Cause
	}
	var own, caused []protocol.Problem
	for _, p := range r.Problems {
		if cause(p) == "" {
			own = append(own, p)
		} else {
			caused = append(caused, p)
		}
	}
	writeProblems(&b, own)
	for _, group := range byFile(caused, cause) {
		fmt.Fprintf(&b, "from the change to %s:\n", oneLine(group[0].Cause))
		writeProblems(&b, group)
	}
	writeRest(&b, r.Offset, len(r.Problems), r.Total)
	writeUnchecked(&b, r.UncheckedSites, r.Unchecked)
	return b.String()
}

func writeUnchecked(b *strings.Builder, sites []string, total int) {
	if total > 0 {
		fmt.Fprintf(b, "unchecked, so a build or a test may still fail: %s\n", someOf(sites, total))
	}
}

func writeProblems(b *strings.Builder, problems []protocol.Problem) {
	for _, p := range problems {
		if p.Kind == protocol.ConflictProblem {
			p.Message = "conflict: " + p.Message
		}
		fmt.Fprintf(b, "%s:%d: %s\n", oneLine(p.Path), p.Line, oneLine(p.Message))
		if p.Text != "" {
			fmt.Fprintf(b, "    %s\n", p.Text)
		}
	}
}

// shortCommit names a base for people.
func shortCommit(commit string) string {
	if commit == "" {
		return "the start"
	}
	return commit[:min(len(commit), 12)]
}
