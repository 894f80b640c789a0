package project

import (
	"context"
	"slices"
	"sync"

	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
)

const (
	// zone has a record for each sign, and one for each key that has aliases. In a team's
	// store each host has its own, since a sign means nothing on another.
	zone store.Zone = "projects"
	// teamZone has the aliases that any host of a team has found.
	teamZone store.Zone = "team-aliases"
)

const (
	signPrefix    = "sign/"
	aliasesPrefix = "aliases/"
)

type record struct {
	// Key is the one that a sign's repository last had, and Signs are all that it had then.
	Key     Key      `json:"key,omitempty"`
	Signs   []string `json:"signs,omitempty"`
	Aliases []Key    `json:"aliases,omitempty"`
}

type records map[string]record

func (r records) Reset() { clear(r) }

func (r records) Apply(change store.Change) {
	delete(r, change.Key)
	if decoded, err := store.Decode[record](zone, change.Key, change.Value); err == nil {
		r[change.Key] = decoded
	}
}

// A Directory knows the keys that each checkout's project has had.
type Directory struct {
	store            store.Store
	mirror, teams    *store.Mirror[records]
	readOnly, inTeam bool
	// identities holds the last *identity of each registry.Location.
	identities sync.Map
}

// NewDirectory returns the directory in a store. A read-only one finds the same aliases,
// but records none.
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

// Keys returns the key of a checkout's project, and then its aliases.
func (d *Directory) Keys(ctx context.Context, loc registry.Location) ([]Key, error) {
	return d.keys(ctx, loc, false)
}

// Enter is [Directory.Keys] for a checkout that is about to write. It leaves the
// signs by which that checkout keeps its project.
func (d *Directory) Enter(ctx context.Context, loc registry.Location) ([]Key, error) {
	return d.keys(ctx, loc, true)
}

func (d *Directory) keys(ctx context.Context, loc registry.Location, enter bool) ([]Key, error) {
	id, err := d.identify(ctx, loc, enter)
	if err != nil {
		return nil, err
	}
	var found finding
	look := func(known records) error {
		d.teams.Glimpse(func(teams records) { found = find(id, known, teams) })
		return nil
	}
	d.mirror.Follow() // so that the two are fetched together
	if _, err := d.teams.Recent(ctx, func(records) error { return nil }); err != nil {
		return nil, err
	}
	behind, err := d.mirror.Recent(ctx, look)
	if err == nil && behind && enter {
		// A writer must not take a project whose records are late for one that has none.
		err = d.mirror.Read(ctx, look)
	}
	if err != nil || d.readOnly || behind && !enter {
		return found.keys, err
	}
	if found.moved || enter && found.unsigned {
		err = d.store.Update(ctx, []store.Zone{zone}, id.sign)
	}
	if err == nil && d.inTeam && (found.moved || found.untold) {
		err = TellTeam(ctx, d.store)
	}
	if !enter {
		err = nil // a reader has its answer either way, and the next one will try again
	}
	return found.keys, err
}

// A finding is what the directory has on one checkout.
type finding struct {
	keys []Key
	// untold is set if this host knows an alias that its team does not.
	moved, unsigned, untold bool
}

func find(id *identity, known, teams records) finding {
	f := finding{keys: []Key{id.key}}
	for _, r := range id.repositories {
		last := r.lastSeen(func(key string) record { return known[key] })
		if last.Key != "" && !slices.Contains(f.keys, last.Key) {
			f.keys, f.moved = append(f.keys, last.Key), true
		}
		f.unsigned = f.unsigned || !slices.Equal(last.Signs, r.signs)
	}
	for i := 0; i < len(f.keys); i++ {
		name := aliasesPrefix + string(f.keys[i])
		all := union(teams[name].Aliases, known[name].Aliases)
		f.keys, f.untold = union(f.keys, all), f.untold || len(all) > len(teams[name].Aliases)
	}
	return f
}

// union changes neither list.
func union(keys, more []Key) []Key {
	for _, key := range more {
		if !slices.Contains(keys, key) {
			keys = append(slices.Clip(keys), key)
		}
	}
	return keys
}

func (d *Directory) identify(ctx context.Context, loc registry.Location, enter bool) (*identity, error) {
	if last, ok := d.identities.Load(loc); ok && last.(*identity).current(enter) {
		return last.(*identity), nil
	}
	id, err := identify(ctx, loc)
	if err == nil {
		d.identities.Store(loc, id)
	}
	return id, err
}

// lastSeen returns the record of the surest sign that is known.
func (r repository) lastSeen(get func(key string) record) record {
	for _, sign := range append(slices.Clip(r.signs), r.origin) {
		if last := get(signPrefix + sign); last.Key != "" {
			return last
		}
	}
	return record{}
}

// sign points each repository's signs at the key, and keeps the last one as an alias.
// Signs that no longer hold go, so that the next repository at an old path is not
// taken for this one.
func (id *identity) sign(tx store.Tx) error {
	var fault error
	get := func(key string) (r record) {
		if fault == nil {
			r, _, fault = store.GetJSON[record](tx, zone, key)
		}
		return r
	}
	put := func(key string, r record) {
		if fault == nil {
			fault = store.PutJSON(tx, zone, key, r)
		}
	}
	for _, r := range id.repositories {
		last, own := r.lastSeen(get), get(aliasesPrefix+string(id.key))
		if last.Key != "" && last.Key != id.key && !slices.Contains(own.Aliases, last.Key) {
			put(aliasesPrefix+string(id.key), record{Aliases: append(own.Aliases, last.Key)})
		}
		// The first sign is a folder's, and another repository may still bear it.
		for _, sign := range last.Signs[min(1, len(last.Signs)):] {
			if fault == nil {
				fault = tx.Delete(zone, signPrefix+sign)
			}
		}
		for _, sign := range r.signs {
			put(signPrefix+sign, record{Key: id.key, Signs: r.signs})
		}
	}
	return fault
}
