package launch

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/roost/roost/protocol"
)

const (
	mostQueued = 32
	// longestTask bounds what a record keeps of a run's first prompt, and longestQueued of
	// each prompt that waits.
	longestTask   = 2000
	longestQueued = 200
	// longestSession leaves room for any program's id of a conversation.
	longestSession = 256
)

// A turn is a prompt that waits for its run.
type turn struct {
	text string
	// claim is nil, or is asked when the turn is due whether it is still needed.
	claim func() bool
}

// Offer queues a turn for an open run, with a text that may reach the run in another way first. When the
// turn is due it is taken only if claim returns true. Offer reports whether the turn is queued.
func (rs *Runs) Offer(id, text string, claim func() bool) bool {
	r, err := rs.get(id)
	return err == nil && r.enqueue(turn{text, claim}) == nil
}

func (r *run) enqueue(next turn) error {
	defer r.persist()
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.Failure != nil:
		return r.Failure
	case r.Final != "":
		return protocol.Refuse(protocol.Conflict, "the run %s has ended; start another with agent_launch", r.ID)
	case r.inTerminal():
		return protocol.Refuse(protocol.Conflict, "the run %s is in a terminal, and takes its prompts there", r.ID)
	case r.turns >= mostQueued:
		return protocol.Refuse(protocol.TooLarge, "the run %s has %d turns to go; wait for them with agent_output", r.ID, mostQueued)
	}
	if next.claim == nil {
		r.Queued = append(r.Queued, r.transcript.fit(next.text, longestQueued))
	}
	r.turns++
	r.queue <- next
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
			case next := <-r.queue:
				if ctx.Err() != nil || (next.claim == nil || next.claim()) && !r.take(next, yield) {
					return
				}
				r.update(func() { r.turns-- })
			}
		}
	}
}

// take has the driver take a turn, and reports whether that got to its end.
func (r *run) take(next turn, answer func(string) bool) bool {
	r.emit(protocol.EventPrompt, next.text)
	r.amend(func() {
		if next.claim == nil {
			r.Queued = r.Queued[1:]
		}
		r.Task = cmp.Or(r.Task, r.transcript.fit(next.text, longestTask))
		r.InTurn, r.CanResume = true, r.PerTurn || r.Session != ""
	})
	if !answer(next.text) || r.life.Err() != nil {
		return false
	}
	if r.transcript.last(protocol.EventPrompt, protocol.EventError).Kind == protocol.EventError {
		r.emit(protocol.EventEnd, "the turn is over, and had an error")
	} else {
		r.emit(protocol.EventEnd, "the turn is over")
	}
	r.amend(func() { r.InTurn = false })
	return true
}

// remember is the run's [driver.Job.Remember].
func (r *run) remember(session string) {
	if session != "" && len(session) <= longestSession && !strings.ContainsRune(session, 0) {
		r.amend(func() { r.Session, r.CanResume = session, true })
	}
}

// finish ends the run, as a failure unless that is nil. Its events say what that cut short.
func (r *run) finish(failure *protocol.Refusal) {
	r.stop(nil)
	if failure != nil {
		r.emit(protocol.EventError, failure.Message)
	}
	r.amend(func() {
		if r.InTurn && failure != nil {
			r.emit(protocol.EventEnd, "the turn failed")
		} else if r.InTurn {
			r.emit(protocol.EventEnd, "the turn was cut short")
		}
		for _, text := range r.Queued {
			r.emit(protocol.EventNotice, "this prompt was still waiting, and is dropped: "+text)
		}
		r.Final, r.Failure, r.Ended, r.InTurn, r.Queued = protocol.Stopped, failure, r.now(), false, nil
		if failure != nil {
			r.Final = protocol.Failed
		}
	})
}
