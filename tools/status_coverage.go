package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// coverage waits for the index only to explain a path, since status must answer while that is built.
func coverage(ctx context.Context, view *graph.View, given string) (found protocol.Coverage, err error) {
	if given == "" {
		return view.Coverage(), nil
	}
	err = view.Query(ctx, func(s *graph.Snapshot) (err error) {
		// A link is explained as it is written, and not as what it leads to.
		rel := filepath.Clean(strings.TrimPrefix(given, view.Root()+"/"))
		if !filepath.IsLocal(rel) {
			rel, err = s.Relative(given)
		}
		if err == nil {
			found, err = s.Coverage(rel)
		}
		return err
	})
	return found, err
}

// noGraphText lists the commonest kinds first.
func noGraphText(c protocol.Coverage) string {
	kinds := slices.SortedFunc(maps.Keys(c.NoGraph), func(a, b string) int { return cmp.Or(c.NoGraph[b]-c.NoGraph[a], strings.Compare(a, b)) })
	for i, kind := range kinds {
		kinds[i] = fmt.Sprint(c.NoGraph[kind], " ", cmp.Or(kind, "scripts"))
	}
	return fmt.Sprintf("source files with no graph: %d (%s); path says why for any one", c.NoGraphTotal, strings.Join(kinds, ", "))
}
