package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/notes"
)

func editorMarksTool() Tool {
	return Tool{
		Name:        "editor_marks",
		Description: "List what roost knows of a file beyond its code. That is its new problems, its notes, those out of date, the changes of other worktrees, and overlaps.",
		Example:     "roost editor marks db.go",
		handler:     handle(runEditorMarks, marksText),
	}
}

func runEditorMarks(ctx context.Context, req request, args inFile) (protocol.Marks, error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return protocol.Marks{}, err
	}
	worktrees, err := req.Peers.Overview(ctx, view.Root())
	if err != nil {
		return protocol.Marks{}, err
	}
	var anchored notes.Anchored
	if req.Self.Store != protocol.StoreOff {
		if anchored, err = req.Notes.Anchored(ctx, req.noteCallerIn(view)); err != nil {
			return protocol.Marks{}, err
		}
	}
	return editorQuery(ctx, req, args.inWorkspace, func(s editorView) (result protocol.Marks, err error) {
		f, err := s.Open(args.Path)
		if err != nil {
			return result, err
		}
		var onFile []protocol.Note
		if saved := s.saved.File(f.Path); saved != nil {
			if onFile, err = anchored.In(s.saved, saved); err != nil {
				return result, err
			}
		}
		marks := slices.Concat(noteMarks(onFile), overlapMarks(worktrees.Touching(f.Path)), overlapMarks(worktrees.Overlaps()))
		result.Workspace = s.root
		if result.Marks, err = s.locateMarks(f, marks); err != nil {
			return result, err
		}
		problems, err := s.problemMarks(ctx, req, f)
		result.Marks = append(result.Marks, problems...)
		slices.SortStableFunc(result.Marks, func(a, b protocol.Mark) int { return slices.Compare(a.Span[:], b.Span[:]) })
		return result, err
	})
}

// problemMarks returns the problems that a file has, as the editor shows it, and its base did
// not. Without git the base is what is saved.
func (s editorView) problemMarks(ctx context.Context, req request, f *graph.File) (marks []protocol.Mark, _ error) {
	if !f.IsCode() {
		return nil, nil
	}
	before := s.saved
	if history, _ := req.Code.Locate(s.root); history.GitDir != "" {
		pair, _, err := req.Peers.Pair(ctx, s.root, s.saved, "")
		if err != nil {
			return nil, err
		}
		before = pair.Before
	}
	problems, err := check.In(ctx, before, s.Snapshot, f)
	if err != nil {
		return nil, err
	}
	document, err := s.document(f)
	if err != nil {
		return nil, err
	}
	for _, p := range problems {
		span := document.Span(p.At, document.text.NameEnd(p.At, ""))
		marks = append(marks, protocol.Mark{Kind: protocol.ProblemMark, ID: cmp.Or(p.ID, p.Path), Span: span, Text: p.Message})
	}
	return marks, nil
}

// noteMarks returns a mark for all the notes on each piece of code, and one for each
// that is out of date.
func noteMarks(list []protocol.Note) (marks []protocol.Mark) {
	var ids []string
	titles := map[string][]string{}
	for _, n := range list {
		title := noteTitle(n)
		for _, a := range n.Anchors {
			switch a.Freshness {
			case "": // of another project
				continue
			case protocol.Gone:
				marks = append(marks, protocol.Mark{Kind: protocol.StaleMark, ID: a.ID, Text: fmt.Sprintf("note %s (%s) is out of date: %s is gone", title, n.ID, oneLine(a.ID))})
				continue
			case protocol.Changed:
				marks = append(marks, protocol.Mark{Kind: protocol.StaleMark, ID: a.ID, Text: fmt.Sprintf("note %s (%s) may be out of date: %s has changed", title, n.ID, oneLine(a.ID))})
			}
			if titles[a.ID] = append(titles[a.ID], title); len(titles[a.ID]) == 1 {
				ids = append(ids, a.ID)
			}
		}
	}
	for _, id := range ids {
		marks = append(marks, protocol.Mark{Kind: protocol.NotesMark, ID: id, Text: count(len(titles[id]), "note") + ": " + strings.Join(first(titles[id], 2), ", ")})
	}
	return marks
}

// noteTitle quotes a note's title, or the start of its text.
func noteTitle(n protocol.Note) string {
	const width = 60
	line, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(n.Title, n.Text)), "\n")
	return fmt.Sprintf("%q", graph.Clip([]byte(strings.TrimSpace(line)), width))
}

func overlapMarks(overlaps []protocol.Overlap) (marks []protocol.Mark) {
	for _, o := range worthTelling(overlaps) {
		text := overlapText(o)
		switch o.Kind {
		case protocol.TheyChange:
			marks = append(marks, protocol.Mark{Kind: protocol.PeerMark, ID: o.ID, Text: strings.TrimPrefix(text, "overlap: ")})
		case protocol.WeUse:
			marks = append(marks, protocol.Mark{Kind: protocol.OverlapMark, ID: o.User, Text: text})
		case protocol.Breaks: // either may be here
			for _, id := range slices.Compact([]string{o.ID, o.User}) {
				marks = append(marks, protocol.Mark{Kind: protocol.OverlapMark, ID: id, Text: text})
			}
		default:
			marks = append(marks, protocol.Mark{Kind: protocol.OverlapMark, ID: o.ID, Text: text})
		}
	}
	return marks
}

// locateMarks returns the marks that are about a file, with their spans. A
// warning whose definition is gone moves to the start of the file, and any other such mark is dropped.
func (s editorView) locateMarks(f *graph.File, marks []protocol.Mark) ([]protocol.Mark, error) {
	document, err := s.document(f)
	if err != nil {
		return nil, err
	}
	located := []protocol.Mark{}
	for _, m := range marks {
		qualified, within := strings.CutPrefix(m.ID, f.Path+"#")
		symbol := graph.Symbol{File: f}
		if within && f.Facts != nil {
			symbol.Def = f.Facts.Def(qualified)
		}
		switch {
		case symbol.Def != nil:
			m.Span = document.Span(int(symbol.Def.At), symbol.NameEnd(document.text))
		case m.ID == f.Path || within && (m.Kind == protocol.StaleMark || m.Kind == protocol.OverlapMark):
			m.Span = protocol.Span{1, 1, 1, 1}
		default:
			continue
		}
		located = append(located, m)
	}
	return located, nil
}

func marksText(list protocol.Marks) string {
	var b strings.Builder
	for _, m := range first(list.Marks, shownRows) {
		fmt.Fprintf(&b, "%d: %s\n", m.Span.Start().Line, m.Text)
	}
	writeUnshown(&b, len(list.Marks))
	return cmp.Or(b.String(), "no marks\n")
}
