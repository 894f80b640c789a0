package tools

import (
	"context"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/notes"
)

// A hover waits longer for notes than a query of an agent does, and shows more of them.
const (
	hoverTimeout           = time.Second
	hoverNotes, hoverWidth = 10, 4000
)

func editorLocateTool() Tool {
	return Tool{
		Name:        "editor_locate",
		Description: "Say what the name at a position means. This is an editor's way to a definition and, with explain, its hover.",
		Example:     "roost editor locate db.go --line 120 --column 9 --explain",
		CodeOnly:    true,
		handler:     handle(runEditorLocate, meaningText),
	}
}

type editorLocateArguments struct {
	atPosition
	Explain bool `json:"explain" doc:"Add the doc comment and the notes."`
}

func runEditorLocate(ctx context.Context, req request, args editorLocateArguments) (protocol.Meaning, error) {
	var lookup *notes.Lookup
	level := withSignature
	if args.Explain {
		view, err := req.view(args.Workspace)
		if err != nil {
			return protocol.Meaning{}, err
		}
		if level, lookup = withDoc, req.lookUpNotes(view); lookup != nil {
			lookup.Allow(hoverTimeout)
		}
	}
	return editorQuery(ctx, req, args.inWorkspace, func(s editorView) (result protocol.Meaning, err error) {
		name, span, err := s.name(ctx, args.atPosition)
		if err != nil {
			return result, err
		}
		meant := name.Used
		if meant == nil && name.Defined.Def != nil {
			meant = []graph.Symbol{name.Defined}
		}
		result = protocol.Meaning{Workspace: s.root, Span: span, External: name.External, Annotations: protocol.Annotations{Notes: []protocol.Note{}}}
		if result.Definitions, err = s.defineAll(meant, level); err != nil {
			return result, err
		}
		for i, d := range result.Definitions {
			if level == withDoc && d.Doc == "" && meant[i].Def != nil {
				if result.Definitions[i].Doc, err = s.DeclaredDoc(ctx, meant[i]); err != nil {
					return result, err
				}
			}
		}
		if lookup == nil {
			return result, nil
		}
		result.Annotations, err = lookup.On(s.saved, hoverNotes, s.saved.Counterparts(meant)...)
		cutNotes(result.Notes, hoverWidth)
		return result, err
	})
}

func meaningText(m protocol.Meaning) string {
	var b strings.Builder
	writeDefinitions(&b, m.Definitions)
	for _, name := range m.External {
		b.WriteString("outside the checkout: " + name + "\n")
	}
	if len(m.Definitions) > 0 {
		writeAnnotations(&b, m.Annotations, m.Definitions[0].ID)
	}
	return b.String()
}
