package tools

import (
	"context"

	"github.com/roost/roost/protocol"
)

func forgetTool() Tool {
	return Tool{
		Name:        "forget",
		Description: "Drop a note. Only the user can restore it, or purge a secret.",
		Example:     "roost forget nq3x7k2mfa4d",
		Everyday:    true,
		Writes:      true,
		Retries:     true,
		handler:     handle(runForget, savedText("forgot")),
	}
}

type forgetArguments struct {
	ofNote
	Version int `json:"version" doc:"The one that you read."`
	inWorkspace
}

func runForget(ctx context.Context, req request, args forgetArguments) (protocol.Saved, error) {
	c, err := req.noteCaller(args.inWorkspace)
	if err != nil {
		return protocol.Saved{}, err
	}
	return req.Notes.Forget(ctx, c, args.ID, args.Version)
}
