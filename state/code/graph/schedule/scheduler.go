// Package schedule decides when the code graph's work runs.
//
// Foreground work is what a call waits for. Background work is what later calls would
// wait for: it pauses while there is foreground work, and one checkout does it at a time.
// Work that is cancelled or stuck holds up no other work, even if it does not return.
// [Parallel] spreads either kind over the cores, and a [Meter] reports its progress.
//
// Everything here is safe for concurrent use.
package schedule

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// maxHold is how long foreground work, or one step of background work, may hold up the
// background work of others. After that they run side by side.
const maxHold = 5 * time.Second

// A Scheduler keeps background work out of the way of calls.
type Scheduler struct {
	// turn is held by the one background job that runs. A second worktree that waits for
	// its turn then finds most of its links resolved.
	turn *semaphore.Weighted

	mu sync.Mutex
	// foreground counts the foreground work, and idle closes when that drops to zero.
	foreground int
	idle       chan struct{}
}

// New returns a scheduler that has no work.
func New() *Scheduler { return &Scheduler{turn: semaphore.NewWeighted(1)} }

// Foreground pauses background work until done is called, or ctx ends.
func (s *Scheduler) Foreground(ctx context.Context) (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.foreground++; s.foreground == 1 {
		s.idle = make(chan struct{})
	}
	return newLease(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.foreground--; s.foreground == 0 {
			close(s.idle)
		}
	}).end
}

// Background runs job in its turn. The job must call yield before each of its steps, from
// any goroutine: yield waits for the foreground work, and returns the error of ctx.
func (s *Scheduler) Background(ctx context.Context, job func(yield func() error) error) error {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	turn := newLease(ctx, func() { s.turn.Release(1) })
	defer turn.end()
	return job(func() error {
		s.mu.Lock()
		idle := s.idle
		s.mu.Unlock()
		if idle != nil {
			select {
			case <-idle:
			case <-ctx.Done():
			}
		}
		turn.timer.Reset(maxHold)
		return ctx.Err()
	})
}

// A lease releases something once: when it is ended, its context is done or its timer fires.
type lease struct {
	timer *time.Timer
	end   func()
}

func newLease(ctx context.Context, release func()) lease {
	release = sync.OnceFunc(release)
	timer, unwatch := time.AfterFunc(maxHold, release), context.AfterFunc(ctx, release)
	return lease{timer, func() {
		timer.Stop()
		unwatch()
		release()
	}}
}
