package spill

import (
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// The process's files may be resident for as long as it stays below mostResident, and
	// for leastMapped in any case. Reading one byte maps its neighbours too, so scattered
	// reads get there in a fraction of a second.
	mostResident = 1300 << 20
	leastMapped  = 256 << 20
	lookEvery    = 20 * time.Millisecond
	// A mapping that has not been read for idleAfter is shed whatever its size.
	idleAfter = time.Second
)

// A Releaser calls Shed when a mapping has made the process large, and when reading it has
// ended. It costs nothing while the mapping is not read.
type Releaser struct {
	Shed func()

	readers           atomic.Int32
	touched, watching atomic.Bool
}

// Read says that the mapping is read until the result is called.
func (s *Releaser) Read() (done func()) {
	s.readers.Add(1)
	if s.touched.Store(true); s.watching.CompareAndSwap(false, true) {
		s.watch(0)
	}
	return func() { s.readers.Add(-1) }
}

// watch looks again soon at a mapping that has been idle for some time.
func (s *Releaser) watch(idle time.Duration) {
	time.AfterFunc(lookEvery, func() {
		switch {
		case s.touched.Swap(false) || s.readers.Load() > 0:
			if all, mapped := resident(); all > mostResident && mapped > leastMapped {
				s.Shed()
			}
			s.watch(0)
		case idle < idleAfter:
			s.watch(idle + lookEvery)
		default:
			s.watching.Store(false)
			s.Shed()
		}
	})
}

// Drop takes the pages of a mapped file out of the process. They stay in the system's
// cache, from where the next read maps them again.
func Drop(address uintptr, size int) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, address, uintptr(size), syscall.MADV_DONTNEED) // advice that is not taken does no harm
}
