package files

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/roost/roost/state/infra/wake"
)

// fsnotify reports an error for a watched folder that is moved and then deleted, and no
// watch can be added until that error has been received.
func TestFoldersThatAreMovedAndDeletedDuringAScanStopNothing(t *testing.T) {
	root := t.TempDir()
	w := newWatcher(root, t.TempDir(), wake.New())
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

func TestABarrierSweepsUntilItsMarkerHasBeenReplaced(t *testing.T) {
	w := newWatcher(t.TempDir(), t.TempDir(), wake.New())
	defer w.close()
	if w.failure() != "" {
		t.Skip(w.failure())
	}
	w.mu.Lock()
	w.replaceMarker()
	w.mu.Unlock()
	for w.failure() == "" {
		w.take()
		arrived := w.mark()
		if arrived != nil {
			<-arrived
			return
		}
		if _, all := w.take(); !all {
			t.Fatal("with no marker to wait for, the next scan trusts the events")
		}
	}
	t.Fatal(w.failure())
}
