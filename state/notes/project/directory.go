package project

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
)

// A Directory knows the keys that each checkout's project has had.
type Directory struct {
	// Inherit copies a project's notes to its new key. It may be called again for the same
	// move, and is needed unless the directory is read-only.
	Inherit func(context.Context, Move) error

	store            store.Store
	mirror, teams    *store.Mirror[records]
	readOnly, inTeam bool
	// identities holds the last *identity of each registry.Location.
	identities sync.Map
	// resolved has each Key that Resolve has met.
	resolved sync.Map
}

// A Move is a checkout's change of key.
type Move struct {
	Checkout registry.Location
	From     []Key
	To       Key
	// At is when the checkout left, by this machine's clock. It is zero if that is not known.
	At time.Time
}

// A Lineage is the keys of one checkout's project.
type Lineage struct {
	// Keys are its own, and then those that it had before.
	Keys []Key
	// Pending are the former keys whose notes are yet to be inherited, since the store cannot
	// be written now. A reader must look there too. For a writer there are none.
	Pending []Key
}

// NewDirectory returns the directory in a store. A read-only one finds the same keys, but
// records nothing.
func NewDirectory(s store.Store, readOnly bool) *Directory {
	_, inTeam := store.RemoteOf(s)
	return &Directory{store: s, mirror: store.NewMirror(s, zone, records{}), teams: store.NewMirror(s, teamZone, records{}), readOnly: readOnly, inTeam: inTeam}
}

// Empty reports whether no project has ever been entered. Of a team's store it cannot tell.
func (d *Directory) Empty(ctx context.Context) (empty bool, err error) {
	if d.inTeam {
		return false, nil
	}
	err = d.mirror.Read(ctx, func(r records) error {
		empty = len(r) == 0
		return nil
	})
	return empty, err
}

// Key returns the key of a checkout's project, without asking the store.
func (d *Directory) Key(ctx context.Context, loc registry.Location) (Key, error) {
	id, err := d.identify(ctx, loc, false)
	if err != nil {
		return "", err
	}
	return id.key, nil
}

// Keys returns the key of a checkout's project, and then those that it had before.
func (d *Directory) Keys(ctx context.Context, loc registry.Location) ([]Key, error) {
	lineage, err := d.Resolve(ctx, loc, false)
	return lineage.Keys, err
}

// Resolve returns a checkout's keys, after it has inherited the notes of any that it has just
// left. For a writer it also records the signs by which the checkout is known again.
func (d *Directory) Resolve(ctx context.Context, loc registry.Location, writing bool) (Lineage, error) {
	id, err := d.identify(ctx, loc, writing)
	if err != nil {
		return Lineage{}, err
	}
	if _, met := d.resolved.LoadOrStore(id.key, true); !met {
		d.catchUp(ctx, loc)
	}
	var found lookupResult
	look := func(known records) error {
		d.teams.Peek(func(teams records) { found = find(id, known, teams) })
		return nil
	}
	d.mirror.Follow() // so that the two are fetched together
	if _, err := d.teams.Recent(ctx, func(records) error { return nil }); err != nil {
		return Lineage{}, err
	}
	behind, err := d.mirror.Recent(ctx, look)
	if err == nil && behind && writing {
		// A writer must not take a project whose records are late for one that has none.
		err = d.mirror.Read(ctx, look)
	}
	if err != nil || d.readOnly || behind && !writing {
		return found.Lineage, err
	}
	// The notes go first, so that a crash in between only repeats the move.
	for i := 0; err == nil && i < len(found.moves); i++ {
		err = d.Inherit(ctx, found.moves[i])
	}
	if err == nil && (found.moves != nil || writing && found.unsigned) {
		err = d.store.Update(ctx, []store.Zone{zone}, func(tx store.Tx) error { return id.sign(tx, found.Pending) })
	}
	if err == nil {
		found.Pending = nil
	}
	if err == nil && d.inTeam && (found.moves != nil || found.untold) {
		err = TellTeam(ctx, d.store)
	}
	if !writing {
		err = nil // a reader has its answer either way, and the next one will try again
	}
	return found.Lineage, err
}

