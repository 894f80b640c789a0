package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/roost/roost/state/code/engine/treesitter"
)

// tuneOwner sets Go's runtime for an owner's work, until stop is called.
func tuneOwner() (ballastBytes int, stop func()) {
	// Indexing takes every core. With no thread to spare, the runtime would notice a
	// call only when it next preempts, some 15 ms later.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)
	}
	// The heap may grow by a third of what is live, plus 32 MiB. The default, doubling,
	// collects a small heap far too often while files are parsed, and costs a large one
	// as much again as the graph itself. The ballast counts as live, but is never
	// touched and so takes no memory.
	var ballast []byte
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(33)
		ballast = make([]byte, 96<<20)
	}
	var r returner
	r.quiet = time.AfterFunc(math.MaxInt64, r.giveBack)
	r.awaitCycle()
	return len(ballast), func() {
		r.stopped.Store(true)
		runtime.KeepAlive(ballast)
	}
}

// A returner gives the system its memory back when a burst of work has ended. The runtime
// would keep the burst's garbage until its next cycle, which on a quiet owner is minutes away.
type returner struct {
	quiet   *time.Timer
	cycles  atomic.Int32
	stopped atomic.Bool
}

// A burst is at least burstCycles of the collector, and ends with quietAfter of none.
const (
	burstCycles = 3
	quietAfter  = 2 * time.Second
)

func (r *returner) awaitCycle() {
	runtime.AddCleanup(new(*int), func(r *returner) {
		if !r.stopped.Load() {
			r.cycles.Add(1)
			r.quiet.Reset(quietAfter)
			r.awaitCycle()
		}
	}, r)
}

func (r *returner) giveBack() {
	if r.cycles.Swap(0) >= burstCycles {
		debug.FreeOSMemory()
		treesitter.FreeOSMemory()
	}
}
