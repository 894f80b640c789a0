package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/landing"
)

func landTool() Tool {
	return Tool{
		Name: protocol.LandTool,
		Description: "Merge a worktree's branch into its base branch, and remove the worktree if roost made it. " +
			"It changes nothing if there is a conflict, a new problem, uncommitted work or a run in a turn.",
		Example: "roost land fix-idle --squash",
		Writes:  true,
		handler: handle(runLand, landText),
	}
}

type landArguments struct {
	Worktree string `json:"worktree" arg:"required" doc:"A name from peers."`
	Squash   bool   `json:"squash" doc:"Make one commit of its work."`
	Head     string `json:"head" doc:"The commit that was reviewed. It refuses if the worktree is at another."`
	DryRun   bool   `json:"dry_run" doc:"Check, and merge nothing."`
	inWorkspace
}

func runLand(ctx context.Context, req request, args landArguments) (result protocol.Landed, err error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return result, err
	}
	result.Worktree = args.Worktree
	plan := func() (protocol.LandPlan, error) { return req.planLanding(ctx, view, args, &result) }
	if args.DryRun {
		checked, err := plan()
		if result.Plan = &checked; err != nil {
			return result, err
		}
		return result, landing.Check(ctx, checked)
	}
	if req.Caller.Merged != nil {
		result = *req.Caller.Merged
	} else if result.Commit, err = landing.Land(ctx, landing.Alone, plan); err != nil {
		return result, err
	}
	// It has landed, so from here on nothing is a refusal.
	if err := req.clearUp(ctx, view, &result); err != nil {
		result.Kept = protocol.AsRefusal(err).Message
	}
	return result, nil
}

// planLanding refuses a merge that has any problem. It puts in result what could not be checked.
func (r request) planLanding(ctx context.Context, view *graph.View, args landArguments, result *protocol.Landed) (plan protocol.LandPlan, err error) {
	worktrees, err := r.worktreeNames(ctx, view)
	if err != nil {
		return plan, err
	}
	plan, report, err := worktrees.PlanLanding(ctx, args.Worktree)
	if err != nil {
		return plan, err
	}
	if !strings.HasPrefix(plan.Head, args.Head) {
		return plan, protocol.Refuse(protocol.Conflict, "%.100q is at %s now, and not at %.12s, so nothing was landed; review it again", args.Worktree, shortCommit(plan.Head), args.Head)
	}
	found := describeReport(report, page{})
	if found.Total > 0 {
		var list strings.Builder
		writeProblems(&list, found.Problems)
		writeRest(&list, 0, len(found.Problems), found.Total)
		return plan, protocol.Refuse(protocol.Conflict, "%.100q cannot land: its merge into %s has %s. Merge %[2]s into it, mend them and commit\n%[4]s",
			args.Worktree, plan.Into, count(found.Total, "problem"), strings.TrimSuffix(list.String(), "\n"))
	}
	plan.Squash, result.Into, result.Unchecked, result.UncheckedSites = args.Squash, plan.Into, found.Unchecked, found.UncheckedSites
	return plan, nil
}

// clearUp removes the worktree that has landed, if roost made it, and finds what the merge means for the others.
func (r request) clearUp(ctx context.Context, view *graph.View, result *protocol.Landed) error {
	worktrees, err := r.worktreeNames(ctx, view)
	if err != nil {
		return err
	}
	checkout, err := worktrees.Checkout(result.Worktree)
	if err != nil {
		return err
	}
	if _, made := git.Launched(checkout.Location); made {
		_, err = r.Runs.Discard(ctx, checkout.Location, false)
		result.Removed = err == nil
	}
	from := view.Root()
	if result.Removed && from == checkout.Root {
		from = checkout.Main
	}
	result.Blocked, _ = r.Peers.AfterLanding(ctx, from, result.Into) // if that fails, a later scan tells them
	return err
}

func landText(r protocol.Landed) string {
	var b strings.Builder
	if r.Plan != nil {
		fmt.Fprintf(&b, "%s could land on %s now\n", oneLine(r.Worktree), oneLine(r.Into))
	} else {
		fmt.Fprintf(&b, "landed %s on %s, which is now at %s\n", oneLine(r.Worktree), oneLine(r.Into), shortCommit(r.Commit))
	}
	writeUnchecked(&b, r.UncheckedSites, r.Unchecked)
	if r.Removed {
		b.WriteString("its worktree and branch are removed\n")
	} else if r.Kept != "" {
		b.WriteString("its worktree is kept: " + oneLine(r.Kept) + "\n")
	}
	if len(r.Blocked) > 0 {
		fmt.Fprintf(&b, "cannot land as they are now, and will hear why: %s\n", someOf(first(r.Blocked, shownNames), len(r.Blocked)))
	}
	return b.String()
}

// landingText says on one line whether a worktree could land. It is empty for nil.
func landingText(l *protocol.Landing) (text string) {
	switch {
	case l == nil:
		return ""
	case l.Ready:
		text = "could land on " + l.Into + " now"
	case l.Merged:
		text = "has nothing that " + l.Into + " lacks; discard removes it"
	default:
		text = "cannot land on " + l.Into + " yet: " + strings.Join(l.Obstacles, "; ")
	}
	if len(l.InWayOf) > 0 {
		text += "; is in the way of " + someOf(first(l.InWayOf, shownNames), len(l.InWayOf))
	}
	return oneLine(text)
}
