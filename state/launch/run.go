package launch

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/roost/roost/protocol"
)

var errStopped = errors.New("it was stopped")

// A run is one launch of a program. When it is resumed, another with the same id takes its place.
type run struct {
	// The record does not change once the run is listed.
	record
	transcript transcript

	life context.Context //nolint:containedctx // its processes end with it
	stop context.CancelCauseFunc
	// done is closed when the run's goroutine has ended.
	done  chan struct{}
	queue chan turn
	// detachMemory syncs its memory folder for the last time.
	detachMemory func()
	// announce and now are [Config.Changed] and [Config.Now].
	announce func()
	now      func() time.Time

	// held is held by a call that stops or resumes it.
	held sync.Mutex
	// releasing is held during an attempt to release it, and guards succeeded, which is set
	// once its worktree and its id are another run's.
	releasing sync.Mutex
	succeeded bool
	released  atomic.Bool
	// saving guards the path of its file, which is "" once that is not its own, and the content.
	saving sync.Mutex
	file   string
	saved  []byte

	mu sync.Mutex
	progress
	// turns counts the prompts that are queued or being answered.
	turns int
	// started is set once it has had a process, and listening once it takes prompts.
	started, listening bool
	// changed is closed and replaced when anything but the transcript changes.
	changed chan struct{}
}

func (rs *Runs) newRun(rec record) *run {
	r := &run{
		record: rec, file: rs.recordFile(rec.ID), done: make(chan struct{}), queue: make(chan turn, mostQueued), changed: make(chan struct{}),
		detachMemory: func() {}, announce: rs.cfg.Changed, now: rs.cfg.Now,
	}
	r.transcript.file = filepath.Join(rs.recordsDir(), rec.ID+".events")
	r.transcript.warn = func(err error) {
		rs.cfg.Log.Warn("the next owner will not know all of a run", "run", rec.ID, "error", err)
	}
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

// amend is [run.update] for a change to its progress.
func (r *run) amend(change func()) {
	r.update(change)
	r.persist()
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
	case r.Final != "":
		return r.Final
	case r.turns > 0 || !r.listening: // as one in a terminal never is
		return protocol.Running
	default:
		return protocol.Idle
	}
}

// resumable must be called with mu held.
func (r *run) resumable() bool { return r.Final != "" && r.CanResume }

func (r *run) ended() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Final != ""
}

func (r *run) busy() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.turns > 0
}

func (r *run) endedAt() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Ended
}

func (r *run) emit(kind protocol.EventKind, text string) {
	r.transcript.add(kind, text)
	r.announce()
}

func (r *run) view() protocol.Run {
	view, _ := r.outcome()
	return view
}

// outcome returns the run as it is now, and its failure if it has one. The events are read
// last, so they have all that led to the state.
func (r *run) outcome() (view protocol.Run, failure error) {
	r.mu.Lock()
	view = protocol.Run{
		ID: r.ID, State: r.state(), Agent: cmp.Or(r.Renamed, r.Agent), Provider: r.Provider, Workspace: r.Workspace, Resumable: r.resumable(),
		Queued: slices.Clone(r.Queued),
	}
	if r.Failure != nil && view.Resumable {
		failure = protocol.Refuse(r.Failure.Code, "%s\nagent_prompt gives the run %s another turn", r.Failure.Message, r.ID)
	} else if r.Failure != nil {
		failure = r.Failure
	}
	r.mu.Unlock()
	view.Events, view.Dropped = r.transcript.kept()
	view.Total = view.Dropped + len(view.Events)
	if r.Worktree != nil {
		view.Branch = r.Worktree.Branch
	}
	return view, failure
}
