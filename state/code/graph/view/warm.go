package view

import (
	"context"
	"errors"
	"time"
	"weak"

	"github.com/roost/roost/state/code/graph/content"
)

// warm does in the background what later queries would otherwise wait for. It ends
// when that is done, or when the code changes and its successor cancels ctx.
func (v *View) warm(ctx context.Context, delay time.Duration) {
	for err := content.ErrStale; errors.Is(err, content.ErrStale); delay = debounce {
		select {
		case <-time.After(delay):
			err = v.pool.scheduler.Background(ctx, func(yield func() error) error {
				return v.latest().answer(func(s *Snapshot) error { return s.warm(ctx, yield) })
			})
		case <-ctx.Done():
			return
		}
	}
}

func (s *Snapshot) warm(ctx context.Context, yield func() error) error {
	pool := s.view.pool
	pool.store.Checkpoint() // so that the reading is not lost with the process
	for t := range s.Trees() {
		if t.warm.Load() {
			continue
		}
		if err := t.resolveAll(ctx, &s.view.background, yield); err != nil {
			return err
		}
		t.Importers()
	}
	if err := s.readWords(ctx, &s.view.background, yield); err != nil {
		return err
	}
	pool.store.Save()
	for t := range s.Trees() {
		t.warm.Store(true)
	}
	if last := pool.warmed.Swap(new(weak.Make(s.view))); last != nil {
		if idle := last.Value(); idle != nil && idle != s.view {
			for t := range idle.latest().Trees() {
				t.dropMemos()
			}
		}
	}
	return nil
}
