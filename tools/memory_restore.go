package tools

import (
	"context"

	"github.com/roost/roost/protocol"
)

func memoryRestoreTool() Tool {
	return Tool{
		Name:        "memory_restore",
		Description: "Bring back a forgotten note, or an earlier version of one. It becomes a new version.",
		Example:     "roost memory restore nq3x7k2mfa4d --version 2",
		Writes:      true,
		Additive:    true,
		Retries:     true,
		handler:     handle(runMemoryRestore, savedText("restored")),
	}
}

type memoryRestoreArguments struct {
	ofNote
	Version int `json:"version" doc:"The version to bring back. By default the last that has a text."`
	forAgent
}

func runMemoryRestore(ctx context.Context, req request, args memoryRestoreArguments) (protocol.Saved, error) {
	c, err := req.noteAdminFor(ctx, args.ID, args.forAgent)
	if err != nil {
		return protocol.Saved{}, err
	}
	return req.Notes.Restore(ctx, c, args.ID, args.Version)
}
