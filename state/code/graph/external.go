package graph

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// An External is a name outside the checkout, as links spell it, with its uses in one language.
type External struct {
	Name string
	// Files have the uses, and are sorted by path.
	Files []*File
	sites [][]lang.Site // by file
}

// Externals returns the names outside the checkout that end as name does, in order.
func (s *Snapshot) Externals(ctx context.Context, name string) (all []External, _ error) {
	for t := range s.Trees() {
		byName := map[string]External{}
		err := eachUse(ctx, t, lastName(name), func(f *File, uses *lang.Uses) {
			if e := byName[uses.Qualified]; uses.External() {
				byName[uses.Qualified] = External{uses.Qualified, append(e.Files, f), append(e.sites, uses.Sites)}
			}
		})
		if err != nil {
			return nil, err
		}
		all = slices.AppendSeq(all, maps.Values(byName))
	}
	slices.SortStableFunc(all, func(a, b External) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

func eachUse(ctx context.Context, t *view.Tree, name string, visit func(*File, *lang.Uses)) error {
	all, _ := filesWithAliases(t, []string{name})
	for positions := range slices.Chunk(all, linksAtOnce) {
		links, err := t.LinksAt(ctx, positions)
		if err != nil {
			return err
		}
		for i, position := range positions {
			named := links[i].Named(name)
			for j := range named {
				visit(t.Entries()[position], &named[j])
			}
		}
	}
	return nil
}

// TraceExternal is [Snapshot.Trace] for the callers of something outside the checkout, or the
// references to it. It is a definition of the language of in. The checkout spells it as each of
// same, and perhaps as each of doubtful.
func (s *Snapshot) TraceExternal(ctx context.Context, name string, in *File, same, doubtful []External, relation protocol.Relation, depth int) (*Trace, error) {
	w := walk{snapshot: s, relation: relation}
	for _, e := range same {
		for i, f := range e.Files {
			w.add(Symbol{File: f}, f, e.sites[i], "")
		}
	}
	for _, e := range doubtful {
		for i, f := range e.Files {
			w.addUnresolved(f, e.sites[i])
		}
	}
	err := eachUse(ctx, s.TreeOf(in), lastName(name), func(f *File, uses *lang.Uses) {
		if uses.Unresolved() {
			w.addUnresolved(f, uses.Sites)
		}
	})
	if err != nil {
		return nil, err
	}
	seen := map[Symbol]bool{}
	for step, edges := 1, w.Edges; ; step++ {
		slices.SortFunc(edges, compareEdges)
		start := len(w.Edges)
		for i := range edges {
			edges[i].Depth = step
		}
		for _, e := range edges {
			if user := e.Other(); step < depth && user.Def != nil && !seen[user] {
				next, err := s.Trace(ctx, user, relation, 1)
				if err != nil {
					return nil, err
				}
				seen[user], w.Edges, w.Unresolved = true, append(w.Edges, next.Edges...), append(w.Unresolved, next.Unresolved...)
			}
		}
		if edges = w.Edges[start:]; len(edges) == 0 {
			break
		}
	}
	slices.SortFunc(w.Unresolved, comparePositions)
	w.Unresolved = slices.Compact(w.Unresolved)
	return &w.Trace, nil
}

// Installed is that of [lang.Installing].
func (s *Snapshot) Installed(f *File, importPath string) (folder, version string) {
	view.Ask(s.TreeOf(f), f, func(r lang.Resolver) bool {
		installing, ok := r.(lang.Installing)
		if ok {
			folder, version = installing.Installed(&f.File, importPath)
		}
		return ok
	})
	return folder, version
}
