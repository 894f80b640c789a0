package spill

import (
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// Mapped pages are released when the process has more than maxResident in memory, of
	// which more than minMapped is of files. Reading one byte maps its neighbours too, so
	// scattered reads get there in a fraction of a second.
	maxResident = 1300 << 20
	minMapped   = 256 << 20
	checkEvery  = 20 * time.Millisecond
	// A mapping that has not been read for idleAfter is released whatever its size.
	idleAfter = time.Second
)

// A Releaser calls Release when a mapping has made the process large, and when reading it has
// ended. It costs nothing while the mapping is not read.
type Releaser struct {
	Release func()

	readers           atomic.Int32
	touched, watching atomic.Bool
}

// Read announces that the mapping is read until done is called.
func (r *Releaser) Read() (done func()) {
	r.readers.Add(1)
	if r.touched.Store(true); r.watching.CompareAndSwap(false, true) {
		r.watch(0)
	}
	return func() { r.readers.Add(-1) }
}

// watch schedules the next check. idle is how long the mapping has gone unread.
func (r *Releaser) watch(idle time.Duration) {
	time.AfterFunc(checkEvery, func() {
		switch {
		case r.touched.Swap(false) || r.readers.Load() > 0:
			if all, mapped := resident(); all > maxResident && mapped > minMapped {
				r.Release()
			}
			r.watch(0)
		case idle < idleAfter:
			r.watch(idle + checkEvery)
		default:
			r.watching.Store(false)
			r.Release()
		}
	})
}

// Drop takes the pages of a mapped file out of the process. They stay in the system's
// cache, from where the next read maps them again.
func Drop(address uintptr, size int) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, address, uintptr(size), syscall.MADV_DONTNEED) // advice that is not taken does no harm
}
