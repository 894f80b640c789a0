package tools

import (
	"cmp"
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/notes"
)

// noteAdminFor is noteAdmin for one note. If the user has no such note and names no agent,
// it finds the agent that has, so that an id is enough.
func (r request) noteAdminFor(ctx context.Context, id string, args forAgent) (notes.Caller, error) {
	c, err := r.noteAdmin(ctx, args)
	if err != nil || c.Agent != "" || r.Caller.Trust != protocol.AsUser {
		return c, err
	}
	if found, err := r.reaches(ctx, c, id); found || err != nil {
		return c, err
	}
	holders, err := r.noteHolders(ctx, func(uid string) (bool, error) { return r.reaches(ctx, notes.Caller{Agent: uid}, id) })
	switch {
	case err != nil || len(holders) == 0:
		return c, err
	case len(holders) == 1:
		c.Agent = holders[0]
		return c, nil
	}
	for i, uid := range holders {
		agent, _ := r.Agents.Resolve(ctx, uid) // a deleted one has only its UID
		holders[i] = cmp.Or(agent.Name, uid)
	}
	refusal := protocol.Refuse(protocol.Ambiguous, "the agents %q each have a note %s; name one with agent", holders, id)
	refusal.Candidates = holders
	return c, refusal
}

// noteHolder returns the UID of the agent with a name or UID. Since notes outlast their
// agent, it also finds one that was deleted.
func (r request) noteHolder(ctx context.Context, name string) (string, error) {
	agent, unknown := r.Agents.Resolve(ctx, name)
	if !agents.IsNotFound(unknown) {
		return agent.UID, unknown
	}
	deleted, err := r.noteHolders(ctx, func(uid string) (bool, error) {
		if _, err := r.Agents.Resolve(ctx, uid); !agents.IsNotFound(err) || uid == name {
			return uid == name, nil
		}
		return r.Notes.WroteAs(ctx, uid, name)
	})
	switch {
	case err != nil || len(deleted) == 0:
		return "", cmp.Or(err, unknown)
	case len(deleted) == 1:
		return deleted[0], nil
	}
	refusal := protocol.Refuse(protocol.Ambiguous, "several deleted agents were called %.100q; pass one of their UIDs as agent: %q", name, deleted)
	refusal.Candidates = deleted
	return "", refusal
}

// noteHolders returns the UIDs that match, among those of all agents that have notes.
func (r request) noteHolders(ctx context.Context, matches func(uid string) (bool, error)) (holders []string, err error) {
	uids, err := r.Notes.Agents(ctx)
	for i := 0; err == nil && i < len(uids); i++ {
		var found bool
		if found, err = matches(uids[i]); found {
			holders = append(holders, uids[i])
		}
	}
	return holders, err
}

func (r request) reaches(ctx context.Context, c notes.Caller, id string) (bool, error) {
	_, err := r.Notes.History(ctx, c, id)
	if err != nil && protocol.AsRefusal(err).Code == protocol.NotFound {
		return false, nil
	}
	return err == nil, err
}
