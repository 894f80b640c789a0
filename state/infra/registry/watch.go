package registry

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// watch calls changed once it is watching dir, and again whenever a file there that
// matters may have changed, until ctx ends. It watches the folder because the files
// are replaced by rename. For as long as the folder is gone, or the system has no watch
// to give, it polls.
func watch(ctx context.Context, dir string, matters func(name string) bool, changed func()) {
	for ctx.Err() == nil {
		if watcher, err := fsnotify.NewWatcher(); err == nil {
			if watcher.Add(dir) == nil {
				changed()
				follow(ctx, watcher, dir, matters, changed)
			}
			_ = watcher.Close()
		}
		if ctx.Err() != nil {
			return
		}
		changed()
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}

// follow passes on a watcher's events until ctx ends or the folder itself goes.
func follow(ctx context.Context, watcher *fsnotify.Watcher, dir string, matters func(string) bool, changed func()) {
	for {
		select {
		case event := <-watcher.Events:
			if event.Name == dir && event.Has(fsnotify.Remove|fsnotify.Rename) {
				return
			}
			if matters(filepath.Base(event.Name)) {
				changed()
			}
		case <-watcher.Errors:
			changed() // events were lost
		case <-ctx.Done():
			return
		}
	}
}
