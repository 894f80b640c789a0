package bash

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
)

// scripts are the files of one tree, with which sources which. They are immutable.
type scripts struct {
	tree               lang.Tree
	byName             map[string][]*lang.File
	sources, sourcedBy map[string][]sourcing
	defined            map[name]map[*lang.File][]*lang.Def
	wildcards          infer.Wildcards
	// digest is the hash of all that one script can learn of the others.
	digest string
}

// A sourcing is a command by which one script sources another.
type sourcing struct {
	from, file *lang.File
	at         uint32
	// guessed is set when only the end of the path is known.
	guessed bool
}

func readScripts(tree lang.Tree) *scripts {
	s := &scripts{tree: tree, byName: map[string][]*lang.File{}, sources: map[string][]sourcing{}, sourcedBy: map[string][]sourcing{}}
	s.wildcards.Parts, s.defined = s.scopeParts, map[name]map[*lang.File][]*lang.Def{}
	for _, f := range tree.Files() {
		s.byName[path.Base(f.Path)] = append(s.byName[path.Base(f.Path)], f)
		for i, def := range f.Facts.Defs {
			n := name{def.Name, def.Kind}
			if s.defined[n] == nil {
				s.defined[n] = map[*lang.File][]*lang.Def{}
			}
			s.defined[n][f] = append(s.defined[n][f], &f.Facts.Defs[i])
		}
	}
	var surface lang.Encoder
	for _, f := range tree.Files() {
		surface.Text(f.Path)
		ir := compact.Open(f.Facts.Private)
		surface.Uint(uint32(ir.Surface))
		surface.Uint(uint32(ir.Surface >> 32))
		for site := range ir.Imports() {
			written := ir.Text(site.Node)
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

func (n name) String() string { return n.kind.String() + " " + n.text }

// scopeParts implements [infer.Wildcards.Parts], in the order in which the shell would load them.
func (s *scripts) scopeParts(f *lang.File, _ bool) (parts []infer.Part) {
	sources := s.sources[f.Path]
	sourceUpTo := func(at uint32) {
		for ; len(sources) > 0 && sources[0].at < at; sources = sources[1:] {
			parts = append(parts, infer.Part{Include: sources[0].file, Guessed: sources[0].guessed})
		}
	}
	for _, def := range f.Facts.Defs {
		sourceUpTo(def.Start)
		parts = append(parts, infer.Part{Name: name{def.Name, def.Kind}.String()})
	}
	sourceUpTo(math.MaxUint32)
	return parts
}

// meanings returns the definitions that a name has once f has run. Several are all in one file.
func (s *scripts) meanings(f *lang.File, n name) (symbols []lang.Symbol) {
	if p := s.wildcards.Find(f, n.String()); p != nil {
		for _, def := range s.defined[n][p.File] {
			symbols = append(symbols, lang.Symbol{File: p.File, Def: def, Likely: p.Guessed})
		}
	}
	return symbols
}

// maxUsers bounds the scripts that are asked what a library's free names mean.
const maxUsers = 64

// users returns the scripts that source f, directly or not.
func (s *scripts) users(f *lang.File) []*lang.File {
	users := []*lang.File{f}
	for i := 0; i < len(users) && len(users) <= maxUsers; i++ {
		for _, source := range s.sourcedBy[users[i].Path] {
			if len(users) <= maxUsers && !slices.Contains(users, source.from) {
				users = append(users, source.from)
			}
		}
	}
	return users[1:]
}

// inherited returns what a name means to any of users, which is only likely for their library.
func (s *scripts) inherited(users []*lang.File, n name) (all []lang.Symbol) {
	for _, user := range users {
		for _, symbol := range s.meanings(user, n) {
			if symbol.Likely = true; len(all) <= maxMeanings && !slices.Contains(all, symbol) {
				all = append(all, symbol)
			}
		}
	}
	return all
}
