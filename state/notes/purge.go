package notes

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// Purge removes every version of a note, and wipes them from the store's disk. That includes
// its originals under the project's former keys, unless another checkout may still have such a
// key. Those are reported as left, or with everywhere are erased too.
func (st *Store) Purge(ctx context.Context, c Caller, id string, everywhere bool) (protocol.Purged, error) {
	acc, err := st.writing(ctx, c)
	if err != nil {
		return protocol.Purged{}, err
	}
	reached := len(acc.collections)
	spared := map[collection]bool{}
	for _, key := range acc.keys[min(1, len(acc.keys)):] {
		shared, err := st.projects.Shared(ctx, c.View.Location(), key)
		if err != nil {
			return protocol.Purged{}, err
		}
		acc.collections, spared[projectCollection(key)] = append(acc.collections, projectCollection(key)), shared && !everywhere
	}
	return store.Once(ctx, st.cfg.Store, c.Key, acc.zones(), func(tx store.Tx) (protocol.Purged, error) {
		purged, own := protocol.Purged{ID: id}, noteTx{tx, acc.collections[:reached]}
		n, err := own.need(id)
		if err == nil {
			err = st.erase(tx, n)
		} else if before, _ := own.purged(id); before && everywhere {
			err = nil // only the originals are left to erase
		}
		for i := reached; err == nil && i < len(acc.collections); i++ {
			switch n, err = (noteTx{tx, acc.collections[i : i+1]}).find(id); {
			case err != nil || n.Version == nil:
			case !spared[n.collection]:
				err = st.erase(tx, n)
			default:
				purged.Left = []protocol.Skipped{{
					Path:   "the note in the project that this checkout had before its remote changed",
					Reason: "others may still use that project, and only a purge with everywhere erases it there",
				}}
			}
		}
		return purged, err
	})
}

func (st *Store) erase(tx store.Tx, n note) error {
	versions, err := noteTx{Reader: tx}.history(n)
	for i := 0; err == nil && i < len(versions); i++ {
		err = releaseText(tx, n, versions[i])
	}
	if err == nil {
		err = store.DeleteAll(tx, n.collection.past(), versionsKey(n.id))
	}
	if err == nil {
		err = tx.Delete(n.collection.latest(), n.id)
	}
	if err == nil {
		err = store.PutJSON(tx, n.collection.past(), purgedKey(n.id), st.cfg.Now().UTC())
	}
	tx.Shred()
	return err
}
