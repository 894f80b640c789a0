package golang

import (
	"fmt"
	"go/token"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
)

// A slice is the part of a package's skeletons that some names depend on: their
// declarations, those of every name that these mention, and so on, with each type's
// methods. Nothing else can change what the names mean, so nothing else is checked.
// Most of a large package is of no concern to an importer, or to any one file.
type slice struct {
	parts []part // by source of the selection
	// imports are the paths that the parts import.
	imports []string
	digest  lang.Hash
}

// A part lists the imports and declarations that a slice takes from one skeleton, as indexes into it.
type part struct{ imports, decls []int }

// text returns the part as Go source.
func (p part) text(of *skeleton) []byte {
	text := []byte("package p\n")
	for _, i := range p.imports {
		text = fmt.Appendf(text, "import %s %q\n", of.imports[i].rename, of.imports[i].path)
	}
	for _, i := range p.decls {
		text = append(append(text, of.decls[i].text...), '\n')
	}
	return text
}

// sliceFor returns the slice of the sources that the root names depend on.
func sliceFor(sources []*source, roots iter.Seq[lang.NameKey]) *slice {
	type listNode struct{ source, decl, next int32 }
	declaring := map[lang.NameKey]int32{} // the index in nodes of the head of each list, plus one
	var nodes []listNode
	for i, src := range sources {
		for j, decl := range src.skeleton().decls {
			for name := range strings.FieldsSeq(decl.names) {
				key := lang.KeyOf(name)
				nodes = append(nodes, listNode{int32(i), int32(j), declaring[key]})
				declaring[key] = int32(len(nodes))
			}
		}
	}

	s := &slice{parts: make([]part, len(sources))}
	type mention struct {
		source int32
		name   string
	}
	kept, qualifiers := map[[2]int32]bool{}, map[mention]bool{}
	for queue := slices.Collect(roots); len(queue) > 0; {
		name := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		first := declaring[name]
		if first > 0 {
			declaring[name] = 0 // declared, and done
		}
		for n := first; n > 0; n = nodes[n-1].next {
			at := nodes[n-1]
			if kept[[2]int32{at.source, at.decl}] {
				continue
			}
			kept[[2]int32{at.source, at.decl}] = true
			s.parts[at.source].decls = append(s.parts[at.source].decls, int(at.decl))
			for word, beforeDot := range words(sources[at.source].skeleton().decls[at.decl].text) {
				if key := lang.KeyOf(word); declaring[key] > 0 {
					queue = append(queue, key)
				}
				if beforeDot {
					qualifiers[mention{at.source, word}] = true
				}
			}
		}
	}

	for i, src := range sources {
		p := &s.parts[i]
		slices.Sort(p.decls)
		if len(p.decls) == 0 {
			continue
		}
		unexplained := slices.ContainsFunc(src.skeleton().unexplained, func(name string) bool {
			_, declared := declaring[lang.KeyOf(name)]
			return !declared && qualifiers[mention{int32(i), name}]
		})
		for j, imported := range src.skeleton().imports {
			if imported.mayBeUsed(qualifiers[mention{int32(i), imported.name()}], unexplained) {
				p.imports, s.imports = append(p.imports, j), append(s.imports, imported.path)
			}
		}
	}
	slices.Sort(s.imports)
	s.imports = slices.Compact(s.imports)
	return s
}

// words yields what looks like an identifier in a declaration, and whether a dot
// follows it. One inside a string only makes a slice larger than it need be.
func words(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) {
				if b := text[i]; b == '_' || b >= utf8.RuneSelf || b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' {
					continue
				}
			}
			if i > start && !yield(text[start:i], strings.HasPrefix(strings.TrimLeft(text[i:], " \t"), ".")) {
				return
			}
			start = i + 1
		}
	}
}

// maxSurfaces bounds the surfaces that are remembered.
const maxSurfaces = 1 << 13

// surfaces caches each package's surface, the slice that importers see. It is shared by all
// trees and keyed by the selection's digest, so a surface may refer to nothing but skeletons.
type surfaces struct {
	mu    sync.Mutex
	known map[lang.Hash]*slice
}

func (c *surfaces) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.known = nil
}

// of returns the slice for a package's exported names. Its digest stays the same
// when the rest of the package changes, and so do the links of all its importers.
func (c *surfaces) of(s *selection) *slice {
	c.mu.Lock()
	defer c.mu.Unlock()
	if surface := c.known[s.digest]; surface != nil {
		return surface
	}
	surface := sliceFor(s.sources, func(yield func(lang.NameKey) bool) {
		for _, src := range s.sources {
			for _, decl := range src.skeleton().decls {
				for name := range strings.FieldsSeq(decl.names) {
					if token.IsExported(name) && !yield(lang.KeyOf(name)) {
						return
					}
				}
			}
		}
	})
	inputs := newDigest(s.folder.id, s.pkg)
	for i, p := range surface.parts {
		if len(p.decls) > 0 {
			inputs.text(s.sources[i].name)
			inputs.hash(xxh3.Hash128(p.text(s.sources[i].skeleton())))
		}
	}
	surface.digest = inputs.sum()
	if len(c.known)%maxSurfaces == 0 {
		c.known = map[lang.Hash]*slice{}
	}
	c.known[s.digest] = surface
	return surface
}
