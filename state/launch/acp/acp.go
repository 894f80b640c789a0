// Package acp runs an agent through the Agent Client Protocol.
//
// A run is one session. roost offers the program no files and no terminal, so all that
// it can ask for is permission. Messages are handled in order on the connection's
// goroutine while a turn waits on the driver's.
//
// The protocol's Go SDK is not used. It hangs up on a program that gets a thousand
// notifications ahead, and it builds tables at the start of every roost process.
package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/process"
)

const (
	protocolVersion = 1
	// longestMessage is the size at which a message is passed on though it has not ended.
	longestMessage = 8 << 10
)

// An object is JSON in the shape that the protocol defines.
type object = map[string]any

// Driver is the acp path.
type Driver struct{}

// Run implements [driver.Driver].
func (Driver) Run(ctx context.Context, job driver.Job) error {
	return driver.Converse(ctx, job, newConversation(job))
}

func newConversation(job driver.Job) *conversation {
	return &conversation{job: job, calls: map[string]toolCall{}}
}

type conversation struct {
	job     driver.Job
	session string
	// loadable is set if the program can take up a session again. It then replays the session,
	// and replaying is set until the next turn.
	loadable  bool
	replaying atomic.Bool

	mu sync.Mutex
	// saying gathers the chunks of a message, which may be a word each.
	saying strings.Builder
	// calls are those of this turn that have not ended, by id.
	calls map[string]toolCall
}

func (c *conversation) Open(ctx context.Context, peer driver.Peer) error {
	var agreed struct {
		ProtocolVersion   int
		AgentCapabilities struct{ LoadSession bool }
	}
	if err := peer.Ask(ctx, "initialize", object{"protocolVersion": protocolVersion, "clientCapabilities": object{}}, &agreed); err != nil {
		return err
	}
	if agreed.ProtocolVersion != protocolVersion {
		return fmt.Errorf("it speaks version %d of the Agent Client Protocol, and roost speaks %d", agreed.ProtocolVersion, protocolVersion)
	}
	var env []object
	for _, name := range c.job.Server.Variables {
		env = append(env, object{"name": name, "value": process.Getenv(c.job.Command.Env, name)})
	}
	server := object{"name": driver.ServerName, "command": c.job.Server.Command, "args": c.job.Server.Args, "env": env}
	params := object{"cwd": c.job.Command.Dir, "mcpServers": []object{server}}
	c.loadable = agreed.AgentCapabilities.LoadSession
	if c.session = c.job.Session; c.session != "" {
		c.replaying.Store(true)
		params["sessionId"] = c.session
		return peer.Ask(ctx, "session/load", params, nil)
	}
	var opened struct{ SessionID string }
	err := peer.Ask(ctx, "session/new", params, &opened)
	c.session = opened.SessionID
	return err
}

func (c *conversation) Turn(ctx context.Context, peer driver.Peer, prompt string) error {
	if c.replaying.Store(false); c.loadable {
		c.job.Remember(c.session)
	}
	var ended struct{ StopReason string }
	err := peer.Ask(ctx, "session/prompt", object{"sessionId": c.session, "prompt": []object{{"type": "text", "text": prompt}}}, &ended)
	c.say("", true)
	c.mu.Lock()
	clear(c.calls)
	c.mu.Unlock()
	if err == nil && ended.StopReason != "end_turn" {
		c.job.Emit(protocol.EventError, "the turn ended early: "+ended.StopReason)
	}
	return err
}

// say adds a chunk to the agent's message, and records the message if it is over.
func (c *conversation) say(chunk string, over bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.saying.WriteString(chunk)
	text := c.saying.String()
	if text == "" || !over && len(text) < longestMessage {
		return
	}
	c.saying.Reset()
	// A word is kept whole if it can be, since half a token would not be blanked out.
	if end := strings.LastIndexAny(text, " \n") + 1; !over && len(text)-end < longestMessage/2 {
		c.saying.WriteString(text[end:])
		text = text[:end]
	}
	c.job.Emit(protocol.EventMessage, text)
}

// A toolCall is what roost reads of a call, whether it is announced, updated or asked for.
type toolCall struct {
	ToolCallID, Title, Kind, Status string
	Content                         []struct{ Content struct{ Text string } }
}

func (t toolCall) ended() bool { return t.Status == "completed" || t.Status == "failed" }

// complete returns all that is known of a call. An update or a request for permission
// need only have the call's id and what has changed.
func (c *conversation) complete(call toolCall) toolCall {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.calls[call.ToolCallID]
	call.Title, call.Kind = cmp.Or(call.Title, known.Title), cmp.Or(call.Kind, known.Kind)
	if call.Content == nil {
		call.Content = known.Content
	}
	if call.ended() || call.ToolCallID == "" {
		delete(c.calls, call.ToolCallID)
	} else {
		c.calls[call.ToolCallID] = call
	}
	return call
}

func (c *conversation) Handle(method string, params json.RawMessage) (any, error) {
	switch method {
	case "session/update":
		if !c.replaying.Load() {
			c.update(params)
		}
		return nil, nil
	case "session/request_permission":
		return c.decide(params)
	default:
		return nil, driver.Unsupported(method)
	}
}

func (c *conversation) update(params json.RawMessage) {
	var chunk struct {
		Update struct {
			SessionUpdate string
			Content       struct{ Text string }
		}
	}
	_ = json.Unmarshal(params, &chunk) // the content of a tool call is a list, and is skipped
	switch kind := chunk.Update.SessionUpdate; kind {
	case "agent_message_chunk":
		c.say(chunk.Update.Content.Text, false)
	case "tool_call", "tool_call_update":
		var about struct{ Update toolCall }
		_ = json.Unmarshal(params, &about)
		call := c.complete(about.Update)
		c.say("", true)
		if kind == "tool_call" {
			c.job.Emit(protocol.EventTool, call.Title)
		}
		if call.ended() {
			c.job.Emit(protocol.EventResult, call.outcome())
		}
	}
}

func (t toolCall) outcome() string {
	var texts []string
	for _, part := range t.Content {
		if part.Content.Text != "" {
			texts = append(texts, part.Content.Text)
		}
	}
	if len(texts) == 0 {
		return t.Status
	}
	return strings.Join(texts, "\n")
}

// decide grants or denies one call, never all of its kind, which the program would
// remember beyond this run.
func (c *conversation) decide(params json.RawMessage) (any, error) {
	var request struct {
		ToolCall toolCall
		Options  []struct{ Kind, OptionID string }
	}
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, err
	}
	c.say("", true)
	choice := "reject_once"
	if call := c.complete(request.ToolCall); c.job.Permit(needs(call.Kind), call.Title) {
		choice = "allow_once"
	}
	for _, option := range request.Options {
		if option.Kind == choice {
			return object{"outcome": object{"outcome": "selected", "optionId": option.OptionID}}, nil
		}
	}
	return object{"outcome": object{"outcome": "cancelled"}}, nil
}

// needs returns the permission for a kind of call. Programs read their workspace
// without asking, so a request to read is for something outside it.
func needs(kind string) protocol.Permission {
	switch kind {
	case "edit", "delete", "move":
		return protocol.PermitEdit
	case "execute":
		return protocol.PermitShell
	case "fetch":
		return protocol.PermitNetwork
	default:
		return ""
	}
}
