// Package files says which files belong to a checkout, and which have changed.
//
// The files are those that git counts as the project, tracked or untracked and not
// ignored, less those named by a .roostignore. Symbolic links are never followed,
// and a nested repository is not entered.
//
// The invariant is that a write which finished before [Checkout.Barrier] began is
// reported by the next [Checkout.Scan], unless an earlier one has reported it.
// File events make that cheap, from the system or from git's file monitor. Where they
// cannot be trusted, a scan sweeps: it compares every file's stamp instead.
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
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/wake"
)

const (
	// A checkout without events is looked at unasked, at an interval between these two.
	shortestPoll, longestPoll = time.Second, time.Minute
	// restPerSweep is how many times its own length an unasked sweep is followed by rest.
	restPerSweep = 40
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
	Watch   protocol.WatchMode
}

// A Checkout follows the files under one root.
type Checkout struct {
	cfg      Config
	source   source
	mode     protocol.WatchMode // while the source is on
	activity wake.Signal
	// sweepTime is how long the last sweep took.
	sweepTime atomic.Int64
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
	c := &Checkout{cfg: cfg, activity: wake.New()}
	c.source, c.mode = newSource(cfg, c.activity)
	return c
}

// Close releases the checkout's watches. No scan may be under way.
func (c *Checkout) Close() { c.source.close() }

// Activity receives a value after file events, so that a scan can run unasked.
func (c *Checkout) Activity() <-chan struct{} { return c.activity }

// PollAfter returns how long to wait before passing the barrier unasked, or 0 if
// [Checkout.Activity] tells of changes.
func (c *Checkout) PollAfter() time.Duration {
	switch mode, _ := c.Mode(); mode {
	case protocol.WatchEvents:
		return 0
	case protocol.WatchGit:
		return shortestPoll
	default:
		return min(max(shortestPoll, restPerSweep*time.Duration(c.sweepTime.Load())), longestPoll)
	}
}

// Mode returns how changes are noticed now and, if that is by sweeping, why.
func (c *Checkout) Mode() (mode protocol.WatchMode, reason string) {
	if reason := c.source.failure(); reason != "" {
		return protocol.WatchSweep, reason
	}
	return c.mode, ""
}

// Suspect makes the next scan report a file that was found changed with no event,
// as after a write through a memory map.
func (c *Checkout) Suspect(rel string) { c.source.suspect(rel) }

// Barrier waits until every earlier write has been noticed, and reports whether
// there is anything for Scan to do.
func (c *Checkout) Barrier(ctx context.Context) (pending bool, err error) {
	var outdated bool
	pending, err = c.source.barrier(ctx, func() {
		s := c.settings.Load()
		outdated = s == nil || s.outdated()
	})
	return pending || outdated, err
}

// Scan returns what changed since the last scan. An error says what could not be read.
// The changes are right for everything else, and the next scan tries that again.
func (c *Checkout) Scan(ctx context.Context) (Changes, error) {
	c.source.restart(ctx)
	touched, lost := c.source.take()
	mode, _ := c.Mode()
	all := c.top == nil || lost && mode == protocol.WatchEvents // whose watches must be made again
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
	if mode != protocol.WatchEvents {
		s.names = map[*folder][]string{}
	}
	if lost && !all {
		began := time.Now()
		s.sweep()
		c.sweepTime.Store(int64(time.Since(began)))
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
