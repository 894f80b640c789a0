package tools

import (
	"context"
	"strings"

	"github.com/roost/roost/protocol"
)

func memoryHistoryTool() Tool {
	return Tool{
		Name:        "memory_history",
		Description: "List every version of a note, newest first. A forgotten note still has them.",
		Example:     "roost memory history nq3x7k2mfa4d",
		handler:     handle(runMemoryHistory, historyText),
	}
}

type memoryHistoryArguments struct {
	ofNote
	page
	forAgent
}

func runMemoryHistory(ctx context.Context, req request, args memoryHistoryArguments) (protocol.History, error) {
	c, err := req.noteAdminFor(ctx, args.ID, args.forAgent)
	if err != nil {
		return protocol.History{}, err
	}
	versions, err := req.Notes.History(ctx, c, args.ID)
	return protocol.History{
		Versions: fitNotes(args.page, window(args.page, versions, maxLimit), noteWidth), Total: len(versions), Offset: args.Offset,
	}, err
}

func historyText(history protocol.History) string {
	var b strings.Builder
	writeNotes(&b, history.Versions)
	writeRest(&b, history.Offset, len(history.Versions), history.Total)
	return b.String()
}
