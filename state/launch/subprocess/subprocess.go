// Package subprocess runs an agent as one process per turn, which gets the prompt on
// its input and then the end of input.
//
// Each line of output is an event. A program that speaks as `codex exec --json` does
// announces a thread first: its lines are then decoded, and the next turn resumes that
// thread. Turns run one after another on the caller's goroutine.
package subprocess

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/codex"
	"github.com/roost/roost/state/launch/driver"
)

// Driver is the subprocess path.
type Driver struct{}

// Run implements [driver.Driver].
func (Driver) Run(ctx context.Context, job driver.Job) error {
	s := session{job: job, thread: job.Session}
	for prompt := range job.Prompts(ctx) {
		if err := s.turn(ctx, prompt); err != nil {
			return err
		}
	}
	return nil
}

type session struct {
	job driver.Job
	// thread is what the program remembers earlier turns by, if it does.
	thread string
	// explained is set once the program has said why the turn failed.
	explained bool
}

func (s *session) turn(ctx context.Context, prompt string) error {
	command := s.job.Command
	if s.thread == "" {
		prompt = s.job.WithPreamble(prompt)
	} else {
		command.Args = slices.Concat(command.Args, []string{"resume", "--", s.thread, "-"})
	}
	p, err := s.job.Start(ctx, command)
	if err != nil {
		return err
	}
	var writing sync.WaitGroup
	defer writing.Wait()
	writing.Go(func() {
		_, _ = io.WriteString(p, prompt) // a program need not read it
		p.CloseInput()
	})

	s.explained = false
	for line, ok := p.Line(); ok; line, ok = p.Line() {
		s.read(line)
	}
	// A turn that the model's service refused leaves the thread fit to be resumed.
	if exit := p.Wait(); !exit.Success && !s.explained {
		return exit
	}
	return nil
}

func (s *session) read(line []byte) {
	var event struct {
		Type     string
		ThreadID string `json:"thread_id"`
		Item     codex.Item
		Error    codex.Fault
	}
	_ = json.Unmarshal(line, &event) // any other line has no type
	switch {
	case event.Type == "thread.started" && event.ThreadID != "":
		s.thread = event.ThreadID
		s.job.Remember(s.thread)
	case event.Type == "" || s.thread == "":
		s.job.Emit(protocol.EventOutput, string(line))
	case event.Type == "item.started":
		event.Item.Started(s.job)
	case event.Type == "item.completed" && event.Item.Rejected(s.job):
		s.job.Emit(protocol.EventDenied, event.Item.Action()+codex.BeyondSandbox)
	case event.Type == "item.completed":
		event.Item.Completed(s.job)
	case event.Type == "turn.failed":
		s.explained = true
		s.job.Emit(protocol.EventError, event.Error.Message)
	}
}
