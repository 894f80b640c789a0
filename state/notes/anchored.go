package notes

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/notes/anchor"
)

// Anchored are the notes about code that a caller may see, at one moment.
type Anchored struct {
	access access
	lists  [][]*note
	// behind is set if a team's store is out of reach.
	behind bool
}

// Anchored returns the notes with anchors that a caller with a view may see. Unlike a [Lookup],
// it waits for them to be loaded.
func (st *Store) Anchored(ctx context.Context, c Caller) (Anchored, error) {
	return st.loadAnchored(ctx, c, false)
}

func (st *Store) loadAnchored(ctx context.Context, c Caller, noWait bool) (a Anchored, err error) {
	// Whoever anchors a note enters a project, so until then there is nothing to look up.
	empty, err := st.projects.Empty(ctx)
	if empty || err != nil {
		return a, err
	}
	if a.access, err = st.reading(ctx, c); err == nil {
		a.access.behind, a.access.noWait = &a.behind, noWait
		a.lists, err = st.anchored(ctx, a.access)
	}
	return a, err
}

// In returns the notes about a file, about its definitions, and about those removed from it.
// Its only errors are the snapshot's.
func (a Anchored) In(s *graph.Snapshot, f *graph.File) ([]protocol.Note, error) {
	ch := checker{a.access, anchor.NewFinder(s)}
	matches, err := ch.matching(a.lists, func(tie *anchor.Anchor) bool {
		return tie.MayConcern(s, anchor.Target{Symbol: graph.Symbol{File: f}})
	}, func(tie *anchor.Anchor, found anchor.Finding) float32 {
		if found.File == f || found.Freshness == protocol.Gone && tie.Path == f.Path {
			return theCode
		}
		return 0
	})
	if err != nil {
		return nil, err
	}
	return ranking{matches}.page(ch, 0, len(matches))
}
