// Package bolt is the embedded store: one bbolt file that many processes share.
//
// bbolt admits one process at a time, so the file is open only for the length of a
// transaction, and processes queue for it. A side file holds a stamp for each zone,
// which a writer changes before it commits. So one small read tells a follower that its
// zone is as it was, with no lock and without opening the database.
//
// The file appears whole or not at all, and is never replaced: whatever is found in
// its place and cannot be read is reported. A [Store] is safe for concurrent use, and
// runs one transaction at a time.
package bolt

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/infra/store"
)

// A Store is a [store.Store] in a file.
type Store struct {
	path string
	side sideFile
	// turn is held by the goroutine that has the file, or is queueing for it.
	turn   chan struct{}
	closed atomic.Bool
	// checking has a reader load the list of free pages too.
	checking bool
	// damage is guarded by turn.
	damage *damage
	// ends holds a feedEnd for each zone whose feed was read to its end.
	ends sync.Map
}

// A feedEnd is where a zone's feed ends for as long as the zone has this stamp.
type feedEnd struct {
	stamp  stamp
	cursor store.Cursor
}

// Shared returns the path of the store that all channels of a home folder share.
func Shared(roostHome string) string { return filepath.Join(roostHome, "store.db") }

// New returns the store at path. It touches nothing until the first transaction,
// which creates the file if there is none.
func New(path string) *Store {
	return &Store{path: path, side: sideFile{path: path + ".lock"}, turn: make(chan struct{}, 1)}
}

// CacheFolder implements [store.Local].
func (s *Store) CacheFolder() string { return s.path + ".cache" }

// View implements [store.Store].
func (s *Store) View(ctx context.Context, zones []store.Zone, read func(store.Reader) error) error {
	return s.transact(ctx, zones, false, func(t *transaction) error { return read(t) })
}

// Update implements [store.Store].
func (s *Store) Update(ctx context.Context, zones []store.Zone, write func(store.Tx) error) error {
	return s.transact(ctx, zones, true, func(t *transaction) error {
		if err := write(t); err != nil {
			return err
		}
		return t.commit()
	})
}

// Changes implements [store.Store].
func (s *Store) Changes(ctx context.Context, name store.Zone, after store.Cursor) (batch store.Batch, err error) {
	if end, ok := s.ends.Load(name); ok && !s.closed.Load() {
		if now, ok := s.side.stamp(name); ok && end == (feedEnd{now, after}) {
			return store.Batch{Next: after}, nil
		}
	}
	err = s.transact(ctx, []store.Zone{name}, false, func(t *transaction) error {
		return t.in(name, func(z *zone) (err error) {
			if batch, err = z.changes(after); err == nil && z.bucket == nil {
				err = t.checkZoneSum()
			}
			if err != nil || batch.More {
				return err
			}
			if now, ok := s.side.stamp(name); ok {
				s.ends.Store(name, feedEnd{now, batch.Next})
			}
			return nil
		})
	})
	return batch, err
}

// Zones implements [store.Store].
func (s *Store) Zones(ctx context.Context, prefix string) (zones []store.Zone, err error) {
	err = s.transact(ctx, nil, false, func(t *transaction) error {
		return t.guard(func() error {
			cursor := t.root.Cursor()
			for name, _ := cursor.Seek([]byte(prefix)); name != nil && bytes.HasPrefix(name, []byte(prefix)); name, _ = cursor.Next() {
				zones = append(zones, store.Zone(name))
			}
			return t.checkZoneSum()
		})
	})
	return zones, err
}

// Close implements [store.Store].
func (s *Store) Close() error {
	if s.closed.Swap(true) {
		return nil
	}
	defer s.side.close()
	// Whoever holds the turn for longer is only queueing, and will find the store closed.
	ctx, cancel := context.WithTimeout(context.Background(), store.LockTimeout)
	defer cancel()
	select {
	case s.turn <- struct{}{}:
		<-s.turn
	case <-ctx.Done():
	}
	return nil
}

func (s *Store) transact(ctx context.Context, zones []store.Zone, writable bool, work func(*transaction) error) error {
	file, err := s.acquire(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer s.release(file)
	db, err := s.open(file, writable)
	if err != nil {
		return s.explain(err)
	}
	defer db.close()
	return work(&transaction{store: s, database: db, named: zones, zones: map[store.Zone]*zone{}})
}

// explain turns a fault of the file into a refusal that says what to do.
func (s *Store) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, errDamaged):
		return store.Unavailable("the store %s is %v. It was left as it is: restore it from a backup, or move it away to start an empty one", s.path, err)
	default:
		return store.Unavailable("the store %s cannot be used: %v", s.path, err)
	}
}
