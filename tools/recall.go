package tools

import (
	"context"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/search"
	"github.com/roost/roost/state/notes"
)

// noteWidth is how much of each text a list shows, unless the caller sets a limit.
const noteWidth = 1500

func recallTool() Tool {
	return Tool{
		Name:        "recall",
		Description: "Find notes by words or nearby code, or list the newest. Each is fresh, changed or gone.",
		Example:     "roost recall 'lock order' --about DB.Close",
		Everyday:    true,
		handler:     handle(runRecall, recallText),
	}
}

type recallArguments struct {
	Query string         `json:"query" long:"true" arg:"positional" doc:"Words to look for."`
	About names          `json:"about" doc:"Symbols or paths."`
	ID    string         `json:"id" doc:"One note, whole."`
	Scope protocol.Scope `json:"scope" enum:"project,agent,user" doc:"Only this scope."`
	page
	inWorkspace
}

func runRecall(ctx context.Context, req request, args recallArguments) (protocol.Notes, error) {
	c, err := req.noteCaller(args.inWorkspace)
	if err != nil {
		return protocol.Notes{}, err
	}
	return findNotes(ctx, req.Notes.Recall, c, args.query(), args.page)
}

func (args recallArguments) query() notes.Query {
	return notes.Query{ID: args.ID, Words: args.Query, About: args.About, Scope: args.Scope, Offset: args.Offset, Limit: args.size(10)}
}

// A noteFinder is one of the notes store's ways to answer a query.
type noteFinder func(context.Context, notes.Caller, notes.Query) (protocol.Notes, error)

func findNotes(ctx context.Context, find noteFinder, c notes.Caller, q notes.Query, p page) (protocol.Notes, error) {
	if err := search.CheckSize(q.Words); err != nil {
		return protocol.Notes{}, err
	}
	found, err := find(ctx, c, q)
	if q.ID == "" {
		found.Notes = fitNotes(p, found.Notes, noteWidth)
	}
	return found, err
}

func recallText(found protocol.Notes) string {
	var b strings.Builder
	if found.Behind {
		b.WriteString("the team's store is out of reach, so notes may be behind\n")
	}
	if found.Total == 0 {
		return b.String() + "no notes\n"
	}
	writeNotes(&b, found.Notes)
	writeRest(&b, found.Offset, len(found.Notes), found.Total)
	return b.String()
}
