package impact

import (
	"context"
	"slices"

	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/routes"
)

// Routes returns the routes that what changed or a known dependent serves, each with the chain of ids
// from its handler to the change.
func (r *Affected) Routes(ctx context.Context) (map[*routes.Route][]string, error) {
	chains := map[*routes.Route][]string{}
	index := r.snapshot.Routes()
	for _, step := range r.followed {
		served, err := index.Served(ctx, step.Symbol)
		if err != nil {
			return nil, err
		}
		for _, route := range served {
			if chains[route] == nil && (step.changed() || !route.Inline()) {
				chains[route] = append([]string{step.ID()}, step.chain()...)
			}
		}
	}
	// A handler without a name is a part of a dependent, which may have others.
	for _, step := range slices.DeleteFunc(slices.Clone(r.Affected), func(s *Step) bool { return s.Guessed }) {
		around, err := index.Around(ctx, graph.Position{File: step.File, At: step.At})
		if err != nil {
			return nil, err
		}
		for _, route := range around {
			if chains[route] == nil {
				chains[route] = step.chain()
			}
		}
	}
	return chains, nil
}
