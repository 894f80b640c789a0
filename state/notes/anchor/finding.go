package anchor

import (
	"fmt"
	"slices"
	"strings"
	"weak"

	"github.com/aymanbagabas/go-udiff"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// A Finding is what has become of an anchor's code in one snapshot.
type Finding struct {
	// Target is zero if the code is gone.
	Target
	Freshness protocol.Freshness
	// Diff is the start of the difference, if the code has changed.
	Diff string
}

// A memo is the last finding that took work, good for as long as its snapshot is.
type memo struct {
	snapshot weak.Pointer[graph.Snapshot]
	Finding
}

// Find returns what has become of an anchor's code. The caller must pass an error on to
// [graph.View.Query].
func (f *Finder) Find(a *Anchor) (Finding, error) {
	s := f.Snapshot
	if a.IsFolder() {
		if s.HasFolder(a.Path) {
			return Finding{Target: Target{Folder: a.Path}, Freshness: protocol.Fresh}, nil
		}
		return Finding{Freshness: protocol.Gone}, nil
	}
	if last := a.last.Load(); last != nil && last.snapshot.Value() == s {
		return last.Finding, nil
	}
	home, ok := a.home(s)
	if ok && hex(home.File.Hash) == a.File {
		return Finding{Target: Target{Symbol: home}, Freshness: protocol.Fresh}, nil
	}
	finding, err := f.search(a, s.Tokens(a.Path, a.Code)).run(home)
	if err == nil {
		a.last.Store(&memo{weak.Make(s), finding})
	}
	return finding, err
}

// home returns what has the anchor's id now.
func (a *Anchor) home(s *graph.Snapshot) (graph.Symbol, bool) {
	f := s.File(a.Path)
	switch {
	case f == nil || f.Unread() != nil || a.Name != "" && f.Facts == nil:
		return graph.Symbol{}, false
	case a.Name == "":
		return graph.Symbol{File: f}, true
	}
	if def := f.Facts.Def(a.Name); def != nil {
		return graph.Symbol{File: f, Def: def}, true
	}
	return graph.Symbol{}, false
}

// MayBeStale rules out, without reading any file, the anchors whose file or folder is as it was.
func (a *Anchor) MayBeStale(s *graph.Snapshot) bool {
	if a.IsFolder() {
		return !s.HasFolder(a.Path)
	}
	home, ok := a.home(s)
	return !ok || hex(home.File.Hash) != a.File
}

// MayConcern rules out, without reading any file, most of the anchors that
// [Anchor.Find] would place neither within a target nor around it.
func (a *Anchor) MayConcern(s *graph.Snapshot, t Target) bool {
	switch {
	case under(a.Path, t.Path()) || under(t.Path(), a.Path):
		return true
	case a.IsFolder() || t.File != nil && !a.mayHaveName(t.File) && !a.mayHaveCode(t.File):
		return false
	}
	_, atHome := a.home(s)
	return !atHome
}

func (s search) changed(symbol graph.Symbol) (Finding, error) {
	finding := Finding{Target: Target{Symbol: symbol}, Freshness: protocol.Changed}
	code, err := codeOf(s.finder.Snapshot, symbol)
	if err == nil && s.Digest == "" && len(code) <= 4*maxCode {
		finding.Diff, err = shortDiff(s.Code, code)
	}
	return finding, err
}

// Diff returns the whole of the difference that a finding has the start of.
func (f *Finder) Diff(a *Anchor) (string, error) {
	const context = 3
	finding, err := f.Find(a)
	if err != nil || finding.Diff == "" {
		return "", err
	}
	code, err := codeOf(f.Snapshot, finding.Symbol)
	if err != nil {
		return "", err
	}
	lines, err := hunks(a.Code, code, context)
	return strings.Join(lines, "\n"), err
}

// hunks returns the lines of a unified diff, without the two that name its files.
func hunks(before, after string, context int) ([]string, error) {
	before, after = strings.TrimRight(before, "\n")+"\n", strings.TrimRight(after, "\n")+"\n"
	unified, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), context)
	lines := strings.Split(unified, "\n")
	return lines[min(2, len(lines)):], err
}

// shortDiff returns the first lines that were removed and added.
func shortDiff(before, after string) (string, error) {
	const most, width = 12, 160
	lines, err := hunks(before, after, 0)
	if err != nil {
		return "", err
	}
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return line == "" || line[0] != '-' && line[0] != '+'
	})
	var diff strings.Builder
	for _, line := range lines[:min(most, len(lines))] {
		diff.WriteString(graph.Clip([]byte(line), width) + "\n")
	}
	if len(lines) > most {
		fmt.Fprintf(&diff, "… %d more\n", len(lines)-most)
	}
	return diff.String(), nil
}
