package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"

	"github.com/roost/roost/state/code/spill"
	"github.com/roost/roost/state/infra/bug"
)

var errDamaged = errors.New("damaged")

// A file is a bbolt database that replaces itself when it is found damaged. Its one
// bucket is named for the build that wrote it.
type file struct {
	path string
	log  *slog.Logger
	db   atomic.Pointer[bbolt.DB] // nil when there can be no file
	size atomic.Int64             // of the file after the last commit
	mu   sync.Mutex               // held to replace or close db
	// mapped keeps the pages that were read from adding up in the process's size.
	mapped spill.Releaser
}

func openFile(path string, log *slog.Logger) *file {
	f := &file{path: path, log: log}
	f.mapped.Release = f.releasePages
	if err := f.open(); err != nil {
		f.replace(nil, err)
	}
	return f
}

func (f *file) open() error {
	return guard(func() error {
		db, err := bbolt.Open(f.path, 0o600, &bbolt.Options{
			Timeout:      time.Second,
			FreelistType: bbolt.FreelistMapType,
			// Growing the map would make reads wait. Address space costs nothing.
			InitialMmapSize: 1 << 30,
			NoGrowSync:      true,
		})
		if err != nil {
			return err
		}
		err = db.View(func(tx *bbolt.Tx) error {
			f.size.Store(tx.Size())
			if err := f.checkSize(); err != nil {
				return err
			}
			if first, _ := tx.Cursor().First(); first != nil && string(first) != ThisBuild() {
				return errors.New("of another build")
			}
			return nil
		})
		if err != nil {
			return errors.Join(err, db.Close())
		}
		f.db.Store(db)
		return nil
	})
}

// checkSize checks that the file has not been cut short. Finding that out from a fault
// in the memory map could leave other goroutines waiting on bbolt's locks.
func (f *file) checkSize() error {
	size := f.size.Load()
	if info, err := os.Stat(f.path); err != nil || info.Size() < size {
		return fmt.Errorf("%w: truncated or removed", errDamaged)
	}
	return nil
}

// replace starts an empty file in place of bad, unless that has been done.
func (f *file) replace(bad *bbolt.DB, cause error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.db.CompareAndSwap(bad, nil) {
		return
	}
	f.log.Warn("rebuilding the index", "path", f.path, "cause", cause)
	if bad != nil {
		// Nothing waits for this: a panic inside bbolt may have left its locks held.
		go func() { _ = guard(bad.Close) }()
	}
	err := os.Remove(f.path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = f.open()
	}
	if err != nil {
		f.log.Error("the index is kept in memory only", "path", f.path, "cause", err)
	}
}

func (f *file) view(read func(*bbolt.Bucket)) {
	f.use(func(db *bbolt.DB) error {
		return db.View(func(tx *bbolt.Tx) error {
			if b := tx.Bucket([]byte(ThisBuild())); b != nil {
				read(b)
			}
			return nil
		})
	})
}

func (f *file) update(write func(*bbolt.Bucket) error) {
	f.use(func(db *bbolt.DB) error {
		err := db.Update(func(tx *bbolt.Tx) error {
			b, err := tx.CreateBucketIfNotExists([]byte(ThisBuild()))
			if err != nil {
				return err
			}
			return write(b)
		})
		if info, statErr := os.Stat(f.path); statErr == nil {
			f.size.Store(info.Size())
		}
		return err
	})
	f.releasePages() // those that it read were copied to new ones
}

func (f *file) use(work func(*bbolt.DB) error) {
	db := f.db.Load()
	if db == nil {
		return
	}
	defer f.mapped.Read()()
	err := f.checkSize()
	if err == nil {
		err = guard(func() error { return work(db) })
	}
	if errors.Is(err, errDamaged) {
		f.replace(db, err)
	} else if err != nil {
		f.log.Warn("the index was not saved", "path", f.path, "cause", err)
	}
}

func (f *file) releasePages() {
	if db := f.db.Load(); db != nil {
		_ = guard(func() error { // damage is for the next use to find
			// The map stays in place while a transaction is open.
			return db.View(func(tx *bbolt.Tx) error {
				spill.Drop(db.Info().Data, int(tx.Size()))
				return nil
			})
		})
	}
}

func guard(work func() error) error { return bug.GuardMapped(errDamaged, work) }

func (f *file) close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if db := f.db.Swap(nil); db != nil {
		return guard(db.Close)
	}
	return nil
}
