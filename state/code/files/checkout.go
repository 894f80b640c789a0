// Package files says which files belong to a checkout, and which have changed.
//
// The files are those that git counts as the project, tracked or untracked and not
// ignored, less those named by a .roostignore. Symbolic links are never followed,
// and a nested repository is not entered.
//
// The invariant is that a write which finished before [Checkout.Barrier] began is
// reported by the next [Checkout.Scan], unless an earlier one has reported it.
// File events make that cheap. Where they cannot be trusted, a scan compares every
// file's stamp instead.
//
// One goroutine at a time may call Scan. Everything else is safe concurrently.
package files

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"

	"github.com/roost/roost/state/infra/registry"
)

// Config describes a checkout.
type Config struct {
	// Root is the folder whose files are wanted: Location.Root, or one inside it.
	Root     string
	Location registry.Location
	// Scratch is a folder outside the checkout where the barrier may keep a file.
	Scratch string
	// Private are canonical folders that are never part of a project.
	Private []string
}

// A Checkout follows the files under one root.
type Checkout struct {
	cfg     Config
	watcher *watcher
	// settings is what the last scan knew of git. It is nil before the first.
	settings atomic.Pointer[settings]
	top      *folder
}

// Changes are what one scan found. Paths are relative to the root, with slashes.
type Changes struct {
	// Touched files are new or may have changed.
	Touched []string
	// Removed files are no longer part of the project. A path in both lists was
	// removed first.
	Removed []string
}

// Open starts to follow a checkout. Its first scan reports every file.
func Open(cfg Config) *Checkout {
	return &Checkout{cfg: cfg, watcher: newWatcher(cfg.Root, cfg.Scratch)}
}

// Close releases the checkout's watches.
func (c *Checkout) Close() { c.watcher.close() }

// Activity receives a value after file events, so that a scan can run unasked.
func (c *Checkout) Activity() <-chan struct{} { return c.watcher.activity }

// Sweeping returns why every scan has to compare all files, or "" if events serve.
func (c *Checkout) Sweeping() string { return c.watcher.failure() }

// Suspect makes the next scan report a file that was found changed with no event,
// as after a write through a memory map.
func (c *Checkout) Suspect(rel string) { c.watcher.record(fsnotify.Event{Name: c.abs(rel)}) }

// Barrier waits until every earlier write has been noticed, and reports whether
// there is anything for Scan to do.
func (c *Checkout) Barrier(ctx context.Context) (pending bool, err error) {
	arrived := c.watcher.mark()
	s := c.settings.Load()
	outdated := s == nil || s.outdated()
	pending, err = c.watcher.await(ctx, arrived)
	return pending || outdated, err
}

// Scan returns what changed since the last scan. An error says what could not be read.
// The changes are right for everything else, and the next scan tries that again.
func (c *Checkout) Scan(ctx context.Context) (Changes, error) {
	c.watcher.restart()
	touched, all := c.watcher.take()
	old := c.settings.Load()
	now := old
	if old == nil || old.outdated() {
		now = loadSettings(ctx, c.cfg, old)
		defer c.settings.Store(now) // once git has answered, so that no barrier waits for it
		all = all || old == nil || !now.equal(old)
	}
	s := scan{Checkout: c, settings: now, touched: touched, listed: map[*folder]bool{}}
	if c.top == nil {
		c.top = newFolder(nil, "")
	}
	if all {
		s.unwatch(c.top)
		s.list(c.top)
	} else {
		s.visitTouched()
	}
	return s.changes, cmp.Or(now.err(), s.err)
}

// isPrivate reports whether a path is git's own folder or one of roost's.
func (c *Checkout) isPrivate(rel string) bool {
	return path.Base(rel) == dotGit || slices.Contains(c.cfg.Private, c.abs(rel))
}

func (c *Checkout) abs(rel string) string { return filepath.Join(c.cfg.Root, filepath.FromSlash(rel)) }
