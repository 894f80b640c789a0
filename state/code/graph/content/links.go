package content

import (
	"iter"
	"slices"

	"github.com/roost/roost/state/code/lang"
)

// pathLinks are the links of a content at one path.
type pathLinks struct {
	path  string
	links *lang.Links
}

// EarlierLinks yields links that were resolved for a blob at a path, in any checkout or
// run, those in memory first. The caller must check whether they hold in its own tree.
func (s *Store) EarlierLinks(b *Blob, path string) iter.Seq[*lang.Links] {
	return func(yield func(*lang.Links) bool) {
		for _, recent := range b.recentLinks() {
			if recent.path == path && !yield(recent.links) {
				return
			}
		}
		if encoded, ok := s.cache.Get(s.cacheKey(b.key) + path); ok {
			yield(lang.DecodeLinks(encoded))
		}
	}
}

// SaveLinks puts encoded links in the cache, in place of any for the same blob and path.
func (s *Store) SaveLinks(b *Blob, path, encoded string) {
	s.cache.Put(s.cacheKey(b.key)+path, encoded)
}

// HasSavedLinks reports whether the cache has links for a blob at a path.
func (s *Store) HasSavedLinks(b *Blob, path string) bool {
	return s.cache.Has(s.cacheKey(b.key) + path)
}

// ShareLinks returns equal links that use the memory of the blob's two most recent ones where
// they can, so that worktrees do not each hold a copy. With remember they become the most recent.
func (b *Blob) ShareLinks(path string, links *lang.Links, remember bool) *lang.Links {
	recent := b.recentLinks()
	shared := pathLinks{path, links.Sharing(recent[1].links).Sharing(recent[0].links)}
	if remember && !slices.Contains(recent[:], shared) {
		b.recent.Store(&[2]pathLinks{shared, recent[0]})
	}
	return shared.links
}

func (b *Blob) recentLinks() [2]pathLinks {
	if recent := b.recent.Load(); recent != nil {
		return *recent
	}
	return [2]pathLinks{}
}
