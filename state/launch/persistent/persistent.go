// Package persistent runs an agent as one long process that takes its turns as lines
// of JSON, in the form that Claude Code calls stream-json.
//
// A turn is one user message, and ends with the program's result message. The output
// is read all the while on a goroutine of its own, which ends before Run returns.
package persistent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/wake"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/process"
)

// Driver is the persistent path.
type Driver struct{}

// Run implements [driver.Driver].
func (Driver) Run(ctx context.Context, job driver.Job) error {
	if job.Session != "" {
		job.Command.Args = append(slices.Clip(job.Command.Args), "--resume="+job.Session)
	}
	p, err := job.Start(ctx, job.Command)
	if err != nil {
		return err
	}
	alive, hangUp := context.WithCancel(ctx)
	results := wake.New()
	go func() {
		defer hangUp()
		defer close(results)
		read(p, job, results)
	}()

	for prompt := range job.Turns(alive) {
		// A program may report work that it did in the background between turns.
		if len(results) > 0 {
			<-results
		}
		turn := userMessage{Type: "user"}
		turn.Message.Role, turn.Message.Content = "user", prompt
		if p.Send(turn) != nil {
			break
		}
		if _, ok := <-results; !ok {
			break
		}
	}
	if ctx.Err() == nil && alive.Err() == nil {
		_ = p.Stop() // it has closed its input, and may keep its output open for ever
	}
	for range results { // until all of the output has been read
	}
	return p.Stop()
}

type userMessage struct {
	Type    string `json:"type"`
	Message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	} `json:"message"`
}

// A message is a line of the program's output.
type message struct {
	Type, Subtype string
	Message       struct{ Content []block }
	SessionID     string `json:"session_id"`
	// These belong to a result.
	IsError bool `json:"is_error"`
	Result  string
	Errors  []string
	// These belong to a control request.
	RequestID string `json:"request_id"`
	Request   request
}

type block struct {
	Type, Text, Name string
	Input            json.RawMessage
	Content          driver.Content
}

// read turns the output into events, and signals each result.
func read(p *process.Process, job driver.Job, results wake.Signal) {
	said := "" // the agent's last words, which a result repeats
	for line, ok := p.Line(); ok; line, ok = p.Line() {
		var m message
		// A member of an unexpected type is skipped, and the rest is still of use.
		_ = json.Unmarshal(line, &m)
		// A program may report on its hooks before it has a conversation to resume.
		if m.SessionID != job.Session && m.SessionID != "" && (m.Type != "system" || m.Subtype == "init") {
			job.Session = m.SessionID
			job.Remember(job.Session)
		}
		switch m.Type {
		case "":
			job.Emit(protocol.EventOutput, string(line))
		case "assistant", "user":
			for _, b := range m.Message.Content {
				switch {
				case b.Type == "tool_use":
					job.Emit(protocol.EventTool, b.Name+" "+string(b.Input))
				case b.Type == "tool_result":
					job.Emit(protocol.EventResult, string(b.Content))
				case b.Type == "text" && m.Type == "assistant":
					said = b.Text
					job.Emit(protocol.EventMessage, said)
				}
			}
		case "control_request":
			_ = p.Send(answer(job, m.RequestID, m.Request)) // a program that is gone needs no answer
		case "result":
			if m.IsError {
				job.Emit(protocol.EventError, cmp.Or(m.Result, strings.Join(m.Errors, "; "), m.Subtype))
			} else if m.Result != said && m.Result != "" {
				job.Emit(protocol.EventMessage, m.Result)
			}
			said = ""
			results.Raise()
		}
	}
}
