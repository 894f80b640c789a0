package soak

import (
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"github.com/roost/roost/cmd/roost-bench/process"
)

const diskSize = 256 << 20

// A disk holds roost's home folder.
type disk struct {
	dir string
	// mountErr says why the folder has no file system of its own, and so must not be filled.
	mountErr error
	close    func() error
	// changes goes up when the disk is filled and when it is emptied, so it is odd while full.
	changes atomic.Int64
}

func newDisk(dir string, inNamespace bool) (*disk, error) {
	d := &disk{dir: dir, mountErr: errors.New("no mount namespace could be had")}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	if inNamespace {
		d.close, d.mountErr = process.MountSmall(dir, diskSize)
	}
	if d.mountErr != nil {
		d.close = func() error { return nil }
	}
	return d, nil
}

// whileFull takes every free block for as long as work runs.
func (d *disk) whileFull(work func() error) error {
	d.changes.Add(1)
	defer d.changes.Add(1)
	filler, err := os.Create(filepath.Join(d.dir, "ballast"))
	if err != nil {
		return err
	}
	for block := make([]byte, 1<<20); err == nil; {
		_, err = filler.Write(block)
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = work()
	}
	return errors.Join(err, filler.Close(), os.Remove(filler.Name()))
}

// watch returns a function that reports whether the disk has been full at any time since.
func (d *disk) watch() func() bool {
	before := d.changes.Load()
	return func() bool { return before%2 == 1 || d.changes.Load() != before }
}
