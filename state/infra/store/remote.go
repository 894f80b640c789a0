package store

import "time"

// A Remote is a store on another machine. Asking it takes a round trip that may never
// end, so it also passes on the notifications that it receives. None of these methods waits.
type Remote interface {
	Store
	// Watch calls changed whenever a zone may have changed, until stop is called. For a
	// write through this store, own is set and the call precedes the acknowledgement.
	// changed must not block.
	Watch(zone Zone, changed func(own bool)) (stop func())
	// Fault says why changes may be going unannounced, and is nil while every notification arrives.
	Fault() error
	// Now is the time by the store's clock, which is the same for all who share it.
	Now() time.Time
}

// RemoteOf returns the [Remote] that a store is, or observes.
func RemoteOf(s Store) (Remote, bool) {
	if observed, ok := s.(*Observed); ok {
		s = observed.Store
	}
	remote, ok := s.(Remote)
	return remote, ok
}

// Uncertain marks the fault of a commit that may have taken effect all the same.
type Uncertain struct{ Fault error }

func (u Uncertain) Error() string { return u.Fault.Error() }

func (u Uncertain) Unwrap() error { return u.Fault }

// A Prefetcher is a [Tx] that can fetch many records in one round trip, so that later
// calls of Get for them take none.
type Prefetcher interface {
	Prefetch(zone Zone, keys []string) error
}

// Prefetch tells a transaction which records are about to be read, if it cares.
func Prefetch(tx Reader, zone Zone, keys []string) error {
	if p, ok := tx.(Prefetcher); ok {
		return p.Prefetch(zone, keys)
	}
	return nil
}
