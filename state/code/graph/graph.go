// Package graph answers questions about the code of a checkout: what a name means
// ([Snapshot.Find]), who calls or implements it ([Snapshot.Trace]), and what depends on it
// ([Snapshot.Dependents]).
//
// It is the top of four packages, and the only one that callers import. Package content
// holds each file content once, package view follows a checkout and publishes its
// snapshots, and package schedule decides when their work runs. The types here are those
// of view, with the queries added. A query keeps nothing: its answer is a function of one
// immutable snapshot, and lists the files that it could not see whole.
//
// Everything exported is safe for concurrent use.
package graph

import (
	"context"
	"iter"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/graph/view"
)

// The types that need no queries of their own.
type (
	Config   = content.Config
	File     = view.File
	Position = view.Position
	Symbol   = view.Symbol
	Text     = view.Text
)

// A Snapshot is one state of a checkout. The same state is always the same pointer.
type Snapshot struct{ *view.Snapshot }

func snapshotOf(s *view.Snapshot) *Snapshot {
	own, _ := view.Derive(s, func() (*Snapshot, error) { return &Snapshot{s}, nil })
	return own
}

// A Pool is what all views share.
type Pool struct{ *view.Pool }

// NewPool is [view.NewPool].
func NewPool(cfg Config, published func()) *Pool { return &Pool{view.NewPool(cfg, published)} }

// NewView starts to index a checkout.
func (p *Pool) NewView(cfg files.Config) *View { return &View{p.Pool.NewView(cfg)} }

// A View keeps the snapshot of one checkout up to date.
type View struct{ *view.View }

// Query calls ask with a snapshot that has every write made before now; see [view.View.WithSnapshot].
func (v *View) Query(ctx context.Context, ask func(*Snapshot) error) error {
	return v.WithSnapshot(ctx, func(s *view.Snapshot) error { return ask(snapshotOf(s)) })
}

// Early is [view.View.Early].
func (v *View) Early(ctx context.Context) iter.Seq2[*Snapshot, int] {
	return func(yield func(*Snapshot, int) bool) {
		v.View.Early(ctx)(func(part *view.Snapshot, unread int) bool { return yield(snapshotOf(part), unread) })
	}
}

// Buffers are one editor's unsaved texts. A nil *Buffers queries the view itself.
type Buffers struct{ view.Buffers }

// Query is [View.Query] with the buffers laid over the view's files.
func (b *Buffers) Query(ctx context.Context, v *View, ask func(*Snapshot) error) error {
	return b.Compare(ctx, v, func(seen, _ *Snapshot) error { return ask(seen) })
}

// Compare is [Buffers.Query] for a question that also needs the files as they are saved.
// The two are one snapshot where no buffer differs from its file.
func (b *Buffers) Compare(ctx context.Context, v *View, ask func(seen, saved *Snapshot) error) error {
	return v.Query(ctx, func(saved *Snapshot) error {
		if b == nil {
			return ask(saved, saved)
		}
		return b.Over(saved.Snapshot, func(seen *view.Snapshot) error { return ask(snapshotOf(seen), saved) })
	})
}

// Derive is [view.Derive].
func Derive[T any](s *Snapshot, compute func() (T, error)) (T, error) {
	return view.Derive(s.Snapshot, compute)
}

// Parallel is [schedule.Parallel], for a query that looks at many files.
func Parallel(ctx context.Context, n int, worker func() func(i int) error) error {
	return schedule.Parallel(ctx, n, worker)
}

// Clip is [view.Clip].
func Clip(line []byte, width int) string { return view.Clip(line, width) }
