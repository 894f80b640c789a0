package bolt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"go.etcd.io/bbolt"

	"github.com/roost/roost/state/infra/bug"
	"github.com/roost/roost/state/infra/store"
)

// The top level of the file. Every later format keeps its number in the same place.
const (
	metaBucket  = "meta"
	formatKey   = "format"
	zonesBucket = "zones"
)

var errDamaged = errors.New("damaged")

// A database is the file, opened for one transaction.
type database struct {
	file *os.File // locked
	db   *bbolt.DB
	tx   *bbolt.Tx
	root *bbolt.Bucket // of the zones
}

// damage is a file that could not be opened. bbolt may lose a memory map on each
// attempt, so there is no other until the file changes.
type damage struct {
	file  fs.FileInfo
	cause error
}

func (d *damage) lasts(now fs.FileInfo) bool {
	return d != nil && os.SameFile(d.file, now) && d.file.Size() == now.Size() && d.file.ModTime().Equal(now.ModTime())
}

// create makes an empty store. It is built aside, so an empty file at path is damage.
func create(path string) error {
	draft := path + ".new"
	_ = os.Remove(draft) // a crash may have left one
	defer os.Remove(draft)
	db, err := bbolt.Open(draft, 0o600, nil)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bbolt.Tx) error {
		meta, err := tx.CreateBucket([]byte(metaBucket))
		if err != nil {
			return err
		}
		_, err = tx.CreateBucket([]byte(zonesBucket))
		return errors.Join(err, meta.Put([]byte(formatKey), []byte(strconv.Itoa(store.Format))))
	})
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return errors.New("it is a symlink to a file that does not exist")
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// open begins a transaction on the locked file.
func (s *Store) open(file *os.File, writable bool) (*database, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if s.damage.lasts(info) {
		return nil, s.damage.cause
	}
	d := &database{file: file}
	if err := survive(func() error { return d.begin(info.Size(), writable, s.checking) }); err != nil {
		d.close()
		if errors.Is(err, errDamaged) {
			s.damage = &damage{info, err}
		}
		return nil, err
	}
	return d, nil
}

func (d *database) begin(size int64, writable, loadFreelist bool) (err error) {
	if size == 0 {
		return fmt.Errorf("%w: the file is empty", errDamaged)
	}
	d.db, err = bbolt.Open(d.file.Name(), 0, &bbolt.Options{
		OpenFile:        func(string, int, os.FileMode) (*os.File, error) { return share(d.file) },
		ReadOnly:        !writable,
		PreLoadFreelist: loadFreelist,
		// Without this, opening alone may write to a file whose format is not yet known.
		NoFreelistSync: true,
	})
	if _, ofSystem := errors.AsType[syscall.Errno](err); ofSystem {
		return err
	} else if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	if !headersWhole(d.file, d.db.Info().PageSize) {
		return fmt.Errorf("%w: one of its two headers is unreadable, so its last write may be missing", errDamaged)
	}
	d.db.NoFreelistSync = false
	if d.tx, err = d.db.Begin(writable); err != nil {
		return err
	}
	if d.tx.Size() > size {
		return fmt.Errorf("%w: the file was cut short", errDamaged)
	}
	format := 0
	if meta := d.tx.Bucket([]byte(metaBucket)); meta != nil {
		format, _ = strconv.Atoi(string(meta.Get([]byte(formatKey))))
	}
	if format > store.Format {
		return fmt.Errorf("it has format %d, and this roost reads only up to %d. It was left as it is: %w", format, store.Format, store.ErrNewer)
	}
	if d.root = d.tx.Bucket([]byte(zonesBucket)); format < 1 || d.root == nil {
		return fmt.Errorf("%w: it has no format version, so may be another program's", errDamaged)
	}
	return nil
}

// headersWhole checks both meta pages. bbolt would quietly take the older if the newer
// were damaged, and so undo an acknowledged write. Each is written within one sector,
// so a crash does not tear it.
func headersWhole(file *os.File, pageSize int) bool {
	const pageHeader, fields = 16, 56 // the checksum follows the fields
	var meta [fields + 8]byte
	for page := range 2 {
		_, err := file.ReadAt(meta[:], int64(page*pageSize+pageHeader))
		sum := fnv.New64a()
		_, _ = sum.Write(meta[:fields])
		if err != nil || sum.Sum64() != binary.NativeEndian.Uint64(meta[fields:]) {
			return false
		}
	}
	return true
}

// close undoes what was not committed. Nothing that was can fail here.
func (d *database) close() {
	_ = survive(func() error {
		if d.tx != nil {
			_ = d.tx.Rollback()
		}
		if d.db != nil {
			return d.db.Close()
		}
		return nil
	})
}

// shred overwrites the free pages, after a commit.
func (d *database) shred(zoneSum uint64) error {
	// The file's older header still leads to the pages just freed, until the next commit.
	if err := d.db.Update(func(tx *bbolt.Tx) error { return putZoneSum(tx, zoneSum) }); err != nil {
		return err
	}
	zeros := make([]byte, d.db.Info().PageSize)
	err := d.db.View(func(tx *bbolt.Tx) error {
		for id := 2; ; id++ {
			page, err := tx.Page(id)
			if page == nil || err != nil {
				return err
			}
			if page.Type != "free" {
				id += page.OverflowCount
			} else if _, err := d.file.WriteAt(zeros, int64(id)*int64(len(zeros))); err != nil {
				return err
			}
		}
	})
	return errors.Join(err, d.file.Sync())
}

// survive reports as damage what bbolt meets with a panic or a fault in its memory map.
func survive(work func() error) error { return bug.GuardMapped(errDamaged, work) }
