package merge

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/git"
)

// boilerplate is the start and the end of a message of git's, which mean nothing where no file is written.
var boilerplate = regexp.MustCompile(`^CONFLICT \([^)]*\): |  Version .* left in tree\.$`)

// conflicts returns a problem for each group of lines that both sides change, and for each
// file with another kind of conflict.
func (t *Trial) conflicts() (problems []check.Problem, _ error) {
	merged, theirs := t.versions(t.toMerged), t.versions(t.toTheirs)
	for _, c := range t.Conflicts {
		whole := protocol.Problem{Path: c.Path, Line: 1, Kind: protocol.ConflictProblem, Message: t.names.Replace(boilerplate.ReplaceAllString(c.Message, ""))}
		var found []check.Problem
		if ours := t.loader.snapshot.File(c.Path); c.InLines && ours != nil && merged[c.Path] != nil {
			var err error
			if found, err = t.hunks(ours, merged[c.Path], theirs[c.Path]); err != nil {
				return nil, err
			}
		}
		if found == nil {
			found = []check.Problem{{Problem: whole}}
		}
		problems = append(problems, found...)
	}
	return problems, nil
}

// versions returns the files that some edits lead to, by path.
func (t *Trial) versions(edits []git.Edit) map[string]*graph.File {
	files := map[string]*graph.File{}
	for _, e := range edits {
		files[e.Path] = t.loader.files[git.Blob{Path: e.Path, ID: e.New}]
	}
	return files
}

// hunks finds in our version of a file the places at which the merged one has markers.
// Their version is nil if they have it at another path.
func (t *Trial) hunks(ours, merged, theirs *graph.File) (problems []check.Problem, _ error) {
	s := t.loader.snapshot
	text, err := s.Text(ours)
	if err != nil {
		return nil, err
	}
	marked, err := s.Text(merged)
	if err != nil {
		return nil, err
	}
	// git has the file with other line ends than the disk may.
	if bytes.Contains(text, []byte("\r\n")) && !bytes.Contains(marked, []byte("\r\n")) {
		marked = bytes.ReplaceAll(marked, []byte("\n"), []byte("\r\n"))
	}
	line, from := 1, 0
	for _, edit := range udiff.Lines(string(text), string(marked)) {
		if !strings.Contains(edit.New, "< "+t.Ours) {
			continue
		}
		at := len(text) - len(bytes.TrimLeft(text[edit.Start:], " \t\r\n"))
		at = max(0, min(at, len(bytes.TrimRight(text, "\r\n"))))
		line, from = line+text.Lines(from, at), at
		p := protocol.Problem{Path: ours.Path, Line: line, Kind: protocol.ConflictProblem, Message: t.names.Replace(t.Ours + " and " + t.Theirs + " both change these lines"), Text: text.Row(at)}
		if ours.IsCode() && theirs != nil && theirs.IsCode() {
			if holder := ours.Holder(at); holder.Def != nil && theirs.Facts.Def(holder.Def.Qualified) != nil {
				p.ID = holder.ID()
			}
		}
		problems = append(problems, check.Problem{Problem: p, At: at})
	}
	return problems, nil
}
