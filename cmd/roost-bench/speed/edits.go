package speed

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
)

var errNeverRight = errors.New("no right answer")

// edits times each edit from the end of the write until callers shows the new call.
func (t *trial) edits(ctx context.Context) error {
	var times []float64
	rightAtOnce := 0
	for _, edit := range t.plan.Edits {
		if err := appendTo(filepath.Join(t.sandbox.Checkout, edit.Path), edit.Appended); err != nil {
			return err
		}
		start := time.Now()
		wrong, err := t.askUntilRight(ctx, t.client, t.sandbox, edit.Question)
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
	t.record(editAnswer, stats.Percentile(times, 50))
	t.record(editRight, stats.Percent(rightAtOnce, len(times)))
	return nil
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
