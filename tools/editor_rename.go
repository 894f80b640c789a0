package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/rename"
)

func editorRenameTool() Tool {
	return Tool{
		Name:        "editor_rename",
		Description: "Give the edits that rename the name at a position, with their exact spans. It writes nothing.",
		Example:     "roost editor rename db.go --line 120 --column 9 --to Shutdown",
		CodeOnly:    true,
		handler:     handle(runEditorRename, editsText),
	}
}

type editorRenameArguments struct {
	atPosition
	To string `json:"to" doc:"The new name. Without it, say only whether the name can be renamed."`
}

func runEditorRename(ctx context.Context, req request, args editorRenameArguments) (protocol.Edits, error) {
	return editorQuery(ctx, req, args.inWorkspace, func(s editorView) (result protocol.Edits, err error) {
		name, span, err := s.name(ctx, args.atPosition)
		if err != nil {
			return result, err
		}
		symbol := name.Defined
		if symbol.Def == nil && name.Used == nil {
			return result, protocol.Refuse(protocol.BadArgument, "%s is defined outside the checkout, so it cannot be renamed", strings.Join(name.External, ", "))
		} else if symbol.Def == nil {
			symbol = name.Used[0]
		}
		result = protocol.Edits{Workspace: s.root, Span: span, Name: symbol.Def.Name, Files: []protocol.FileEdits{}}
		if args.To == "" {
			return result, rename.Check(s.Snapshot, symbol)
		}
		plan, err := rename.Make(ctx, s.Snapshot, symbol, args.To)
		if err != nil {
			return result, err
		}
		for _, f := range plan.Files {
			document, err := s.document(f.File)
			if err != nil {
				return result, err
			}
			edits := make([]protocol.TextEdit, len(f.Edits))
			for i, edit := range f.Edits {
				edits[i] = protocol.TextEdit{Span: document.Span(edit.Start, edit.End), Text: edit.Text}
			}
			result.Files = append(result.Files, protocol.FileEdits{Path: f.Path, Edits: edits})
		}
		result.Moves = movesOf(plan)
		result.Left, result.LeftTotal, err = leftOf(s.Snapshot, plan)
		return result, err
	})
}

func editsText(r protocol.Edits) string {
	if len(r.Files) == 0 {
		return r.Name + " can be renamed\n"
	}
	var b strings.Builder
	for _, f := range r.Files {
		for _, edit := range f.Edits {
			writeLocation(&b, f.Path, edit.Span)
			fmt.Fprintf(&b, " %s\n", edit.Text)
		}
	}
	for _, move := range r.Moves {
		fmt.Fprintf(&b, "%s becomes %s\n", oneLine(move.From), oneLine(move.To))
	}
	writeLeft(&b, r.Left, r.LeftTotal)
	return b.String()
}
