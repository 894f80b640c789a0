package view

import (
	"bytes"
	"maps"
	"slices"

	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
)

// NewFile returns a file for [Snapshot.With], whose text is on no disk. It holds nothing in
// the pool, so it needs no release.
func (s *Snapshot) NewFile(path string, text []byte) *File {
	f := s.view.buffer(path, bytes.TrimPrefix(text, []byte("\ufeff")))
	s.view.pool.store.Release(f.blob, false)
	return f
}

// HasLanguage reports whether a file at path is, or would be, source or configuration.
func (s *Snapshot) HasLanguage(path string) bool {
	if f := s.File(path); f != nil {
		return f.language != content.Plain && !f.prose
	}
	return slices.ContainsFunc(s.view.pool.languages, func(l lang.Language) bool {
		return l.Role(path) == lang.Source || l.Role(path) == lang.Config
	})
}

// With returns a private snapshot that has some files in place of its own, and none at the
// paths in gone. Its links are carried over from s or from last, where they still hold, and
// are never saved. last is an earlier snapshot of the same pool, or s again.
func (s *Snapshot) With(files []*File, gone []string, last *Snapshot) *Snapshot {
	if len(files) == 0 && len(gone) == 0 {
		return s
	}
	files = slices.SortedFunc(slices.Values(files), func(a, b *File) int { return comparePath(a, b.Path) })
	over := &Snapshot{view: s.view, trees: slices.Clone(s.trees), scanErr: s.scanErr}
	changed := map[int]bool{} // by language
	over.files = merge(s.files, slices.Clone(gone), files, func(before, after *File) {
		for _, f := range []*File{before, after} {
			if f != nil {
				changed[f.language] = true
			}
		}
	})
	for language, own := range s.trees {
		if !changed[language] {
			continue
		}
		var index names.Index
		if own != nil {
			index = own.names
		}
		added := map[names.Content]names.Source{}
		for _, f := range files {
			if f.language == language && f.Facts != nil && !index.Has(f.blob.Number) {
				added[f.blob.Number] = f.blob.Source()
			}
		}
		index = slices.Concat(index, names.Index{}.With(slices.Collect(maps.Values(added)), names.Sealing{}))
		t := newTree(over, language, index, last.trees[language], own)
		t.private = true
		if earlier := last.trees[language]; t.sameFiles(earlier) && !earlier.expired() {
			t = earlier // with all that its resolver has learned
		}
		over.trees[language] = t
	}
	return over
}

func (t *Tree) sameFiles(other *Tree) bool {
	return other != nil && slices.Equal(t.entries, other.entries) && slices.Equal(t.unparsed, other.unparsed)
}
