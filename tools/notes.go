package tools

import (
	"cmp"
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/notes"
)

// ofNote is embedded in the arguments of each tool that works on one note.
type ofNote struct {
	ID string `json:"id" arg:"required" doc:"The note's id."`
}

// forAgent is embedded in the arguments of each tool with which the user looks after an
// agent's own notes.
type forAgent struct {
	Agent string `json:"agent" doc:"Also reach this agent's own notes. Its name or UID."`
	inWorkspace
}

// noteAdmin is noteCaller for such a tool, which only the user may call. The author
// stays the caller.
func (r request) noteAdmin(ctx context.Context, args forAgent) (notes.Caller, error) {
	c, err := r.noteCaller(args.inWorkspace)
	if err != nil || args.Agent == "" {
		return c, err
	}
	c.Agent, err = r.noteHolder(ctx, args.Agent)
	return c, err
}

// noteCaller describes the caller to the notes store. One that is in no project still has
// the notes of its agent and of the user.
func (r request) noteCaller(in inWorkspace) (notes.Caller, error) {
	view, err := r.view(in.Workspace)
	c := r.noteCallerIn(view)
	if c.NoView = err; in.Workspace == "" && err != nil && protocol.AsRefusal(err).Code == protocol.NoWorkspace {
		return c, nil
	}
	return c, err
}

func (r request) noteCallerIn(view *graph.View) notes.Caller {
	const longest = 100
	author := notes.Author{Name: graph.Clip([]byte(cmp.Or(r.Caller.Client, "unknown")), longest)}
	if r.Caller.Trust == protocol.AsAgent {
		author = notes.Author{Name: r.Caller.Agent.Name, Verified: true}
	}
	c := notes.Caller{Author: author, Agent: r.Caller.Agent.UID, Org: r.org(), View: view, Key: r.Caller.WriteKey}
	if view != nil && r.Peers != nil {
		c.Position = func(ctx context.Context) (string, string) { return r.Peers.Position(ctx, view.Root()) }
	}
	return c
}

// lookUpNotes starts to fetch the notes for a tool that shows code. It is nil where there
// are none to be had: without a notes store, or for an agent that has lost its token.
func (r request) lookUpNotes(view *graph.View) *notes.Lookup {
	if r.Notes == nil || r.Caller.Trust == protocol.AsUnproven {
		return nil
	}
	return r.Notes.Lookup(r.noteCallerIn(view))
}

// annotate returns the notes that come unasked with the symbols that a tool shows.
func annotate(lookup *notes.Lookup, s *graph.Snapshot, shown ...graph.Symbol) (protocol.Annotations, error) {
	const most, width = 5, 500
	if lookup == nil {
		return protocol.Annotations{Notes: []protocol.Note{}}, nil
	}
	a, err := lookup.On(s, most, shown...)
	a.Notes = fitNotes(page{}, a.Notes, width)
	return a, err
}
