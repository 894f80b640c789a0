package tools

import (
	"context"
	"fmt"

	"github.com/roost/roost/protocol"
)

func agentDeleteTool() Tool {
	return Tool{
		Name:        "agent_delete",
		Description: "Delete an agent, its bundle and its claims on memory folders, stop its runs and revoke its tokens. Its name is free again, and brings nothing with it.",
		Example:     "roost agent delete ada",
		Writes:      true,
		Retries:     true,
		handler:     handle(agentDelete, deletedAgentText),
	}
}

func agentDelete(ctx context.Context, req request, args anAgent) (protocol.Agent, error) {
	// What it has just written to its memory can be recorded, and so purged, only while it exists.
	if agent, err := req.Agents.Resolve(ctx, args.Agent); err == nil {
		req.Runs.StopAgent(agent.UID)
		req.Folders.CatchUp(ctx, agent.UID, "")
	}
	deleted, err := req.Agents.Delete(ctx, req.Caller.WriteKey, args.Agent)
	if err == nil {
		req.Runs.StopAgent(deleted.UID) // any that started meanwhile
		req.Folders.Drop(ctx, deleted.UID)
	}
	return deleted, err
}

func deletedAgentText(a protocol.Agent) string {
	return fmt.Sprintf("deleted %s, uid %s", a.Name, a.UID)
}
