package view

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

// A resolverState is a tree's resolver, with its memos. It is most of the memory that a
// worktree costs, and can be replaced by a new one at any time.
type resolverState struct {
	resolver  lang.Resolver
	locks     sync.Map // of a unit's name to its lock
	importers func() map[string][]Position
	// dropped is set in the state that [Tree.dropMemos] makes.
	dropped bool
	// expiries are those of this resolver and of the tree's earlier ones.
	expiries []func() bool
	// tainted is set by a panic, which may have left the resolver's memos half-changed.
	tainted atomic.Bool
	// failed says why there is no resolver.
	failed error
}

// maxPanics is when a tree's language is given up. Each panic costs a new resolver, which
// may read every file, so a language that panics on all of them would take quadratic time.
const maxPanics = 256

func (t *Tree) newResolverState(earlier *resolverState) *resolverState {
	state := &resolverState{importers: sync.OnceValue(t.findImporters)}
	if earlier != nil {
		state.expiries = slices.Clone(earlier.expiries)
	}
	if t.panics.Load() >= maxPanics {
		state.failed = bug.Errorf("the resolver of %s has panicked %d times", t.language.Name(), maxPanics)
		return state
	}
	state.failed = bug.Guard(func() error {
		state.resolver = t.language.Resolver(t)
		if resolver, ok := state.resolver.(lang.Expiring); ok {
			state.expiries = append(state.expiries, resolver.Expiry())
		}
		return nil
	})
	return state
}

// dropMemos frees the memory of the resolver of a tree that has all its links. Queries
// compute again the little that they need of it.
func (t *Tree) dropMemos() {
	if state := t.state.Load(); t.warm.Load() && state.failed == nil {
		next := t.newResolverState(state)
		next.importers, next.dropped = state.importers, true
		if state.dropped { // the resolvers that made the links have looked at all that matters
			next.expiries = state.expiries
		}
		t.state.CompareAndSwap(state, next)
	}
}

// discard replaces a state in which something has panicked.
func (t *Tree) discard(state *resolverState) {
	if state.tainted.Store(true); state.failed == nil && t.state.Load() == state {
		t.state.CompareAndSwap(state, t.newResolverState(state))
	}
}

// try calls use with the tree's resolver, and returns its error or its panic. It calls use
// again if another goroutine has panicked in the same resolver meanwhile.
func (t *Tree) try(use func(lang.Resolver) error) error {
	for {
		state := t.state.Load()
		if state.failed != nil {
			return state.failed
		}
		err := bug.Guard(func() error { return use(state.resolver) })
		if bug.Is(err) {
			t.panics.Add(1)
		}
		disturbed := state.tainted.Load()
		if disturbed || bug.Is(err) {
			t.discard(state)
		}
		if !disturbed {
			return err
		}
	}
}

// Ask returns what the resolver says about one file. If it panics, the answer is zero and
// the file has a fault.
func Ask[T any](t *Tree, f *File, question func(lang.Resolver) T) (answer T) {
	if err := t.try(func(r lang.Resolver) error { answer = question(r); return nil }); err != nil {
		t.faults.Store(f, err)
		return *new(T)
	}
	return answer
}

// faulty returns, sorted by path, the files on which the resolver has panicked so far.
func (t *Tree) faulty() (files []*File) {
	for f := range t.faults.Range {
		files = append(files, f.(*File))
	}
	slices.SortFunc(files, func(a, b *File) int { return comparePath(a, b.Path) })
	return files
}

// Resolver is for finding out which interfaces the resolver has. Call its methods through [Ask].
func (t *Tree) Resolver() lang.Resolver { return t.state.Load().resolver }

// Importers returns the import sites of each module. The caller must not change them.
func (t *Tree) Importers() map[string][]Position { return t.state.Load().importers() }

func (t *Tree) expired() (expired bool) {
	if t != nil {
		_ = bug.Guard(func() error { // it is logged, and the tree stays
			expired = slices.ContainsFunc(t.state.Load().expiries, func(expired func() bool) bool { return expired() })
			return nil
		})
	}
	return expired
}
