package contestant

import (
	"context"
	"errors"
	"fmt"

	"github.com/roost/roost/cmd/roost-bench/lsp"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// A goplsDaemon has one LSP session for each checkout, and attaches MCP clients to those.
// The sessions share one cache. It watches no files, so it is not asked about edits.
type goplsDaemon struct {
	gopls                  Gopls
	lspAddress, mcpAddress string
	// sessions has each checkout's number. The daemon counts from 1.
	sessions map[string]int
}

// Share implements Sharer. The daemon that -remote=auto starts takes no MCP clients, so
// this starts the same one with -mcp.listen.
func (g Gopls) Share(ctx context.Context, sandbox work.Sandbox) (Connector, error) {
	lspAddress, lspErr := process.FreeAddress(ctx)
	mcpAddress, mcpErr := process.FreeAddress(ctx)
	if err := errors.Join(lspErr, mcpErr); err != nil {
		return nil, err
	}
	if _, err := g.command(sandbox, "serve", "-listen="+lspAddress, "-mcp.listen="+mcpAddress).Start(ctx, sandbox.Stderr); err != nil {
		return nil, err
	}
	d := &goplsDaemon{g, lspAddress, mcpAddress, map[string]int{}}
	// Only the MCP port is tried, since a connection to the other would count as a session.
	return d.connect, process.AwaitListener(ctx, mcpAddress)
}

// connect opens the checkout's session if it has none. That lasts as long as this first client.
func (d *goplsDaemon) connect(ctx context.Context, sandbox work.Sandbox) (*mcp.Client, error) {
	if d.sessions[sandbox.Checkout] == 0 {
		if _, err := lsp.Start(ctx, sandbox, d.gopls.command(sandbox, "-remote="+d.lspAddress, "serve"), nil); err != nil {
			return nil, err
		}
		d.sessions[sandbox.Checkout] = len(d.sessions) + 1
	}
	return mcp.ConnectSSE(ctx, fmt.Sprintf("http://%s/sessions/%d", d.mcpAddress, d.sessions[sandbox.Checkout]), sandbox.Checkout)
}
