package main

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
)

// bridge serves a client on stdio by relaying to its owner.
func bridge(ctx context.Context, s settings, f mcpserver.Handler) error {
	// A bridge only moves bytes. On one thread no message waits for another to wake.
	runtime.GOMAXPROCS(1)
	// There is a bridge per client, so once the first answers are out it gives back
	// what starting up took, and keeps its heap small.
	shrink := time.AfterFunc(250*time.Millisecond, func() {
		debug.SetGCPercent(25)
		debug.FreeOSMemory()
	})
	defer shrink.Stop()

	backend := attach.NewBridge(ctx, s.Config)
	defer backend.Close()
	if s.Attach != "" {
		if err := backend.Check(s.workspace); err != nil {
			return err
		}
	}
	client, restore := s.client()
	defer restore()
	f.Trust = s.Credentials.Claim()
	if s.Socket != "" && f.Trust == protocol.AsUser {
		f.Trust = protocol.AsUnproven // nobody is the user at a socket
	}
	return f.Serve(ctx, client, backend)
}

// client returns the MCP client on standard input and output.
func (s settings) client() (_ mcpserver.Client, restore func()) {
	return mcpserver.Client{Dir: s.workspace, Fixed: s.fixed, Home: s.Home}.OnStdio()
}
