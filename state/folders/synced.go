package folders

import (
	"context"
	"maps"
	"strings"

	"github.com/roost/roost/state/infra/store"
)

// A mark is what is remembered of a file at its last sync.
type mark struct {
	digest digest
	birth  birth
}

// lastSync returns the mark of each file. For a folder that has been emptied it forgets
// those of the texts that are gone, and does so before the refill: were that cut short,
// the files still missing would pass for deleted.
func (s *session) lastSync(ctx context.Context, disk snapshot, record map[string]file) (map[string]mark, error) {
	synced, prefix := map[string]mark{}, s.key+"/"
	err := s.cfg.Store.View(ctx, []store.Zone{syncedZone}, func(r store.Reader) error {
		return r.Scan(syncedZone, prefix, func(key string, value []byte) bool {
			text, born, _ := strings.Cut(string(value), " ")
			synced[strings.TrimPrefix(key, prefix)] = mark{digest(text), birth(born)}
			return true
		})
	})
	if err != nil || !s.mayRefill || !emptied(disk, synced, record) {
		return synced, err
	}
	maps.DeleteFunc(synced, func(name string, last mark) bool { return disk.files[name].digest != last.digest })
	return synced, s.commit(ctx, func(tx store.Tx) error {
		err := forgetSyncs(tx, s.key)
		for name := range synced {
			if err == nil {
				err = s.putMark(tx, name, disk.files[name])
			}
		}
		return err
	})
}

func (s *session) putMark(tx store.Tx, name string, synced file) error {
	if synced.digest == "" {
		return tx.Delete(syncedZone, s.key+"/"+name)
	}
	return tx.Put(syncedZone, s.key+"/"+name, []byte(string(synced.digest)+" "+string(synced.birth)))
}

func forgetSyncs(tx store.Tx, key string) error { return store.DeleteAll(tx, syncedZone, key+"/") }
