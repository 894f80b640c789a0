// Package team is one member's view of the store that a team shares.
//
// A member is a user on a host. Each zone is the team's, that user's or that host's, and
// the last two are kept under a prefix that nothing above this package sees. So the
// records are the same as in an embedded store, where there is one user and one host. A
// zone that [scopeOf] does not name is the host's, so nothing is shared by oversight.
//
// A [Store] is safe for concurrent use.
package team

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/postgres"
)

// A Store is a [store.Remote] as one member sees it. The zones of other hosts and users
// keep their prefixes, so that a copy loses none.
type Store struct {
	store.Remote
	Member
}

// Open returns the view of the member whose files are in roostHome. It does not connect.
func Open(address postgres.URL, roostHome string) (*Store, error) {
	database, err := postgres.Open(address)
	if err != nil {
		return nil, err
	}
	member, err := Identify(roostHome)
	if err != nil {
		_ = database.Close() // it has no connection yet
		return nil, store.Unavailable("the store %s cannot be used, since this host has no id: %v", address, err)
	}
	return &Store{database, member.withUser(database.Login())}, nil
}

func (s *Store) prefix(of scope) store.Zone {
	switch of {
	case ofHost:
		return store.Zone(hostPrefix + s.Host + ":")
	case ofUser:
		return store.Zone(userPrefix + url.QueryEscape(s.User) + ":")
	case ofAccount:
		return store.Zone(userPrefix + url.QueryEscape(s.Account) + ":")
	default:
		return ""
	}
}

// stored returns the name under which the database has a zone.
func (s *Store) stored(zone store.Zone) store.Zone {
	of := scopeOf(zone)
	if of == ofAccount && s.Account != "" {
		zone = zone[:len(zone)-len(accountOwner)]
	} else if of == ofAccount {
		of = ofUser
	}
	return s.prefix(of) + zone
}

// seen is the inverse of stored.
func (s *Store) seen(stored store.Zone) store.Zone {
	for _, of := range []scope{ofHost, ofUser, ofAccount} {
		if zone, ok := strings.CutPrefix(string(stored), string(s.prefix(of))); ok && of == ofAccount {
			return store.Zone(zone + accountOwner)
		} else if ok {
			return store.Zone(zone)
		}
	}
	return stored
}

func (s *Store) allStored(zones []store.Zone) []store.Zone {
	stored := make([]store.Zone, len(zones))
	for i, zone := range zones {
		stored[i] = s.stored(zone)
	}
	return stored
}

// View implements [store.Store].
func (s *Store) View(ctx context.Context, zones []store.Zone, read func(store.Reader) error) error {
	return s.Remote.View(ctx, s.allStored(zones), func(r store.Reader) error { return read(reader{s, r}) })
}

// Update implements [store.Store].
func (s *Store) Update(ctx context.Context, zones []store.Zone, write func(store.Tx) error) error {
	return s.Remote.Update(ctx, s.allStored(zones), func(tx store.Tx) error { return write(writer{reader{s, tx}, tx}) })
}

// Changes implements [store.Store].
func (s *Store) Changes(ctx context.Context, zone store.Zone, after store.Cursor) (store.Batch, error) {
	return s.Remote.Changes(ctx, s.stored(zone), after)
}

// Watch implements [store.Remote].
func (s *Store) Watch(zone store.Zone, changed func(own bool)) (stop func()) {
	return s.Remote.Watch(s.stored(zone), changed)
}

// Zones implements [store.Store].
func (s *Store) Zones(ctx context.Context, prefix string) (zones []store.Zone, err error) {
	for _, of := range []scope{ofTeam, ofUser, ofAccount, ofHost} {
		if of == ofAccount && s.Account == "" {
			continue
		}
		stored, err := s.Remote.Zones(ctx, string(s.prefix(of))+prefix)
		if err != nil {
			return nil, err
		}
		for _, zone := range stored {
			if seen := s.seen(zone); strings.HasPrefix(string(seen), prefix) {
				zones = append(zones, seen)
			}
		}
	}
	slices.Sort(zones)
	return slices.Compact(zones), nil
}

type reader struct {
	view  *Store
	inner store.Reader
}

func (r reader) Get(zone store.Zone, key string) ([]byte, error) {
	return r.inner.Get(r.view.stored(zone), key)
}

func (r reader) Scan(zone store.Zone, prefix string, visit func(string, []byte) bool) error {
	return r.inner.Scan(r.view.stored(zone), prefix, visit)
}

func (r reader) Prefetch(zone store.Zone, keys []string) error {
	return store.Prefetch(r.inner, r.view.stored(zone), keys)
}

type writer struct {
	reader
	tx store.Tx
}

func (w writer) Put(zone store.Zone, key string, value []byte) error {
	return w.tx.Put(w.view.stored(zone), key, value)
}

func (w writer) Delete(zone store.Zone, key string) error {
	return w.tx.Delete(w.view.stored(zone), key)
}

func (w writer) Shred() { w.tx.Shred() }
