package speed

import (
	"context"
	"slices"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
)

const extraClients = 5

// cold times the first launch, with no index and no daemon.
func (t *trial) cold(ctx context.Context) (err error) {
	if err := t.prepare(t.sandbox); err != nil {
		return err
	}
	t.peak, err = process.PeakDuring(ctx, func() (err error) {
		start := time.Now()
		if indexed, err := t.index(ctx, t.sandbox); err != nil {
			return err
		} else if indexed {
			t.record(coldIndexed, time.Since(start).Seconds())
		}
		if t.client, err = t.launch(ctx, t.sandbox); err != nil {
			return err
		}
		t.record(coldAnswer, time.Since(start).Seconds())
		if _, ok := t.server.(contestant.Settler); ok {
			err = t.settle(ctx)
			t.record(coldIndexed, time.Since(start).Seconds())
		}
		return err
	})
	return err
}

// settle waits for a server that indexes in the background.
func (t *trial) settle(ctx context.Context) error {
	return process.Poll(ctx, func() (bool, error) { return t.server.(contestant.Settler).Settled(t.client) })
}

// share starts the daemon of a server that does not start its own, with a first client that
// has had its answer and stays open. Every later launch is through that daemon.
func (t *trial) share(ctx context.Context) (err error) {
	sharer, ok := t.server.(contestant.Sharer)
	if !ok || t.shared != nil {
		return nil
	}
	if t.shared, err = sharer.Share(ctx, t.sandbox); err != nil {
		return err
	}
	if _, err := t.launch(ctx, t.sandbox); err != nil {
		return err
	}
	return process.AwaitIdle(ctx)
}

// clients launches more clients beside the first, and keeps them open to measure their memory.
func (t *trial) clients(ctx context.Context) error {
	if err := t.share(ctx); err != nil {
		return err
	}
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	before := process.Descendants()
	held := process.Private(before)
	var times []float64
	for range extraClients {
		start := time.Now()
		if _, err := t.launch(ctx, t.sandbox); err != nil {
			return err
		}
		times = append(times, stats.Milliseconds(time.Since(start)))
		if err := process.AwaitIdle(ctx); err != nil {
			return err
		}
	}
	added := slices.DeleteFunc(process.Descendants(), func(pid int) bool { return slices.Contains(before, pid) })
	t.record(warmLaunch, stats.Percentile(times, 50))
	grown := max(process.Private(before), held) - held
	t.record(clientMemory, stats.Megabytes(process.PSS(added)+grown)/extraClients)
	return nil
}

// worktree times the first launch in a new worktree, while the first client stays open.
func (t *trial) worktree(ctx context.Context) error {
	if err := t.share(ctx); err != nil {
		return err
	}
	ctx, disconnect := context.WithCancel(ctx)
	defer disconnect()
	sandbox, err := t.sandbox.Worktree(ctx)
	if err != nil {
		return err
	}
	if err := t.prepare(sandbox); err != nil {
		return err
	}
	start := time.Now()
	if _, err := t.index(ctx, sandbox); err != nil {
		return err
	}
	if _, err := t.launch(ctx, sandbox); err != nil {
		return err
	}
	t.record(worktreeAnswer, time.Since(start).Seconds())
	return nil
}

func (t *trial) prepare(sandbox work.Sandbox) error {
	if preparer, ok := t.server.(contestant.Preparer); ok {
		return preparer.Prepare(sandbox)
	}
	return nil
}

// index runs the server's indexing command, and reports whether it has one.
func (t *trial) index(ctx context.Context, sandbox work.Sandbox) (bool, error) {
	indexer, ok := t.server.(contestant.Indexer)
	if !ok {
		return false, nil
	}
	_, err := indexer.Index(sandbox).Output(ctx)
	return true, err
}

// launch starts a client, and returns when it has the right answer to the first question.
func (t *trial) launch(ctx context.Context, sandbox work.Sandbox) (client *mcp.Client, err error) {
	if t.shared != nil {
		client, err = t.shared(ctx, sandbox)
	} else {
		client, err = contestant.Connect(ctx, sandbox, t.server.Serve(sandbox))
	}
	if err != nil {
		return nil, err
	}
	_, err = t.askUntilRight(ctx, client, t.server.Callers(sandbox, t.plan.First.Definition), t.plan.First)
	return client, err
}
