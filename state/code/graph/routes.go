package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/routes"
)

// Routes returns the index of the snapshot's routes and requests.
func (s *Snapshot) Routes() *routes.Index {
	index, _ := Derive(s, func() (*routes.Index, error) { return routes.NewIndex(s), nil })
	return index
}

// Serving returns the route that would serve a request, such as "PUT /feeds/12". It returns
// nil for a text that is not written as one.
func (s *Snapshot) Serving(ctx context.Context, request string) (*routes.Route, error) {
	if !routes.IsRequest(request) {
		return nil, nil
	}
	table, err := s.Routes().Table(ctx)
	if err != nil {
		return nil, err
	}
	found := table.Find(request)
	if len(found) == 0 {
		return nil, unserved(table, request)
	}
	var ids, rows []string
	for _, r := range found {
		if id := r.Handler.ID(); !slices.Contains(ids, id) {
			ids, rows = append(ids, id), append(rows, "\n"+id+": "+r.String())
		}
	}
	if shown := min(len(ids), maxCandidates); shown > 1 {
		return nil, ambiguous(request, ids[:shown], strings.Join(rows[:shown], ""), len(ids))
	}
	return found[0], nil
}

func unserved(table *routes.Table, request string) error {
	message := fmt.Sprintf("none of the %d routes that roost knows here serves %.200q", len(table.Routes), request)
	// The near ones have another method, or differ in one segment.
	words := strings.Fields(request)
	near, segments := table.Find(routes.Any+" "+words[1]), strings.Split(words[1], "/")
	for i := min(len(segments), maxCandidates) - 1; i > 1 && near == nil; i-- {
		near = table.Find(words[0] + " " + strings.Join(slices.Replace(slices.Clone(segments), i, i+1, "{}"), "/"))
	}
	var others []string
	for _, r := range near {
		others = append(others, r.String())
	}
	if others == nil {
		return protocol.Refuse(protocol.NotFound, "%s; try search with a part of its path", message)
	}
	return notFound(message, others[:min(len(others), maxNear)])
}

// A sender is a request that goes to a route, or may.
type sender struct {
	routes.Request
	route  *routes.Route
	likely bool
}

func (s *Snapshot) senders(ctx context.Context, to []*routes.Route) (found []sender, _ error) {
	if len(to) == 0 {
		return nil, nil
	}
	table, err := s.Routes().Table(ctx)
	if err != nil {
		return nil, err
	}
	requests, err := s.Routes().Requests(ctx)
	for _, request := range requests {
		if route, likely := table.Reaching(request, to); route != nil {
			found = append(found, sender{request, route, likely})
		}
	}
	return found, err
}

// Served returns the routes of a handler, and of a class or an interface's method that stands for some.
func (s *Snapshot) Served(ctx context.Context, symbol Symbol) ([]*routes.Route, error) {
	all, err := s.Routes().Served(ctx, symbol)
	return slices.DeleteFunc(slices.Clone(all), (*routes.Route).Inline), err
}

// followRoutes adds the edges that go over a route.
func (w *walk) followRoutes(ctx context.Context, of Symbol) error {
	if w.relation == protocol.Callees {
		return w.requested(ctx, of)
	}
	if w.relation != protocol.Callers && (w.relation != protocol.Implementations || !strings.HasSuffix(of.File.Path, ".proto")) {
		return nil
	}
	served, err := w.snapshot.Served(ctx, of)
	if w.relation == protocol.Callers {
		return cmp.Or(err, w.addSenders(ctx, of, served))
	}
	for _, r := range served {
		if r.Method == routes.RPC && r.Handler != of {
			w.Edges = append(w.Edges, Edge{Position: Position{File: r.Handler.File, At: int(r.Handler.Def.At)}, Of: of, other: r.Handler, Likely: true, Route: r})
		}
	}
	return err
}

