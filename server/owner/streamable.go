package owner

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

type requesterKey struct{}

// streamableHandler serves MCP's Streamable HTTP transport in full. It keeps no sessions,
// so a client loses nothing when the owner restarts.
func (o *Owner) streamableHandler(trust protocol.Trust) http.Handler {
	f := o.mcpHandler(trust)
	f.Limit = func(ctx context.Context) []string { return ctx.Value(requesterKey{}).(requester).Tools }
	mcpServer := f.Server()
	for _, tool := range o.cfg.MCP.Tools {
		mcpServer.AddTool(mcpserver.Describe(tool), o.streamableTool(mcpServer, tool))
	}
	f.AddNotes(mcpServer, func(ctx context.Context, call mcpserver.Call) mcpserver.Outcome {
		return o.runCall(ctx, ctx.Value(requesterKey{}).(requester), call)
	})
	return withBatches(mcpServer, server.NewStreamableHTTPServer(mcpServer,
		server.WithStateLess(true), server.WithDisableStreaming(true),
		server.WithMaxRequestBodyBytes(mcpserver.LargestMessage), server.WithStreamableHTTPLogger(o.cfg.Log)))
}

func (o *Owner) streamableTool(mcpServer *server.MCPServer, tool tools.Tool) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		// Both were decoded from JSON, so they encode.
		arguments, _ := json.Marshal(request.GetRawArguments())
		from := ctx.Value(requesterKey{}).(requester)
		var token json.RawMessage
		if meta := request.Params.Meta; meta != nil {
			token, _ = json.Marshal(meta.ProgressToken)
			if client := meta.ClientInfo(); client != nil {
				from.Client = client.Name
			}
		}
		reporting, stop := mcpserver.WithProgress(ctx, token, func(p mcpserver.Progress) {
			// Progress that a slow client has no room for is dropped.
			_ = mcpServer.SendNotificationToClient(ctx, string(mcp.MethodNotificationProgress), p)
		})
		defer stop()
		return o.run(reporting, from, tool, arguments).Result(), nil
	}
}
