// Package names finds the files that mention a name, and the definitions whose
// name is, starts with, or has the words of a query.
//
// An [Index] is over contents, not paths, so all checkouts share one and each keeps
// from an answer the contents that it has. It is immutable: adding contents gives
// another that shares most of it. Nothing is ever removed, so its user builds a new one
// when too many of its contents are gone. Everything here is safe for concurrent use.
package names

import (
	"iter"
	"slices"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/spill"
)

// Content is the number that the index's user gave to one file's facts.
type Content uint32

// A Source is a content with its facts.
type Source struct {
	Content Content
	Facts   *lang.Facts
}

// Weight is about how many entries a source adds to an index.
func (s Source) Weight() int { return 1 + len(s.Facts.Names) }

// A Ref is one definition of a content.
type Ref struct {
	Content Content
	packed  uint32
}

// Def returns its index in Facts.Defs.
func (r Ref) Def() int { return int(r.packed >> 8) }

// Kind returns its kind, without a look at facts that may have been spilled.
func (r Ref) Kind() lang.Kind { return lang.Kind(r.packed) }

// An Index holds the names of one language, in segments of falling weight. The zero
// value is empty.
type Index []*segment

// Sealing says from which weight a segment is spilled, and where to. It is then never merged.
// The zero Sealing spills none.
type Sealing struct {
	To     *spill.File
	Weight int
}

// With returns an index that also has some sources, which x must not have. They are merged
// with the segments that are not much heavier, so the cost of an edit follows the size of
// its file and the segments stay few. A heavy one is sealed.
func (x Index) With(sources []Source, seal Sealing) Index {
	if len(sources) == 0 {
		return x
	}
	for weight := weigh(sources); len(x) > 0; x = x[:len(x)-1] {
		last := x[len(x)-1]
		if last.sealed || last.weight > 4*weight {
			break
		}
		sources, weight = slices.Concat(last.sources, sources), weight+last.weight
	}
	s := newSegment(sources)
	if seal.To != nil && s.weight >= seal.Weight {
		s.sealed = true
		s.move(seal.To.String)
	}
	return slices.Concat(x, Index{s})
}

// Has reports whether the index has a content.
func (x Index) Has(content Content) bool {
	return slices.ContainsFunc(x, func(s *segment) bool { _, ok := s.source(content); return ok })
}

// Mentioning yields the contents that may have a name.
func (x Index) Mentioning(name string) iter.Seq[Content] {
	return func(yield func(Content) bool) {
		key := lang.KeyOf(name)
		for _, s := range x {
			for _, near := range s.mentions.near(uint32(key)) {
				if near.key == key && !yield(near.value) {
					return
				}
			}
		}
	}
}

// Defining returns a new list of the definitions of exactly this name.
func (x Index) Defining(name string) (refs []Ref) {
	for _, s := range x {
		if n := s.entry(name); n >= 0 {
			refs = append(refs, s.refsOf(n)...)
		}
	}
	return refs
}
