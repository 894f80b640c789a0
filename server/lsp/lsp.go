// Package lsp presents the tools to an editor, as a server of the Language Server
// Protocol 3.17.
//
// It computes nothing about code. Each request is one tool call to the owner of a
// workspace folder, and all that it keeps is what the editor told it: the folders and the
// texts of the open documents. So an owner's restart loses nothing. Columns are always in
// UTF-16, the one encoding that every editor must take.
//
// Notifications are handled in order on the goroutine that reads, and never wait for an
// owner. Each request has a goroutine of its own, and one more publishes the marks, which
// are the notes and overlaps that an editor shows as code lenses and diagnostics.
package lsp

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
)

// Config describes a language server.
type Config struct {
	Handler mcpserver.Handler
	Attach  attach.Config
	// Dir is the canonical folder to serve if the editor names none, or with Fixed in
	// place of those that it names.
	Dir   string
	Fixed bool
}

// ErrNoShutdown is the end of a session that the editor did not shut down first.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

// Serve answers an editor until it sends exit or hangs up.
func Serve(ctx context.Context, cfg Config, in io.Reader, out io.Writer) error {
	cfg.Attach.Format = protocol.Both
	life, end := context.WithCancel(ctx)
	defer end()
	s := newSession(life, cfg)
	<-jsonrpc2.NewConn(ctx, newStream(in, out), s).DisconnectNotify()

	// An owner that is being started gets a moment to appear, so that whatever is run
	// next, such as `roost stop`, finds it.
	defer time.AfterFunc(500*time.Millisecond, end).Stop()
	s.connecting.Wait()
	if s.phase.Load() == shutDown {
		return nil
	}
	return ErrNoShutdown
}
