// Package appserver runs an agent through `codex app-server`.
//
// A run is one thread. The program's sandbox holds it to the bundle's permissions, so
// whatever it asks approval for is more than those, and is declined. Messages are
// handled in order on the connection's goroutine while a turn waits on the driver's.
package appserver

import (
	"cmp"
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/wake"
	"github.com/roost/roost/state/launch/codex"
	"github.com/roost/roost/state/launch/driver"
)

// Driver is the app_server path.
type Driver struct{}

// Run implements [driver.Driver].
func (Driver) Run(ctx context.Context, job driver.Job) error {
	return driver.Converse(ctx, job, &conversation{job: job, completed: wake.New()})
}

type conversation struct {
	job       driver.Job
	thread    atomic.Value // the id, a string
	completed wake.Signal
}

// An object is JSON in the shape that the program defines.
type object = map[string]any

func (c *conversation) Open(ctx context.Context, peer driver.Peer) error {
	if err := peer.Ask(ctx, "initialize", object{"clientInfo": object{"name": "roost", "version": "1"}}, nil); err != nil {
		return err
	}
	if err := peer.Notify(ctx, "initialized", nil); err != nil {
		return err
	}
	// The thread works in the process's folder. Naming that here would also make Codex
	// trust it, and so start the MCP servers that the repository configures.
	var started struct{ Thread struct{ ID string } }
	method, params := "thread/start", object{}
	if c.job.Session != "" {
		method, params = "thread/resume", object{"threadId": c.job.Session}
	}
	err := peer.Ask(ctx, method, params, &started)
	c.thread.Store(started.Thread.ID)
	return err
}

func (c *conversation) Turn(ctx context.Context, peer driver.Peer, prompt string) error {
	turn := object{"threadId": c.thread.Load(), "input": []object{{"type": "text", "text": prompt}}}
	if err := peer.Ask(ctx, "turn/start", turn, nil); err != nil {
		return err
	}
	c.job.Remember(c.thread.Load().(string)) // a thread with no turn is not saved
	select {
	case <-c.completed:
	case <-peer.DisconnectNotify(): // which the end of ctx brings about
		if len(c.completed) == 0 {
			return jsonrpc2.ErrClosed
		}
	}
	return nil
}

func (c *conversation) Handle(method string, params json.RawMessage) (any, error) {
	var m struct {
		ThreadID                 string
		Item                     codex.Item
		Turn                     struct{ Error codex.Fault }
		Command, Reason, Message string
	}
	_ = json.Unmarshal(params, &m) // each method has only some of these
	deny := func(what string) { c.job.Emit(protocol.EventDenied, what+codex.BeyondSandbox) }
	switch method {
	case "item/started":
		m.Item.Started(c.job)
	case "item/completed":
		m.Item.Completed(c.job)
	case "turn/completed":
		c.complete(m.ThreadID, m.Turn.Error)
	case "item/commandExecution/requestApproval":
		deny(cmp.Or(m.Command, m.Reason))
		return object{"decision": "decline"}, nil
	case "item/fileChange/requestApproval":
		deny("edit files")
		return object{"decision": "decline"}, nil
	case "item/permissions/requestApproval":
		deny(cmp.Or(m.Reason, "more permissions"))
		return object{"permissions": object{}, "scope": "turn"}, nil
	case "mcpServer/elicitation/request":
		deny(m.Message)
		return object{"action": "decline"}, nil
	default:
		return nil, driver.Unsupported(method)
	}
	return nil, nil
}

func (c *conversation) complete(thread string, fault codex.Fault) {
	if thread != "" && thread != c.thread.Load() {
		return // the turn of an agent that this one started
	}
	if fault.Message != "" {
		c.job.Emit(protocol.EventError, fault.Message)
	}
	c.completed.Raise()
}
