//go:build unix

package bolt

import (
	"crypto/rand"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/roost/roost/state/infra/store"
)

// A stamp is a random value that is replaced before each commit to a zone. Zones
// that share a slot only cause each other a needless look at the database.
type stamp [8]byte

const (
	slots    = 4096
	sideSize = slots * len(stamp{})
)

// A sideFile holds the stamps. It is never synced, and
// may be deleted: stamps matter only to running processes, and new ones match no old.
type sideFile struct {
	path string

	mu      sync.Mutex
	reading bool // whether fd is open
	fd      int
	changed unix.Timespec
}

func slot(zone store.Zone) int64 {
	return int64(crc32.ChecksumIEEE([]byte(zone))%slots) * int64(len(stamp{}))
}

func (f *sideFile) open() (*os.File, error) {
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(f.path), 0o700); err == nil {
			return os.OpenFile(f.path, os.O_RDWR|os.O_CREATE, 0o600)
		}
	}
	return file, err
}

// stamp reads a zone's stamp. It is on the path of every call by an agent, where even
// opening a file would show, so it keeps a descriptor. That is renewed whenever the file's
// status changes, as it does when the file is written, moved or deleted.
func (f *sideFile) stamp(zone store.Zone) (s stamp, ok bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var now unix.Stat_t
	if !f.reading || unix.Fstat(f.fd, &now) != nil || now.Nlink == 0 || now.Ctim != f.changed {
		f.stopReading()
		fd, err := unix.Open(f.path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return s, false
		}
		f.fd, f.reading, f.changed = fd, true, now.Ctim
	}
	n, _ := unix.Pread(f.fd, s[:], slot(zone))
	return s, n == len(s)
}

func (f *sideFile) stopReading() {
	if f.reading {
		_ = unix.Close(f.fd)
	}
	f.reading = false
}

func (f *sideFile) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopReading()
}

// restamp must be called with the database locked, and before the commit, so that no
// crash can leave a change unannounced.
func (f *sideFile) restamp(zones []store.Zone) error {
	file, err := f.open()
	if err != nil {
		return err
	}
	for _, zone := range zones {
		err = errors.Join(err, writeRandom(file, slot(zone), len(stamp{})))
	}
	return errors.Join(err, file.Close())
}

// fillStamps gives every slot a new stamp if the side file or the database is new.
func fillStamps(side *os.File, freshDatabase bool) error {
	info, err := side.Stat()
	if err != nil || info.Size() >= int64(sideSize) && !freshDatabase {
		return err
	}
	return writeRandom(side, 0, sideSize)
}

func writeRandom(file *os.File, offset int64, size int) error {
	random := make([]byte, size)
	_, _ = rand.Read(random) // never fails
	_, err := file.WriteAt(random, offset)
	return err
}
