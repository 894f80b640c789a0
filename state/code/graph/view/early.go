package view

import (
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roost/roost/state/code/graph/content"
)

const (
	// Partial snapshots are offered once the first read has taken earlyAfter, and a new
	// one is made every earlyEvery.
	earlyAfter = 4 * time.Second
	earlyEvery = time.Second
)

// A batch is the files of one update, as they are read.
type batch struct {
	started time.Time
	files   []atomic.Pointer[File] // sorted by path; nil until read, and if gone

	mu sync.Mutex
	// early is the snapshot of the files that had been read at taken.
	early *Snapshot
	taken time.Time
}

// read returns the files that have been read so far.
func (b *batch) read() []*File {
	read := make([]*File, 0, len(b.files))
	for i := range b.files {
		if f := b.files[i].Load(); f != nil {
			read = append(read, f)
		}
	}
	return read
}

func (b *batch) snapshot(v *View) *Snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.taken) >= earlyEvery {
		s := &Snapshot{view: v, files: b.read(), trees: make([]*Tree, len(v.pool.languages))}
		for language := range s.trees {
			if slices.ContainsFunc(s.files, func(f *File) bool { return f.language == language }) {
				s.trees[language] = newTree(s, language, v.pool.store.Names(language, content.Edited))
				s.trees[language].private = true
			}
		}
		b.early, b.taken = s, time.Now()
	}
	return b.early
}

// Opening reports whether the checkout is being read for the first time.
func (v *View) Opening() bool {
	select {
	case <-v.opened:
		return false
	default:
		return true
	}
}

// Early yields ever larger parts of a large checkout that is opening, each with the
// number of files that it lacks. It ends when the checkout is open.
// A part tells which definitions it has, but not what a name means.
func (v *View) Early(ctx context.Context) iter.Seq2[*Snapshot, int] {
	return func(yield func(*Snapshot, int) bool) {
		defer v.read.Report(ctx)()
		for {
			if b := v.first.Load(); b != nil && time.Since(b.started) >= earlyAfter {
				if s := b.snapshot(v); !yield(s, len(b.files)-len(s.files)) {
					return
				}
			}
			select {
			case <-time.After(earlyEvery / 4):
				continue
			case <-v.opened:
			case <-v.stopped:
			case <-ctx.Done():
			}
			return
		}
	}
}
