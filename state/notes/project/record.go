package project

import (
	"slices"

	"github.com/roost/roost/state/infra/store"
)

const (
	// zone has a record for each sign, and one for each key that has a past. In a team's
	// store each host has its own, since a sign means nothing on another.
	zone store.Zone = "projects"
	// teamZone has the past of each key, as any host of a team has found it.
	teamZone store.Zone = "team-aliases"
)

const (
	signPrefix = "sign/"
	pastPrefix = "aliases/"
)

// A record is that of a sign, or with the last two fields that of a key's past.
type record struct {
	// Key is the one that a sign's repository last wrote under, and Signs are all that it had
	// then. Configured is its [repository.configured] of that time.
	Key        Key      `json:"key,omitempty"`
	Signs      []string `json:"signs,omitempty"`
	Configured int64    `json:"configured,omitempty"`

	// Former are the earlier keys whose notes were copied to this one. Aliases were recorded
	// by roost 0.1.0, which copied nothing; each is inherited once, and is then in Former too.
	Former  []Key `json:"former,omitempty"`
	Aliases []Key `json:"aliases,omitempty"`
}

// joined returns the past that two records tell together.
func (r record) joined(other record) record {
	return record{Former: union(r.Former, other.Former), Aliases: union(r.Aliases, other.Aliases)}
}

func (r record) size() int { return len(r.Former) + len(r.Aliases) }

// records are a zone's by key. They are a [store.Replica].
type records map[string]record

func (r records) Reset() { clear(r) }

func (r records) Apply(change store.Change) {
	delete(r, change.Key)
	if decoded, err := store.Decode[record](zone, change.Key, change.Value); err == nil {
		r[change.Key] = decoded
	}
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

func without(keys []Key, unwanted ...Key) []Key {
	return slices.DeleteFunc(slices.Clone(keys), func(key Key) bool { return slices.Contains(unwanted, key) })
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

// sign points each repository's signs at the key, and records the keys that it has inherited.
// Signs that no longer hold go, so that the next repository at an old path is not taken for
// this one.
func (id *identity) sign(tx store.Tx, inherited []Key) error {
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
	if past := pastPrefix + string(id.key); inherited != nil {
		put(past, get(past).joined(record{Former: inherited}))
	}
	for _, r := range id.repositories {
		last := r.lastSeen(get)
		// The first sign is a folder's, and another repository may still bear it.
		for _, sign := range last.Signs[min(1, len(last.Signs)):] {
			if fault == nil {
				fault = tx.Delete(zone, signPrefix+sign)
			}
		}
		for _, sign := range r.signs {
			put(signPrefix+sign, record{Key: id.key, Signs: r.signs, Configured: r.configured})
		}
	}
	return fault
}
