// Package folders makes an agent's memory follow it. The agent's record is its own notes,
// one for each file, and is synced with whichever folder its program uses now.
//
// A launch claims the folder for its agent. A sync compares each file with the record and with
// its state at the last sync. It captures a change in the folder as a new version, and delivers
// a change in the record to the folder. A stray is a file whose text the record has never had.
//
// Three invariants hold, also across a crash at any step:
//
//   - A folder is synced only for an agent that claims it alone. A launch writes a pending claim
//     to a file before its program starts, and a capture looks for such files after it has read
//     the folder. So nothing that one agent wrote is captured for another, even while the store
//     is down.
//   - No text is lost. A version in the record is never replaced, and a file is deleted
//     only once it has been moved aside and found to be a text that is kept elsewhere.
//   - A claim ends only with its agent, or by a release that a person has confirmed.
//
// A [Syncer] is safe for concurrent use, beside those of other processes. Whoever changes
// a folder holds its lock, which is taken before any transaction. The syncer's goroutines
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
	"github.com/roost/roost/state/secret"
)

// Config is what a syncer is built on.
type Config struct {
	Store    store.Store
	Agents   *agents.Store
	Notes    *notes.Store
	Requests *approval.Requests
	// Secrets are what keeps a file out of the record.
	Secrets secret.Sources
	// Home is the user's canonical home folder, and RoostHome is roost's.
	Home, RoostHome string
	Now             func() time.Time
	Log             *slog.Logger
}

// A Syncer keeps the memory folders of all agents.
type Syncer struct {
	cfg    Config
	claims *store.Mirror[folderMap]
	// Release and Adopt file a request about a row of [Syncer.List].
	Release, Adopt approval.Submitter[Selector]

	life     context.Context //nolint:containedctx // every follower ends with it
	end      context.CancelFunc
	starting sync.Mutex // orders each start of a task with the end of life
	tasks    sync.WaitGroup

	launches, launchMicros atomic.Int64
	// testHook is called between any two steps, so that tests can crash or write there.
	testHook func(step string)
}

// Open returns a syncer. It reads nothing until it is asked.
func Open(cfg Config) *Syncer {
	sy := &Syncer{cfg: cfg, claims: store.NewMirror(cfg.Store, claimsZone, folderMap{}), testHook: func(string) {}}
	sy.life, sy.end = context.WithCancel(context.Background())
	sy.Release = approval.Register(cfg.Requests, "memory_release", sy.reviewRelease)
	sy.Adopt = approval.Register(cfg.Requests, "memory_adopt", sy.reviewAdoption)
	return sy
}

// Close gives each folder that is being followed its last sync, and waits for that.
func (sy *Syncer) Close() {
	sy.starting.Lock()
	sy.end()
	sy.starting.Unlock()
	sy.tasks.Wait()
}

// start runs a task in the background, unless the syncer is closed.
func (sy *Syncer) start(task func()) (done <-chan struct{}) {
	ended := make(chan struct{})
	sy.starting.Lock()
	defer sy.starting.Unlock()
	if sy.life.Err() != nil {
		close(ended)
		return ended
	}
	sy.tasks.Go(func() {
		defer close(ended)
		task()
	})
	return ended
}

// Counters returns how many launches have waited for a sync, and how long in all.
func (sy *Syncer) Counters() map[string]int64 {
	return map[string]int64{"memory.launch_syncs": sy.launches.Load(), "memory.launch_sync_us": sy.launchMicros.Load()}
}
