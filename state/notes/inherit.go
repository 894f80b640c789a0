package notes

import (
	"context"
	"slices"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes/project"
)

func projectCollection(key project.Key) collection {
	return collection{protocol.ProjectScope, string(key)}
}

// stamp returns the time for a version that the caller is about to save.
func (st *Store) stamp(c Caller) time.Time {
	now := st.cfg.Now().UTC()
	if c.View != nil {
		st.lastSaved.Store(c.View.Location().CommonDir, now)
	}
	return now
}

// inherit gives a checkout's new key the notes of its former keys, as they were when it left
// those. It changes nothing under the former keys, and repeating it adds nothing.
func (st *Store) inherit(ctx context.Context, move project.Move) error {
	var until time.Time
	if !move.At.IsZero() {
		age := time.Since(move.At) // versions are stamped by the store's clock
		until = st.cfg.Now().Add(-age)
		// A file's time lags by some milliseconds, which must not cost the checkout a note of its own.
		if last, ok := st.lastSaved.Load(move.Checkout.CommonDir); ok && last.(time.Time).After(until) {
			until = last.(time.Time)
		}
	}
	to := projectCollection(move.To)
	for _, key := range move.From {
		from := access{collections: []collection{projectCollection(key)}}
		records, purged, err := st.readCollection(ctx, from, until)
		if err == nil {
			err = st.saveRecords(ctx, access{collections: []collection{to}}, records, make([]Outcome, len(records)), keepNewest)
		}
		if err == nil && len(purged) > 0 {
			err = st.cfg.Store.Update(ctx, []store.Zone{to.past()}, func(tx store.Tx) (err error) {
				for i := 0; err == nil && i < len(purged); i++ {
					err = tx.Put(to.past(), purged[i].Key, purged[i].Value)
				}
				return err
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readCollection returns the notes of one collection, forgotten ones too, without the versions
// saved after until unless that is zero. It also returns the records of its purges.
func (st *Store) readCollection(ctx context.Context, from access, until time.Time) (records []Record, purged []store.Change, err error) {
	var ids []string
	err = st.cfg.Store.View(ctx, from.zones(), func(r store.Reader) error {
		err := r.Scan(from.collections[0].latest(), "", func(id string, _ []byte) bool {
			ids = append(ids, id)
			return true
		})
		if err != nil {
			return err
		}
		return r.Scan(from.collections[0].past(), purgedKey(""), func(key string, when []byte) bool {
			purged = append(purged, store.Change{Key: key, Value: when})
			return true
		})
	})
	if err != nil {
		return nil, nil, err
	}
	err = st.inBatches(ctx, from, ids, func(nt noteTx, id string) error {
		n, err := nt.find(id)
		if err != nil || n.Version == nil {
			return err
		}
		versions, err := nt.history(n)
		if later := slices.IndexFunc(versions, func(v *Version) bool { return err == nil && v.Saved.After(until) }); later >= 0 && !until.IsZero() {
			versions = versions[:later]
		}
		if len(versions) > 0 {
			records = append(records, Record{ID: id, Scope: protocol.ProjectScope, Versions: versions})
		}
		return err
	})
	return records, purged, err
}

// keepNewest is [extend] for a note that two clones have changed on either side of a rename.
// Both histories are kept, and the change that was made last stays on top.
func keepNewest(tx store.Tx, n note, versions []*Version) error {
	if len(versions) > 0 && n.Saved.After(versions[len(versions)-1].Saved) {
		versions = append(slices.Clip(versions), n.Version)
	}
	return extend(tx, n, versions)
}
