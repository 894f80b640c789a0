package golang

import (
	"context"
	"go/types"
	"runtime"
	"slices"
	"sync"
	"weak"

	"golang.org/x/sync/semaphore"

	"github.com/roost/roost/state/code/lang"
)

const (
	// maxRecentPackages is how many of the packages last imported stay checked, each with
	// all that it imports.
	maxRecentPackages = 256
	// maxRecentVersions is how many of those may be versions of one folder from other trees.
	// Each edit of a declaration makes a version, and these would otherwise evict all else.
	maxRecentVersions = 4
)

// A checked package holds declarations only, and no syntax. It is immutable.
type checked struct {
	types   *types.Package
	imports []*checked
	sizes   *packageSizes
	files   map[int32]*nameTable // by the number of the parse
	// entry keeps an imported package in the cache for as long as its importers live.
	entry *cacheEntry
}

// A cacheEntry is the slot for one imported package.
type cacheEntry struct {
	lock *semaphore.Weighted
	pkg  *checked // nil until a check has run to its end
}

// load returns the entry's package, and calls check if it has none. A check that fails,
// panics or is cancelled leaves nothing behind, so the next caller runs its own.
func (e *cacheEntry) load(ctx context.Context, check func() (*checked, error)) (*checked, error) {
	if err := e.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer e.lock.Release(1)
	if e.pkg == nil {
		pkg, err := check()
		if err != nil {
			return nil, err
		}
		e.pkg, pkg.entry = pkg, e
	}
	return e.pkg, nil
}

// A packageCache finds a checked package for as long as anything refers to it. It
// must: a second copy of a package that others still import would have types that
// are not identical to theirs.
type packageCache struct {
	mu     sync.Mutex
	byKey  map[lang.Hash]weak.Pointer[cacheEntry]
	recent []recentPackage // oldest first
}

type recentPackage struct {
	*cacheEntry
	id string
	// importedAs is the folder of that id in the tree that last imported it.
	importedAs weak.Pointer[folder]
}

// get returns the entry for a folder's package with a key.
func (c *packageCache) get(of *folder, key lang.Hash) *cacheEntry {
	c.mu.Lock()
	defer c.mu.Unlock()
	pkg := c.byKey[key].Value()
	if pkg == nil {
		if c.byKey == nil {
			c.byKey = map[lang.Hash]weak.Pointer[cacheEntry]{}
		}
		pkg = &cacheEntry{lock: semaphore.NewWeighted(1)}
		c.byKey[key] = weak.Make(pkg)
		runtime.AddCleanup(pkg, c.forget, key)
	}
	c.keep(recentPackage{pkg, of.id, weak.Make(of)})
	return pkg
}

func (c *packageCache) keep(pkg recentPackage) {
	if i := slices.IndexFunc(c.recent, func(k recentPackage) bool { return k.cacheEntry == pkg.cacheEntry }); i >= 0 {
		c.recent[i] = pkg
		return
	}
	versions := 0
	for i := len(c.recent) - 1; i >= 0; i-- {
		if other := c.recent[i]; other.id == pkg.id && other.importedAs != pkg.importedAs {
			if versions++; versions > maxRecentVersions {
				c.recent = slices.Delete(c.recent, i, i+1)
			}
		}
	}
	if c.recent = append(c.recent, pkg); len(c.recent) > maxRecentPackages {
		c.recent = slices.Delete(c.recent, 0, 1)
	}
}

// clear lets go of the packages that nothing else refers to.
func (c *packageCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent = nil
}

func (c *packageCache) forget(key lang.Hash) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey[key].Value() == nil {
		delete(c.byKey, key)
	}
}

// ProvesExternals implements [lang.Conclusive]: an import means the package that the go command would find.
func (*resolver) ProvesExternals() {}
