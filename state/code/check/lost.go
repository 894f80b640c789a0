package check

import (
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// isBorneOut reports whether the change itself shows that a finding which its language could not prove is right.
func (c *comparison) isBorneOut(ctx context.Context, f finding) (bool, error) {
	if f.Kind == lang.Arguments {
		return c.changedOverload(f) != "", nil
	}
	removed, err := c.removed(ctx, f)
	if err != nil {
		return false, err
	}
	gone, isDefinition := definition(c.Before, removed)
	switch {
	case removed == "" && f.Proof == lang.Doubtful:
		return false, nil
	case removed == "":
		return c.lostImport(ctx, f)
	case !isDefinition:
		return true, nil
	}
	// What overrode a library's member leaves that one in its place.
	if entry, err := c.Before.Entry(gone); err != nil || entry != lang.Implicit && f.Proof != lang.Doubtful {
		return err == nil, err
	}
	return c.wasRenamed(gone)
}

// changedOverload returns the id of the function that a call does not fit, or of a namesake in
// its file, if that has changed its signature or is gone. Otherwise it returns "".
func (c *comparison) changedOverload(f finding) string {
	callee, ok := definition(c.After, f.Cause)
	if !ok || f.Kind != lang.Arguments {
		return ""
	}
	for _, change := range c.named[callee.Def.Name] {
		if change.Path == callee.File.Path && (change.Kind == protocol.SignatureChanged || change.Kind == protocol.Removed) {
			return change.ID()
		}
	}
	return ""
}

// wasRenamed reports whether a definition that is gone has a new one beside it with its first
// line and most of the others, but for the name.
func (c *comparison) wasRenamed(gone graph.Symbol) (bool, error) {
	old, err := linesOf(c.Before, gone)
	if err != nil {
		return false, err
	}
	owner := func(d *lang.Def) string { return d.Qualified[:max(0, strings.LastIndex(d.Qualified, d.Name))] }
	for _, change := range c.Changes {
		if change.Kind != protocol.Added || change.Path != gone.File.Path {
			continue
		}
		added, ok := change.Symbol(c.After)
		if !ok || added.Def == nil || owner(added.Def) != owner(gone.Def) {
			continue
		}
		lines, err := linesOf(c.After, added)
		if err != nil {
			return false, err
		}
		shared := 0
		for i, line := range old[:min(len(old), maxCompared)] {
			renamed := strings.ReplaceAll(line, gone.Def.Name, added.Def.Name)
			if i == 0 && lines[0] != strings.Replace(line, gone.Def.Name, added.Def.Name, 1) {
				break
			}
			if i == 0 || slices.Contains(lines, line) || slices.Contains(lines, renamed) {
				shared++
			}
		}
		if 3*shared > 2*min(len(old), maxCompared) {
			return true, nil
		}
	}
	return false, nil
}

// maxCompared bounds the lines by which a definition is recognised under another name.
const maxCompared = 32

// linesOf returns those of a definition from its name on, without their indentation.
func linesOf(s *graph.Snapshot, symbol graph.Symbol) ([]string, error) {
	text, err := s.Text(symbol.File)
	if err != nil {
		return nil, err
	}
	lines := strings.SplitN(string(text[symbol.Def.At:symbol.Def.End]), "\n", 2*maxCompared)
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines, nil
}

// lostImport reports whether a line that misses a name had it by an import or a re-export that is gone.
func (c *comparison) lostImport(ctx context.Context, f finding) (bool, error) {
	was := c.Before.File(f.file.Path)
	if was == nil || !was.IsCode() || f.Kind != lang.Missing {
		return false, nil
	}
	// A type that lacks a member which still exists is more often inferred wrongly than changed.
	if _, qualified, _ := strings.Cut(f.Cause, "#"); qualified != f.Name && f.Cause != f.file.Path {
		return false, nil
	}
	links, err := c.Before.Links(ctx, was)
	if err != nil {
		return false, err
	}
	text, err := c.Before.Text(was)
	if err != nil {
		return false, err
	}
	for _, uses := range links.Named(f.Name) {
		imported := uses.Path != "" || f.Cause == f.file.Path && strings.Contains(uses.Qualified, ".")
		if imported && slices.ContainsFunc(uses.Sites, func(site lang.Site) bool { return !site.Likely && text.Row(int(site.At)) == f.code }) {
			return true, nil
		}
	}
	return false, nil
}

// lostModule returns the path of the removed file that a finding's line imported, or "".
func (c *comparison) lostModule(f finding) (string, error) {
	for _, e := range c.edits {
		if e.is != nil || !e.was.IsCode() {
			continue
		}
		for _, site := range c.Before.Importers(e.was) {
			if site.File.Path != f.file.Path {
				continue
			}
			if text, err := c.Before.Text(site.File); err != nil || text.Row(site.At) == f.code {
				return e.was.Path, err
			}
		}
	}
	return "", nil
}
