package view

import (
	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
)

// reusable looks for links that hold here among those resolved before: in the previous
// snapshot, in another view, or in an earlier run. It returns nil if there are none.
func (t *Tree) reusable(position int) *lang.Links {
	if links := t.links[position].Load(); links != nil {
		return links
	}
	f := t.entries[position]
	holds := func(links *lang.Links) bool {
		return links != nil && links != noLinks && Ask(t, f, func(r lang.Resolver) bool { return r.Current(&f.File, links) })
	}
	if links := t.inherited[position].Load(); holds(links) {
		return links
	}
	for links := range t.view.pool.store.EarlierLinks(f.blob, f.Path) {
		if t.proven[position].Load() == xxh3.HashString(links.Inputs) || holds(links) {
			return links
		}
	}
	return nil
}

// free gives up the links at a position. They are read from the cache when they are next
// needed, and are then known by their inputs, with no help from the resolver.
func (t *Tree) free(position int) {
	t.inherited[position].Store(nil)
	if links := t.links[position].Load(); links != nil && links != noLinks {
		t.proven[position].Store(xxh3.HashString(links.Inputs))
		t.links[position].Store(nil)
	}
}

// keep remembers links that hold here.
func (t *Tree) keep(position int, links *lang.Links) {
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
		t.view.pool.links.add(t, position, links)
		return
	}
	f := t.entries[position]
	slot.Store(f.blob.ShareLinks(f.Path, links, !t.private))
}
