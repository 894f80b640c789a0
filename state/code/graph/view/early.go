package view

import (
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A checkout that is read within earlyAfter gives whole answers only.
	earlyAfter = 4 * time.Second
	earlyEvery = time.Second
)

// An arrival is the files of one update, as they are read.
type arrival struct {
	started time.Time
	files   []atomic.Pointer[File] // sorted by path; nil until read, and if gone

	mu sync.Mutex
	// early is the snapshot of the files that had been read at taken.
	early *Snapshot
	taken time.Time
}

// read returns the files that have arrived.
func (a *arrival) read() []*File {
	read := make([]*File, 0, len(a.files))
	for i := range a.files {
		if f := a.files[i].Load(); f != nil {
			read = append(read, f)
		}
	}
	return read
}

func (a *arrival) snapshot(v *View) *Snapshot {
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Since(a.taken) >= earlyEvery {
		s := &Snapshot{view: v, files: a.read(), trees: make([]*Tree, len(v.pool.languages))}
		for language := range s.trees {
			if slices.ContainsFunc(s.files, func(f *File) bool { return f.language == language }) {
				s.trees[language] = newTree(s, language, v.pool.store.Names(language))
				s.trees[language].private = true
			}
		}
		a.early, a.taken = s, time.Now()
	}
	return a.early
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
			if a := v.first.Load(); a != nil && time.Since(a.started) >= earlyAfter {
				if s := a.snapshot(v); !yield(s, len(a.files)-len(s.files)) {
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
