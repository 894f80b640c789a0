// Package folders makes an agent's memory follow it. The agent's record is its own notes,
// one for each file, and is synced with whichever folder its program uses now.
//
// Three invariants hold, also across a crash at any step:
//
//   - A folder is synced only for an agent that claims it alone. A launch knocks before
//     its program starts, and a capture looks for knocks after it has read the folder. So
//     nothing that one agent wrote is captured for another, even while the store is down.
//   - No text is lost. A version in the record is never replaced, and a file is deleted
//     only once it has been moved aside and found to be a text that is kept elsewhere.
//   - A claim ends only with its agent, or by a release that a person has confirmed.
//
// A [Syncer] is safe for concurrent use, beside those of other processes. Whoever changes
// a folder holds its lock, which is taken before any transaction. The keeper's goroutines
// have all ended when [Syncer.Close] returns.
package folders

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
)

// Config is what a keeper is built on.
type Config struct {
	Store    store.Store
	Agents   *agents.Store
	Notes    *notes.Store
	Requests *approval.Requests
	// Home is the user's canonical home folder, and RoostHome is roost's.
	Home, RoostHome string
	Now             func() time.Time
	Log             *slog.Logger
}

// A Syncer keeps the memory folders of all agents.
type Syncer struct {
	cfg    Config
	claims *store.Mirror[atlas]
	// Release and Adopt file a request about a row of [Syncer.List].
	Release, Adopt approval.Submitter[Selector]

	life     context.Context //nolint:containedctx // every follower ends with it
	end      context.CancelFunc
	starting sync.Mutex // orders each start of a task with the end of life
	tasks    sync.WaitGroup

	launches, launchMicros atomic.Int64
	// between is called between any two steps that a crash or a writer could come between.
	between func(step string)
}

// Open returns a keeper. It reads nothing until it is asked.
func Open(cfg Config) *Syncer {
	k := &Syncer{cfg: cfg, claims: store.NewMirror(cfg.Store, claimsZone, atlas{}), between: func(string) {}}
	k.life, k.end = context.WithCancel(context.Background())
	k.Release = approval.Register(cfg.Requests, "memory_release", k.reviewRelease)
	k.Adopt = approval.Register(cfg.Requests, "memory_adopt", k.reviewAdoption)
	return k
}

// Close gives each folder that is being followed its last sync, and waits for that.
func (k *Syncer) Close() {
	k.starting.Lock()
	k.end()
	k.starting.Unlock()
	k.tasks.Wait()
}

// start runs a task in the background, unless the keeper is closed.
func (k *Syncer) start(task func()) (done <-chan struct{}) {
	ended := make(chan struct{})
	k.starting.Lock()
	defer k.starting.Unlock()
	if k.life.Err() != nil {
		close(ended)
		return ended
	}
	k.tasks.Go(func() {
		defer close(ended)
		task()
	})
	return ended
}

// Counters returns how many launches have waited for a sync, and how long in all.
func (k *Syncer) Counters() map[string]int64 {
	return map[string]int64{"memory.launch_syncs": k.launches.Load(), "memory.launch_sync_us": k.launchMicros.Load()}
}
