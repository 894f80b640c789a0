package bash

import (
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/lang"
)

// scripts are the files of one tree, with which sources which. They are immutable.
type scripts struct {
	tree               lang.Tree
	byName             map[string][]*lang.File
	sources, sourcedBy map[string][]sourcing
	// digest is the hash of all that one script can learn of the others.
	digest string
}

// A sourcing is a place where one script sources another.
type sourcing struct {
	from, file *lang.File
	at         uint32
	// guessed is set when only the end of the path is known.
	guessed bool
}

func readScripts(tree lang.Tree) *scripts {
	s := &scripts{tree: tree, byName: map[string][]*lang.File{}, sources: map[string][]sourcing{}, sourcedBy: map[string][]sourcing{}}
	for _, f := range tree.Files() {
		s.byName[path.Base(f.Path)] = append(s.byName[path.Base(f.Path)], f)
	}
	var surface lang.Encoder
	for _, f := range tree.Files() {
		surface.Text(f.Path)
		sketch := compact.Open(f.Facts.Private)
		surface.Uint(uint32(sketch.Surface))
		surface.Uint(uint32(sketch.Surface >> 32))
		for site := range sketch.Imports() {
			written := sketch.Text(site.Node)
			before, _ := slices.BinarySearchFunc(f.Facts.Defs, site.At, func(d lang.Def, at uint32) int { return int(d.Start) - int(at) })
			surface.Text(written)
			surface.Len(before)
			if file, guessed := s.locate(f, written); file != nil && file != f {
				found := sourcing{f, file, site.At, guessed}
				s.sources[f.Path], s.sourcedBy[file.Path] = append(s.sources[f.Path], found), append(s.sourcedBy[file.Path], found)
			}
		}
	}
	digest := xxh3.HashString128(surface.String()).Bytes()
	s.digest = string(digest[:])
	return s
}

// locate returns the file that a script means by a path.
func (s *scripts) locate(from *lang.File, written string) (file *lang.File, guessed bool) {
	folder := path.Dir(from.Path)
	if i := strings.LastIndex(written, unknown); i >= 0 {
		return s.ending(folder, written[i+len(unknown):]), true
	}
	if rest, ok := strings.CutPrefix(written, rootFolder); ok {
		return s.tree.File(path.Join(".", rest)), false
	}
	if rest, ok := strings.CutPrefix(written, ownFolder); ok {
		return s.tree.File(path.Join(folder, rest)), false
	}
	if path.IsAbs(written) {
		return nil, false
	}
	// The rest depends on where the script is run: in its folder, or at the root.
	beside, atRoot := s.tree.File(path.Join(folder, written)), s.tree.File(path.Clean(written))
	if beside == nil {
		return atRoot, false
	}
	return beside, atRoot != nil && atRoot != beside
}

// ending returns the file whose path has an end: the one under a folder, or the only one.
func (s *scripts) ending(folder, end string) (found *lang.File) {
	if !strings.HasPrefix(end, "/") {
		return nil
	}
	if f := s.tree.File(path.Join(folder, end)); f != nil {
		return f
	}
	for _, f := range s.byName[path.Base(end)] {
		if strings.HasSuffix("/"+f.Path, path.Clean(end)) {
			if found != nil {
				return nil
			}
			found = f
		}
	}
	return found
}

// A name is that of a function or of a variable, which do not collide.
type name struct {
	text string
	kind lang.Kind
}

// A scope has the definitions that a name may mean. Several are all in one file, or else
// come from different scripts that source the same library.
type scope map[name][]lang.Symbol

// load adds what a script defines to a scope, in the order in which the shell would.
func (s *scripts) load(f *lang.File, guessed bool, into scope, loaded map[string]bool) {
	if loaded[f.Path] {
		return
	}
	loaded[f.Path] = true
	sources := s.sources[f.Path]
	for i := range f.Facts.Defs {
		def := &f.Facts.Defs[i]
		for ; len(sources) > 0 && sources[0].at < def.Start; sources = sources[1:] {
			s.load(sources[0].file, guessed || sources[0].guessed, into, loaded)
		}
		key := name{def.Name, def.Kind}
		if earlier := into[key]; len(earlier) > 0 && earlier[0].File != f {
			into[key] = nil
		}
		into[key] = append(into[key], lang.Symbol{File: f, Def: def, Likely: guessed})
	}
	for _, source := range sources {
		s.load(source.file, guessed || source.guessed, into, loaded)
	}
}

// maxUsers bounds the scripts that are asked what a library's free names mean.
const maxUsers = 64

// inherited returns what the scripts that source f, directly or not, give it.
func (s *scripts) inherited(f *lang.File) scope {
	all, users := scope{}, []*lang.File{f}
	for i := 0; i < len(users); i++ {
		for _, source := range s.sourcedBy[users[i].Path] {
			if len(users) <= maxUsers && !slices.Contains(users, source.from) {
				users = append(users, source.from)
			}
		}
	}
	for _, user := range users[1:] {
		own := scope{}
		s.load(user, true, own, map[string]bool{})
		for key, symbols := range own {
			if !slices.Contains(all[key], symbols[0]) {
				all[key] = append(all[key], symbols...)
			}
		}
	}
	return all
}
