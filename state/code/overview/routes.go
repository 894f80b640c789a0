package overview

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/routes"
)

// routeGroups returns the largest groups of routes, and the count of all routes.
func routeGroups(ctx context.Context, s *graph.Snapshot) ([]protocol.RouteGroup, int, error) {
	table, err := s.Routes().Table(ctx)
	if err != nil {
		return nil, 0, err
	}
	groups := groupRoutes(table.Routes, 1, len(table.Routes))
	slices.SortFunc(groups, func(a, b protocol.RouteGroup) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Prefix, b.Prefix))
	})
	return groups[:min(len(groups), maxRouteGroups)], len(table.Routes), nil
}

// groupRoutes groups some routes by their first segments, and goes deeper where a group has most of the total, as /api has.
func groupRoutes(all []*routes.Route, depth, total int) (groups []protocol.RouteGroup) {
	const deepest = 4
	byPrefix := map[string][]*routes.Route{}
	for _, r := range all {
		segments := strings.Split(r.Pattern, "/")
		prefix := strings.Join(segments[:min(len(segments), depth+1)], "/")
		byPrefix[prefix] = append(byPrefix[prefix], r)
	}
	for prefix, members := range byPrefix {
		if depth < deepest && len(members) > maxRouteGroups && 2*len(members) > total {
			groups = append(groups, groupRoutes(members, depth+1, total)...)
			continue
		}
		files := map[string]int{}
		for _, r := range members {
			files[r.File.Path]++
		}
		most := slices.MaxFunc(slices.Sorted(maps.Keys(files)), func(a, b string) int { return files[a] - files[b] })
		groups = append(groups, protocol.RouteGroup{Prefix: prefix, Count: len(members), Path: most})
	}
	return groups
}
