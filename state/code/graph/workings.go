package graph

import (
	"slices"
	"sync"

	"github.com/roost/roost/state/code/lang"
)

// workings are what a tree works out on the way to its links. They are most of what a
// worktree costs, and can be made again at any time.
type workings struct {
	resolver  lang.Resolver
	locks     sync.Map // of a unit's name to its lock
	importers func() map[string][]Position
	// rested is set if the links were found by an earlier resolver, whose expiry then
	// counts as well as this one's.
	rested   bool
	expiries []func() bool
}

func (t *tree) newWorkings(earlier *workings) *workings {
	w := &workings{resolver: t.language.Resolver(t), importers: sync.OnceValue(t.findImporters)}
	if resolver, ok := w.resolver.(lang.Expiring); ok {
		w.expiries = append(w.expiries, resolver.Expiry())
	}
	if earlier != nil {
		w.rested, w.expiries = true, append(w.expiries, earlier.expiries...)
	}
	return w
}

// rest forgets the workings of a tree that has its links. Its queries work out again the
// little that they need.
func (t *tree) rest() {
	if w := t.work.Load(); !w.rested && t.warm.Load() {
		t.work.Store(t.newWorkings(w))
	}
}

func (t *tree) resolver() lang.Resolver { return t.work.Load().resolver }

func (t *tree) importers() map[string][]Position { return t.work.Load().importers() }

func (t *tree) expired() bool {
	return t != nil && slices.ContainsFunc(t.work.Load().expiries, func(expired func() bool) bool { return expired() })
}
