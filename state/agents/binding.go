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

// A storedBundle is a bundle together with the store that holds it.
type storedBundle struct {
	protocol.Bundle
	in store.Store
}

// An unrecordedError is the failure to write the first bundle of an agent.
type unrecordedError struct{ error }

func (u unrecordedError) Unwrap() error { return u.error }

// draft returns the bundle that an agent starts with. It has no id yet.
func (agent row) draft() protocol.Bundle {
	return normalize(protocol.Bundle{Provider: agent.Provider, Model: agent.Model})
}

// locate returns the bundle that this channel has bound to the agent, or else finds or
// creates the agent's bundle and binds that.
func (s *Store) locate(ctx context.Context, agent row) (storedBundle, error) {
	s.bundleMu.Lock()
	defer s.bundleMu.Unlock()
	var bound []byte
	own := map[string][]byte{}
	err := s.cfg.Channel.View(ctx, []store.Zone{bindingsZone, bundlesZone(agent.UID)}, func(tx store.Reader) (err error) {
		if bound, err = tx.Get(bindingsZone, agent.UID); err != nil {
			return err
		}
		return tx.Scan(bundlesZone(agent.UID), "", func(id string, value []byte) bool { own[id] = value; return true })
	})
	if err != nil {
		return storedBundle{}, err
	}
	l := &bundleLookup{Store: s, agent: agent, own: own}
	err = s.cfg.Shared.View(ctx, l.zones(), func(tx store.Reader) error { return l.followBinding(tx, string(bound)) })
	switch {
	case err != nil:
		return storedBundle{}, err
	case l.found.in == nil && s.cfg.ReadOnly:
		return storedBundle{Bundle: agent.draft()}, nil
	case l.found.in == nil:
		err = l.create(ctx)
	}
	if err == nil && l.found.ID != string(bound) && !s.cfg.ReadOnly {
		err = l.bind(ctx)
	}
	return l.found, err
}

// A bundleLookup is one search for an agent's bundle.
type bundleLookup struct {
	*Store
	agent row
	// own is the agent's bundles in the channel's store. They are read first, since
	// transactions never nest.
	own   map[string][]byte
	found storedBundle
}

func (l *bundleLookup) zones() []store.Zone {
	return []store.Zone{agentsZone, sidecarZone(l.agent.UID), bundlesZone(l.agent.UID)}
}

// find looks for a bundle in both stores.
func (l *bundleLookup) find(shared store.Reader, id string) (found bool, err error) {
	if id == "" {
		return false, nil
	}
	zone, in, stored := bundlesZone(l.agent.UID), l.cfg.Channel, l.own[id]
	if stored == nil {
		in = l.cfg.Shared
		if stored, err = shared.Get(zone, id); err != nil || stored == nil {
			return false, err
		}
	}
	bundle, err := store.Decode[protocol.Bundle](zone, id, stored)
	l.found = storedBundle{bundle, in}
	return err == nil, err
}

// followBinding finds the bundle that the channel has bound, or else the one that the sidecar names.
func (l *bundleLookup) followBinding(shared store.Reader, bound string) error {
	if found, err := l.find(shared, bound); found || err != nil {
		return err
	}
	_, recorded, err := readSidecar(shared, l.agent.UID)
	if err == nil {
		_, err = l.find(shared, recorded)
	}
	return err
}

// create claims the sidecar for a new bundle. The bundle is stored only once it has won,
// so a loser has nothing to clear away.
func (l *bundleLookup) create(ctx context.Context) error {
	draft := l.agent.draft()
	draft.ID = uuid.NewString()
	lost := false
	err := l.cfg.Shared.Update(ctx, l.zones(), func(tx store.Tx) error {
		if _, err := getRow(tx, l.agent.UID); err != nil {
			return err
		}
		winner, err := claim(tx, l.agent.UID, draft.ID, func(id string) (bool, error) { return l.find(tx, id) })
		if err != nil {
			return err
		}
		if lost = winner != draft.ID; lost {
			_, err := l.find(tx, winner)
			return err
		}
		if l.cfg.Isolated {
			l.found = storedBundle{draft, l.cfg.Channel}
			return nil
		}
		l.found = storedBundle{draft, l.cfg.Shared}
		return store.PutJSON(tx, bundlesZone(l.agent.UID), draft.ID, draft)
	})
	if err != nil && !lost && !IsNotFound(err) {
		return unrecordedError{err}
	}
	return err
}

// bind records in the channel's store what was found, with the bundle if it belongs there.
func (l *bundleLookup) bind(ctx context.Context) error {
	zone, private := bundlesZone(l.agent.UID), l.found.in == l.cfg.Channel
	err := l.cfg.Channel.Update(ctx, []store.Zone{bindingsZone, zone}, func(tx store.Tx) error {
		if private {
			if err := store.PutJSON(tx, zone, l.found.ID, l.found.Bundle); err != nil {
				return err
			}
		}
		return tx.Put(bindingsZone, l.agent.UID, []byte(l.found.ID))
	})
	if err != nil && private {
		return unrecordedError{err}
	} else if err != nil {
		l.cfg.Log.Warn("could not bind a bundle, which the sidecar still leads to", "agent", l.agent.UID, "error", err)
	}
	return nil
}

// unbind forgets a deleted agent in this channel. What other channels keep of it is never
// read again, since no UID comes back.
func (s *Store) unbind(ctx context.Context, uid string) {
	err := s.cfg.Channel.Update(ctx, []store.Zone{bindingsZone, bundlesZone(uid)}, func(tx store.Tx) error {
		return errors.Join(tx.Delete(bindingsZone, uid), store.DeleteAll(tx, bundlesZone(uid), ""))
	})
	err = errors.Join(err, s.localStore().Update(ctx, []store.Zone{consentZone}, func(tx store.Tx) error { return tx.Delete(consentZone, uid) }))
	if err != nil {
		s.cfg.Log.Warn("could not drop the binding of a deleted agent", "agent", uid, "error", err)
	}
}
