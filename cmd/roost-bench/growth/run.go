// Package growth checks that roost's cost grows no faster than its input.
//
// Each file in shapes/ generates code of one kind at any size. A new owner indexes it at
// the shape's size and at ten times that, and answers the shape's calls. Cost is the
// owner's processor time, so other work on the machine matters little.
package growth

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/owner"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

const (
	// At factor times the size, a shape may cost maxRatio times as much.
	factor, maxRatio = 10, 15
	// A run is given up at giveUpRatio times the cost of the small one, and the small
	// one at maxSmallCost.
	giveUpRatio  = 40
	maxSmallCost = 10 * time.Second
)

// Options say what to run.
type Options struct {
	Roost string
	// Shapes are patterns of names, as in [path.Match].
	Shapes []string
}

// Run writes a row for each shape, and fails if one grows too fast or is answered wrongly.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	shapes, err := findShapes(options.Shapes)
	if err != nil {
		return err
	}
	roost, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	rows := [][]string{{"Shape", "Size", "CPU", "CPU at ten times the size", "Ratio"}}
	var failures error
	for _, s := range shapes {
		row, err := bench{folder, roost}.compare(ctx, s)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", s.name, err))
		}
		if row != nil {
			folder.Log.Info("measured", "shape", row)
			rows = append(rows, row)
		}
	}
	_, err = io.WriteString(out, markdown.Table(rows))
	return errors.Join(failures, err)
}

type bench struct {
	folder *work.Folder
	roost  string
}

// compare runs a shape at both sizes. It returns a row unless a run failed.
func (b bench) compare(ctx context.Context, s shape) (row []string, err error) {
	probe, err := s.at(1)
	if err != nil {
		return nil, err
	}
	small, err := b.cost(ctx, s, probe.size, maxSmallCost)
	if err != nil {
		return nil, err
	} else if small > maxSmallCost {
		return nil, fmt.Errorf("size %d takes over %s", probe.size, maxSmallCost)
	}
	large, err := b.cost(ctx, s, factor*probe.size, giveUpRatio*small)
	if err != nil {
		return nil, err
	}
	over, ratio := "", float64(large)/float64(small)
	if ratio > giveUpRatio {
		over = "over "
	}
	b.folder.Targets.Judge(ratio <= maxRatio, "%s: %d times the size costs %s%.1f times the CPU, and the limit is %d", s.name, factor, over, ratio, maxRatio)
	return []string{
		s.name, strconv.Itoa(probe.size), fmt.Sprintf("%.2f s", small.Seconds()),
		fmt.Sprintf("%s%.2f s", over, large.Seconds()), fmt.Sprintf("%s%.1f", over, ratio),
	}, nil
}

// cost returns the processor time that a new owner needs for a shape at size n. It gives
// up soon after limit, and then returns the time so far.
func (b bench) cost(ctx context.Context, s shape, n int, limit time.Duration) (cost time.Duration, err error) {
	in, err := s.at(n)
	if err != nil {
		return 0, err
	}
	// The script is run in two parts: what comes before "measure" is not counted.
	var setup []step
	measured := in.steps
	for i, step := range in.steps {
		if step.verb == "measure" {
			setup, measured = in.steps[:i+1], in.steps[i+1:]
		}
	}
	err = b.folder.WithEmptySandbox(ctx, func(ctx context.Context, sandbox work.Sandbox) error {
		err := errors.Join(write(sandbox, in.files[""]), sandbox.Git(ctx, "init", "-b", "main"), sandbox.Git(ctx, "add", "-A"), sandbox.Git(ctx, "commit", "-m", s.name))
		if err != nil {
			return err
		}
		o, err := owner.Start(ctx, b.roost, sandbox)
		if err != nil {
			return err
		}
		var before time.Duration
		if setup != nil {
			if _, err := bounded(ctx, o, 0, factor*maxSmallCost, func() error { return in.run(ctx, o, sandbox, setup) }); err != nil {
				return fmt.Errorf("setting up size %d: %w", n, err)
			}
			before = o.CPU()
		}
		if cost, err = bounded(ctx, o, before, limit, func() error { return in.run(ctx, o, sandbox, measured) }); cost > limit {
			err = nil // it was interrupted
		}
		return errors.Join(err, o.Kill())
	})
	return cost, err
}

// bounded runs calls, and interrupts them once the owner has used more than limit since
// its clock stood at from. It returns what the owner has used.
func bounded(ctx context.Context, o *owner.Owner, from, limit time.Duration, calls func() error) (time.Duration, error) {
	ctx, stop := context.WithCancel(ctx)
	used := make(chan time.Duration)
	go func() {
		for process.Pause(ctx, 100*time.Millisecond) == nil {
			if cost := o.CPU() - from; cost > limit {
				o.Interrupt()
				used <- cost
				return
			}
		}
		used <- o.CPU() - from
	}()
	err := calls()
	stop()
	return <-used, err
}

// run takes the steps, and waits for the background work that they leave.
func (in *instance) run(ctx context.Context, o *owner.Owner, sandbox work.Sandbox, steps []step) error {
	for _, s := range steps {
		switch s.verb {
		case "measure":
		case "apply":
			if err := errors.Join(o.Settle(ctx), write(sandbox, in.files[s.stage])); err != nil {
				return err
			}
		default:
			var result struct{ Total int }
			if err := o.Decode(s.call, &result); err != nil {
				return err
			} else if s.total != nil && result.Total != *s.total {
				return fmt.Errorf("%s %v has a total of %d, not %d", s.call.Tool, s.call.Arguments, result.Total, *s.total)
			}
		}
	}
	return o.Settle(ctx)
}

// write puts files in the checkout, and deletes those that are blank.
func write(sandbox work.Sandbox, files map[string][]byte) (err error) {
	for name, content := range files {
		path := filepath.Join(sandbox.Checkout, name)
		if len(bytes.TrimSpace(content)) == 0 {
			err = errors.Join(err, os.RemoveAll(path))
		} else {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, content, 0o600))
		}
	}
	return err
}
