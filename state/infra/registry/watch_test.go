package registry

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func TestAWatchReturnsToAFolderThatWasDeleted(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "instances")
	events := make(chan string, 1000) // a poll names no file
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop()
	for i, name := range []string{"before", "after"} {
		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, privateDir)); err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			watching.Go(func() { watch(ctx, dir, func(name string) bool { events <- name; return true }, func() {}) })
		}
		for heard := ""; heard != name; {
			select {
			case heard = <-events:
			case <-time.After(100 * time.Millisecond):
				if err := errors.Join(ctx.Err(), os.WriteFile(filepath.Join(dir, name), nil, privateFile)); err != nil {
					t.Fatalf("no event %s the folder was deleted: %v", name, err)
				}
			}
		}
	}
}
