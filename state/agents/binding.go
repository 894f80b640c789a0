package agents

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// bindingsZone, in the channel's store, holds a bundle's id under each agent's UID.
const bindingsZone store.Zone = "bindings"

// bundlesZone, in either store, holds an agent's bundle under its id.
func bundlesZone(uid string) store.Zone { return store.Zone("agent-uid:" + uid + ":bundles") }

// A located bundle is one together with the store that holds it.
type located struct {
	protocol.Bundle
	in store.Store
}

// An unrecorded error is the failure to write the first bundle of an agent.
type unrecorded struct{ error }

func (u unrecorded) Unwrap() error { return u.error }

// draft returns the bundle that an agent starts with. It has no id yet.
func (agent row) draft() protocol.Bundle {
	return tidy(protocol.Bundle{Provider: agent.Provider, Model: agent.Model})
}

// locate returns the bundle that this channel has bound to the agent, or else meets it.
func (r *Store) locate(ctx context.Context, agent row) (located, error) {
	r.meeting.Lock()
	defer r.meeting.Unlock()
	var bound []byte
	own := map[string][]byte{}
	err := r.cfg.Channel.View(ctx, []store.Zone{bindingsZone, bundlesZone(agent.UID)}, func(tx store.Reader) (err error) {
		if bound, err = tx.Get(bindingsZone, agent.UID); err != nil {
			return err
		}
		return tx.Scan(bundlesZone(agent.UID), "", func(id string, value []byte) bool { own[id] = value; return true })
	})
	if err != nil {
		return located{}, err
	}
	m := &meeting{Store: r, agent: agent, own: own}
	err = r.cfg.Shared.View(ctx, m.zones(), func(tx store.Reader) error { return m.look(tx, string(bound)) })
	switch {
	case err != nil:
		return located{}, err
	case m.found.in == nil && r.cfg.ReadOnly:
		return located{Bundle: agent.draft()}, nil
	case m.found.in == nil:
		err = m.offer(ctx)
	}
	if err == nil && m.found.ID != string(bound) && !r.cfg.ReadOnly {
		err = m.bind(ctx)
	}
	return m.found, err
}

// A meeting is one search for an agent's bundle.
type meeting struct {
	*Store
	agent row
	// own is the agent's bundles in the channel's store. They are read first, since
	// transactions never nest.
	own   map[string][]byte
	found located
}

func (m *meeting) zones() []store.Zone {
	return []store.Zone{rosterZone, sidecarZone(m.agent.UID), bundlesZone(m.agent.UID)}
}

// find looks for a bundle in both stores.
func (m *meeting) find(shared store.Reader, id string) (found bool, err error) {
	if id == "" {
		return false, nil
	}
	zone, in, stored := bundlesZone(m.agent.UID), m.cfg.Channel, m.own[id]
	if stored == nil {
		in = m.cfg.Shared
		if stored, err = shared.Get(zone, id); err != nil || stored == nil {
			return false, err
		}
	}
	bundle, err := store.Decode[protocol.Bundle](zone, id, stored)
	m.found = located{bundle, in}
	return err == nil, err
}

// look follows the channel's binding, and failing that the sidecar.
func (m *meeting) look(shared store.Reader, bound string) error {
	if found, err := m.find(shared, bound); found || err != nil {
		return err
	}
	_, recorded, err := readSidecar(shared, m.agent.UID)
	if err == nil {
		_, err = m.find(shared, recorded)
	}
	return err
}

// offer claims the sidecar for a new bundle. The bundle is stored only once it has won,
// so a loser has nothing to clear away.
func (m *meeting) offer(ctx context.Context) error {
	draft := m.agent.draft()
	draft.ID = uuid.NewString()
	lost := false
	err := m.cfg.Shared.Update(ctx, m.zones(), func(tx store.Tx) error {
		if _, err := getRow(tx, m.agent.UID); err != nil {
			return err
		}
		winner, err := claim(tx, m.agent.UID, draft.ID, func(id string) (bool, error) { return m.find(tx, id) })
		if err != nil {
			return err
		}
		if lost = winner != draft.ID; lost {
			_, err := m.find(tx, winner)
			return err
		}
		if m.cfg.Isolated {
			m.found = located{draft, m.cfg.Channel}
			return nil
		}
		m.found = located{draft, m.cfg.Shared}
		return store.PutJSON(tx, bundlesZone(m.agent.UID), draft.ID, draft)
	})
	if err != nil && !lost && !IsNotFound(err) {
		return unrecorded{err}
	}
	return err
}

// bind records in the channel's store what was found, with the bundle if it belongs there.
func (m *meeting) bind(ctx context.Context) error {
	zone, private := bundlesZone(m.agent.UID), m.found.in == m.cfg.Channel
	err := m.cfg.Channel.Update(ctx, []store.Zone{bindingsZone, zone}, func(tx store.Tx) error {
		if private {
			if err := store.PutJSON(tx, zone, m.found.ID, m.found.Bundle); err != nil {
				return err
			}
		}
		return tx.Put(bindingsZone, m.agent.UID, []byte(m.found.ID))
	})
	if err != nil && private {
		return unrecorded{err}
	} else if err != nil {
		m.cfg.Log.Warn("could not bind a bundle, which the sidecar still leads to", "agent", m.agent.UID, "error", err)
	}
	return nil
}

// unbind forgets a deleted agent in this channel. What other channels keep of it is never
// read again, since no UID comes back.
func (r *Store) unbind(ctx context.Context, uid string) {
	err := r.cfg.Channel.Update(ctx, []store.Zone{bindingsZone, bundlesZone(uid)}, func(tx store.Tx) error {
		return errors.Join(tx.Delete(bindingsZone, uid), store.DeleteAll(tx, bundlesZone(uid), ""))
	})
	err = errors.Join(err, r.localStore().Update(ctx, []store.Zone{consentZone}, func(tx store.Tx) error { return tx.Delete(consentZone, uid) }))
	if err != nil {
		r.cfg.Log.Warn("could not drop the binding of a deleted agent", "agent", uid, "error", err)
	}
}
