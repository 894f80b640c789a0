package graph

import (
	"context"

	"github.com/roost/roost/state/code/graph/schedule"
)

// Parallel is [schedule.Parallel], for a query that looks at many files.
func Parallel(ctx context.Context, n int, worker func() func(i int) error) error {
	return schedule.Parallel(ctx, n, worker)
}