// catchUp resolves the other checkouts whose configuration has changed since their last call.
// One of them may have followed a rename to the key that the checkout at loc has now, and its
// notes should not wait for its own next call.
func (d *Directory) catchUp(ctx context.Context, loc registry.Location) {
	seen := map[string]bool{loc.CommonDir: true}
	for _, last := range d.identities.Range {
		id := last.(*identity)
		if other := id.repositories[0].loc; other.GitDir != "" && !seen[other.CommonDir] && !id.current(false) {
			seen[other.CommonDir] = true
			d.identities.Delete(other)
			_, _ = d.Resolve(ctx, other, false) // it may be gone, and its own next call reports any fault
		}
	}
}

// Shared reports whether a checkout's former key may still be another's: that of a checkout
// on this host that has saved notes, or of anyone in a team.
func (d *Directory) Shared(ctx context.Context, loc registry.Location, former Key) (shared bool, err error) {
	id, err := d.identify(ctx, loc, false)
	if err != nil || d.inTeam {
		return true, err
	}
	err = d.mirror.Read(ctx, func(known records) error {
		for name, r := range known {
			// A folder keeps the sign that it had before `git init`.
			shared = shared || r.Key == former && name != signPrefix+id.repositories[0].origin
		}
		return nil
	})
	return shared, err
}

// A lookupResult is what the records say of one checkout.
type lookupResult struct {
	Lineage
	moves []Move
	// unsigned is set if the checkout's signs are out of date, and untold if this host knows
	// a former key that its team does not.
	unsigned, untold bool
}

func find(id *identity, known, teams records) lookupResult {
	f := lookupResult{Lineage: Lineage{Keys: []Key{id.key}}}
	pastOf := func(key Key) record {
		team := teams[pastPrefix+string(key)]
		all := team.joined(known[pastPrefix+string(key)])
		f.untold = f.untold || all.size() > team.size()
		return all
	}
	// sources returns the keys under which a key's notes are: itself, and its aliases.
	sources := func(key Key) []Key {
		keys := []Key{key}
		for i := 0; i < len(keys); i++ {
			past := pastOf(keys[i])
			keys = union(keys, without(past.Aliases, past.Former...))
		}
		return keys
	}
	move := func(from []Key, at time.Time) {
		if from = without(from, id.key); len(from) > 0 {
			f.moves, f.Pending = append(f.moves, Move{id.repositories[0].loc, from, id.key, at}), union(f.Pending, from)
		}
	}
	move(sources(id.key), time.Time{})
	for _, r := range id.repositories {
		last := r.lastSeen(func(key string) record { return known[key] })
		if last.Key != "" && last.Key != id.key {
			move(sources(last.Key), id.leftAt(r, last))
		}
		f.unsigned = f.unsigned || !slices.Equal(last.Signs, r.signs) || last.Configured != r.configured
	}
	f.Keys = union(f.Keys, f.Pending)
	for i := 0; i < len(f.Keys); i++ {
		past := pastOf(f.Keys[i])
		f.Keys = union(union(f.Keys, past.Aliases), past.Former)
	}
	return f
}

// leftAt returns when a checkout left the key of its last record, or zero. A new remote is a
// change of git's configuration, and so has that file's time. A folder that moved has none.
func (id *identity) leftAt(r repository, last record) time.Time {
	// A record without that time is trusted to be of another remote only if there is one now.
	if last.Configured == r.configured || last.Configured == 0 && !id.hosted {
		return time.Time{}
	}
	return time.Unix(0, r.configured)
}

func (d *Directory) identify(ctx context.Context, loc registry.Location, writing bool) (*identity, error) {
	if last, ok := d.identities.Load(loc); ok && last.(*identity).current(writing) {
		return last.(*identity), nil
	}
	id, err := identify(ctx, loc)
	if err == nil {
		d.identities.Store(loc, id)
	}
	return id, err
}
