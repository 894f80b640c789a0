package view

import (
	"sync"
	"weak"

	"github.com/roost/roost/state/code/lang"
)

// A linkCache bounds the links that large trees have in memory. Past its budget the oldest
// go, and are read from index.db when a query needs them again.
type linkCache struct {
	budget int

	mu    sync.Mutex
	order []cachedLinks // oldest first
	size  int
}

type cachedLinks struct {
	// Each edit makes a tree, which one entry here must not keep alive.
	tree           weak.Pointer[Tree]
	position, size int
}

func (l *linkCache) add(t *Tree, position int, links *lang.Links) {
	size := links.Size()
	l.mu.Lock()
	defer l.mu.Unlock()
	t.links[position].Store(links)
	l.order, l.size = append(l.order, cachedLinks{weak.Make(t), position, size}), l.size+size
	l.shrink(l.budget)
}

func (l *linkCache) clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shrink(0)
	l.order = nil
}

func (l *linkCache) shrink(size int) {
	for l.size > size {
		oldest := l.order[0]
		if t := oldest.tree.Value(); t != nil {
			t.free(oldest.position)
		}
		l.order, l.size = l.order[1:], l.size-oldest.size
	}
}