func (w *walk) addSenders(ctx context.Context, of Symbol, served []*routes.Route) error {
	senders, err := w.snapshot.senders(ctx, served)
	for _, sender := range senders {
		if sender.likely {
			w.Edges = append(w.Edges, Edge{Position: sender.Position, Of: of, Likely: true, Route: sender.route})
		} else {
			w.Unresolved = append(w.Unresolved, sender.Position)
		}
	}
	return err
}

// requested gathers the handlers that a symbol sends requests to.
func (w *walk) requested(ctx context.Context, of Symbol) error {
	requests, err := w.snapshot.Routes().RequestsIn(ctx, of.File)
	if err != nil {
		return err
	}
	for _, request := range requests {
		if !holds(of, uint32(request.At)) && !isTemplate(of) {
			continue
		}
		table, err := w.snapshot.Routes().Table(ctx)
		if err != nil {
			return err
		}
		match := table.Match(request)
		for i, r := range match.Likely {
			if !slices.ContainsFunc(match.Likely[:i], func(other *routes.Route) bool { return other.Handler == r.Handler }) {
				w.Edges = append(w.Edges, Edge{Position: request.Position, Of: of, other: r.Handler, Likely: true, Route: r})
			}
		}
		if match.Possible != nil {
			w.Unresolved = append(w.Unresolved, request.Position)
		}
	}
	return nil
}

// followInline follows the relation one step from a handler that has no name.
func (w *walk) followInline(ctx context.Context, route *routes.Route) error {
	if w.relation != protocol.Callees {
		return w.addSenders(ctx, route.Handler, []*routes.Route{route})
	}
	w.within = route
	err := w.followAll(ctx, route.Handler)
	w.within = nil
	w.Edges = slices.DeleteFunc(w.Edges, func(e Edge) bool { return !route.Holds(e.At) })
	w.Unresolved = slices.DeleteFunc(w.Unresolved, func(p Position) bool { return !route.Holds(p.At) })
	return err
}

// addSenders adds those of some routes. A class only stands for its routes, so they are a guess.
func (d *dependents) addSenders(ctx context.Context, served []*routes.Route) error {
	senders, err := d.senders(ctx, served)
	for _, sender := range senders {
		stands := d.of.Def != nil && d.of.Def.Kind.IsType() && sender.route.Contract == d.of && sender.route.Handler != d.of
		d.found = append(d.found, Dependent{
			Symbol: sender.File.Holder(sender.At), At: sender.At, Likely: true, Guessed: !sender.likely || stands, Assumed: !sender.likely || stands,
			Route: sender.route, Unaffected: sender.IsLink && !sender.File.IsTest(),
		})
	}
	return err
}

// addRequests adds the requests that run the symbol: those that it serves, and those of each route whose
// declaration has one of the dependents so far, as it has a middleware or the code of a handler without a name.
func (d *dependents) addRequests(ctx context.Context) error {
	served, err := d.Served(ctx, d.of)
	if err != nil {
		return err
	}
	for i, user := range d.found {
		if user.Guessed || user.At == 0 && user.Def == nil {
			continue
		}
		around, err := d.Routes().Around(ctx, Position{File: user.File, At: user.At})
		if err != nil {
			return err
		}
		if served = append(served, around...); around != nil {
			if d.found[i].Unaffected, err = d.PlacesRequests(ctx, user.File); err != nil {
				return err
			}
		}
	}
	return d.addSenders(ctx, served)
}

// InlineSenders returns the requests to the handlers without a name that a symbol holds.
func (s *Snapshot) InlineSenders(ctx context.Context, of Symbol) ([]Dependent, error) {
	all, err := s.Routes().Served(ctx, of)
	if err != nil {
		return nil, err
	}
	d := dependents{Snapshot: s, of: of}
	err = d.addSenders(ctx, slices.DeleteFunc(slices.Clone(all), func(r *routes.Route) bool { return !r.Inline() }))
	return d.found, err
}
