// Package overview sums up a checkout for someone who has never seen it: its main
// areas, where its programs start, its routes, and the definitions that the rest uses most.
//
// It reads facts and imports, and waits for names to be resolved only in the files of routes. Tests
// and vendored code do not count. The package keeps no state, and is safe for concurrent use.
package overview

import (
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

// The lengths of the lists, which together stay within about 1,500 tokens.
const (
	maxAreas       = 16
	maxMain        = 3
	maxEntryPoints = 6
	maxCentral     = 12
	maxRouteGroups = 8
)

// Of returns all of an orientation that follows from the code. It looks at every
// definition, once for each snapshot, so the caller must not change its lists.
func Of(ctx context.Context, s *graph.Snapshot) (protocol.Orientation, error) {
	return graph.Derive(s, func() (protocol.Orientation, error) { return summarize(ctx, s) })
}

func summarize(ctx context.Context, s *graph.Snapshot) (o protocol.Orientation, err error) {
	own := slices.DeleteFunc(slices.Clone(s.Files()), func(f *graph.File) bool { return !f.IsCode() || f.Secondary() })
	central, err := rankCentral(ctx, s, own)
	if err != nil {
		return o, err
	}
	if o.Purpose, err = purpose(s, nil, "."); err != nil {
		return o, err
	}
	if len(own) == 0 { // no language that is parsed, but its folders still say something
		own = s.Files()
	}
	if o.Areas, o.AreasTotal, err = areas(s, own, central); err != nil {
		return o, err
	}
	if o.Symbols, err = describeCentral(s, central); err != nil {
		return o, err
	}
	if o.Routes, o.RoutesTotal, err = routeGroups(ctx, s); err != nil {
		return o, err
	}
	programs, err := entryPoints(s, own)
	o.EntryPoints, o.EntryPointsTotal = programs[:min(len(programs), maxEntryPoints)], len(programs)
	return o, err
}

// entryPoints returns the ids of the programs, those nearest the root first.
func entryPoints(s *graph.Snapshot, files []*graph.File) ([]string, error) {
	mains := map[*graph.File]*lang.Def{}
	for symbol := range s.Defining("main") {
		if symbol.Def.Qualified == "main" {
			mains[symbol.File] = symbol.Def
		}
	}
	var ids []string
	for _, f := range files {
		if f.Facts == nil || s.Foreign(f) {
			continue
		}
		for _, symbol := range []graph.Symbol{{File: f}, {File: f, Def: mains[f]}} {
			if entry, err := s.Entry(symbol); err != nil {
				return nil, err
			} else if entry == lang.Program {
				ids = append(ids, symbol.ID())
				break
			}
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return ids, nil
}
