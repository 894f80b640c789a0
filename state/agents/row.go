package agents

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/google/uuid"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// Create makes an agent and its bundle.
func (s *Store) Create(ctx context.Context, key protocol.WriteKey, name, provider, model string) (protocol.CreatedAgent, error) {
	if err := checkName(name); err != nil {
		return protocol.CreatedAgent{}, err
	}
	made := row{protocol.Agent{UID: uuid.NewString(), Name: name, CreatedAtMS: s.cfg.Now().UnixMilli()}, provider, model}
	if err := checkBundle(made.draft()); err != nil {
		return protocol.CreatedAgent{}, err
	}
	agent, err := store.Once(ctx, s.cfg.Shared, key, []store.Zone{agentsZone}, func(tx store.Tx) (protocol.Agent, error) {
		return made.Agent, putRow(tx, made)
	})
	if err != nil {
		return protocol.CreatedAgent{}, err
	}
	// The agent exists whatever happens now, and its next use would make the bundle.
	bundle, err := s.Bundle(ctx, agent.UID)
	if err == nil && s.inTeam() {
		_, err = s.agree(ctx, agent.UID, made.draft(), made.draft())
	}
	if err != nil {
		s.cfg.Log.Warn("a new agent has no bundle yet", "agent", agent.UID, "error", err)
	}
	return protocol.CreatedAgent{Agent: agent, BundleID: bundle.ID}, nil
}

// Rename gives the agent with this name or UID another name.
func (s *Store) Rename(ctx context.Context, key protocol.WriteKey, agent, name string) (protocol.Agent, error) {
	if err := checkName(name); err != nil {
		return protocol.Agent{}, err
	}
	renamed, err := store.Once(ctx, s.cfg.Shared, key, []store.Zone{agentsZone}, func(tx store.Tx) (protocol.Agent, error) {
		found, err := getRow(tx, agent)
		if err == nil && found.IsInstance() {
			err = protocol.Refuse(protocol.Forbidden, "%s belongs to an organization, whose files name it", found.Name)
		}
		if err == nil {
			err = releaseName(tx, found)
		}
		if err != nil {
			return protocol.Agent{}, err
		}
		found.Name = name
		return found.Agent, putRow(tx, found)
	})
	if err == nil && s.inTeam() {
		_, _ = s.row(ctx, renamed.UID) // so that its next call, which waits for nothing, has the name
	}
	return renamed, s.withNearNames(ctx, agent, err)
}

// Delete removes the agent with this name or UID, its tokens and its bundle.
func (s *Store) Delete(ctx context.Context, key protocol.WriteKey, agent string) (protocol.Agent, error) {
	// The UID names the zones. If there is none, this may be a retry, which Once answers.
	target, missing := s.Resolve(ctx, agent)
	zones := []store.Zone{agentsZone, sidecarZone(target.UID), bundlesZone(target.UID)}
	if missing != nil && !IsNotFound(missing) {
		return protocol.Agent{}, missing
	}
	deleted, err := store.Once(ctx, s.cfg.Shared, key, zones, func(tx store.Tx) (protocol.Agent, error) {
		if missing != nil {
			return protocol.Agent{}, missing
		}
		found, err := getRow(tx, target.UID)
		if err != nil {
			return protocol.Agent{}, err
		}
		return found.Agent, deleteRow(tx, found)
	})
	if err == nil {
		s.unbind(ctx, deleted.UID)
	}
	if err == nil && s.inTeam() {
		_ = s.revoke(ctx, tokenPrefix+deleted.UID) // without a row they prove nothing anyway
	}
	return deleted, err
}

// Resolve returns the agent with this name or UID. See [IsNotFound].
func (s *Store) Resolve(ctx context.Context, agent string) (protocol.Agent, error) {
	found, err := s.row(ctx, agent)
	return found.Agent, s.withNearNames(ctx, agent, err)
}

// IsNotFound tells an agent that does not exist from a fault of the store.
func IsNotFound(err error) bool {
	return err != nil && protocol.AsRefusal(err).Code == protocol.NotFound
}

