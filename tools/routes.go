package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/routes"
)

func routesTool() Tool {
	return Tool{
		Name:        "routes",
		Description: "List the HTTP routes and RPCs that the code serves, each with its handler and the place that declares it.",
		Example:     "roost routes /v1/feeds",
		CodeOnly:    true,
		handler:     handle(runRoutes, routesText),
	}
}

type routesArguments struct {
	Query string `json:"query" arg:"positional" doc:"A request such as GET /feeds/12, a URL's path, or words of a route's method, pattern or handler."`
	page
	inWorkspace
}

func runRoutes(ctx context.Context, req request, args routesArguments) (result protocol.Routes, err error) {
	view, err := req.view(args.Workspace)
	if err != nil {
		return result, err
	}
	err = req.buffers().Query(ctx, view, func(s *graph.Snapshot) error {
		table, err := s.Routes().Table(ctx)
		if err != nil {
			return err
		}
		found := routesFor(table, strings.TrimSpace(args.Query))
		result = protocol.Routes{Total: len(found), Offset: args.Offset}
		result.Routes, err = describeRoutes(s, window(args.page, found, maxLimit))
		return err
	})
	return result, err
}

// routesFor returns the routes that serve a request, or else those that have each word of a query or serve it as a path.
func routesFor(table *routes.Table, query string) []*routes.Route {
	if found := table.Find(query); found != nil {
		return found
	}
	serving, words := table.Find(routes.Any+" "+query), strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(slices.Clone(table.Routes), func(r *routes.Route) bool {
		row := strings.ToLower(r.String() + " " + r.Handler.ID())
		return !slices.Contains(serving, r) && slices.ContainsFunc(words, func(word string) bool {
			if routes.IsRequest(word + " /") { // a method
				return !strings.EqualFold(word, r.Method) && r.Method != routes.Any
			}
			return !strings.Contains(row, word)
		})
	})
}

func describeRoutes(s *graph.Snapshot, found []*routes.Route) ([]protocol.Route, error) {
	described := make([]protocol.Route, len(found))
	for i, r := range found {
		site, err := s.Hit(r.File, r.At)
		if err != nil {
			return nil, err
		}
		described[i] = protocol.Route{Method: r.Method, Pattern: r.Pattern, Handler: r.Handler.ID(), Inline: r.Inline(), Path: site.Path, Line: site.Line, Partial: r.Partial}
	}
	return described, nil
}

// routeText returns a route's method and pattern, with a mark where a prefix may be missing.
func routeText(r protocol.Route) string {
	if r.Partial {
		return r.Method + " …" + r.Pattern
	}
	return r.Method + " " + r.Pattern
}

func routesText(result protocol.Routes) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n", count(result.Total, "route"))
	for _, r := range result.Routes {
		handler := r.Handler
		if r.Inline {
			handler = "inline"
		}
		b.WriteString(oneLine(fmt.Sprintf("%s → %s  (%s:%d)", routeText(r), handler, r.Path, r.Line)) + "\n")
	}
	writeRest(&b, result.Offset, len(result.Routes), result.Total)
	if slices.ContainsFunc(result.Routes, func(r protocol.Route) bool { return r.Partial }) {
		b.WriteString("… is a prefix that may be missing: it is computed, or no place that mounts the router was found\n")
	}
	return b.String()
}

// writeServed says which routes a traced handler has.
func writeServed(b *strings.Builder, t protocol.Trace) {
	var rows []string
	for _, r := range t.Serves {
		rows = append(rows, fmt.Sprintf("%s (%s:%d)", routeText(r), r.Path, r.Line))
	}
	if rows != nil {
		b.WriteString(oneLine("serves "+someOf(rows, t.ServesTotal)) + "; requests whose URL is all computed are not listed\n")
	}
}

func writeRouteGroups(b *strings.Builder, o protocol.Orientation) {
	if o.RoutesTotal == 0 {
		return
	}
	fmt.Fprintf(b, "routes: %d; view, trace and impact take a request such as GET /a/1\n", o.RoutesTotal)
	for _, group := range byFile(o.Routes, func(g protocol.RouteGroup) string { return g.Path }) {
		var prefixes []string
		for _, g := range group {
			prefixes = append(prefixes, fmt.Sprintf("%s (%d)", g.Prefix, g.Count))
		}
		b.WriteString(oneLine(strings.Join(prefixes, ", ")+" in "+group[0].Path) + "\n")
	}
}
