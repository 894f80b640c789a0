package tools

import (
	"cmp"
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/search"
)

func editorSymbolsTool() Tool {
	return Tool{
		Name:        "editor_symbols",
		Description: "Find definitions by name, best first, each with its exact place. This is an editor's list of workspace symbols.",
		Example:     "roost editor symbols DB.Close",
		CodeOnly:    true,
		handler:     handle(runEditorSymbols, definitionsText),
	}
}

type editorSymbolsArguments struct {
	Query string `json:"query" long:"true" arg:"required" doc:"A name, or part of one."`
	Limit int    `json:"limit" doc:"Most definitions; 100 by default."`
	inWorkspace
}

func runEditorSymbols(ctx context.Context, req request, args editorSymbolsArguments) (protocol.Definitions, error) {
	if err := search.CheckSize(args.Query); err != nil {
		return protocol.Definitions{}, err
	}
	return editorQuery(ctx, req, args.inWorkspace, func(s editorView) (protocol.Definitions, error) {
		found, err := s.defineAll(search.Named(s.Snapshot, args.Query, min(cmp.Or(args.Limit, 100), maxLimit)), locationOnly)
		return protocol.Definitions{Workspace: s.root, Definitions: found}, err
	})
}
