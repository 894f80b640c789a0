package lang

import "context"

// Static is the part of a [Resolver] for a language that has no types, so that nothing
// is dispatched, implemented or constructed.
type Static struct{}

// Spellings implements [Resolver].
func (Static) Spellings(Symbol) []string { return nil }

// Dispatch implements [Resolver].
func (Static) Dispatch(context.Context, Symbol) (func(*Target) Reachability, error) {
	return func(*Target) Reachability { return Apart }, nil
}

// Implementations implements [Resolver].
func (Static) Implementations(context.Context, Symbol) ([]Symbol, error) { return nil, nil }
