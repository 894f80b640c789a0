package folders

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/zeebo/xxh3"
)

const (
	// quiet is how long both sides must stay as they are before they are synced.
	quiet = 2 * time.Second
	// Both sides are polled: the record has no events, a folder may vanish with its
	// watch, and a machine has fewer watchers to give than an owner may have runs.
	pollEvery = 500 * time.Millisecond
	// syncLimit ends a sync that cannot get its folder's lock, or is very slow.
	syncLimit = 30 * time.Second
)

// Follow keeps a run's folder in step with the agent's record. stop syncs it a last
// time, and may be called more than once.
func (sy *Syncer) Follow(uid, dir string) (stop func()) {
	leave, err := sy.lockDir(keyOf(dir)).markRun(uid)
	if err != nil {
		sy.cfg.Log.Warn("other owners cannot see a run in a memory folder", "folder", dir, "error", err)
	}
	ctx, cancel := context.WithCancel(sy.life)
	done := sy.start(func() {
		defer leave()
		sy.follow(ctx, uid, dir)
		sy.syncOrLog(context.WithoutCancel(ctx), uid, dir)
	})
	return func() {
		cancel()
		<-done
		leave()
	}
}

func (sy *Syncer) follow(ctx context.Context, uid, dir string) {
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	var seen, synced uint64
	for due := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		if now := sy.fingerprint(ctx, uid, dir); now != seen {
			seen, due = now, time.Now().Add(quiet)
		} else if now != synced && !time.Now().Before(due) {
			if sy.syncOrLog(ctx, uid, dir) {
				synced = now
			} else {
				due = time.Now().Add(5 * quiet)
			}
		}
	}
}

// fingerprint returns a hash that changes whenever a sync might have something to do. It opens
// no file, and starts no transaction unless the store has changed.
func (sy *Syncer) fingerprint(ctx context.Context, uid, dir string) uint64 {
	hash := xxh3.New()
	f, err := sy.exclusive(ctx, uid, keyOf(dir))
	if fmt.Fprintln(hash, f.Files, err); err != nil {
		return hash.Sum64()
	}
	files, err := sy.cfg.Notes.Files(ctx, uid)
	fmt.Fprintln(hash, err)
	for _, f := range files {
		fmt.Fprintln(hash, f.Path, f.Version)
	}
	t, err := sy.openTree(dir)
	if err == nil {
		defer t.Close()
		err = t.walk(func(name string, info fs.FileInfo, fault error) error {
			if fault == nil {
				fmt.Fprintln(hash, name, info.Size(), info.Mode(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	fmt.Fprintln(hash, err)
	return hash.Sum64()
}

// syncOrLog reports whether all was done that can be until something changes.
func (sy *Syncer) syncOrLog(ctx context.Context, uid, dir string) bool {
	ctx, cancel := context.WithTimeout(ctx, syncLimit)
	defer cancel()
	report, err := sy.sync(ctx, uid, dir)
	if _, shared := errors.AsType[notExclusive](err); shared || errors.Is(err, context.Canceled) {
		return true
	}
	for _, notice := range report.notices(dir, err) {
		sy.cfg.Log.Warn(notice, "agent", uid)
	}
	return err == nil
}
