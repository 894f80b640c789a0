package files

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/roost/roost/state/infra/wake"
)

// The watch of a folder that is moved and then deleted is gone before the event of its move is read.
func TestFoldersThatAreMovedAndDeletedDuringAScanStopNothing(t *testing.T) {
	root := t.TempDir()
	w := newWatcher(root, wake.New())
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var scanning sync.WaitGroup
	scanning.Go(func() {
		for ctx.Err() == nil {
			w.add(root)
		}
	})
	ended := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < 1000 && err == nil; i++ {
			dir := filepath.Join(root, strconv.Itoa(i))
			err = os.Mkdir(dir, 0o700)
			w.add(dir)
			err = errors.Join(err, os.Rename(dir, dir+".old"), os.Remove(dir+".old"))
		}
		stop()
		scanning.Wait()
		w.close()
		ended <- err
	}()
	select {
	case err := <-ended:
		if err != nil {
			t.Fatal(err)
		}
	case <-time.After(time.Minute):
		t.Fatal("the watcher hangs")
	}
}

// openWatcher returns a watcher of a folder, with nothing to take.
func openWatcher(t *testing.T) (_ *watcher, root string) {
	t.Helper()
	root = t.TempDir()
	w := newWatcher(root, wake.New())
	t.Cleanup(w.close)
	if w.add(root); w.failure() != "" {
		t.Skip(w.failure())
	}
	w.take()
	return w, root
}

// The watcher's own goroutine reads the same queue, and other writers keep it from ever being empty.
func TestABarrierHasEachEarlierWrite(t *testing.T) {
	w, root := openWatcher(t)
	ctx, stop := context.WithCancel(t.Context())
	var others sync.WaitGroup
	defer others.Wait()
	defer stop()
	for _, name := range []string{"a", "b"} {
		others.Go(func() {
			for ctx.Err() == nil {
				_ = os.WriteFile(filepath.Join(root, name), []byte("x"), 0o600)
			}
		})
	}
	for i := range 500 {
		name := strings.Repeat("n", i%250) + strconv.Itoa(i)
		if err := os.WriteFile(filepath.Join(root, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		pending, err := w.barrier(ctx, func() {})
		if touched, all := w.take(); err != nil || !pending || !touched[name] && !all {
			t.Fatalf("write %d: pending %v, touched %v, error %v", i, pending, touched, err)
		}
	}
}

func TestAScanSweepsAfterTheQueueOverflows(t *testing.T) {
	w, root := openWatcher(t)
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	room, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	if err != nil || room >= maxTouched {
		t.Skip("the system's queue is too long to fill")
	}
	w.mu.Lock() // so that nothing is read
	for i := 0; i <= room && err == nil; i++ {
		path := filepath.Join(root, strconv.Itoa(i%2))
		err = errors.Join(os.Symlink("x", path), os.Remove(path))
	}
	w.mu.Unlock()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.barrier(t.Context(), func() {}); err != nil {
		t.Fatal(err)
	}
	if _, all := w.take(); !all {
		t.Error("the next scan trusts the events")
	}
}
