package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/roost/roost/protocol"
)

// A Runtime is the absolute path of a runtime root: the folder of one owner.
type Runtime string

// ErrHeld means that a runtime root already has an owner.
var ErrHeld = errors.New("the runtime root has an owner")

const (
	ownerLock = "owner.lock"
	startLock = "start.lock"
	runsLock  = "runs.lock"
	rootsLock = "ingest_roots.lock"
	lockRetry = time.Millisecond
)

func (r Runtime) path(name string) string { return filepath.Join(string(r), name) }

// GraphSource returns the path of the owner's index.
func (r Runtime) GraphSource() string { return r.path("index.db") }

// ChannelStore returns the path of the channel's own durable records.
func (r Runtime) ChannelStore() string { return r.path("channel.db") }

// RootsFile returns the path of the declared roots.
func (r Runtime) RootsFile() string { return r.path(rootsFile) }

// LockFile returns the path of the file that the owner holds.
func (r Runtime) LockFile() string { return r.path(ownerLock) }

// LogFile returns the path of the log of an owner that roost started.
func (r Runtime) LogFile() string { return r.path("owner.log") }

// Is reports whether two paths name the same runtime root, which need not exist.
func (r Runtime) Is(other Runtime) bool {
	if filepath.Clean(string(r)) == filepath.Clean(string(other)) {
		return true
	}
	this, err := os.Stat(string(r))
	return err == nil && sameFile(this, string(other))
}

func sameFile(info os.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

// A Lock is held until it is released or its process ends.
type Lock struct{ file *flock.Flock }

// Release gives up the lock.
func (l Lock) Release() { _ = l.file.Close() }

// Intact reports whether the lock still keeps others out, which it does not once
// its file has been deleted.
func (l Lock) Intact() bool {
	info, err := l.file.Stat()
	return err == nil && sameFile(info, l.file.Path())
}

// Own creates the runtime root if need be and makes this process its owner, or
// fails with [ErrHeld].
func (r Runtime) Own(ctx context.Context) (Lock, error) {
	for {
		// Whoever probes the lock holds it for an instant, shared. Only an owner
		// holds it exclusively.
		if r.Held() {
			return Lock{}, ErrHeld
		}
		moment, cancel := context.WithTimeout(ctx, 10*lockRetry)
		lock, err := r.lock(moment, ownerLock)
		cancel()
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return lock, err
		}
	}
}

// Starting waits for the sole right to start, stop or replace the runtime root's owner.
func (r Runtime) Starting(ctx context.Context) (Lock, error) { return r.lock(ctx, startLock) }

// Running marks the owner as one that has headless runs, which would end with it.
func (r Runtime) Running(ctx context.Context) (Lock, error) { return r.lock(ctx, runsLock) }

// WithoutRuns reports whether the owner has no headless runs. If so, none can start
// until the lock is released.
func (r Runtime) WithoutRuns() (Lock, bool) {
	file := flock.New(r.path(runsLock))
	locked, _ := file.TryRLock() // in doubt, it has some
	return Lock{file}, locked
}

func (r Runtime) lock(ctx context.Context, name string) (Lock, error) {
	if err := os.MkdirAll(string(r), privateDir); err != nil {
		return Lock{}, fmt.Errorf("create the runtime root: %w", err)
	}
	file := flock.New(r.path(name))
	locked, err := file.TryLock()
	if err == nil && !locked {
		protocol.Report(ctx, protocol.Progress{Message: "waiting for another process to release " + name})
		_, err = file.TryLockContext(ctx, lockRetry)
	}
	if err != nil {
		return Lock{}, fmt.Errorf("lock %s: %w", file.Path(), err)
	}
	return Lock{file}, nil
}

// Held reports whether a process owns the runtime root.
func (r Runtime) Held() bool {
	free, err := r.probe()
	return err == nil && !free
}

// abandoned reports whether the runtime root once had an owner and now has none.
func (r Runtime) abandoned() bool {
	free, err := r.probe()
	return err == nil && free
}

func (r Runtime) probe() (free bool, err error) {
	file := flock.New(r.path(ownerLock), flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	return file.TryRLock()
}
