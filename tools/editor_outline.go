package tools

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

func editorOutlineTool() Tool {
	return Tool{
		Name:        "editor_outline",
		Description: "List all that a file defines, with exact places and signatures. An outer definition comes before those within it.",
		Example:     "roost editor outline db.go",
		CodeOnly:    true,
		handler:     handle(runEditorOutline, definitionsText),
	}
}

func runEditorOutline(ctx context.Context, req request, args inFile) (protocol.Definitions, error) {
	return editorQuery(ctx, req, args.inWorkspace, func(s editorView) (result protocol.Definitions, err error) {
		f, err := s.Open(args.Path)
		if err != nil {
			return result, err
		}
		var symbols []graph.Symbol
		if f.Facts != nil {
			for i := range f.Facts.Defs {
				symbols = append(symbols, graph.Symbol{File: f, Def: &f.Facts.Defs[i]})
			}
		}
		result.Workspace = s.root
		result.Definitions, err = s.defineAll(symbols, withSignature)
		return result, err
	})
}
