package files

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/roost/roost/state/infra/wake"
)

// An eventQueue is where the system puts the events of some folders. It has an event by the time
// that the call which caused it returns. Only await and close are safe beside other calls.
type eventQueue interface {
	add(dir string) error
	remove(dir string)
	// read takes the events that are in the queue now, and reports whether any were lost.
	read(touched func(path string)) (lost bool, err error)
	// await calls ready whenever there may be new events, until the queue is closed.
	await(ready func())
	// close waits for a call of ready to return.
	close()
}

// A watcher is the source that gathers the system's events.
//
// Events leave the queue and become suspects under one lock. So once a barrier has read
// the queue itself, it has every earlier write, and it waits for no other thread.
type watcher struct {
	root     string
	activity wake.Signal
	done     sync.WaitGroup

	mu sync.Mutex
	suspects
	backoff
	events eventQueue // nil once failed or closed
	reason string
	closed bool
}

func newWatcher(root string, activity wake.Signal) *watcher {
	w := &watcher{root: root, activity: activity}
	w.restart(context.Background())
	return w
}

// closedWatcher returns a source that is never on.
func closedWatcher(root, reason string, activity wake.Signal) *watcher {
	return &watcher{root: root, activity: activity, reason: reason, closed: true}
}

// restart turns events on if they are off, since what made them fail may have passed.
func (w *watcher) restart(context.Context) {
	w.mu.Lock()
	due := w.events == nil && !w.closed && w.due()
	w.mu.Unlock()
	if !due {
		return
	}
	w.done.Wait() // until the last attempt has given back its watches
	events, err := newEventQueue()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.attempted()
	switch {
	case err != nil:
		w.reason = "no file watcher could be made: " + err.Error()
	case w.closed:
		events.close()
	default:
		w.events, w.reason, w.lost = events, "", true
		w.done.Go(func() { events.await(func() { w.receive() }) })
	}
}

// receive takes the events that have come, and reports whether a scan has anything to do.
func (w *watcher) receive() (pending bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events == nil {
		w.lost = true
		return true
	}
	lost, err := w.events.read(w.record)
	if err != nil {
		w.fail("file events cannot be read: " + err.Error())
	}
	if lost || err != nil {
		w.lost = true
		w.activity.Raise()
	}
	return w.pending()
}

func (w *watcher) record(path string) {
	rel, ok := strings.CutPrefix(path, w.root)
	if !ok || rel != "" && rel[0] != filepath.Separator {
		return
	}
	w.insert(filepath.ToSlash(rel[min(1, len(rel)):]))
	w.activity.Raise()
}

func (w *watcher) barrier(_ context.Context, meanwhile func()) (bool, error) {
	meanwhile()
	return w.receive(), nil
}

func (w *watcher) take() (touched map[string]bool, all bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	touched, all = w.drain()
	return touched, all || w.events == nil
}

func (w *watcher) suspect(rel string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.record(filepath.Join(w.root, filepath.FromSlash(rel)))
}

// fail turns events off until [watcher.restart], which gives their watches back to the system.
func (w *watcher) fail(reason string) {
	w.lost = true
	if events := w.events; events != nil {
		w.events, w.reason = nil, reason
		w.done.Go(events.close)
	}
}

func watchFault(err error) string {
	if errors.Is(err, syscall.ENOSPC) {
		return "the system's watches ran out; raise fs.inotify.max_user_watches"
	}
	return "a watch failed: " + err.Error()
}

func (w *watcher) add(dir string) {
	if w.failure() != "" {
		return
	}
	reason := unwatchable(dir)
	w.mu.Lock()
	defer w.mu.Unlock()
	if reason == "" && w.events != nil {
		// A folder that is gone or shut needs no watch: its parent's tells of any change.
		err := w.events.add(dir)
		if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
			return
		}
		reason = watchFault(err)
	}
	w.fail(reason)
}

func (w *watcher) remove(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events != nil {
		w.events.remove(dir)
	}
}

func (w *watcher) failure() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.reason
}

func (w *watcher) close() {
	w.mu.Lock()
	w.closed = true
	w.fail("closed")
	w.mu.Unlock()
	w.done.Wait()
}
