package graph

import (
	"cmp"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
)

// A tree is one language's part of a snapshot. It implements [lang.Tree]. Later
// snapshots share it for as long as none of its files changes.
type tree struct {
	language lang.Language
	view     *View
	names    names.Index
	// private is set for a tree that has an editor's buffers.
	private bool
	// large is set when its source is past the pool's budget.
	large bool
	// entries and files are the same files, sorted by path.
	entries []*File
	files   []*lang.File
	// unparsed are the source files that have no facts, and broken the positions of
	// those whose facts may lack something.
	unparsed []*File
	broken   []int
	symbols  int
	// first has the first file with each content, and next the following one, or 0.
	first map[names.Content]int32
	next  []int32

	// links are those known to hold here. inherited are the previous tree's, which
	// still have to be checked.
	links, inherited []atomic.Pointer[lang.Links]
	warm             atomic.Bool
	work             atomic.Pointer[workings]
	// faults has the error of each *File on which the resolver has panicked.
	faults sync.Map
	panics atomic.Int32
}

// newTree returns a language's part of s. Each file inherits its links from the first
// of the earlier trees that has any for it.
func newTree(s *Snapshot, language int, index names.Index, earlier ...*tree) *tree {
	pool := s.view.pool
	t := &tree{language: pool.languages[language], view: s.view, names: index}
	size := 0
	for _, f := range s.files {
		switch {
		case f.language != language:
		case f.Facts != nil || f.blob != nil && !f.source:
			t.entries, t.files, size = append(t.entries, f), append(t.files, &f.File), size+f.blob.size
		case f.source && (f.blob != nil || f.Missed()):
			t.unparsed = append(t.unparsed, f)
		}
	}
	t.first, t.next = make(map[names.Content]int32, len(t.entries)), make([]int32, len(t.entries))
	for i, f := range slices.Backward(t.entries) {
		if f.Facts != nil {
			t.next[i], t.first[f.blob.number] = t.first[f.blob.number], int32(i)
		}
		if f.IsCode() {
			t.symbols += len(f.Facts.Defs)
			if f.Facts.Problem != "" {
				t.broken = append(t.broken, i)
			}
		}
	}
	t.large = size > pool.budget
	t.links = make([]atomic.Pointer[lang.Links], len(t.entries))
	t.inherited = make([]atomic.Pointer[lang.Links], len(t.entries))
	for _, previous := range earlier {
		if previous != nil && !t.large {
			t.inherit(previous)
		}
	}
	t.work.Store(t.newWorkings(nil))
	return t
}

func (t *tree) inherit(previous *tree) {
	j := 0
	for i, f := range t.entries {
		for j < len(previous.entries) && previous.entries[j] != f && previous.entries[j].Path < f.Path {
			j++
		}
		if j < len(previous.entries) && previous.entries[j] == f {
			t.inherited[i].CompareAndSwap(nil, cmp.Or(previous.links[j].Load(), previous.inherited[j].Load()))
			j++
		}
	}
}

func (t *tree) Files() []*lang.File { return t.files }

func (t *tree) File(path string) *lang.File {
	if i, ok := t.position(path); ok {
		return t.files[i]
	}
	return nil
}

func (t *tree) position(path string) (int, bool) {
	return slices.BinarySearchFunc(t.entries, path, comparePath)
}

func (t *tree) entry(f *lang.File) *File {
	i, _ := t.position(f.Path)
	return t.entries[i]
}

func (t *tree) Read(f *lang.File) ([]byte, error) { return t.view.text(t.entry(f)) }

func (t *tree) Mentioning(name string) []*lang.File {
	positions := t.mentioning(name)
	files := make([]*lang.File, len(positions))
	for i, position := range positions {
		files[i] = t.files[position]
	}
	return files
}

// mentioning returns the positions, in order, of the files that have a name.
func (t *tree) mentioning(name string) []int {
	positions := make([]int, 0, 16)
	for content := range t.names.Mentioning(name) {
		for i := range t.having(content) {
			positions = append(positions, i)
		}
	}
	slices.Sort(positions)
	return positions
}

// having yields the positions of the files with a content.
func (t *tree) having(content names.Content) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, ok := t.first[content]; ok && yield(int(i)); ok = i != 0 {
			i = t.next[i]
		}
	}
}

// defined yields the definitions among refs that this tree has.
func (t *tree) defined(refs []names.Ref) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for _, ref := range refs {
			for i := range t.having(ref.Content) {
				if f := t.entries[i]; !yield(Symbol{f, &f.Facts.Defs[ref.Def()]}) {
					return
				}
			}
		}
	}
}
