package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

func editorTraceTool() Tool {
	return Tool{
		Name:        "editor_trace",
		Description: "Follow the code graph one step from the name at a position. Every site comes with its exact span.",
		Example:     "roost editor trace db.go --line 120 --column 9 --relation references",
		CodeOnly:    true,
		handler:     handle(runEditorTrace, usageText),
	}
}

type editorTraceArguments struct {
	atPosition
	Symbol   string            `json:"symbol" doc:"An id to start from, in group of the position."`
	Relation protocol.Relation `json:"relation" enum:"references,implementations,callers,callees" doc:"What to follow; references by default."`
}

func runEditorTrace(ctx context.Context, req request, args editorTraceArguments) (protocol.Usage, error) {
	relation := cmp.Or(args.Relation, protocol.References)
	return editorQuery(ctx, req, args.inWorkspace, func(s editorView) (result protocol.Usage, err error) {
		from, err := s.origin(ctx, args)
		if err != nil {
			return result, err
		}
		result = protocol.Usage{Workspace: s.root, Sites: []protocol.Sites{}}
		if result.Symbol, err = s.define(from, locationOnly); err != nil || from.Def == nil && relation != protocol.Callees {
			return result, err // nothing uses the top level of a file
		}
		if from.Def != nil && from.Def.Kind == lang.Section {
			return result, nil // prose has no edges
		}
		trace, err := s.Trace(ctx, from, relation, 1)
		if err != nil {
			return result, err
		}
		named := slices.DeleteFunc(trace.Edges, func(e graph.Edge) bool { return relation == protocol.Callees && e.Other().Def == nil })
		result.Sites, err = s.sites(named, relation)
		return result, err
	})
}

func (s editorView) origin(ctx context.Context, args editorTraceArguments) (graph.Symbol, error) {
	if args.Symbol != "" {
		return s.Find(args.Symbol)
	}
	name, _, err := s.name(ctx, args.atPosition)
	switch {
	case err != nil || name.Defined.Def != nil:
		return name.Defined, err
	case name.Used != nil:
		return name.Used[0], nil
	}
	return graph.Symbol{}, protocol.Refuse(protocol.NotFound, "%s is defined outside the checkout, so it cannot be traced; use search", strings.Join(name.External, ", "))
}

// sites groups edges by their file and, unless they are references, by their far end.
func (s editorView) sites(edges []graph.Edge, relation protocol.Relation) ([]protocol.Sites, error) {
	byOther := relation != protocol.References
	type key struct {
		file  *graph.File
		other graph.Symbol
	}
	groups, indexes := []protocol.Sites{}, map[key]int{}
	for i := range edges {
		e := &edges[i]
		document, err := s.document(e.File)
		if err != nil {
			return nil, err
		}
		k := key{file: e.File}
		if byOther {
			k.other = e.Other()
		}
		group, known := indexes[k]
		if !known {
			group, indexes[k], groups = len(groups), len(groups), append(groups, protocol.Sites{Path: e.File.Path})
		}
		if !known && byOther {
			other, err := s.define(k.other, locationOnly)
			if err != nil {
				return nil, err
			}
			groups[group].Other = &other
		}
		named := e.Of
		if relation == protocol.Callees || relation == protocol.Implementations {
			named = k.other
		}
		groups[group].Spans = append(groups[group].Spans, document.Span(e.At, document.text.NameEnd(e.At, named.Def.Name)))
	}
	for i := range groups {
		slices.SortFunc(groups[i].Spans, func(a, b protocol.Span) int { return slices.Compare(a[:], b[:]) })
		groups[i].Spans = slices.Compact(groups[i].Spans)
	}
	return groups, nil
}

func usageText(u protocol.Usage) string {
	var rows strings.Builder
	total := 0
	for _, sites := range u.Sites {
		for _, span := range first(sites.Spans, max(0, shownRows-total)) {
			if writeLocation(&rows, sites.Path, span); sites.Other != nil {
				rows.WriteString(" " + sites.Other.ID)
			}
			rows.WriteByte('\n')
		}
		total += len(sites.Spans)
	}
	writeUnshown(&rows, total)
	return fmt.Sprintf("%s: %s\n%s", u.Symbol.ID, count(total, "site"), &rows)
}
