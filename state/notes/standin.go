package notes

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/renameio/v2"
	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/cache"
	"github.com/roost/roost/state/infra/store"
)

// leastSaved is the fewest notes whose index is worth a file. Fewer are loaded about as fast.
const leastSaved = 2000

// A warmUp loads a collection's replica and fills its index, in the background and once. That
// takes a second for 100,000 notes, so until it has ended a search by words uses a stand-in.
type warmUp struct {
	begin sync.Once
	ended atomic.Bool
}

func (st *Store) warmUpOf(c collection) *warmUp {
	w, _ := st.warmUps.LoadOrStore(c, new(warmUp))
	return w.(*warmUp)
}

// indexPath returns where a collection's index is saved, or "" if none can be.
func (st *Store) indexPath(c collection) string {
	folder := store.CacheFolder(st.cfg.Store)
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, "words-"+digest(string(c.latest())))
}

// thisBuild tells this program from one that may read words in another way.
func thisBuild() uint64 { return xxh3.HashString(cache.ThisBuild()) }

// standIn returns a replica for one call, made of the saved index and the changes since. Its
// older notes are outlines, which [Store.complete] fills in. It returns nil if the real replica
// is ready, or if no saved index is of use.
func (st *Store) standIn(ctx context.Context, c collection) *replica {
	path := st.indexPath(c)
	if path == "" || st.warmUpOf(c).ended.Load() {
		return nil
	}
	data, _ := os.ReadFile(path) // there may be none
	r := newReplica(c, st.cfg.Log)
	cursor, ok := r.decode(data, st.build)
	if !ok {
		return nil
	}
	// A store that was restored from a backup may have come to the same cursor by other writes.
	// Its feed then lacks the note that changed last.
	since, err := st.cfg.Store.Changes(ctx, c.latest(), cursor)
	if err != nil || since.Reset || since.More || !slices.ContainsFunc(since.Changes, func(c store.Change) bool { return c.Key == r.lastChanged }) {
		return nil
	}
	r.isStandIn = true
	for _, change := range since.Changes {
		r.Apply(change)
	}
	return r
}

// complete reads the rest of those notes that are outlines. One that has gone since becomes a tombstone.
func (st *Store) complete(ctx context.Context, notes []*note) error {
	notes = slices.DeleteFunc(slices.Clone(notes), func(n *note) bool { return !n.outline })
	if len(notes) == 0 {
		return nil
	}
	var zones []store.Zone
	for _, n := range notes {
		zones = append(zones, n.collection.latest())
	}
	return st.cfg.Store.View(ctx, zones, func(r store.Reader) error {
		for _, n := range notes {
			version, found, err := store.GetJSON[Version](r, n.collection.latest(), n.id)
			if err != nil {
				return err
			} else if !found {
				version = Version{Forgotten: true}
			}
			*n.Version = version
		}
		return nil
	})
}

// warm begins the warm-up of each collection that has had none.
func (st *Store) warm(collections []collection) {
	for _, c := range collections {
		path, w := st.indexPath(c), st.warmUpOf(c)
		if path == "" {
			return
		}
		w.begin.Do(func() {
			st.background.RLock()
			go func() {
				defer st.background.RUnlock()
				defer w.ended.Store(true) // also after a fault, which the next search must meet
				if err := st.saveIndex(st.life, c, path); err != nil {
					st.cfg.Log.Debug("an index of notes is not saved", "cause", err)
				}
			}()
		})
	}
}

// saveIndex fills a collection's index, and saves it for the next owner if it is large.
func (st *Store) saveIndex(ctx context.Context, c collection, path string) error {
	var data []byte
	var saved store.Cursor
	mirror := st.mirror(c)
	err := mirror.Read(ctx, func(r *replica) error {
		r.words.fill(r.notes, st.tokenizer)
		if st.warmUpOf(c).ended.Store(true); len(r.positions) >= leastSaved && !st.cfg.ReadOnly {
			saved = mirror.Cursor()
			data = r.encode(saved, st.build)
		}
		return nil
	})
	if err != nil || data == nil {
		return err
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
	}
	// A purge removes the file, unless it came before that was written.
	since, feedErr := st.cfg.Store.Changes(context.WithoutCancel(ctx), c.latest(), saved)
	if feedErr != nil || since.Reset || since.More || slices.ContainsFunc(since.Changes, func(c store.Change) bool { return c.Value == nil }) {
		return errors.Join(err, feedErr, os.Remove(path))
	}
	return err
}
