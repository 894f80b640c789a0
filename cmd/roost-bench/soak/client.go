package soak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// A client is one bridge. It serves one goroutine.
type client struct {
	session *mcp.Client
	stream  process.Stream
	// timeout is the time after which a call counts as hung.
	timeout time.Duration
}

func (s *soak) connect(ctx context.Context, sandbox work.Sandbox) (c *client, err error) {
	c = &client{timeout: s.faultDuration() + time.Minute}
	if c.stream, err = s.roost.ServeJSON(sandbox).Start(ctx, sandbox.Stderr); err != nil {
		return nil, err
	}
	c.session, err = mcp.Connect(c.stream, sandbox.Checkout)
	return c, err
}

// ask calls a tool, and stores its result in answer. A refusal is a [protocol.Refusal].
func (c *client) ask(tool string, arguments mcp.Object, answer any) error {
	hung := time.AfterFunc(c.timeout, func() { _ = c.stream.Close() })
	result, err := c.session.Call(mcp.Call{Tool: tool, Arguments: arguments})
	switch {
	case !hung.Stop():
		return fmt.Errorf("%s had no answer in %s", tool, c.timeout)
	case err != nil:
		return err
	case result.Refused:
		refusal := &protocol.Refusal{Message: result.Text}
		_ = json.Unmarshal(result.Structured, refusal) // an error of the protocol has only its text
		return fmt.Errorf("%s %.200v: %w", tool, arguments, refusal)
	}
	return json.Unmarshal(result.Structured, answer)
}

// owner returns the pid of the owner that answers, which the call starts if need be.
func (c *client) owner() (int, error) {
	var status protocol.Status
	err := c.ask("status", nil, &status)
	return int(status.Owner.PID), err
}

// kill ends the bridge with no warning.
func (c *client) kill() error {
	err := syscall.Kill(c.stream.PID, syscall.SIGKILL)
	if err == nil {
		_, err = syscall.Wait4(c.stream.PID, nil, 0, nil)
	}
	return errors.Join(err, c.stream.Close())
}

func refused(err error) bool {
	_, ok := errors.AsType[*protocol.Refusal](err)
	return ok
}
