package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/rename"
	"github.com/roost/roost/state/code/rewrite"
)

// How many lines that are left the JSON form has, and how many of those and of the edited files the text has.
const (
	mostLeft                 = 1000
	shownLeft, shownRewrites = 20, 40
)

func renameTool() Tool {
	return Tool{
		Name:        "rename",
		Description: "Rename a definition and all its uses, or nothing if that would break code.",
		Example:     "roost rename DB.Close Shutdown --dry-run",
		Everyday:    true,
		Writes:      true,
		handler:     handle(runRename, renameText),
	}
}

type renameArguments struct {
	Symbol string `json:"symbol" arg:"required" doc:"The definition."`
	To     string `json:"to" arg:"required" doc:"Its new name."`
	DryRun bool   `json:"dry_run" doc:"Write nothing."`
	inWorkspace
}

func runRename(ctx context.Context, req request, args renameArguments) (result protocol.Rename, err error) {
	view, err := req.viewToEdit(args.Workspace)
	if err != nil {
		return result, err
	}
	var changes []rewrite.Change
	err = view.Query(ctx, func(s *graph.Snapshot) error {
		plan, err := rename.ByName(ctx, s, args.Symbol, args.To)
		if err != nil {
			return err
		}
		if result, err = describePlan(s, plan); err == nil {
			changes, err = plan.Changes(s)
		}
		return err
	})
	if result.To, result.DryRun = args.To, args.DryRun; err != nil || args.DryRun {
		return result, err
	}
	return result, req.Journal.Apply(ctx, view.Root(), changes)
}

func describePlan(s *graph.Snapshot, plan *rename.Plan) (result protocol.Rename, err error) {
	result = protocol.Rename{Symbol: plan.Symbol.ID(), Moves: movesOf(plan)}
	for _, member := range plan.Family {
		if member != plan.Symbol {
			result.Also = append(result.Also, member.ID())
		}
	}
	newPaths := map[string]string{}
	for _, f := range plan.Files {
		text, err := s.Text(f.File)
		if err != nil {
			return result, err
		}
		line, from := 1, 0
		for _, edit := range f.Edits {
			line, from = line+text.Lines(from, edit.Start), edit.Start
			result.Edits = append(result.Edits, protocol.Mention{Path: f.NewPath, Line: line})
		}
		newPaths[f.Path] = f.NewPath
	}
	result.Edits = append([]protocol.Mention{}, slices.Compact(result.Edits)...)
	result.Total = len(result.Edits)
	result.Left, result.LeftTotal, err = leftOf(s, plan)
	for i, mention := range result.Left {
		if moved, ok := newPaths[mention.Path]; ok {
			result.Left[i].Path = moved
		}
	}
	return result, err
}

func movesOf(plan *rename.Plan) (moves []protocol.Move) {
	for _, f := range plan.Files {
		if f.NewPath != f.Path {
			moves = append(moves, protocol.Move{From: f.Path, To: f.NewPath})
		}
	}
	return moves
}

// leftOf returns the first lines that have a mention which a plan leaves, and the count of all.
func leftOf(s *graph.Snapshot, plan *rename.Plan) (left []protocol.Mention, total int, _ error) {
	left, seen := []protocol.Mention{}, map[graph.Position]bool{}
	for _, mention := range plan.Left {
		text, err := s.Text(mention.File)
		if err != nil {
			return nil, 0, err
		}
		start, _ := text.LineAround(mention.At)
		if line := (graph.Position{File: mention.File, At: start}); !seen[line] {
			if seen[line] = true; len(left) < mostLeft {
				left = append(left, protocol.Mention{Path: mention.File.Path, Line: 1 + text.Lines(0, start), Text: text.Row(mention.At)})
			}
		}
	}
	return left, len(seen), nil
}

func renameText(r protocol.Rename) string {
	var b strings.Builder
	verb := "renamed"
	if r.DryRun {
		verb = "would rename"
	}
	files := byFile(r.Edits, func(m protocol.Mention) string { return m.Path })
	fmt.Fprintf(&b, "%s %s to %s: %s in %s\n", verb, oneLine(r.Symbol), r.To, count(r.Total, "line"), count(len(files), "file"))
	if len(r.Also) > 0 {
		fmt.Fprintf(&b, "with it: %s\n", someOf(first(r.Also, shownLeft), len(r.Also)))
	}
	for _, move := range r.Moves {
		fmt.Fprintf(&b, "%s becomes %s\n", oneLine(move.From), oneLine(move.To))
	}
	for _, edits := range first(files, shownRewrites) {
		var lines []string
		for _, edit := range first(edits, shownLeft) {
			lines = append(lines, fmt.Sprint(edit.Line))
		}
		fmt.Fprintf(&b, "%s:%s\n", oneLine(edits[0].Path), someOf(lines, len(edits)))
	}
	if rest := len(files) - shownRewrites; rest > 0 {
		fmt.Fprintf(&b, "and %s\n", count(rest, "more file"))
	}
	writeLeft(&b, r.Left, r.LeftTotal)
	return b.String()
}

func writeLeft(b *strings.Builder, left []protocol.Mention, total int) {
	if total == 0 {
		return
	}
	fmt.Fprintf(b, "left %s that may mean it, likeliest first:\n", count(total, "line"))
	for _, mention := range first(left, shownLeft) {
		fmt.Fprintf(b, "  %s:%d: %s\n", oneLine(mention.Path), mention.Line, mention.Text)
	}
	if total > shownLeft {
		fmt.Fprintf(b, "  and %d more; search for the old name to see them\n", total-shownLeft)
	}
}
