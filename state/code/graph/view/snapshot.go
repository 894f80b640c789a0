package view

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/infra/registry"
)

// A Snapshot is one state of a checkout. It never changes.
type Snapshot struct {
	view    *View
	files   []*File // sorted by path
	trees   []*Tree // by language; nil for one that has never had a file
	scanErr error
	// version counts the changes to the view's files.
	version int
	// derived is for [Derive].
	derived sync.Map
}

// Files returns all files, sorted by path, those that could not be read included.
func (s *Snapshot) Files() []*File { return s.files }

// File returns the file at a clean relative path, or nil.
func (s *Snapshot) File(path string) *File {
	if i, ok := slices.BinarySearchFunc(s.files, path, comparePath); ok {
		return s.files[i]
	}
	return nil
}

// Text returns the text of a file that was read. The caller must not change it,
// and must return any error to [View.WithSnapshot].
func (s *Snapshot) Text(f *File) (Text, error) {
	text, read, err := s.view.fetch(f, new(files.Reader))
	if read {
		s.view.pool.store.KeepText(f.blob, text)
	}
	return text, err
}

// Skim is [Snapshot.Text] for a pass over many files, which must not push the texts
// that are in use out of memory. Its result is good until the reader's next use.
func (s *Snapshot) Skim(f *File, reader *files.Reader) (Text, error) {
	text, read, err := s.view.fetch(f, reader)
	if read {
		s.view.pool.store.OfferText(f.blob, text)
	}
	return text, err
}

// fetch returns a file's text. read is set if it came from the disk and matches the blob.
func (v *View) fetch(f *File, reader *files.Reader) (_ Text, read bool, _ error) {
	if f.origin != nil {
		return f.origin.view.fetch(f.origin.file, reader)
	}
	if f.pinned != nil {
		return f.pinned, false, nil
	}
	if text, ok := f.blob.Text(); ok {
		return text, false, nil
	}
	text, err := reader.Read(v.abs(f.Path))
	if text = v.pool.asRead(f.language, text); err == nil && xxh3.Hash128(text) == f.Hash {
		return text, true, nil
	}
	v.checkout.Suspect(f.Path)
	if err == nil && f.language == content.Plain {
		return text, false, nil // newer text does no harm where no offsets point into it
	}
	return nil, false, fmt.Errorf("%s %w", f.Path, content.ErrStale)
}

// Root returns the folder of the checkout.
func (s *Snapshot) Root() string { return s.view.root }

// TreeOf returns the tree of a file's language, or nil if it is only text.
func (s *Snapshot) TreeOf(f *File) *Tree { return s.tree(f.language) }

// TreeFor returns the tree that a source file at path would be in, or nil.
func (s *Snapshot) TreeFor(path string) *Tree { return s.tree(s.sourceLanguage(path)) }

func (s *Snapshot) tree(language int) *Tree {
	if language == content.Plain {
		return nil
	}
	return s.trees[language]
}

// Trees yields the tree of each language that has had a file.
func (s *Snapshot) Trees() iter.Seq[*Tree] {
	return func(yield func(*Tree) bool) {
		for _, t := range s.trees {
			if t != nil && !yield(t) {
				return
			}
		}
	}
}

func (s *Snapshot) sameCode(other *Snapshot) bool { return slices.Equal(s.trees, other.trees) }

func (s *Snapshot) expired() bool { return slices.ContainsFunc(s.trees, (*Tree).expired) }

func (s *Snapshot) release() {
	for _, f := range s.files {
		if f.blob != nil {
			s.view.pool.store.Release(f.blob, false)
		}
	}
}

// Derive returns a pure function of a whole snapshot, which is kept with it under its type.
// So the value should be small, and must not be changed. Queries that race each compute
// it, since none may wait for another, and all get the first result.
func Derive[T any](s *Snapshot, compute func() (T, error)) (T, error) {
	key := reflect.TypeFor[T]()
	if value, ok := s.derived.Load(key); ok {
		return value.(T), nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	first, _ := s.derived.LoadOrStore(key, value)
	return first.(T), nil
}

// Exists reports whether the disk has a relative path, be it in the snapshot or not.
func (s *Snapshot) Exists(rel string) bool {
	_, err := registry.Canonical(s.view.abs(rel))
	return err == nil
}

// Under returns the files in and below a folder.
func (s *Snapshot) Under(dir string) []*File {
	if dir == "." {
		return s.files
	}
	from, _ := slices.BinarySearchFunc(s.files, dir+"/", comparePath)
	to, _ := slices.BinarySearchFunc(s.files, dir+"0", comparePath) // '0' follows '/'
	return s.files[from:to]
}
