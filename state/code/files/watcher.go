package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/roost/roost/state/infra/wake"
)

// markerTimeout is how long a barrier waits for its marker before it sweeps.
const markerTimeout = 500 * time.Millisecond

// A watcher is the source that gathers the system's events.
//
// Events arrive in order, so once a write to a marker file on the same watcher has
// come back, so has everything before it. The system merges equal events, so only
// one marker is under way at a time, and those who come meanwhile share the next.
type watcher struct {
	root, scratch string
	activity      wake.Signal
	done          sync.WaitGroup

	// changing is held to add or remove a watch, and to close events. fsnotify may make
	// each wait until an error has been received, so none is done under mu or by receive.
	changing sync.Mutex

	mu sync.Mutex
	suspects
	backoff
	events *fsnotify.Watcher // nil once failed or closed
	reason string
	marker *os.File // nil while the next is being made
	late   int
	closed bool
	// current closes when the marker under way arrives, and next when the one
	// after it does.
	current, next chan struct{}
}

func newWatcher(root, scratch string, activity wake.Signal) *watcher {
	w := &watcher{root: root, scratch: scratch, activity: activity}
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
	w.done.Wait() // for the goroutines of the last attempt
	events, err := fsnotify.NewWatcher()
	w.mu.Lock()
	w.attempted()
	switch {
	case err != nil:
		w.reason = "no file watcher could be made: " + err.Error()
	case w.closed:
		_ = events.Close()
	default:
		w.events, w.marker, w.reason, w.lost = events, nil, "", true
		w.done.Go(func() { w.receive(events) })
		defer w.makeMarker()
	}
	w.mu.Unlock()
}

func (w *watcher) receive(events *fsnotify.Watcher) {
	for {
		select {
		case event, ok := <-events.Events:
			if !ok {
				return
			}
			w.record(event)
		case err := <-events.Errors:
			// EINVAL comes from dropping the watch of a folder that is already gone.
			if err != nil && !errors.Is(err, syscall.EINVAL) {
				w.mu.Lock()
				w.replaceMarker()
				w.mu.Unlock()
				w.activity.Raise()
			}
		}
	}
}

func (w *watcher) record(event fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.marker != nil && event.Name == w.marker.Name() {
		if event.Has(fsnotify.Write) && w.current != nil {
			close(w.current)
			w.late = 0
			if w.current, w.next = w.next, nil; w.current != nil {
				w.writeMarker()
			}
		}
		return
	}
	rel, ok := strings.CutPrefix(event.Name, w.root)
	if !ok || rel != "" && rel[0] != filepath.Separator {
		return
	}
	w.insert(filepath.ToSlash(rel[min(1, len(rel)):]))
	w.activity.Raise()
}

func (w *watcher) barrier(ctx context.Context, meanwhile func()) (bool, error) {
	arrived := w.mark()
	meanwhile()
	return w.await(ctx, arrived)
}

// mark sends a marker. The channel closes when it has arrived or been given up. It is
// nil if none can be sent, and then the next scan sweeps.
func (w *watcher) mark() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events == nil || w.marker == nil {
		w.lost = true
		return nil
	}
	if w.current != nil {
		if w.next == nil {
			w.next = make(chan struct{})
		}
		return w.next
	}
	arrived := make(chan struct{})
	w.current = arrived
	w.writeMarker()
	return arrived
}

// await waits for a marker, and reports whether there is anything to take.
func (w *watcher) await(ctx context.Context, arrived <-chan struct{}) (bool, error) {
	if arrived == nil {
		return true, nil
	}
	timeout := time.NewTimer(markerTimeout)
	defer timeout.Stop()
	late := false
	select {
	case <-arrived:
	case <-timeout.C:
		late = true
	case <-ctx.Done():
		return false, ctx.Err()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if late && (arrived == w.current || arrived == w.next) {
		w.replaceMarker()
		if w.late++; w.late >= maxLate {
			w.fail("file events do not arrive")
		}
	}
	return w.events == nil || w.pending(), nil
}

func (w *watcher) take() (touched map[string]bool, all bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	touched, all = w.drain()
	return touched, all || w.events == nil
}

func (w *watcher) suspect(rel string) {
	w.record(fsnotify.Event{Name: filepath.Join(w.root, filepath.FromSlash(rel))})
}

func (w *watcher) writeMarker() {
	if _, err := w.marker.WriteAt([]byte{0}, 0); err != nil {
		w.release()
	}
}

// release sends all who wait for a marker to sweep instead.
func (w *watcher) release() {
	w.lost = true
	for _, waiting := range []chan struct{}{w.current, w.next} {
		if waiting != nil {
			close(waiting)
		}
	}
	w.current, w.next = nil, nil
}

// replaceMarker gives up the marker under way. It changes files, so that the old
// one's event cannot be taken for a later marker's.
func (w *watcher) replaceMarker() {
	w.release()
	if w.events != nil && w.marker != nil {
		_ = w.marker.Close() // which also ends its watch
		w.marker = nil
		w.done.Go(w.makeMarker)
	}
}

// makeMarker unlinks the file at once: the watch stays on it, and nothing is left behind.
func (w *watcher) makeMarker() {
	var marker *os.File
	err := os.MkdirAll(w.scratch, 0o700)
	if err == nil {
		marker, err = os.CreateTemp(w.scratch, "barrier-")
	}
	if err == nil {
		err = errors.Join(w.change((*fsnotify.Watcher).Add, marker.Name()), os.Remove(marker.Name()))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.fail(watchFault(err))
	}
	if w.events == nil {
		_ = marker.Close()
	} else {
		w.marker = marker
	}
}

// fail turns events off until [watcher.restart], which gives their watches back to the system.
func (w *watcher) fail(reason string) {
	w.release()
	if events := w.events; events != nil {
		w.events, w.reason = nil, reason
		_ = w.marker.Close()
		w.done.Go(func() {
			w.changing.Lock()
			defer w.changing.Unlock()
			_ = events.Close()
		})
	}
}

func watchFault(err error) string {
	if errors.Is(err, syscall.ENOSPC) {
		return "the system's watches ran out; raise fs.inotify.max_user_watches"
	}
	return "a watch failed: " + err.Error()
}

// change adds or removes a watch, unless events are off.
func (w *watcher) change(edit func(*fsnotify.Watcher, string) error, path string) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.mu.Lock()
	events := w.events
	w.mu.Unlock()
	if events == nil {
		return nil
	}
	return edit(events, path)
}

func (w *watcher) add(dir string) {
	if w.failure() != "" {
		return
	}
	reason := unwatchable(dir)
	if reason == "" {
		// A folder that is gone or shut needs no watch: its parent's tells of any change.
		err := w.change((*fsnotify.Watcher).Add, dir)
		if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
			return
		}
		reason = watchFault(err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fail(reason)
}

func (w *watcher) remove(dir string) {
	_ = w.change((*fsnotify.Watcher).Remove, dir) // fails only if the watch is already gone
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
