package tools

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes"
)

func memoryReviewTool() Tool {
	return Tool{
		Name:        "memory_review",
		Description: "Recall notes in order to look after them. It can keep to those that are out of date or forgotten, reaches an agent's own, and for an id shows the whole diff.",
		Example:     "roost memory review --stale",
		handler:     handle(runMemoryReview, recallText),
	}
}

type memoryReviewArguments struct {
	recallArguments
	Stale     bool   `json:"stale" doc:"Only notes whose code has changed or is gone."`
	Forgotten bool   `json:"forgotten" doc:"List the forgotten notes instead, which memory_restore brings back."`
	Agent     string `json:"agent" doc:"Also reach this agent's own notes. Its name or UID."`
}

func runMemoryReview(ctx context.Context, req request, args memoryReviewArguments) (protocol.Notes, error) {
	var c notes.Caller
	var err error
	if target := (forAgent{args.Agent, args.inWorkspace}); args.ID != "" {
		c, err = req.noteAdminFor(ctx, args.ID, target)
	} else {
		c, err = req.noteAdmin(ctx, target)
	}
	if err != nil {
		return protocol.Notes{}, err
	}
	q := args.query()
	q.Stale, q.WholeDiffs = args.Stale, args.ID != ""
	if args.Forgotten {
		return findNotes(ctx, req.Notes.Forgotten, c, q, args.page)
	}
	return findNotes(ctx, req.Notes.Recall, c, q, args.page)
}
