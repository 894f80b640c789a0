package speed

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/stats"
)

var errNeverRight = errors.New("no right answer")

// edits times the cheapest kind of edit, and then the dearest.
func (t *trial) edits(ctx context.Context) error {
	if err := t.timeEdits(ctx, t.plan.Edits, t.server.Callers, editAnswer, editRight); err != nil {
		return err
	}
	return t.timeEdits(ctx, t.plan.Signatures, t.server.AllCallers, signatureAnswer, signatureRight)
}

// timeEdits times each edit from the end of the write until callers shows the new call.
func (t *trial) timeEdits(ctx context.Context, edits []sample.Edit, request makeRequest, median, share metric) error {
	var times []float64
	rightAtOnce := 0
	for _, edit := range edits {
		if err := os.WriteFile(filepath.Join(t.sandbox.Checkout, edit.Path), []byte(edit.Text), 0o600); err != nil {
			return err
		}
		start := time.Now()
		wrong, err := t.askUntilRight(ctx, t.client, request(t.sandbox, edit.Definition), edit.Question)
		elapsed := stats.Milliseconds(time.Since(start))
		if errors.Is(err, errNeverRight) {
			t.log.Warn("an edit never showed", "error", err)
			elapsed = math.Inf(1)
		} else if err != nil {
			return err
		}
		t.log.Debug("edit", "about", edit.ID(), "ms", elapsed, "wrong", wrong)
		times = append(times, elapsed)
		if wrong == 0 {
			rightAtOnce++
		}
		if err := process.AwaitIdle(ctx); err != nil {
			return err
		}
	}
	t.record(median, stats.Percentile(times, 50))
	t.record(share, stats.Percent(rightAtOnce, len(times)))
	return nil
}
