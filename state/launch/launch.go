// Package launch starts agent programs, follows their runs, and counts which
// of them carry a token.
//
// A launch turns an agent's bundle into a command (packages provider and dialect) and
// hands it to one of five drivers (package driver). A run is open from then until it is
// released, which revokes its token and removes what was made for it. No headless
// process outlives its owner. A run's record, its events and its token do: the next owner
// takes over the runs on record, and can release or resume them.
//
// A token exists only in memory and in the environment of its program. It is blanked
// out of whatever that program prints.
//
// [Runs] is safe for concurrent use. Each open run has one goroutine, and all have
// ended when [Runs.Close] returns. The only locks that are held while a process or the store is
// waited for are a run's own while it is stopped, resumed or released, and the one for adding
// and removing worktrees.
package launch

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/folders"
	"github.com/roost/roost/state/org"
)

const (
	// mostOpen bounds the runs that have not ended.
	mostOpen = 256
	// stepTimeout is how long git or the store may take over one step of a run's.
	stepTimeout = 2 * time.Minute
)

// Config is what runs need of their owner.
type Config struct {
	Agents  *agents.Store
	Folders *folders.Syncer
	Orgs    *org.Gate
	// Home is the user's home folder, and RoostHome is roost's.
	Home, RoostHome string
	// Self is the owner, which launched programs are to find in RegistryDir.
	Self        protocol.Instance
	RegistryDir string
	// Program is the path of roost itself.
	Program string
	// Environ is the owner's environment, of which a run gets a part if its caller gave none.
	Environ []string
	// Hold keeps the owner from ending of its own accord until release is called.
	Hold func() (release func())
	// Serve answers a container's calls on its socket. Stopping closes the listener.
	Serve func(net.Listener, Scope) (stop func())
	// Changed is called after a run has appeared, said something or changed its state. It must not wait.
	Changed func()
	Now     func() time.Time
	Log     *slog.Logger
}

// A Scope is what a run's processes are held to, with or without a token.
type Scope struct {
	RunID string
	// AgentUID is "" for a run of no agent's.
	AgentUID           string
	Workspace, Project string
	// Tools are all that an instance may use, and nil for any other run.
	Tools []string
	// Editable is that of [protocol.Caller].
	Editable string
}

// Runs is the runs of one owner.
type Runs struct {
	cfg     Config
	metrics *tokenMetrics

	life  context.Context //nolint:containedctx // every run ends with it
	end   context.CancelCauseFunc
	tasks sync.WaitGroup
	// worktrees is held while one is added or removed.
	worktrees sync.Mutex

	mu   sync.Mutex
	byID map[string]*run
}

var errOwnerEnded = errors.New("its owner ended")

// Open returns an owner's runs, beginning with those that the last owner left.
func Open(cfg Config) (*Runs, error) {
	rs := &Runs{cfg: cfg, byID: map[string]*run{}}
	rs.metrics = newTokenMetrics(rs.hasRow)
	rs.life, rs.end = context.WithCancelCause(context.Background())
	records, err := rs.records()
	for _, rec := range records {
		rs.adopt(rec)
	}
	rs.prune()
	return rs, err
}

// Close ends the headless runs. Those in terminals go on.
func (rs *Runs) Close() {
	rs.mu.Lock()
	rs.end(errOwnerEnded)
	rs.mu.Unlock()
	rs.tasks.Wait()
}

// add registers a run, and calls supervise on the run's goroutine.
func (rs *Runs) add(r *run, supervise func()) error {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	open := 0
	for _, other := range rs.byID {
		if !other.ended() {
			open++
		}
	}
	switch {
	case rs.life.Err() != nil:
		return protocol.Refuse(protocol.NoOwner, "this owner is ending; launch again")
	case open >= mostOpen:
		return protocol.Refuse(protocol.TooLarge, "%d runs are open, which is the most; end some with agent_stop", mostOpen)
	}
	rs.byID[r.ID] = r
	rs.cfg.Changed()
	rs.tasks.Go(func() {
		defer close(r.done)
		supervise()
	})
	if r.AgentUID != "" {
		rs.tasks.Go(func() { rs.followAgent(r) })
	}
	return nil
}

// get returns the run that has an id. [Runs.Find] takes other names.
func (rs *Runs) get(id string) (*run, error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if r := rs.byID[id]; r != nil {
		return r, nil
	}
	return nil, unknownRun(id)
}

// Output waits until one of some runs has no turn left, and returns the first such, with all the
// events that are kept. If wait passes before that, it returns the first run. For one that
// failed it returns that and the refusal.
func (rs *Runs) Output(ctx context.Context, ids []string, wait time.Duration) (view protocol.Run, err error) {
	runs := make([]*run, len(ids))
	for i, id := range ids {
		if runs[i], err = rs.get(id); err != nil {
			return view, err
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var waiting sync.WaitGroup
	for _, r := range runs {
		waiting.Go(func() {
			defer cancel()
			r.await(ctx, wait, func() bool { return r.state() != protocol.Running })
		})
	}
	waiting.Wait()
	first := max(0, slices.IndexFunc(runs, func(r *run) bool { return r.listed().State != protocol.Running }))
	view, err = runs[first].outcome()
	view.TimedOut = wait > 0 && view.State == protocol.Running
	for _, other := range slices.Delete(runs, first, first+1) {
		listed := other.listed()
		view.Others = append(view.Others, protocol.RunStatus{ID: listed.ID, State: listed.State, Agent: listed.Agent})
	}
	return view, err
}

// Scope returns a run's scope, which is zero if the run is unknown, and whether it is open.
func (rs *Runs) Scope(id string) (_ Scope, open bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if r := rs.byID[id]; r != nil {
		return r.scope(), !r.ended()
	}
	return Scope{}, false
}
