package schedule

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roost/roost/protocol"
)

// A Task is a kind of work that a call may wait for.
type Task int32

// The tasks.
const (
	Reading Task = iota
	Resolving
	Indexing
)

// A Meter counts the steps of a task. The zero value is ready for use.
type Meter struct {
	task        atomic.Int32
	done, total atomic.Int64
}

// Start begins to count a task of total steps.
func (m *Meter) Start(task Task, total int) {
	m.task.Store(int32(task))
	m.done.Store(0)
	m.total.Store(int64(total))
}

// Step counts one step as done.
func (m *Meter) Step() { m.done.Add(1) }

// Progress says how far the task has come.
func (m *Meter) Progress() protocol.Progress {
	what := [...]string{"reading files", "resolving names", "indexing words"}[m.task.Load()]
	return protocol.Progress{Message: what, Done: int(m.done.Load()), Total: int(m.total.Load())}
}

// Report sends the progress to the client whose call ctx belongs to, until stop is called.
func (m *Meter) Report(ctx context.Context) (stop func()) {
	done := make(chan struct{})
	var reporting sync.WaitGroup
	reporting.Go(func() {
		tick := time.NewTicker(250 * time.Millisecond)
		defer tick.Stop()
		for {
			select {
			case <-tick.C:
				protocol.Report(ctx, m.Progress())
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		reporting.Wait()
	}
}
