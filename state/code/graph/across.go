package graph

import (
	"context"
	"slices"

	"github.com/roost/roost/state/code/routes"
)

// A Crossing is a request of one checkout that a route of another serves.
type Crossing struct {
	From, To *Snapshot
	// Position is that of the request, in From.
	Position
	Route *routes.Route
	// Contested is set if a third checkout serves the request too.
	Contested bool
}

// Received returns the requests of other checkouts that go to some of the snapshot's routes.
func (s *Snapshot) Received(ctx context.Context, served []*routes.Route, others []*Snapshot) (found []Crossing, _ error) {
	table, err := s.Routes().Table(ctx)
	if err != nil {
		return nil, err
	}
	for _, from := range others {
		requests, err := from.Routes().Outgoing(ctx, nil)
		if err != nil {
			return nil, err
		}
		for _, request := range requests {
			matches := table.MatchForeign(request)
			i := slices.IndexFunc(matches, func(r *routes.Route) bool { return slices.Contains(served, r) })
			if i < 0 {
				continue
			}
			rivals, err := from.crossings(ctx, request, others)
			if err != nil {
				return nil, err
			}
			found = append(found, Crossing{from, s, request.Position, matches[i], rivals != nil})
		}
	}
	return found, nil
}

// Outgoing returns the requests within a symbol that no route of its own checkout serves.
func (s *Snapshot) Outgoing(ctx context.Context, of Symbol) ([]routes.Request, error) {
	requests, err := s.Routes().Outgoing(ctx, of.File)
	return slices.DeleteFunc(requests, func(r routes.Request) bool { return !holds(of, uint32(r.At)) && !isTemplate(of) }), err
}

// Sent returns where some of the snapshot's requests go in other checkouts.
func (s *Snapshot) Sent(ctx context.Context, requests []routes.Request, others []*Snapshot) (found []Crossing, _ error) {
	for _, request := range requests {
		crossings, err := s.crossings(ctx, request, others)
		if err != nil {
			return nil, err
		}
		found = append(found, crossings...)
	}
	return found, nil
}

func (s *Snapshot) crossings(ctx context.Context, request routes.Request, others []*Snapshot) (found []Crossing, _ error) {
	for _, to := range others {
		if to == s {
			continue
		}
		table, err := to.Routes().Table(ctx)
		if err != nil {
			return nil, err
		}
		for _, route := range table.MatchForeign(request) {
			found = append(found, Crossing{From: s, To: to, Position: request.Position, Route: route})
		}
	}
	contested := len(found) > 0 && found[0].To != found[len(found)-1].To
	for i := range found {
		found[i].Contested = contested
	}
	return found, nil
}
