package infer

import (
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
)

// A Part is one step in building a file's scope: it binds one name, or it takes in all the
// names of another file, as "export *", "import *" and "source" do.
type Part struct {
	// Name is bound, if Include is nil. Index is the language's own note of where.
	Name  string
	Index int

	Include *lang.File
	// Guessed says that the file meant may be another than Include.
	Guessed bool
}

// A Provider is the file whose [Part] binds a name.
type Provider struct {
	File  *lang.File
	Index int
	// Guessed says that a guessed inclusion leads to it.
	Guessed bool
}

// Wildcards answers which file a name comes from, through any number of wildcard imports.
// Each file's scope is built once and shares its memory with the scopes that it includes,
// so an index of N modules, or a chain of N, costs O(N log N) in all.
type Wildcards struct {
	// Parts returns the parts of f's scope, of which later ones override earlier ones.
	// With included, it is the scope that f gives to others. It must not call Find.
	Parts func(f *lang.File, included bool) []Part

	mu     sync.Mutex
	scopes map[scopeKey]*scope
	merged map[[2]*trie]*trie
	stack  []*scope // those that are being built
}

type scopeKey struct {
	file              *lang.File
	included, guessed bool
}

type scope struct {
	scopeKey
	names *trie
	done  bool
	// Until it is done, it has its parts and its position on the stack.
	parts    []Part
	position int
}

// Find returns the provider of a name in f's scope, or nil.
func (w *Wildcards) Find(f *lang.File, name string) *Provider {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := scopeKey{file: f}
	if w.scopes == nil || len(w.stack) > 0 { // a panic has left scopes unfinished
		w.stack = nil
		w.scopes, w.merged = map[scopeKey]*scope{}, map[[2]*trie]*trie{}
	}
	if w.scopes[key] == nil {
		w.build(key)
	}
	return w.scopes[key].names.find(xxh3.HashString(name))
}

func (s *scope) keyOf(p Part) scopeKey { return scopeKey{p.Include, true, s.guessed || p.Guessed} }

// build is Tarjan's search for the groups of files that include each other. It returns the
// lowest position on the stack that the scope leads back to.
func (w *Wildcards) build(key scopeKey) int {
	s := &scope{scopeKey: key, parts: w.Parts(key.file, key.included), position: len(w.stack)}
	w.scopes[key], w.stack = s, append(w.stack, s)
	lowest := s.position
	for _, p := range s.parts {
		switch other := w.scopes[s.keyOf(p)]; {
		case p.Include == nil:
		case other == nil:
			lowest = min(lowest, w.build(s.keyOf(p)))
		case !other.done:
			lowest = min(lowest, other.position)
		}
	}
	if lowest == s.position {
		w.finish(w.stack[lowest:])
		w.stack = w.stack[:lowest]
	}
	return lowest
}

// finish gives a group its names, the same whichever of its files was asked about first.
// In a cycle each file has the names of all, and those of its direct parts come first.
func (w *Wildcards) finish(group []*scope) {
	slices.SortFunc(group, func(a, b *scope) int { return strings.Compare(a.file.Path, b.file.Path) })
	w.gather(group, nil)
	if len(group) > 1 {
		var all *trie
		for _, s := range group {
			all = w.merge(all, s.names, 0)
		}
		w.gather(group, all)
	}
	for _, s := range group {
		s.parts, s.done = nil, true
	}
}

// gather lays the parts of each scope over base, with the names that they have so far.
func (w *Wildcards) gather(group []*scope, base *trie) {
	gathered := make([]*trie, len(group))
	for i, s := range group {
		gathered[i] = base
		for _, p := range s.parts {
			if p.Include != nil {
				gathered[i] = w.merge(gathered[i], w.scopes[s.keyOf(p)].names, 0)
			} else {
				leaf := &trie{hash: xxh3.HashString(p.Name), provider: &Provider{s.file, p.Index, s.guessed}}
				gathered[i] = w.merge(gathered[i], leaf, 0)
			}
		}
	}
	for i, s := range group {
		s.names = gathered[i]
	}
}

// A trie is an immutable map from the hash of a name, which branches on two bits at each
// level. A leaf has a provider, and nil is empty.
type trie struct {
	kids     [4]*trie
	hash     uint64
	provider *Provider
}

func (t *trie) find(hash uint64) *Provider {
	for shift := 0; t != nil && t.provider == nil; shift += 2 {
		t = t.kids[hash>>shift&3]
	}
	if t == nil || t.hash != hash {
		return nil
	}
	return t.provider
}

// branches returns the kids of t, or those of a branch that holds only the leaf t.
func (t *trie) branches(shift int) [4]*trie {
	kids := t.kids
	if t.provider != nil {
		kids[t.hash>>shift&3] = t
	}
	return kids
}

// merge returns the names of under and over, where over wins. It remembers the merges of
// branches, since many files may import the same two large modules.
func (w *Wildcards) merge(under, over *trie, shift int) *trie {
	switch {
	case over == nil:
		return under
	case under == nil, under == over, under.provider != nil && over.provider != nil && under.hash == over.hash:
		return over
	}
	pair, remembered := [2]*trie{under, over}, under.provider == nil && over.provider == nil
	if remembered && w.merged[pair] != nil {
		return w.merged[pair]
	}
	t := &trie{kids: under.branches(shift)}
	for i, kid := range over.branches(shift) {
		t.kids[i] = w.merge(t.kids[i], kid, shift+2)
	}
	if remembered {
		w.merged[pair] = t
	}
	return t
}
