package mcpserver

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roost/roost/protocol"
)

// A Progress is the params of a progress notification, in the form that mcp-go takes.
type Progress map[string]any

// Notification returns the message that carries p.
func (p Progress) Notification() []byte {
	return encode(map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "method": mcp.MethodNotificationProgress, "params": p})
}

// WithProgress passes a call's reports to notify, one at a time, until stop returns.
// A client that sent no token gets none.
func WithProgress(ctx context.Context, token json.RawMessage, notify func(Progress)) (_ context.Context, stop func()) {
	if len(token) == 0 || string(token) == "null" {
		return ctx, func() {}
	}
	var (
		mu      sync.Mutex
		stopped bool
		last    int
	)
	ctx = protocol.WithProgress(ctx, func(report protocol.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if stopped {
			return
		}
		// MCP wants a number that always rises, while each phase of the work counts
		// from zero. The work that is left stays true.
		last = max(last+1, report.Done)
		progress := Progress{"progressToken": token, "progress": last, "message": report.Message}
		if report.Total > 0 {
			progress["total"] = last + max(report.Total-report.Done, 0)
		}
		notify(progress)
	})
	return ctx, func() {
		mu.Lock()
		defer mu.Unlock()
		stopped = true
	}
}
