package launch

import (
	"context"
	"errors"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roost/roost/protocol"
)

const mostQueued = 32

var errStopped = errors.New("it was stopped")

// A run is one launch of a program.
type run struct {
	// The record does not change once the run is listed.
	record

	life context.Context //nolint:containedctx // its processes end with it
	stop context.CancelCauseFunc
	// done is closed when the run's goroutine has ended.
	done  chan struct{}
	queue chan string
	// detachMemory syncs its memory folder for the last time.
	detachMemory func()
	// announce is [Config.Changed].
	announce func()

	// releasing is held during an attempt to release it.
	releasing sync.Mutex
	released  atomic.Bool

	mu         sync.Mutex
	transcript transcript
	// turns counts the prompts that are queued or being answered.
	turns int
	// started is set once it has had a process, and listening once it takes prompts.
	started, listening bool
	// final is "" until it has ended.
	final   protocol.RunState
	failure *protocol.Refusal
	// changed is closed and replaced when anything but the transcript changes.
	changed chan struct{}
}

func (rs *Runs) newRun(rec record) *run {
	r := &run{record: rec, done: make(chan struct{}), queue: make(chan string, mostQueued), changed: make(chan struct{}), detachMemory: func() {}, announce: rs.cfg.Changed}
	r.life, r.stop = context.WithCancelCause(rs.life)
	return r
}

// update makes a change, and wakes the callers of await.
func (r *run) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	close(r.changed)
	r.changed = make(chan struct{})
	r.announce()
}

// await returns once holds is true, or after the limit. It calls holds with mu held.
func (r *run) await(ctx context.Context, limit time.Duration, holds func() bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for ctx.Err() == nil {
		r.mu.Lock()
		held, changed := holds(), r.changed
		r.mu.Unlock()
		if held {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// state must be called with mu held.
func (r *run) state() protocol.RunState {
	switch {
	case r.final != "":
		return r.final
	case r.turns > 0 || !r.listening: // as one in a terminal never is
		return protocol.Running
	default:
		return protocol.Idle
	}
}

func (r *run) ended() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.final != ""
}

func (r *run) busy() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.turns > 0
}

func (r *run) emit(kind protocol.EventKind, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.transcript.add(kind, text)
	r.announce()
}

func (r *run) prompt(text string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.failure != nil:
		return r.failure
	case r.final != "":
		return protocol.Refuse(protocol.Conflict, "the run %s has ended; start another with agent_launch", r.ID)
	case r.inTerminal():
		return protocol.Refuse(protocol.Conflict, "the run %s is in a terminal, and takes its prompts there", r.ID)
	case r.turns >= mostQueued:
		return protocol.Refuse(protocol.TooLarge, "the run %s has %d turns to go; wait for them with agent_output", r.ID, mostQueued)
	}
	r.turns++
	r.queue <- text
	r.announce()
	return nil
}

// prompts is the run's [driver.Job.Prompts].
func (r *run) prompts(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		r.update(func() { r.listening = true })
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case text := <-r.queue:
				if !yield(text) {
					return
				}
				r.update(func() { r.turns-- })
			}
		}
	}
}

// finish ends the run, as a failure unless that is nil.
func (r *run) finish(failure *protocol.Refusal) {
	r.stop(nil)
	r.update(func() {
		r.final = protocol.Stopped
		if failure != nil {
			r.final, r.failure = protocol.Failed, failure
			r.transcript.add(protocol.EventError, failure.Message)
		}
	})
}

func (r *run) view() protocol.Run {
	view, _ := r.outcome()
	return view
}

// outcome returns the run as it is now, and its failure if it has one.
func (r *run) outcome() (protocol.Run, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	view := protocol.Run{ID: r.ID, State: r.state(), Agent: r.Agent, Provider: r.Provider, Workspace: r.Workspace}
	view.Events, view.Dropped = r.transcript.kept()
	view.Total = view.Dropped + len(view.Events)
	if r.Worktree != nil {
		view.Branch = r.Worktree.Branch
	}
	if r.failure != nil {
		return view, r.failure
	}
	return view, nil
}
