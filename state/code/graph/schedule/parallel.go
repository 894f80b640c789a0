package schedule

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/roost/roost/state/infra/bug"
)

// maxWorkers bounds the memory of parsing and checking on a machine of many cores.
const maxWorkers = 16

// Parallel calls work for each number below n, on every core, and stops at the
// first error. A panic in work is reported as a bug, and is such an error. Each goroutine
// calls worker once for its work function, which can thus own scratch memory.
func Parallel(ctx context.Context, n int, worker func() func(i int) error) error {
	var next atomic.Int64
	run := func() (err error) {
		defer next.Store(int64(n)) // the others take no more work
		defer bug.Recover(&err)
		work := worker()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := work(i); err != nil {
				return err
			}
		}
		return nil
	}
	var others errgroup.Group
	for range min(n, runtime.NumCPU(), runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		others.Go(run)
	}
	return cmp.Or(run(), others.Wait())
}

// Each is [Parallel] for work that needs no scratch.
func Each(ctx context.Context, n int, work func(i int) error) error {
	return Parallel(ctx, n, func() func(int) error { return work })
}
