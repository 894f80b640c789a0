// Package owner runs a roost owner as a child process, with no bridge in between, so
// that a benchmark can time it, stop it and start it again on the same cache.
//
// An Owner serves one goroutine. Only CPU and Interrupt may be called from others.
package owner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// An Owner is one running `roost --stdio`, and the client that talks to it.
type Owner struct {
	*mcp.Client
	stream process.Stream
}

// Start runs an owner for the sandbox's checkout. All that it stores is under the sandbox's
// home, where a later owner finds it.
func Start(ctx context.Context, roost string, sandbox work.Sandbox) (*Owner, error) {
	home := filepath.Join(sandbox.Home, ".roost")
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	args := []string{roost, "--stdio", "--json", "--tools", "all", "--runtime-dir", filepath.Join(home, "runtime")}
	stream, err := sandbox.Command(args, "ROOST_HOME="+home).Start(ctx, sandbox.Stderr)
	if err != nil {
		return nil, err
	}
	client, err := mcp.Connect(stream, sandbox.Checkout)
	return &Owner{client, stream}, err
}

// Settle returns once the owner has no background work left. It asks seldom, since
// each answer adds to the owner's processor time.
func (o *Owner) Settle(ctx context.Context) error {
	for pause := 50 * time.Millisecond; ; pause += pause / 4 {
		var status protocol.Status
		if err := o.Decode(mcp.Call{Tool: "status"}, &status); err != nil || status.Settled {
			return err
		}
		if err := process.Pause(ctx, pause); err != nil {
			return err
		}
	}
}

// CPU is the processor time that the owner has used, in user and kernel mode.
func (o *Owner) CPU() time.Duration { return process.CPU(o.stream.PID) }

// Interrupt makes the call under way fail, and every later one.
func (o *Owner) Interrupt() { _ = o.stream.Close() }

// Stop lets the owner save its cache and exit, and waits until it has.
func (o *Owner) Stop() error {
	o.Interrupt()
	_, err := syscall.Wait4(o.stream.PID, nil, 0, nil)
	return err
}

// Kill ends the owner at once.
func (o *Owner) Kill() error {
	return errors.Join(syscall.Kill(o.stream.PID, syscall.SIGKILL), o.Stop())
}
