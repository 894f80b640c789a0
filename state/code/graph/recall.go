package graph

import (
	"slices"

	"github.com/roost/roost/state/code/lang"
)

// placedLinks are the links of a content at one path.
type placedLinks struct {
	path  string
	links *lang.Links
}

// recall looks for links that hold here among those resolved before: in the previous
// snapshot, in another view, or in an earlier run. It returns nil if there are none.
func (t *tree) recall(position int) *lang.Links {
	if links := t.links[position].Load(); links != nil {
		return links
	}
	f := t.entries[position]
	holds := func(links *lang.Links) bool {
		return links != nil && links != noLinks && ask(t, f, func(r lang.Resolver) bool { return r.Current(&f.File, links) })
	}
	if links := t.inherited[position].Load(); holds(links) {
		return links
	}
	if recent := f.blob.recent.Load(); recent != nil {
		for _, placed := range recent {
			if placed.path == f.Path && holds(placed.links) {
				return placed.links
			}
		}
	}
	if encoded, ok := t.view.pool.cache.Get(t.cacheKey(position)); ok {
		if links := lang.DecodeLinks(encoded); holds(links) {
			return links
		}
	}
	return nil
}

// keep remembers links that hold here.
func (t *tree) keep(position int, links *lang.Links) {
	slot := &t.links[position]
	if slot.Load() == links {
		return
	}
	t.inherited[position].Store(nil)
	if links == noLinks {
		slot.Store(links)
		return
	}
	if t.large {
		t.view.pool.loans.add(t, position, links)
		return
	}
	f := t.entries[position]
	var recent [2]placedLinks
	if known := f.blob.recent.Load(); known != nil {
		recent = *known
	}
	// Worktrees that differ elsewhere need not each hold a copy.
	placed := placedLinks{f.Path, links.Sharing(recent[1].links).Sharing(recent[0].links)}
	slot.Store(placed.links)
	if !t.private && !slices.Contains(recent[:], placed) {
		f.blob.recent.Store(&[2]placedLinks{placed, recent[0]})
	}
}

// cacheKey leaves out the links' inputs, so that new links replace old ones.
func (t *tree) cacheKey(position int) string {
	f := t.entries[position]
	return t.view.pool.cacheKey(f.blob.blobKey) + f.Path
}
