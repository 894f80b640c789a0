package notes

import (
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// Layout is the [store.Layout] in which a note and its history are one unit. Every other record
// stands alone.
type Layout struct{}

func collectionOf(zone store.Zone) (_ collection, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(string(zone), "past-"), "notes:")
	scope, owner, _ := strings.Cut(rest, ":")
	return collection{protocol.Scope(scope), owner}, ok
}

// Group implements [store.Layout].
func (Layout) Group(zone store.Zone) []store.Zone {
	if c, ok := collectionOf(zone); ok {
		return []store.Zone{c.latest(), c.past()}
	}
	return []store.Zone{zone}
}

// Unit implements [store.Layout]. The unit of a note's records is its id.
func (Layout) Unit(r store.Record) (name string, index bool) {
	if c, ok := collectionOf(r.Zone); !ok || r.Zone == c.latest() {
		return r.Key, false
	}
	kind, rest, _ := strings.Cut(r.Key, "/")
	if kind == "text" {
		return string(r.Value), true
	}
	id, _, _ := strings.Cut(rest, "/")
	return id, false
}

// A Stored is what one record of a store has of a note.
type Stored struct {
	Scope protocol.Scope
	// Owner is the project's key or the agent's UID.
	Owner string
	// Version is nil if the record holds none. Latest is set if it is the note's last.
	*Version
	Latest bool
}

// Inspect reports whether a record is of a note, and what it has.
func Inspect(r store.Record) (_ Stored, ok bool) {
	c, ok := collectionOf(r.Zone)
	stored := Stored{Scope: c.scope, Owner: c.owner, Latest: r.Zone == c.latest()}
	if ok && r.Value != nil && (stored.Latest || strings.HasPrefix(r.Key, "version/")) {
		stored.Version, _ = store.Decode[*Version](r.Zone, r.Key, r.Value) // an unreadable one is still its collection's
	}
	return stored, ok
}
