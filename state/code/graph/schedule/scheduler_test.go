package schedule

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/roost/roost/state/infra/bug"
)

// start runs a background job of one step, and returns a test of whether it has ended.
func start(ctx context.Context, s *Scheduler, step func()) (ended func() bool) {
	var done atomic.Bool
	go func() {
		_ = s.Background(ctx, func(yield func() error) error {
			err := yield()
			step()
			return err
		})
		done.Store(true)
	}()
	synctest.Wait()
	return func() bool {
		synctest.Wait()
		return done.Load()
	}
}

func TestBackgroundWorkWaitsOnlyForWantedWork(t *testing.T) {
	holders := map[string]func(context.Context, *Scheduler) (finish func()){
		"foreground": func(ctx context.Context, s *Scheduler) func() { return s.Foreground(ctx) },
		"background": func(ctx context.Context, s *Scheduler) func() {
			stuck, finish := context.WithCancel(context.Background())
			start(ctx, s, func() { <-stuck.Done() })
			return finish
		},
	}
	for holder, hold := range holders {
		for _, ending := range []string{"finished", "cancelled", "stuck"} {
			t.Run(holder+" "+ending, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					s := New()
					ctx, cancel := context.WithCancel(t.Context())
					defer cancel()
					finish := hold(ctx, s)
					defer finish()
					ended := start(t.Context(), s, func() {})
					if ended() {
						t.Fatal("the job did not wait")
					}
					map[string]func(){"finished": finish, "cancelled": cancel, "stuck": func() { time.Sleep(maxHold) }}[ending]()
					if !ended() {
						t.Error("the job still waits")
					}
				})
			})
		}
	}
}

func TestAJobThatAdvancesKeepsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New()
		_ = s.Background(t.Context(), func(yield func() error) error {
			ended := start(t.Context(), s, func() {})
			for range 10 {
				time.Sleep(maxHold / 2)
				if yield() != nil || ended() {
					t.Fatal("another job ran meanwhile")
				}
			}
			return nil
		})
	})
}

func TestAPanicOnAnyGoroutineIsAnError(t *testing.T) {
	bug.Expect(t, "in a worker")
	if err := Each(t.Context(), 100, func(int) error { panic("in a worker") }); !bug.Is(err) {
		t.Errorf("got %v", err)
	}
}
