package tools

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes"
)

// noteAdminFor is noteAdmin for one note. If the user has no such note and names no agent,
// it finds the agent that has, so that an id is enough.
func (r request) noteAdminFor(ctx context.Context, id string, args forAgent) (notes.Caller, error) {
	c, err := r.noteAdmin(ctx, args)
	if err != nil || c.Agent != "" || r.Caller.Standing != protocol.AsUser {
		return c, err
	}
	if found, err := r.reaches(ctx, c, id); found || err != nil {
		return c, err
	}
	agents, err := r.Agents.List(ctx)
	if err != nil {
		return c, err
	}
	var holders []string
	for _, agent := range agents {
		as := c
		as.Agent = agent.UID
		if found, err := r.reaches(ctx, as, id); err != nil {
			return c, err
		} else if found {
			c, holders = as, append(holders, agent.Name)
		}
	}
	if len(holders) > 1 {
		refusal := protocol.Refuse(protocol.Ambiguous, "the agents %q each have a note %s; name one with agent", holders, id)
		refusal.Candidates = holders
		return c, refusal
	}
	return c, nil
}

func (r request) reaches(ctx context.Context, c notes.Caller, id string) (bool, error) {
	_, err := r.Notes.History(ctx, c, id)
	if err != nil && protocol.AsRefusal(err).Code == protocol.NotFound {
		return false, nil
	}
	return err == nil, err
}
