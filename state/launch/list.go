package launch

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/worktree"
)

func (rs *Runs) all() []*run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return slices.Collect(maps.Values(rs.byID))
}

// List returns the open runs and the ended ones that are still kept, newest first. It reads only memory.
func (rs *Runs) List() []protocol.ListedRun {
	runs := rs.all()
	slices.SortFunc(runs, func(a, b *run) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(a.ID, b.ID)) })
	list := make([]protocol.ListedRun, len(runs))
	for i, r := range runs {
		list[i] = r.listed()
	}
	return list
}

func (r *run) listed() protocol.ListedRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	listed := protocol.ListedRun{
		ID: r.ID, State: r.state(), Agent: cmp.Or(r.Renamed, r.Agent), AgentUID: r.AgentUID, Provider: r.Provider, Workspace: r.Workspace,
		Terminal: r.inTerminal(), StartedAtMS: r.Started.UnixMilli(), Resumable: r.resumable(), Task: r.Task,
	}
	if listed.Task == "" && len(r.Queued) > 0 {
		listed.Task = r.Queued[0]
	}
	if r.Worktree != nil {
		listed.Branch = r.Worktree.Branch
	}
	return listed
}

// Describe adds to runs from [Runs.List] what takes their events or git to tell.
func (rs *Runs) Describe(ctx context.Context, list []protocol.ListedRun) {
	const mostAtOnce = 8
	var group errgroup.Group
	group.SetLimit(mostAtOnce)
	for i := range list {
		if r, err := rs.get(list[i].ID); err == nil {
			group.Go(func() error {
				r.describe(ctx, &list[i])
				return nil
			})
		}
	}
	_ = group.Wait() // a run's work has its own fault
}

func (r *run) describe(ctx context.Context, listed *protocol.ListedRun) {
	said := r.transcript.last(protocol.EventMessage)
	if said.Seq == 0 {
		said = r.transcript.last(protocol.EventOutput) // all that a plain program says
	}
	listed.LastMessage = r.transcript.fit(said.Text, longestTask)

	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	var work protocol.Work
	var err error
	switch {
	case r.hasWorktree():
		work, err = r.Worktree.Work(ctx)
	case r.Worktree == nil && r.Head != "" && !listed.State.Ended():
		// A checkout that is not the run's own moves on without it.
		work, err = worktree.WorkSince(ctx, r.Checkout, r.Head)
	}
	if listed.Work = work; err != nil {
		listed.Problem = protocol.AsRefusal(err).Message
	}
}
