package store

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// A follower fetches a zone's changes as soon as a [Remote] is notified of them, so that reads
// find them in memory. It has a goroutine only while there is something to fetch.
type follower struct {
	started sync.Once
	stop    func()
	pace    time.Duration
	advance func(context.Context) error

	mu sync.Mutex
	// current is the fetch under way, and next the one for the notifications since it began.
	current, next *fetch
	// ownWrites is the fetch that will bring the writes made through this store, until it has ended.
	ownWrites *fetch
	failed    bool
}

type fetch struct{ done chan struct{} }

func (f *follower) begin(remote Remote, zone Zone, pace time.Duration, advance func(context.Context) error) {
	f.pace, f.advance = pace, advance
	f.stop = remote.Watch(zone, f.changed)
	f.changed(false)
}

func (f *follower) close() {
	if f.started.Do(func() {}); f.stop != nil {
		f.stop()
	}
}

func (f *follower) changed(own bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.schedule(); own {
		f.ownWrites = f.next
	}
}

// schedule needs the lock.
func (f *follower) schedule() {
	if f.next == nil {
		if f.next = (&fetch{make(chan struct{})}); f.current == nil {
			go f.run()
		}
	}
}

func (f *follower) run() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.next != nil {
		f.current, f.next = f.next, nil
		f.mu.Unlock()
		err := f.advance(context.Background()) // the store bounds it, and ends it on closing
		f.mu.Lock()
		if f.failed = err != nil; f.ownWrites == f.current {
			f.ownWrites = nil
		}
		close(f.current.done)
		if f.pace > 0 {
			f.mu.Unlock()
			time.Sleep(f.pace)
			f.mu.Lock()
		}
	}
	f.current = nil
}

// await returns when what was written through the store has been fetched, and with notified
// also every change that was announced, unless the store is out of reach.
func (f *follower) await(ctx context.Context, remote Remote, notified bool) (behind bool, err error) {
	behind = remote.Fault() != nil
	f.mu.Lock()
	if f.failed && !behind && f.current == nil {
		f.schedule() // the store has not taken it for a fault, so it will not prompt another
	}
	awaited, failed := f.ownWrites, f.failed
	if notified && !behind {
		awaited = cmp.Or(f.next, f.current)
	}
	f.mu.Unlock()
	if awaited == nil {
		return behind || failed, nil
	}
	select {
	case <-awaited.done:
	case <-ctx.Done():
		return true, ctx.Err()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return behind || f.failed, nil
}
