package content

import (
	"maps"
	"slices"
	"sync"

	"github.com/roost/roost/state/code/names"
)

// A catalog keeps an index of the names in a changing set of contents.
type catalog struct {
	// full seals the segments of the overflow, whose contents are never removed. It is zero elsewhere.
	full names.Sealing

	// extending is held while the index is made, which takes too long for mu.
	extending sync.Mutex
	index     names.Index

	mu sync.Mutex
	// live are all the contents, and pending those that the index lacks.
	live, pending map[names.Content]names.Source
	// dead is the weight of what the index has and live has not.
	liveWeight, pendingWeight, dead int
}

func newCatalog(full names.Sealing) *catalog {
	return &catalog{full: full, live: map[names.Content]names.Source{}, pending: map[names.Content]names.Source{}}
}

// resume puts the index of an earlier run in place, before anything is added.
func (c *catalog) resume(index names.Index) {
	c.extending.Lock()
	defer c.extending.Unlock()
	c.index = index
}

func (c *catalog) add(s names.Source) {
	c.mu.Lock()
	c.live[s.Content], c.pending[s.Content] = s, s
	c.liveWeight, c.pendingWeight = c.liveWeight+s.Weight(), c.pendingWeight+s.Weight()
	full := c.full.To != nil && c.pendingWeight >= c.full.Weight
	c.mu.Unlock()
	if full { // so that no more than a segment is ever on the heap
		c.current(c.full)
	}
}

func (c *catalog) remove(s names.Source) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, pending := c.pending[s.Content]; pending {
		c.pendingWeight -= s.Weight()
	} else {
		c.dead += s.Weight()
	}
	c.liveWeight -= s.Weight()
	delete(c.live, s.Content)
	delete(c.pending, s.Content)
}

// current returns an index that has every live content. It starts a new one when a
// third of the old is dead; older snapshots keep the one that they have.
func (c *catalog) current(seal names.Sealing) names.Index {
	c.extending.Lock()
	defer c.extending.Unlock()
	c.mu.Lock()
	from := c.pending
	if c.dead > c.liveWeight/2 {
		from, c.index, c.dead = c.live, nil, 0
	}
	sources := slices.Collect(maps.Values(from))
	c.pending, c.pendingWeight = map[names.Content]names.Source{}, 0
	c.mu.Unlock()
	c.index = c.index.With(sources, seal)
	return c.index
}
