// Package history answers questions from a checkout's commits: which files commits with
// some words changed, which changed lately, which change together, and which commits
// changed one definition or folder.
//
// Only commits that HEAD reaches are read, so an old checkout never learns from its future.
// A folder without git has no history, and a shallow clone has what it fetched.
//
// A [Log] is immutable, and a [Reader] is safe for concurrent use.
package history

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/roost/roost/state/code/cache"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

const (
	// mostCommits is how far back a Log goes.
	mostCommits = 4000
	// batch is how many commits one run of git describes.
	batch = 1000
	// maxWait is how long after a Log was first asked for queries go on waiting for it.
	maxWait = 3 * time.Second
)

// A Reader keeps the Log of each view that has been asked about. It reads one in the
// background, and asks git only about the commits that the cache lacks.
type Reader struct {
	cache   *cache.Cache
	logger  *slog.Logger
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	loads map[*graph.View]*load
}

// A load is the reading of one Log.
type load struct {
	stamp    string
	deadline time.Time
	cancel   context.CancelFunc
	// done is closed once log is set.
	done chan struct{}
	log  *Log
}

// NewReader returns a reader that has read nothing yet.
func NewReader(c *cache.Cache, logger *slog.Logger) *Reader {
	ctx, cancel := context.WithCancel(context.Background())
	return &Reader{cache: c, logger: logger, ctx: ctx, cancel: cancel, loads: map[*graph.View]*load{}}
}

// Close stops all reading. The cache must be closed after it.
func (r *Reader) Close() {
	r.mu.Lock()
	r.cancel()
	r.mu.Unlock()
	r.running.Wait()
}

// Log returns the log of the view's HEAD. It is empty if there is none, or while a long
// one is still being read.
func (r *Reader) Log(ctx context.Context, view *graph.View, tokenizer *rank.Tokenizer) *Log {
	if l := r.start(view, tokenizer); l != nil {
		ctx, cancel := context.WithDeadline(ctx, l.deadline)
		defer cancel()
		select {
		case <-l.done:
		case <-ctx.Done():
		}
		select {
		case <-l.done:
			return l.log
		default:
		}
	}
	return new(Log)
}

// start returns the load for the view's HEAD, or nil if there can be none.
func (r *Reader) start(view *graph.View, tokenizer *rank.Tokenizer) *load {
	repo := repository(view)
	if repo.GitDir == "" {
		return nil
	}
	stamp := headStamp(repo)
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.loads[view]
	if r.ctx.Err() != nil || before != nil && before.stamp == stamp {
		return before
	}
	if before != nil {
		before.cancel()
	}
	maps.DeleteFunc(r.loads, func(v *graph.View, _ *load) bool { return v.Closed() })
	ctx, cancel := context.WithCancel(r.ctx)
	l := &load{stamp: stamp, deadline: time.Now().Add(maxWait), cancel: cancel, done: make(chan struct{})}
	r.loads[view] = l
	r.running.Go(func() {
		defer close(l.done)
		defer cancel()
		records, err := r.records(ctx, repo)
		if err != nil && ctx.Err() == nil {
			r.logger.Warn("ranking goes without history", "root", repo.Dir, "cause", err)
		}
		l.log = newLog(records, tokenizer)
	})
	return l
}

func repository(view *graph.View) git.History {
	return git.History{Location: view.Location(), Dir: view.Root()}
}

// headStamp changes whenever HEAD or its history does. It costs a few system calls, where
// asking git would cost more than a whole search.
func headStamp(repo git.History) (stamp string) {
	for _, file := range repo.OwnRefs() {
		stamp += registry.GitFile(file) + "\n"
	}
	for _, name := range []string{"packed-refs", "shallow", "reftable/tables.list"} {
		if info, err := os.Stat(filepath.Join(repo.CommonDir, name)); err == nil {
			stamp += fmt.Sprintln(name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// records returns the latest commits, newest first.
func (r *Reader) records(ctx context.Context, repo git.History) ([]record, error) {
	head, err := repo.Head(ctx)
	if head == "" {
		return nil, err
	}
	ids, err := repo.Recent(ctx, head, mostCommits)
	if err != nil {
		return nil, err
	}
	// Paths are relative to the view's folder, which is the same in every worktree.
	prefix := "commit\x00" + strings.TrimPrefix(repo.Dir, repo.Root) + "\x00"
	known, missing := map[string]record{}, []string{}
	for _, id := range ids {
		if cached, ok := r.cache.Get(prefix + id); ok {
			known[id] = record(cached)
		} else {
			missing = append(missing, id)
		}
	}
	for ; len(missing) > 0 && err == nil; missing = missing[min(batch, len(missing)):] {
		var commits []git.Commit
		commits, err = repo.Commits(ctx, missing[:min(batch, len(missing))])
		for _, c := range commits {
			known[c.Hash] = newRecord(c)
			r.cache.Put(prefix+c.Hash, string(known[c.Hash]))
		}
	}
	records := make([]record, len(ids))
	for i, id := range ids {
		records[i] = known[id]
	}
	return records, err
}
