package routes

import (
	"context"
	"slices"

	"github.com/roost/roost/state/code/graph/view"
)

// Outgoing returns the requests that may go to another repository: those of one file, or with nil of all.
// No route of the checkout fits them. A link leads to its own site, and a server's test asks that server.
func (x *Index) Outgoing(ctx context.Context, f *view.File) (requests []Request, err error) {
	if f == nil {
		requests, err = x.Requests(ctx)
	} else {
		requests, err = (&pass{Index: x, ctx: ctx}).requestsIn(f)
	}
	if err != nil || len(requests) == 0 {
		return nil, err
	}
	table, err := x.Table(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(requests), func(r Request) bool {
		m := table.Match(r)
		return r.IsLink || r.IsUnknown() || r.inTest && len(table.Routes) > 0 || table.declared[r.Position] || m.Likely != nil || m.Possible != nil
	}), nil
}

// MatchForeign returns the routes that are likely to serve another repository's request.
// Only the names of RPCs mean the same in both.
func (t *Table) MatchForeign(r Request) []*Route {
	return slices.DeleteFunc(t.match(r.request, "", false).Likely, func(route *Route) bool { return r.name != "" && route.Method != RPC })
}
