package tools

import (
	"context"
	"fmt"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch"
)

type agentPromptArguments struct {
	aboutRun
	Text string `json:"text" long:"true" arg:"required" doc:"The prompt."`
}

func agentPromptTool() Tool {
	return Tool{
		Name:        protocol.AgentPrompt,
		Description: "Give a run its next turn. It returns at once, and the turn waits for any that are under way. A run that crashed or ended with its owner is started again, if its program can resume.",
		Example:     `roost agent prompt run_4kq7 --text "Now add a test."`,
		Writes:      true,
		Outward:     true,
		handler:     handle(agentPrompt, promptedText),
	}
}

func agentPrompt(ctx context.Context, req request, args agentPromptArguments) (protocol.Run, error) {
	id, err := req.findRun(ctx, args.RunID)
	if err != nil {
		return protocol.Run{}, err
	}
	return req.Runs.Prompt(ctx, id, args.Text, func(workspace string) (launch.Request, error) {
		return req.launchRequest(agentLaunchArguments{Workspace: workspace})
	})
}

func promptedText(run protocol.Run) string {
	return fmt.Sprintf("%s %s; agent_output with offset=%d has what follows", run.ID, run.State, run.Total)
}
