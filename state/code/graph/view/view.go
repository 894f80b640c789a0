// Package view follows checkouts, and publishes an immutable snapshot of each after every change.
//
// A [View] follows one checkout. Its [Snapshot] is a sorted list of files, and a [Tree] of
// them for each language. A tree resolves a file's links when a query first needs them, and
// the rest in the background. Links pass into a later snapshot only if their language finds
// their inputs unchanged, so nothing is invalidated by hand and an updated graph equals a
// rebuilt one. [Buffers] lay an editor's unsaved texts over a snapshot.
//
// A pool that has not been used for a while rests: it frees all that it can read or work out again.
//
// A panic in a language costs the file that it was about, which [View.Status] names, and
// nothing computed around it is kept. A read that fails for a transient reason is tried again.
//
// Everything exported is safe for concurrent use. A query waits for the files that changed
// before it to be parsed, and for another query only when both need the same file resolved.
package view

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/infra/bug"
	"github.com/roost/roost/state/infra/registry"
)

const (
	// debounce is how long a checkout must go without events before it is updated with no
	// call waiting. A file that is written all the time thus costs nothing until a call comes.
	debounce = 250 * time.Millisecond
	// maxAttempts bounds how often a query starts again because a file changed under it.
	maxAttempts = 8
)

// A View keeps the snapshot of one checkout up to date.
type View struct {
	// attributes are as the last update read them.
	attributes atomic.Pointer[files.Attributes]

	pool     *Pool
	root     string
	location registry.Location
	checkout *files.Checkout
	wake     chan struct{}
	stop     context.CancelFunc
	stopped  chan struct{}
	// opened closes when the first snapshot is published. Until then, first is its files.
	opened chan struct{}
	first  atomic.Pointer[batch]
	// read counts the files of the update under way, and background the steps of the work
	// that follows it.
	read, background schedule.Meter

	mu       sync.Mutex
	snapshot *Snapshot
	// running closes when the update under way is published, and queued when the
	// one after it is.
	running, queued chan struct{}
}

// NewView starts to index a checkout.
func (p *Pool) NewView(cfg files.Config) *View {
	ctx, stop := context.WithCancel(context.Background())
	v := &View{
		pool: p, root: cfg.Root, location: cfg.Location, checkout: files.Open(cfg),
		wake: make(chan struct{}, 1), stop: stop, stopped: make(chan struct{}), opened: make(chan struct{}), queued: make(chan struct{}),
	}
	v.snapshot = &Snapshot{view: v, trees: make([]*Tree, len(p.languages))}
	v.background.Start(schedule.Resolving, 0)
	v.wake <- struct{}{}
	p.views.Store(v, nil)
	go v.run(ctx)
	return v
}

// Close stops the view and gives back its files. Queries under way may finish.
func (v *View) Close() {
	v.stop()
	<-v.stopped
}

// Closed reports whether the view has stopped following its checkout.
func (v *View) Closed() bool {
	select {
	case <-v.stopped:
		return true
	default:
		return false
	}
}

// Root returns the folder that the view shows.
func (v *View) Root() string { return v.root }

// Location returns the checkout that the view shows. Without git it is the declared root.
func (v *View) Location() registry.Location { return v.location }

// WithSnapshot calls ask with a snapshot that has every write made before now. It calls
// it again, with a newer one, if a file that ask needed has changed since.
func (v *View) WithSnapshot(ctx context.Context, ask func(*Snapshot) error) error {
	var err error
	for range maxAttempts {
		var s *Snapshot
		if s, err = v.current(ctx); err == nil {
			err = s.answer(ask)
		}
		if !errors.Is(err, content.ErrStale) {
			return err
		}
	}
	return protocol.Refuse(protocol.Conflict, "%v faster than it can be read; ask again when it rests", err)
}

func (s *Snapshot) answer(ask func(*Snapshot) error) error {
	defer s.view.pool.use()()
	defer s.view.pool.store.Read()()
	return s.guard(ask)
}

// guard calls ask. If that panics, no resolver that it may have left half-changed is used again.
func (s *Snapshot) guard(ask func(*Snapshot) error) error {
	err := bug.Guard(func() error { return ask(s) })
	if bug.Is(err) {
		for t := range s.Trees() {
			t.discard(t.state.Load())
		}
	}
	return err
}

func (v *View) current(ctx context.Context) (*Snapshot, error) {
	pending, err := v.checkout.Barrier(ctx)
	if err != nil {
		return nil, err
	}
	v.mu.Lock()
	s, published := v.snapshot, v.running
	if pending || s.expired() {
		if v.queued == nil {
			v.queued = make(chan struct{})
			v.wake <- struct{}{}
		}
		published = v.queued
	}
	v.mu.Unlock()
	if published == nil {
		return s, nil
	}

	defer v.read.Report(ctx)()
	select {
	case <-published:
		return v.latest(), nil
	case <-v.stopped:
		return nil, protocol.Refuse(protocol.NoWorkspace, "%s was dropped during the call; ask again", v.root)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (v *View) latest() *Snapshot {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.snapshot
}

func (v *View) run(ctx context.Context) {
	defer close(v.stopped)
	defer v.pool.views.Delete(v)
	stopWarming := func() {}
	idle := time.NewTimer(0)
	idle.Stop()
	var poll <-chan time.Time // nil while events tell of changes
	for first := true; ; {
		select {
		case <-v.checkout.Activity():
			idle.Reset(debounce)
			continue
		case <-idle.C:
		case <-poll:
			if pending, _ := v.checkout.Barrier(ctx); !pending {
				poll = v.nextPoll()
				continue
			}
		case <-v.wake:
		case <-ctx.Done():
			stopWarming() // and do not wait: a language may be slow to notice, and leaves nothing behind
			v.checkout.Close()
			v.latest().release()
			return
		}
		old, s := v.publish(ctx)
		poll = v.nextPoll()
		if s.version != old.version && v.pool.published != nil {
			v.pool.published()
		}
		if !s.sameCode(old) || s.version != old.version {
			v.pool.changed.Raise()
		}
		if !s.sameCode(old) {
			stopWarming()
			delay := debounce
			if first {
				delay, first = 0, false
			}
			warmCtx, cancel := context.WithCancel(ctx)
			stopWarming = cancel
			go v.warm(warmCtx, delay)
		}
	}
}

func (v *View) nextPoll() <-chan time.Time {
	if wait := v.checkout.PollAfter(); wait > 0 {
		return time.After(wait)
	}
	return nil
}

// publish applies what has changed, and releases the calls that waited for that.
func (v *View) publish(ctx context.Context) (old, s *Snapshot) {
	v.mu.Lock()
	if v.running, v.queued = v.queued, nil; v.running == nil {
		v.running = make(chan struct{})
	}
	select {
	case <-v.wake: // this update serves it
	default:
	}
	old = v.snapshot
	v.mu.Unlock()

	done := v.pool.scheduler.Foreground(ctx)
	s, err := v.update(ctx, old)
	done()
	if err != nil {
		return old, old // the view is closing, and its callers are told so
	}

	v.mu.Lock()
	defer v.mu.Unlock()
	close(v.running)
	v.snapshot, v.running = s, nil
	if v.Opening() {
		close(v.opened)
	}
	return old, s
}
