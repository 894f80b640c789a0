// Package chains finds the shortest chains of calls from one definition to another.
//
// It walks back from the callee, breadth first, since the callers of a method include those
// that reach it through an interface or a base class. The package keeps no state, and reads
// one snapshot per search.
package chains

import (
	"context"
	"iter"
	"math"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// mostVisited bounds the definitions whose callers one search asks for.
const mostVisited = 20_000

// Chains are the shortest chains between two symbols. In each edge, Of is the callee.
type Chains struct {
	Total int
	// Searched is set if the search gave up: no chain has that many calls or fewer.
	Searched int
	// Unresolved are the sites that might be calls of something that leads to the callee.
	Unresolved []graph.Position

	// first are the calls that start a chain, and onward has each other caller's calls that
	// are one step nearer to the end.
	first  []graph.Edge
	onward map[graph.Symbol][]graph.Edge
}

// Between finds the chains of at most longest calls, all at sites that keep accepts. A
// call within a member or a nested function of from is from's own.
func Between(ctx context.Context, s *graph.Snapshot, from, to graph.Symbol, longest int, keep func(*graph.File, int) bool) (*Chains, error) {
	c := &Chains{onward: map[graph.Symbol][]graph.Edge{}}
	// ways counts the chains from each symbol that has been reached, and length their calls.
	ways, length := map[graph.Symbol]int{to: 1}, map[graph.Symbol]int{to: 0}
	for step, frontier := 1, []graph.Symbol{to}; len(frontier) > 0 && c.first == nil; step++ {
		if step > longest || step > 1 && len(ways) > mostVisited {
			c.Searched = step - 1
			break
		}
		var next []graph.Symbol
		for _, callee := range frontier {
			trace, err := s.Trace(ctx, callee, protocol.Callers, 1)
			if err != nil {
				return nil, err
			}
			c.Unresolved = append(c.Unresolved, trace.Unresolved...)
			// Of several calls between two definitions the first is the most certain.
			called := map[graph.Symbol]bool{}
			for _, e := range trace.Edges {
				caller := e.Other()
				if called[caller] || !keep(e.File, e.At) {
					continue
				}
				called[caller], e.Of = true, callee
				if holds(from, e.Position) {
					c.first, c.Total = append(c.first, e), min(c.Total+ways[callee], math.MaxInt32)
					continue
				}
				if _, seen := length[caller]; !seen && caller.Def != nil {
					length[caller], next = step, append(next, caller)
				}
				if length[caller] == step {
					c.onward[caller], ways[caller] = append(c.onward[caller], e), min(ways[caller]+ways[callee], math.MaxInt32)
				}
			}
		}
		frontier = next
	}
	return c, nil
}

func holds(symbol graph.Symbol, p graph.Position) bool {
	return p.File == symbol.File && (symbol.Def == nil || int(symbol.Def.Start) <= p.At && p.At < int(symbol.Def.End))
}

// All yields each chain, from its first call to its last. The slice is reused.
func (c *Chains) All() iter.Seq[[]graph.Edge] {
	return func(yield func([]graph.Edge) bool) { c.extend(nil, c.first, yield) }
}

func (c *Chains) extend(chain, calls []graph.Edge, yield func([]graph.Edge) bool) bool {
	if calls == nil {
		return chain == nil || yield(chain)
	}
	for _, call := range calls {
		if !c.extend(append(chain, call), c.onward[call.Of], yield) {
			return false
		}
	}
	return true
}
