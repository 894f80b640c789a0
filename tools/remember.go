package tools

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/notes"
)

func rememberTool() Tool {
	return Tool{
		Name:        "remember",
		Description: "Save a note for later agents, such as why some code is as it is. It comes with view, and says when that code changes. Saving it again confirms it.",
		Example:     "roost remember 'Waits for open transactions.' --about DB.Close",
		Everyday:    true,
		Writes:      true,
		Additive:    true,
		Retries:     true,
		handler:     handle(runRemember, savedText("saved")),
	}
}

type rememberArguments struct {
	Text    string         `json:"text" long:"true" arg:"required" doc:"The note. Symbols in backticks are anchored."`
	Title   *string        `json:"title" doc:"A short title."`
	About   names          `json:"about" doc:"Symbols or paths to anchor it to."`
	Scope   protocol.Scope `json:"scope" enum:"project,agent,user" doc:"This project (default), only you, or all projects."`
	ID      string         `json:"id" doc:"The note to edit."`
	Version int            `json:"version" doc:"With id: the version that you read."`
	inWorkspace
}

func runRemember(ctx context.Context, req request, args rememberArguments) (protocol.Saved, error) {
	c, err := req.noteCaller(args.inWorkspace)
	if err != nil {
		return protocol.Saved{}, err
	}
	d := notes.Draft{Text: args.Text, About: args.About, Scope: args.Scope, ID: args.ID, Version: args.Version}
	if args.Title != nil {
		d.Title, d.ClearTitle = *args.Title, args.ID != ""
	}
	return req.Notes.Remember(ctx, c, d)
}