// List returns every agent, by name.
func (s *Store) List(ctx context.Context) (agents []protocol.Agent, err error) {
	err = s.mirror.Read(ctx, func(x *index) error {
		// Not by names, since a copy of a store may have left an agent without its own.
		agents = make([]protocol.Agent, 0, len(x.rows))
		for _, found := range x.rows {
			if found.err != nil {
				return found.err
			}
			agents = append(agents, found.value.Agent)
		}
		return nil
	})
	slices.SortFunc(agents, func(a, b protocol.Agent) int {
		return cmp.Or(strings.Compare(fold(a.Name), fold(b.Name)), strings.Compare(a.UID, b.UID))
	})
	return agents, err
}

func (s *Store) row(ctx context.Context, agent string) (found row, err error) {
	err = s.mirror.Read(ctx, func(x *index) error {
		uid := agent
		if !IsUID(agent) {
			uid = x.names[fold(agent)]
		}
		record, ok := x.rows[uid]
		if !ok {
			return unknown(agent)
		}
		found = record.value
		return record.err
	})
	return found, err
}

func unknown(agent string) *protocol.Refusal {
	return protocol.Refuse(protocol.NotFound, "there is no agent %.80q; agent_list shows them, and agent_create makes one", agent)
}

// withNearNames adds candidates to the refusal of a name that was not found.
func (s *Store) withNearNames(ctx context.Context, name string, err error) error {
	const most, furthest = 5, 2
	if !IsNotFound(err) || len(name) > 4*longestName {
		return err
	}
	refusal, wanted := unknown(name), fold(name)
	agents, _ := s.List(ctx) // without them the refusal is still right
	for _, agent := range agents {
		near := fold(agent.Name)
		if len(refusal.Candidates) < most && (strings.HasPrefix(near, wanted) || levenshtein.ComputeDistance(near, wanted) <= furthest) {
			refusal.Candidates = append(refusal.Candidates, agent.Name)
		}
	}
	return refusal
}

func getRow(tx store.Reader, agent string) (row, error) {
	uid := agent
	if !IsUID(agent) {
		holder, err := tx.Get(agentsZone, namePrefix+fold(agent))
		if err != nil {
			return row{}, err
		}
		uid = string(holder)
	}
	found, ok, err := store.GetJSON[row](tx, agentsZone, rowPrefix+uid)
	if err == nil && !ok {
		return row{}, unknown(agent)
	}
	return found, err
}

// putRow writes a row whose name must be free.
func putRow(tx store.Tx, agent row) error {
	nameKey := namePrefix + fold(agent.Name)
	holder, err := tx.Get(agentsZone, nameKey)
	if err != nil {
		return err
	}
	if holder != nil {
		return protocol.Refuse(protocol.Conflict, "the name %q belongs to the agent %s; choose another, or rename that agent first", agent.Name, holder)
	}
	if err := tx.Put(agentsZone, nameKey, []byte(agent.UID)); err != nil {
		return err
	}
	return store.PutJSON(tx, agentsZone, rowPrefix+agent.UID, agent)
}

// releaseName frees an agent's name, unless a copy of the store has left that with a namesake.
func releaseName(tx store.Tx, agent row) error {
	holder, err := tx.Get(agentsZone, namePrefix+fold(agent.Name))
	if err != nil || string(holder) != agent.UID {
		return err
	}
	return tx.Delete(agentsZone, namePrefix+fold(agent.Name))
}

func deleteRow(tx store.Tx, agent row) error {
	if err := releaseName(tx, agent); err != nil {
		return err
	}
	for _, records := range []struct {
		zone   store.Zone
		prefix string
	}{
		{agentsZone, rowPrefix + agent.UID},
		{agentsZone, tokenPrefix + agent.UID},
		{sidecarZone(agent.UID), ""},
		{bundlesZone(agent.UID), ""},
	} {
		if err := store.DeleteAll(tx, records.zone, records.prefix); err != nil {
			return err
		}
	}
	return nil
}
