package git

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/roost/roost/protocol"
)

// largestPatched bounds each side of a file whose lines are compared, and longestPatch the result.
const largestPatched, longestPatch = 1 << 20, 64 << 10

// Patches returns how a state differs from a commit, for the files that choose picks, and
// the number of all that differ. No program of the repository's runs.
func (s *State) Patches(ctx context.Context, base string, choose func([]Edit) []Edit) (patches []protocol.Patch, total int, _ error) {
	var q Quarantine
	defer q.Close()
	commit, err := q.Commit(ctx, s)
	if err != nil {
		return nil, 0, err
	}
	h, err := q.Enter(s.History)
	if err != nil {
		return nil, 0, err
	}
	edits, err := h.diff(ctx, base, commit, "--find-renames")
	if err != nil {
		return nil, 0, err
	}
	for _, path := range s.Uncommitted { // the commit lacks those that are too large
		if s.tooLarge(path) {
			edits = append(slices.DeleteFunc(edits, func(e Edit) bool { return e.Path == path }), Edit{From: path, Path: path})
		}
	}
	chosen := choose(edits)
	var ids []string
	for _, edit := range chosen {
		ids = append(ids, edit.Old, edit.New)
	}
	contents, err := h.Read(ctx, slices.DeleteFunc(ids, func(id string) bool { return id == "" }))
	for _, edit := range chosen {
		patches = append(patches, edit.patch(contents))
	}
	return patches, len(edits), err
}

func (e Edit) patch(contents map[string]string) protocol.Patch {
	p := protocol.Patch{Path: e.Path}
	switch {
	case e.From != e.Path:
		p.Change, p.Was = protocol.Moved, e.From
	case e.Old == "" && e.New != "":
		p.Change = protocol.Added
	case e.Old != "" && e.New == "":
		p.Change = protocol.Removed
	}
	before, hasOld := contents[e.Old]
	after, hasNew := contents[e.New]
	switch {
	case cmp.Or(e.Old, e.New) == "":
		p.Omitted = "it is a link, a submodule or too large to compare"
	case e.Old == e.New && p.Was == "":
		p.Omitted = "only its mode differs"
	case e.Old != "" && !hasOld || e.New != "" && !hasNew || max(len(before), len(after)) > largestPatched:
		p.Omitted = "it is too large to compare, or this clone lacks a version"
	case strings.ContainsRune(before, 0) || strings.ContainsRune(after, 0):
		p.Omitted = "it is binary"
	default:
		addHunks(&p, before, after)
	}
	return p
}

func addHunks(p *protocol.Patch, before, after string) {
	unified, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines) // its own edits always fit
	const header = "--- \n+++ \n"
	p.Hunks = strings.TrimPrefix(unified, header)
	p.Added, p.Removed = strings.Count(p.Hunks, "\n+"), strings.Count(p.Hunks, "\n-")
	if len(p.Hunks) > longestPatch {
		p.Hunks, p.Omitted = p.Hunks[:strings.LastIndexByte(p.Hunks[:longestPatch], '\n')+1], "the rest is too long to show"
	}
}
