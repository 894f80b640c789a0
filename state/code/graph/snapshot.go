package graph

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/files"
)

// errStale says that a file no longer has the content that a snapshot knows.
var errStale = errors.New("is changing")

// A Snapshot is one state of a checkout. It never changes.
type Snapshot struct {
	view    *View
	files   []*File // sorted by path
	trees   []*tree // by language; nil for one that has never had a file
	scanErr error
	// version counts the changes to the view's files.
	version int
	// derived is for [Derive]. It is nil in a snapshot that serves only one query.
	derived *sync.Map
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
// and must return any error to [View.Query].
func (s *Snapshot) Text(f *File) (Text, error) { return s.view.text(f) }

// Skim is [Snapshot.Text] for a pass over many files, which would only push the texts
// that are in use out of memory. Its result is good until the reader's next use.
func (s *Snapshot) Skim(f *File, reader *files.Reader) (Text, error) {
	text, _, err := s.view.fetch(f, reader)
	return text, err
}

func (v *View) text(f *File) (Text, error) {
	text, read, err := v.fetch(f, new(files.Reader))
	if read {
		v.pool.texts.keep(f.blob, text)
	}
	return text, err
}

// fetch returns a file's text, and whether it is the blob's own and came from the disk.
func (v *View) fetch(f *File, reader *files.Reader) (_ Text, read bool, _ error) {
	if f.pinned != nil {
		return f.pinned, false, nil
	}
	if text := f.blob.text.Load(); text != nil {
		return *text, false, nil
	}
	text, err := reader.Read(v.abs(f.Path))
	if text = v.pool.asRead(f.language, text); err == nil && xxh3.Hash128(text) == f.Hash {
		return text, true, nil
	}
	v.checkout.Suspect(f.Path)
	if err == nil && f.language == plain {
		return text, false, nil // newer text does no harm where no offsets point into it
	}
	return nil, false, fmt.Errorf("%s %w", f.Path, errStale)
}

// languages yields the trees, with the number of each one's language.
func (s *Snapshot) languages() iter.Seq2[int, *tree] {
	return func(yield func(int, *tree) bool) {
		for i, t := range s.trees {
			if t != nil && !yield(i, t) {
				return
			}
		}
	}
}

func (s *Snapshot) sameCode(other *Snapshot) bool { return slices.Equal(s.trees, other.trees) }

func (s *Snapshot) expired() bool { return slices.ContainsFunc(s.trees, (*tree).expired) }

func (s *Snapshot) release() {
	for _, f := range s.files {
		if f.blob != nil {
			s.view.pool.release(f.blob, false)
		}
	}
}

// Derive returns a pure function of a whole snapshot, which is kept with it under its type.
// So the value should be small, and must not be changed. Queries that race each compute
// it, since none may wait for another.
func Derive[T any](s *Snapshot, compute func() (T, error)) (T, error) {
	if s.derived == nil {
		return compute()
	}
	key := reflect.TypeFor[T]()
	if value, ok := s.derived.Load(key); ok {
		return value.(T), nil
	}
	value, err := compute()
	if err == nil {
		s.derived.Store(key, value)
	}
	return value, err
}
