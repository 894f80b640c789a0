package notes

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes/anchor"
	"github.com/roost/roost/state/secret"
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

// Equivalent implements [store.Layout]. A version is the same with and without its anchors' text.
func (Layout) Equivalent(r store.Record, other []byte) bool {
	none := func(string, *anchor.Anchor) bool { return false }
	return bytes.Equal(Redact(r, none), Redact(store.Record{Address: r.Address, Value: other}, none))
}

// Redact returns a record's value without the text of each anchor that may not keep it. project is
// the key of the anchor's project.
func Redact(r store.Record, mayKeep func(project string, a *anchor.Anchor) bool) []byte {
	stored, _ := Inspect(r)
	if stored.Version == nil {
		return r.Value
	}
	changed := false
	for i, a := range stored.Anchors {
		if a != nil && a.Code != "" && !mayKeep(cmp.Or(a.Project, stored.Owner), a) {
			stored.Anchors[i], changed = a.WithoutCode(nil), true
		}
	}
	if !changed {
		return r.Value
	}
	value, _ := json.Marshal(stored.Version) // it was just decoded
	return value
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

// CheckSecrets returns a [secret.Found] if the version's words hold a secret, as one of roost 0.1.0 can.
func (s Stored) CheckSecrets(ctx context.Context, scanner secret.Scanner) error {
	if s.Version == nil {
		return nil
	}
	return s.checkSecrets(ctx, scanner)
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
