package tools

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/routes"
)

// No manifest says who sends a server requests, so every declared root may. One question starts to
// index at most maxOpened of them, and waits for that no longer than openingWait.
const (
	maxOpened   = 8
	openingWait = 10 * time.Second
)

// neighbours returns a snapshot of each other repository that the caller may see, and the roots that were left out.
func (r request) neighbours(ctx context.Context, view *graph.View) (found []*graph.Snapshot, unsearched []string, _ error) {
	var views []*graph.View
	opened := 0
	for _, root := range r.otherRoots(view) {
		if !r.Code.IsOpen(root) {
			if opened++; opened > maxOpened {
				unsearched = append(unsearched, root)
				continue
			}
		}
		if other, err := r.view(root); err == nil { // or else it is hidden from the caller, or was dropped just now
			views = append(views, other)
		}
	}
	waiting, cancel := context.WithTimeout(ctx, openingWait)
	defer cancel()
	for _, other := range views {
		limit := ctx
		if other.Opening() {
			limit = waiting
		}
		// The caller's own query starts again if a file of this snapshot turns out to have changed.
		if other.Query(limit, func(s *graph.Snapshot) error { found = append(found, s); return nil }) != nil {
			unsearched = append(unsearched, other.Root())
		}
	}
	return found, unsearched, ctx.Err()
}

// notJoined leaves out the crossings from the workspaces that were searched as users of a library.
func notJoined(crossings []graph.Crossing, joined []protocol.WorkspaceCount) []graph.Crossing {
	return slices.DeleteFunc(crossings, func(c graph.Crossing) bool {
		return slices.ContainsFunc(joined, func(w protocol.WorkspaceCount) bool { return w.Workspace == c.From.Root() })
	})
}

// counted adds one to the count of a workspace.
func counted(counts []protocol.WorkspaceCount, root string) []protocol.WorkspaceCount {
	if i := slices.IndexFunc(counts, func(w protocol.WorkspaceCount) bool { return w.Workspace == root }); i >= 0 {
		counts[i].Count++
		return counts
	}
	return append(counts, protocol.WorkspaceCount{Workspace: root, Count: 1})
}

// addCrossings adds the requests that other repositories send to the traced handler, or the
// handlers there of the symbol's own requests. A request that several serve is unresolved.
func (t tracer) addCrossings(ctx context.Context, req request, view *graph.View, symbol graph.Symbol) error {
	crossings, err := t.crossings(ctx, req, view, symbol)
	if err != nil {
		return err
	}
	result := t.result
	for i, c := range crossings {
		if !t.args.Tests.Keeps(c.File, c.At) || c.Contested && i > 0 && crossings[i-1].Position == c.Position {
			continue
		}
		in, at, other := c.From, c.Position, c.File.Around(c.At)
		if t.args.Relation == protocol.Callees && !c.Contested {
			in, at, other = c.To, c.Route.Position, c.Route.Handler
		}
		site, err := describeSite(in, at, t.args.Context)
		if err != nil {
			return err
		}
		if in != t.Snapshot {
			site.Workspace = in.Root()
		}
		if c.Contested {
			result.UnresolvedSites = append(result.UnresolvedSites, following(page{Limit: t.args.Limit}, usualSites, len(result.UnresolvedSites), result.Unresolved, []protocol.Hit{site})...)
			result.Unresolved++
			continue
		}
		edge := protocol.Edge{
			ID: other.ID(), Path: site.Path, Line: site.Line, Text: site.Text, Passage: site.Passage, Certainty: protocol.Likely, Route: c.Route.String(), Workspace: site.Workspace,
		}
		result.Edges = append(result.Edges, following(t.args.page, usualEdges, len(result.Edges), result.Total, []protocol.Edge{edge})...)
		result.Total, result.Workspaces = result.Total+1, counted(result.Workspaces, site.Workspace)
	}
	t.fitEdges()
	return nil
}

func (t tracer) crossings(ctx context.Context, req request, view *graph.View, symbol graph.Symbol) (_ []graph.Crossing, err error) {
	var served []*routes.Route
	var sent []routes.Request
	switch route, _ := t.Serving(ctx, t.args.Symbol); { // it was found before
	case len(req.otherRoots(view)) == 0:
	case t.args.Relation == protocol.Callees:
		sent, err = t.Outgoing(ctx, symbol)
		sent = slices.DeleteFunc(sent, func(r routes.Request) bool { return route != nil && route.Inline() && !route.Holds(r.At) })
	case t.args.Relation != protocol.Callers:
	case route != nil && route.Inline():
		served = []*routes.Route{route}
	default:
		served, err = t.Served(ctx, symbol)
	}
	if err != nil || len(served)+len(sent) == 0 {
		return nil, err
	}
	others, unsearched, err := req.neighbours(ctx, view)
	if t.result.Unsearched = unsearched; err != nil {
		return nil, err
	}
	if len(sent) > 0 {
		return t.Sent(ctx, sent, others)
	}
	received, err := t.Received(ctx, served, others)
	return notJoined(received, t.result.Workspaces), err
}

// addSenders adds the code of other repositories that sends a request to a route of the subject or of its dependents.
func (of subject) addSenders(ctx context.Context, req request, view *graph.View, s *graph.Snapshot, p page, result *protocol.Impact) error {
	if len(req.otherRoots(view)) == 0 {
		return nil
	}
	chains, err := of.reach.Routes(ctx)
	if err != nil || len(chains) == 0 {
		return err
	}
	others, unsearched, err := req.neighbours(ctx, view)
	if result.Unsearched = unsearched; err != nil {
		return err
	}
	crossings, err := s.Received(ctx, slices.Collect(maps.Keys(chains)), others)
	if err != nil {
		return err
	}
	listed := map[graph.Symbol]bool{}
	for _, c := range notJoined(crossings, result.Workspaces) {
		sender := c.File.Holder(c.At)
		if c.Contested {
			result.GuessedTotal++
		}
		if c.Contested || listed[sender] {
			continue
		}
		site, err := c.From.Hit(c.File, c.At)
		if err != nil {
			return err
		}
		d := protocol.Dependent{
			ID: sender.ID(), Path: site.Path, Line: site.Line, Text: site.Text, Chain: chains[c.Route], Certainty: protocol.Likely, Route: c.Route.String(), Workspace: c.From.Root(),
		}
		result.Affected = append(result.Affected, following(p, usualEdges, len(result.Affected), result.AffectedTotal, []protocol.Dependent{d})...)
		listed[sender], result.AffectedTotal, result.Workspaces = true, result.AffectedTotal+1, counted(result.Workspaces, d.Workspace)
	}
	return nil
}

// showServer is [show] for a request that the checkout does not serve. It returns missing unless just one other repository does.
func (r request) showServer(ctx context.Context, view *graph.View, target string, p page, missing error) (*protocol.Excerpt, error) {
	others, _, err := r.neighbours(ctx, view)
	if err != nil {
		return nil, err
	}
	var servers []string
	var e protocol.Excerpt
	for _, s := range others {
		shown, _, err := show(ctx, s, strings.TrimSpace(target), p)
		if err == nil {
			e, servers = shown, append(servers, s.Root())
		} else if protocol.AsRefusal(err).Code == protocol.Internal {
			return nil, err
		}
	}
	switch len(servers) {
	case 0:
		return nil, missing
	case 1:
		e.Workspace = servers[0]
		return &e, nil
	}
	return nil, protocol.Refuse(protocol.Ambiguous, "several other repositories serve %.200q; pass one as workspace: %s", target, strings.Join(servers, ", "))
}
