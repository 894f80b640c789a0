package launch

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/provider"
	"github.com/roost/roost/state/org"
	"github.com/roost/roost/state/org/chart"
)

// Prompt gives a run its next turn, after those that it has already, and resumes the run if need
// be. The result has no events, and its Total counts those from before the call. admit returns
// the request for a launch in a folder.
func (rs *Runs) Prompt(ctx context.Context, id, text string, admit func(workspace string) (Request, error)) (protocol.Run, error) {
	r, unlock, err := rs.hold(id)
	if err != nil {
		return protocol.Run{}, err
	}
	defer unlock()
	view := r.view()
	before := view.Total
	if view.Resumable {
		view, err = rs.resume(ctx, r, text, admit)
	} else if err = r.enqueue(turn{text: text}); err == nil {
		view.State = r.listed().State
	}
	view.Events, view.Total, view.Dropped = []protocol.Event{}, before, min(view.Dropped, before)
	return view, err
}

// resume starts the program of a run again. That is a launch like any other, with a new token and
// today's bundle or role, which keeps the run's id, events and worktree.
func (rs *Runs) resume(ctx context.Context, r *run, text string, admit func(workspace string) (Request, error)) (protocol.Run, error) {
	<-r.done
	// A worktree that held no work has gone with the program.
	workspace, lostWorktree := r.Workspace, r.Worktree != nil && !r.hasWorktree()
	if lostWorktree {
		workspace = r.Asked
	}
	req, err := admit(workspace)
	if err != nil {
		return protocol.Run{}, err
	}
	req.earlier, req.Agent, req.Provider = r, r.AgentUID, r.Provider
	if lostWorktree {
		req.Worktree, req.Base, req.Branch = true, r.Worktree.Start(), r.Worktree.Branch
	}
	if r.Org != "" {
		req.Instance = &org.InstanceRef{Org: r.Org, Instance: r.Instance, Workplace: chart.WorkplaceOf(r.OrgProject, req.Workspace, req.Checkout)}
	}
	return rs.Launch(ctx, req, text)
}

// hold returns a run, which no other call can stop or resume until unlock is called.
func (rs *Runs) hold(id string) (r *run, unlock func(), err error) {
	for {
		if r, err = rs.get(id); err != nil {
			return nil, nil, err
		}
		r.held.Lock()
		if now, _ := rs.get(id); now == r {
			return r, r.held.Unlock, nil
		}
		r.held.Unlock() // it was resumed meanwhile
	}
}

// succeed returns the run that takes the place of an interrupted one, whose token it revokes.
func (rs *Runs) succeed(ctx context.Context, earlier *run, rec record, p provider.Provider) (*run, error) {
	if rec.Provider != earlier.Provider {
		return nil, protocol.Refuse(protocol.Conflict, "the run %s was one of %s, and its agent's provider is now %s; start another with agent_launch", earlier.ID, earlier.Provider, rec.Provider)
	}
	earlier.releasing.Lock()
	defer earlier.releasing.Unlock()
	if err := rs.revoke(ctx, earlier); err != nil {
		return nil, err
	}
	earlier.succeeded = true
	was := earlier.retire()
	rec.Resumed = rec.Started
	rec.ID, rec.Started, rec.Worktree, rec.Asked, rec.Head = earlier.ID, earlier.Started, earlier.Worktree, earlier.Asked, earlier.Head
	r := rs.newRun(rec)
	r.progress = progress{Task: was.Task, Session: was.Session}
	if was.Task != "" && was.Session == "" && p.Dialect != provider.Plain {
		r.emit(protocol.EventNotice, "the run is resumed, but its program has lost the earlier turns")
	} else {
		r.emit(protocol.EventNotice, "the run is resumed")
	}
	return r, nil
}
