package tools

import (
	"context"
	"fmt"

	"github.com/roost/roost/protocol"
)

type agentRenameArguments struct {
	anAgent
	Name string `json:"name" arg:"required" doc:"The new name, which no other agent has."`
}

func agentRenameTool() Tool {
	return Tool{
		Name:        "agent_rename",
		Description: "Give an agent another name. It keeps its UID, its tokens, its bundle, its runs and its notes.",
		Example:     "roost agent rename ada grace",
		Writes:      true,
		Retries:     true,
		handler:     handle(agentRename, renamedAgentText),
	}
}

func agentRename(ctx context.Context, req request, args agentRenameArguments) (protocol.Agent, error) {
	defer req.Runs.RefreshNames(ctx)
	return req.Agents.Rename(ctx, req.Caller.WriteKey, args.Agent, args.Name)
}

func renamedAgentText(a protocol.Agent) string { return fmt.Sprintf("%s is now %s", a.UID, a.Name) }
