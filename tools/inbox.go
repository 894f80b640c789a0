package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/peers"
)

func inboxTool() Tool {
	return Tool{
		Name:        "inbox",
		Description: "Show your recent messages again, newest first, with any that you have not had yet.",
		Example:     "roost inbox",
		ForAgents:   true,
		handler:     handle(runInbox, inboxText),
	}
}

type inboxArguments struct {
	page
	inWorkspace
}

func runInbox(ctx context.Context, req request, args inboxArguments) (protocol.Inbox, error) {
	if _, err := req.view(args.Workspace); err != nil {
		return protocol.Inbox{}, err
	}
	listener := req.listener(args.Workspace)
	all, err := listener.Inbox(ctx)
	if err != nil {
		return protocol.Inbox{}, err
	}
	shown := fit(args.page, window(args.page, all, maxLimit), func(m peers.Message) int { return len(m.Text) + 10*rowOverhead })
	if !req.Caller.KeepsNews {
		listener.MarkRead(shown)
	}
	inbox := protocol.Inbox{Messages: []protocol.Message{}, Total: len(all), Offset: args.Offset}
	for _, m := range shown {
		inbox.Messages = append(inbox.Messages, m.Shown())
	}
	return inbox, nil
}

func inboxText(inbox protocol.Inbox) string {
	if inbox.Total == 0 {
		return "there are no recent messages"
	}
	var b strings.Builder
	for _, m := range inbox.Messages {
		mark := ""
		if m.New {
			mark = " new"
		}
		fmt.Fprintf(&b, "%s%s %s\n", time.UnixMilli(m.SentAtMS).UTC().Format(time.RFC3339), mark, messageText(m))
	}
	writeRest(&b, inbox.Offset, len(inbox.Messages), inbox.Total)
	return b.String()
}
