package tools

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/peers"
)

func sendTool() Tool {
	return Tool{
		Name:        "send",
		Description: "Message another agent, run or worktree. It comes with their next tool result.",
		Example:     "roost send fix-login 'I am renaming Session.Open; rebase before you call it.'",
		Everyday:    true,
		Writes:      true,
		Additive:    true,
		Retries:     true,
		handler:     handle(runSend, sentText),
	}
}

type sendArguments struct {
	To   string `json:"to" arg:"required" doc:"A name from peers, a run, or everyone."`
	Text string `json:"text" long:"true" arg:"required" doc:"At most 2000 bytes."`
	inWorkspace
}

func runSend(ctx context.Context, req request, args sendArguments) (protocol.Sent, error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return protocol.Sent{}, err
	}
	agent, err := req.Agents.Resolve(ctx, args.To)
	if err != nil && !agents.IsNotFound(err) {
		return protocol.Sent{}, err
	}
	draft := peers.Draft{
		From:  peers.Client{ID: req.Caller.ClientID, Agent: req.Caller.Agent, Run: req.Caller.Run, Workspace: req.Caller.Workspace},
		Named: view.Root(), To: args.To, Agent: agent, Text: args.Text, Key: req.Caller.WriteKey,
	}
	// A prompt is an instruction, which only the user may give.
	if req.Caller.Trust == protocol.AsUser {
		draft.Offer = func(run string, claim func() bool) bool {
			return req.Runs.Offer(run, "A message from the user:\n"+args.Text, claim)
		}
	}
	return req.Peers.Send(ctx, draft)
}

func sentText(sent protocol.Sent) string {
	const shown = 12
	text := "sent " + sent.ID + " to " + oneLine(sent.To)
	if sent.Recipients != nil {
		text += ": " + someOf(first(sent.Recipients, shown), len(sent.Recipients))
	}
	if sent.Full != nil {
		text += "\nnot to these, for whom too many wait: " + someOf(first(sent.Full, shown), len(sent.Full))
	}
	if sent.Prompted != nil {
		text += "\nit is the next prompt of " + someOf(first(sent.Prompted, shown), len(sent.Prompted)) + ", unless a call gets it first"
	}
	return text + "\n"
}
