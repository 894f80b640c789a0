package view

import (
	"cmp"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
)

// A Tree is one language's part of a snapshot. It implements [lang.Tree]. Later
// snapshots share it for as long as none of its files changes.
type Tree struct {
	language lang.Language
	view     *View
	names    names.Index
	// private is set for a tree whose links must not be shared or saved: one that has an
	// editor's buffers, or only a part of the files.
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
	// proven has, for links that held here and were then freed, the hash of their inputs.
	proven []atomic.Uint64
	warm   atomic.Bool
	state  atomic.Pointer[resolverState]
	// faults has the error of each *File on which the language has panicked.
	faults sync.Map
	panics atomic.Int32
}

// newTree returns a language's part of s. Each file inherits its links from the first
// of the earlier trees that has any for it.
func newTree(s *Snapshot, language int, index names.Index, earlier ...*Tree) *Tree {
	pool := s.view.pool
	t := &Tree{language: pool.languages[language], view: s.view, names: index}
	size := 0
	for _, f := range s.files {
		switch {
		case f.language != language:
		case f.Facts != nil || f.blob != nil && !f.source:
			t.entries, t.files, size = append(t.entries, f), append(t.files, &f.File), size+f.blob.Size
		case f.source && (f.blob != nil || f.Missed()):
			t.unparsed = append(t.unparsed, f)
		}
	}
	t.first, t.next = make(map[names.Content]int32, len(t.entries)), make([]int32, len(t.entries))
	for i, f := range slices.Backward(t.entries) {
		if f.Facts != nil {
			t.next[i], t.first[f.blob.Number] = t.first[f.blob.Number], int32(i)
		}
		if f.IsCode() {
			t.symbols += len(f.Facts.Defs)
			if f.Facts.Problem != "" {
				t.broken = append(t.broken, i)
			}
		}
	}
	t.large = size > pool.store.Budget()
	t.links = make([]atomic.Pointer[lang.Links], len(t.entries))
	t.inherited = make([]atomic.Pointer[lang.Links], len(t.entries))
	t.proven = make([]atomic.Uint64, len(t.entries))
	for _, previous := range earlier {
		if previous != nil && !t.large {
			t.inherit(previous)
		}
	}
	t.state.Store(t.newResolverState(nil))
	return t
}

func (t *Tree) inherit(previous *Tree) {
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

// Entries returns the files of [Tree.Files] in the same order. A file's index there is its position.
func (t *Tree) Entries() []*File { return t.entries }

// Names returns the index of the tree's names. It may have other contents too, which [Tree.Defined] leaves out.
func (t *Tree) Names() names.Index { return t.names }

// Root implements [lang.Rooted].
func (t *Tree) Root() string { return t.view.root }

// LanguageName returns the name of the tree's language.
func (t *Tree) LanguageName() string { return t.language.Name() }

// Large reports whether the tree's source is past the budget, so that links come from the disk.
func (t *Tree) Large() bool { return t.large }

// Broken returns the positions of the files that have a syntax error.
func (t *Tree) Broken() []int { return t.broken }

// Skipped returns the source files that could not be parsed, and those on which the
// resolver has panicked so far.
func (t *Tree) Skipped() []*File { return append(t.faulty(), t.unparsed...) }

// Files implements [lang.Tree].
func (t *Tree) Files() []*lang.File { return t.files }

// File implements [lang.Tree].
func (t *Tree) File(path string) *lang.File {
	if i, ok := t.position(path); ok {
		return t.files[i]
	}
	return nil
}

func (t *Tree) position(path string) (int, bool) {
	return slices.BinarySearchFunc(t.entries, path, comparePath)
}

// Lookup returns the entry of one of [Tree.Files].
func (t *Tree) Lookup(f *lang.File) *File {
	i, _ := t.position(f.Path)
	return t.entries[i]
}

// Read implements [lang.Tree]. It keeps no text: reading one costs little beside resolving it.
func (t *Tree) Read(f *lang.File) ([]byte, error) {
	text, _, err := t.view.fetch(t.Lookup(f), new(files.Reader))
	return text, err
}

// Mentioning implements [lang.Tree].
func (t *Tree) Mentioning(name string) []*lang.File {
	positions := t.Positions(name)
	files := make([]*lang.File, len(positions))
	for i, position := range positions {
		files[i] = t.files[position]
	}
	return files
}

// Positions returns the positions, in order, of the files that have a name.
func (t *Tree) Positions(name string) []int {
	positions := make([]int, 0, 16)
	for number := range t.names.Mentioning(name) {
		for i := range t.having(number) {
			positions = append(positions, i)
		}
	}
	slices.Sort(positions)
	return positions
}

// having yields the positions of the files with a content.
func (t *Tree) having(number names.Content) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, ok := t.first[number]; ok && yield(int(i)); ok = i != 0 {
			i = t.next[i]
		}
	}
}

// Defined yields the definitions among refs that this tree has.
func (t *Tree) Defined(refs []names.Ref) iter.Seq[Symbol] {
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

// Defining implements [lang.Tree].
func (t *Tree) Defining(name string, kinds ...lang.Kind) (symbols []lang.Symbol) {
	refs := slices.DeleteFunc(t.names.Defining(name), func(ref names.Ref) bool { return !slices.Contains(kinds, ref.Kind()) })
	for symbol := range t.Defined(refs) {
		symbols = append(symbols, symbol.Lang())
	}
	return symbols
}

// Symbol reverses [Symbol.Lang].
func (t *Tree) Symbol(s lang.Symbol) Symbol { return Symbol{t.Lookup(s.File), s.Def} }
