package owner

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/bug"
	"github.com/roost/roost/tools"
)

// run runs a tool. Every transport ends here.
func (o *Owner) run(ctx context.Context, from requester, tool tools.Tool, arguments json.RawMessage) (outcome mcpserver.Outcome) {
	// Many clients share this process, and one bad call must not end it.
	var panicked error
	defer func() {
		if panicked != nil {
			outcome = mcpserver.Refusal(protocol.Refuse(protocol.Internal, "%s failed on %v; the owner's log has the details", tool.Name, panicked))
		}
	}()
	defer bug.Recover(&panicked)
	if tool.Writes && o.cfg.ReadOnly {
		return mcpserver.Refusal(readOnly(tool.Name))
	}
	result, err := tool.Call(ctx, &o.env, o.caller(from), arguments)
	return mcpserver.Shape(result, err, from.format)
}

func readOnly(what string) error {
	return protocol.Refuse(protocol.ReadOnly, "%s may write, and this owner was started with --read-only; ask one that was not", what)
}

// caller completes what a requester said of itself, once the roots are up to date.
func (o *Owner) caller(from requester) protocol.Caller {
	from.Client = protocol.ClientName(from.Client)
	roots := o.env.Roots.Sync()
	if from.Workspace == "" {
		from.Workspace = o.env.Self.WorkspaceRoot
	}
	if from.Workspace == "" {
		from.Workspace = o.cfg.Home // which is no workspace, and is refused as such
		if resolved := roots.Resolved(); len(resolved) == 1 {
			from.Workspace = resolved[0]
		}
	}
	return from.Caller
}

// answer returns the reply to a call, and passes its progress to notify.
func (o *Owner) answer(ctx context.Context, from requester, call mcpserver.Call, notify func([]byte)) []byte {
	ctx, stop := mcpserver.WithProgress(ctx, call.Params.Meta.ProgressToken, func(p mcpserver.Progress) { notify(p.Notification()) })
	defer stop()
	from.Client = cmp.Or(call.Client, from.Client)
	return o.cfg.MCP.Reply(call, o.runCall(ctx, from, call))
}

func (o *Owner) runCall(ctx context.Context, from requester, call mcpserver.Call) mcpserver.Outcome {
	from.KeepsNews = call.Params.Meta.KeepsNews
	if call.AsksForResources() { // which a client does by itself, where its model would miss the news
		from.format, from.KeepsNews = call.ResourceFormat(), true
	}
	return o.run(ctx, from, call.Tool, call.Params.Arguments)
}
