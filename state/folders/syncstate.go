package folders

import (
	"context"
	"maps"
	"strings"

	"github.com/roost/roost/state/infra/store"
)

// A syncState is what is stored of a file at its last sync.
type syncState struct {
	digest  digest
	created creationID
}

// lastSync returns the sync state of each file. For a folder that has been emptied it forgets
// those of the texts that are gone, and does so before the refill: were that cut short,
// the files still missing would pass for deleted.
func (s *syncRun) lastSync(ctx context.Context, disk snapshot, record map[string]file) (map[string]syncState, error) {
	synced, prefix := map[string]syncState{}, s.key+"/"
	err := s.cfg.Store.View(ctx, []store.Zone{syncedZone}, func(r store.Reader) error {
		return r.Scan(syncedZone, prefix, func(key string, value []byte) bool {
			text, created, _ := strings.Cut(string(value), " ")
			synced[strings.TrimPrefix(key, prefix)] = syncState{digest(text), creationID(created)}
			return true
		})
	})
	if err != nil || !s.mayRefill || !emptied(disk, synced, record) {
		return synced, err
	}
	maps.DeleteFunc(synced, func(name string, last syncState) bool { return disk.files[name].digest != last.digest })
	return synced, s.commit(ctx, func(tx store.Tx) error {
		err := forgetSyncs(tx, s.key)
		for name := range synced {
			if err == nil {
				err = s.putSyncState(tx, name, disk.files[name])
			}
		}
		return err
	})
}

func (s *syncRun) putSyncState(tx store.Tx, name string, synced file) error {
	if synced.digest == "" {
		return tx.Delete(syncedZone, s.key+"/"+name)
	}
	return tx.Put(syncedZone, s.key+"/"+name, []byte(string(synced.digest)+" "+string(synced.created)))
}

func forgetSyncs(tx store.Tx, key string) error { return store.DeleteAll(tx, syncedZone, key+"/") }
