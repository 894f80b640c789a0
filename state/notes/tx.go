package notes

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes/anchor"
)

// A noteTx reads some collections within a transaction. Besides each note's last version in
// its latest zone, a collection has these records in its past zone:
//
//	version/ID/NUMBER  an earlier version
//	text/DIGEST        the id of the note that has this text, or had it when forgotten
//	text/ORG/DIGEST    the same, for an organization's note
//	purged/ID          when the note was purged, so that no import can bring it back
type noteTx struct {
	store.Reader
	collections []collection
}

func versionsKey(id string) string            { return "version/" + id + "/" }
func versionKey(id string, number int) string { return fmt.Sprintf("%s%010d", versionsKey(id), number) }
func textKey(org, text string) string         { return path.Join("text", org, digest(Plain(text))) }
func purgedKey(id string) string              { return "purged/" + id }

// find returns the last version of a note. Its Version is nil if there is none.
func (nt noteTx) find(id string) (note, error) {
	for _, s := range nt.collections {
		if version, found, err := store.GetJSON[*Version](nt, s.latest(), id); found || err != nil {
			return note{version, id, s}, err
		}
	}
	return note{}, nil
}

// prefetch spares a round trip for each note that is about to be found, and for each of some keys of the past.
func (nt noteTx) prefetch(ids, past []string) (err error) {
	for i := 0; err == nil && i < len(nt.collections); i++ {
		err = cmp.Or(store.Prefetch(nt.Reader, nt.collections[i].latest(), ids), store.Prefetch(nt.Reader, nt.collections[i].past(), past))
	}
	return err
}

// need is find for an id that the caller gave, and refuses one that is unknown.
func (nt noteTx) need(id string) (n note, err error) {
	if IsID(id) {
		n, err = nt.find(id)
	}
	if err == nil && n.Version == nil {
		err = noSuchNote(id)
	}
	return n, err
}

func noSuchNote(id string) error {
	return protocol.Refuse(protocol.NotFound, "there is no note %.40q in this project, or of this agent or user; recall lists them", id)
}

// textKeys returns the keys that may lead from a text to its note. An organization's note that
// roost 0.1.0 stored is under the key without the organization.
func textKeys(org, text string) []string {
	return slices.Compact([]string{textKey(org, text), textKey("", text)})
}

// withText returns the note that has a text, among those of an organization or with "" of
// the user. Its Version is nil if there is none.
func (nt noteTx) withText(org, text string) (note, error) {
	for _, key := range textKeys(org, text) {
		for _, c := range nt.collections {
			id, err := nt.Get(c.past(), key)
			if err != nil {
				return note{}, err
			}
			if id == nil {
				continue
			}
			// The record outlives a tombstone, after which another version may be restored.
			if n, err := nt.find(string(id)); err != nil || n.Version != nil && n.org() == org && (n.Forgotten || Plain(n.Text) == Plain(text)) {
				return n, err
			}
		}
	}
	return note{}, nil
}

// history returns all versions of a note, oldest first.
func (nt noteTx) history(n note) (versions []*Version, err error) {
	if n.Number == 1 { // as most are, which spares a team's store a round trip for each
		return []*Version{n.Version}, nil
	}
	var fault error
	err = nt.Scan(n.collection.past(), versionsKey(n.id), func(key string, value []byte) bool {
		var version *Version
		version, fault = store.Decode[*Version](n.collection.past(), key, value)
		versions = append(versions, version)
		return fault == nil
	})
	return append(versions, n.Version), errors.Join(err, fault)
}

// lastAnchors returns the anchors of a note, or those that it had before it was forgotten.
func (nt noteTx) lastAnchors(n note) ([]*anchor.Anchor, error) {
	if n.Version == nil {
		return nil, nil
	}
	version, err := nt.lastWithText(n)
	return version.Anchors, err
}

// lastWithText returns the last version of a note that is no tombstone, or else its last.
func (nt noteTx) lastWithText(n note) (*Version, error) {
	if !n.Forgotten {
		return n.Version, nil
	}
	versions, err := nt.history(n)
	for _, version := range slices.Backward(versions) {
		if err == nil && !version.Forgotten {
			return version, nil
		}
	}
	return n.Version, err
}

func (nt noteTx) purged(id string) (bool, error) {
	for _, s := range nt.collections {
		if when, err := nt.Get(s.past(), purgedKey(id)); when != nil || err != nil {
			return when != nil, err
		}
	}
	return false, nil
}

// supersede makes next the last version of a note, which may have none yet. It gives
// next a number above the last, unless it has one.
func supersede(tx store.Tx, n note, next Version) (note, error) {
	past := n.collection.past()
	next.Number = max(next.Number, 1)
	if n.Version != nil {
		next.Number, next.File = max(next.Number, n.Number+1), cmp.Or(n.File, next.File)
		if err := store.PutJSON(tx, past, versionKey(n.id, n.Number), n.Version); err != nil {
			return n, err
		}
	}
	if !next.Forgotten && next.File == "" { // a file is known by its path, not by its text
		if err := tx.Put(past, textKey(next.org(), next.Text), []byte(n.id)); err != nil {
			return n, err
		}
	}
	if n.Version != nil && !next.Forgotten && Plain(n.Text) != Plain(next.Text) {
		if err := releaseText(tx, n, n.Version); err != nil {
			return n, err
		}
	}
	n.Version = &next
	return n, store.PutJSON(tx, n.collection.latest(), n.id, n.Version)
}

// releaseText deletes the record that leads from a version's text to its note, if it leads to this one.
func releaseText(tx store.Tx, n note, version *Version) error {
	for _, key := range textKeys(version.org(), version.Text) {
		id, err := tx.Get(n.collection.past(), key)
		if err == nil && string(id) == n.id {
			err = tx.Delete(n.collection.past(), key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
