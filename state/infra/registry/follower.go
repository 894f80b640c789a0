package registry

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"
)

// timestampGrain bounds how far apart two writes can be and still share a
// modification time, on the file systems that a home folder is likely to be on.
const timestampGrain = 50 * time.Millisecond

// A Follower keeps an owner in step with its ingest_roots.json.
type Follower struct {
	runtime Runtime
	apply   func(resolved []string)

	mu       sync.Mutex
	roots    Roots
	resolved []string
	// read describes the file that roots came from. It is nil when the file could
	// have changed since without showing it.
	read os.FileInfo
}

// Follow reads the roots and calls apply with those that resolve, now and whenever
// the follower finds them changed. Calls of apply never overlap.
func (r Runtime) Follow(apply func(resolved []string)) *Follower {
	f := &Follower{runtime: r, apply: apply, roots: r.Roots()}
	f.resolved = f.roots.Resolved()
	apply(f.resolved)
	return f
}

// Sync returns the roots, having applied every edit that finished before the call.
// While the file is unchanged it costs one stat.
func (f *Follower) Sync() Roots {
	info, err := os.Stat(f.runtime.path(rootsFile))
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil && f.read != nil && os.SameFile(info, f.read) && info.Size() == f.read.Size() && info.ModTime().Equal(f.read.ModTime()) {
		return f.roots
	}
	f.read = nil
	if err == nil && time.Since(info.ModTime()).Abs() > timestampGrain {
		f.read = info
	}
	lastGood := f.runtime.lastGood()
	lastGood.Paths = f.roots.Paths // the file may lag behind
	roots := f.runtime.rootsAfter(lastGood)
	f.roots = roots
	if resolved := roots.Resolved(); !slices.Equal(resolved, f.resolved) {
		f.resolved = resolved
		f.apply(resolved)
	}
	return roots
}

// Reload is Sync for changes that a stat of the file cannot show, such as a listed
// folder that has appeared. It also records the list as the last good one.
func (f *Follower) Reload(ctx context.Context) Roots {
	if f.runtime.Held() { // or else the folder was deleted, and an edit would bring it back
		// A broken file is reported in the result, and a failure to record the list is made up for next time.
		_ = f.runtime.editRoots(ctx, func(*Roots) {})
	}
	f.mu.Lock()
	f.read = nil
	f.mu.Unlock()
	return f.Sync()
}

// Watch applies edits as they are saved, until ctx ends.
func (f *Follower) Watch(ctx context.Context) {
	watch(ctx, string(f.runtime), func(name string) bool { return name == rootsFile }, func() { f.Reload(ctx) })
}
