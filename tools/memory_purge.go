package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
)

func memoryPurgeTool() Tool {
	return Tool{
		Name:        "memory_purge",
		Description: "Erase every version of a note from the store's disk, and its copies from memory folders, for a secret saved by mistake. It cannot be undone.",
		Example:     "roost memory purge nq3x7k2mfa4d",
		Writes:      true,
		Retries:     true,
		handler:     handle(runMemoryPurge, purgedText),
	}
}

type memoryPurgeArguments struct {
	ofNote
	Everywhere bool `json:"everywhere" doc:"Also erase it from the project that this checkout had before its remote changed."`
	forAgent
}

func runMemoryPurge(ctx context.Context, req request, args memoryPurgeArguments) (protocol.Purged, error) {
	c, err := req.noteAdminFor(ctx, args.ID, args.forAgent)
	if err != nil {
		return protocol.Purged{}, err
	}
	return req.Folders.Purge(ctx, c, args.ID, args.Everywhere)
}

func purgedText(purged protocol.Purged) string {
	var b strings.Builder
	fmt.Fprintln(&b, "purged", purged.ID)
	for _, path := range purged.Removed {
		fmt.Fprintln(&b, "removed", oneLine(path))
	}
	for _, left := range purged.Left {
		fmt.Fprintf(&b, "left %s, since %s\n", oneLine(left.Path), oneLine(left.Reason))
	}
	return b.String()
}
