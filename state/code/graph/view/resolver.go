package view

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/bug"
)

// workings are what a tree works out on the way to its links. They are most of what a
// worktree costs, and can be made again at any time.
type workings struct {
	resolver  lang.Resolver
	locks     sync.Map // of a unit's name to its lock
	importers func() map[string][]Position
	// rested is set once the tree has its links, and these replace the workings that found them.
	rested bool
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

func (t *Tree) newWorkings(earlier *workings) *workings {
	w := &workings{importers: sync.OnceValue(t.findImporters)}
	if earlier != nil {
		w.expiries = slices.Clone(earlier.expiries)
	}
	if t.panics.Load() >= maxPanics {
		w.failed = bug.Errorf("the resolver of %s has panicked %d times", t.language.Name(), maxPanics)
		return w
	}
	w.failed = bug.Guard(func() error {
		w.resolver = t.language.Resolver(t)
		if resolver, ok := w.resolver.(lang.Expiring); ok {
			w.expiries = append(w.expiries, resolver.Expiry())
		}
		return nil
	})
	return w
}

// rest forgets the workings of a tree that has its links. Its queries work out again the
// little that they need.
func (t *Tree) rest() {
	if w := t.work.Load(); !w.rested && t.warm.Load() {
		next := t.newWorkings(w)
		next.rested = true
		t.work.CompareAndSwap(w, next)
	}
}

// discard replaces workings in which something has panicked.
func (t *Tree) discard(w *workings) {
	if w.tainted.Store(true); w.failed == nil && t.work.Load() == w {
		t.work.CompareAndSwap(w, t.newWorkings(w))
	}
}

// try calls use with the tree's resolver, and returns its error or its panic. It calls use
// again if another goroutine has panicked in the same resolver meanwhile.
func (t *Tree) try(use func(lang.Resolver) error) error {
	for {
		w := t.work.Load()
		if w.failed != nil {
			return w.failed
		}
		err := bug.Guard(func() error { return use(w.resolver) })
		if bug.Is(err) {
			t.panics.Add(1)
		}
		disturbed := w.tainted.Load()
		if disturbed || bug.Is(err) {
			t.discard(w)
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

// Module is that of [lang.Resolver].
func (t *Tree) Module(f *File) string {
	return Ask(t, f, func(r lang.Resolver) string { return r.Module(&f.File) })
}

// Qualifier is that of [lang.Resolver].
func (t *Tree) Qualifier(f *File) string {
	return Ask(t, f, func(r lang.Resolver) string { return r.Qualifier(&f.File) })
}

// faulty returns, sorted by path, the files on which the resolver has panicked so far.
func (t *Tree) faulty() (files []*File) {
	for f := range t.faults.Range {
		files = append(files, f.(*File))
	}
	slices.SortFunc(files, func(a, b *File) int { return comparePath(a, b.Path) })
	return files
}

// Resolver is for questions within a query, which a panic fails as a whole.
func (t *Tree) Resolver() lang.Resolver { return t.work.Load().resolver }

// Importers returns the import sites of each module. The caller must not change them.
func (t *Tree) Importers() map[string][]Position { return t.work.Load().importers() }

func (t *Tree) expired() (expired bool) {
	if t != nil {
		_ = bug.Guard(func() error { // it is logged, and the tree stays
			expired = slices.ContainsFunc(t.work.Load().expiries, func(expired func() bool) bool { return expired() })
			return nil
		})
	}
	return expired
}
