// Package words indexes the terms of one file by the definition that has them.
//
// An [Index] is a function of one content, so checkouts share it, and an edit makes
// one small index anew. There is no index over all files to keep in step: a query
// looks its few terms up in each file's, which takes about a millisecond for every
// thousand files. An Index is immutable, and safe for concurrent use.
package words

import (
	"bytes"
	"iter"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/code/spill"
)

const (
	// maxPassage bounds how much of one unbroken stretch of a definition is indexed. A
	// longer one is as a rule a table of data, whose first rows describe it well enough.
	maxPassage = 64 << 10
	// maxDocs bounds the definitions of one file that are indexed. The rest are found by
	// name only.
	maxDocs = 1 << 13
)

// A Doc is a definition's index in Facts.Defs plus one, or zero for the rest of the
// file. A field counts as part of its type.
type Doc uint32

// A Posting says how often a term is in each part of a Doc.
type Posting uint32

// A Posting packs a count for each part of a definition. These are the counts' lowest bits.
const (
	inBody  = 1 << 0 // seven bits
	inHead  = 1 << 7 // three bits
	inOwner = 1 << 10
	inName  = 1 << 11
	docBits = 12
)

// Doc returns the definition.
func (p Posting) Doc() Doc { return Doc(p >> docBits) }

// Name is 1 if the term is in the definition's own name.
func (p Posting) Name() int { return int(p / inName & 1) }

// Owner is 1 if the term is in the name of the type or function around it.
func (p Posting) Owner() int { return int(p / inOwner & 1) }

// Head counts the term in the signature and in the comment or decorators above it.
func (p Posting) Head() int { return int(p / inHead & 7) }

// Body counts the term in the rest.
func (p Posting) Body() int { return int(p & (inHead - 1)) }

// An Index holds the terms of one file.
type Index struct {
	terms []rank.Term // sorted
	// The postings of terms[i] are postings[starts[i]:starts[i+1]].
	starts   []uint32
	postings []Posting
	// Lengths has the number of terms in each Doc's name and body.
	Lengths []Length
	// Size is the number of terms in the file, and Docs that of Docs with any.
	Size, Docs int
	// Encoded is what it was opened from.
	Encoded string
}

// Length is the size of a Doc in terms.
type Length struct{ Name, Body uint16 }

// A header starts an encoded index. The arrays follow as they lie in memory.
type header struct{ terms, postings, size, docs uint32 }

const headerSize = 16

// Open returns the index that [Build] encoded, which it reads in place.
func Open(encoded string) *Index { return OpenCopy(encoded, encoded) }

// OpenCopy is [Open] for a copy of an original. It reads only the original, so that a copy
// that was spilled stays out of memory until it is searched.
func OpenCopy(encoded, original string) *Index {
	rest := encoded[headerSize:]
	take := func(n uint32) string { // values of four bytes
		taken := rest[:4*n]
		rest = rest[4*n:]
		return taken
	}
	h := spill.As[header](original[:headerSize])[0]
	return &Index{
		terms: spill.As[rank.Term](take(h.terms)), starts: spill.As[uint32](take(h.terms + 1)), postings: spill.As[Posting](take(h.postings)),
		Lengths: spill.As[Length](rest), Size: int(h.size), Docs: int(h.docs), Encoded: encoded,
	}
}

// Build returns the encoded index of a text. defs is empty for one that is not code.
func Build(tokenizer *rank.Tokenizer, text []byte, defs []lang.Def) string {
	defs = defs[:min(len(defs), maxDocs)]
	b := builder{Tokenizer: tokenizer, source: spill.Bytes(text), Index: &Index{Lengths: make([]Length, len(defs)+1)}, buffers: spare.Get().(*buffers)}
	defer spare.Put(b.buffers)
	b.found = b.found[:0]
	// open has the definitions around the offset that has been read up to.
	var open []Doc
	readTo := func(at uint32) {
		for len(open) > 0 && defs[open[len(open)-1]-1].End <= at {
			b.read(open[len(open)-1], defs[open[len(open)-1]-1].End, inBody)
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			b.read(open[len(open)-1], at, inBody)
		} else {
			b.read(0, at, inBody)
		}
	}
	for i, def := range defs {
		if def.Kind == lang.Field {
			continue
		}
		doc := Doc(i + 1)
		readTo(def.Start)
		open = append(open, doc)
		b.Lengths[doc].Name = uint16(b.add(doc, def.Name, inName))
		b.add(doc, def.Qualified[:max(0, strings.LastIndexByte(def.Qualified, '.'))], inOwner)
		headEnd := def.End
		if n := bytes.IndexByte(text[def.At:def.End], '\n'); n >= 0 {
			headEnd = def.At + uint32(n)
		}
		b.read(doc, headEnd, inHead)
		b.Docs++
	}
	readTo(uint32(len(text)))
	b.Docs++
	return b.finish()
}

type builder struct {
	*rank.Tokenizer
	*Index
	*buffers
	source string
	at     uint32
}

// buffers are the memory that one [Build] leaves to the next.
type buffers struct {
	scratch []rank.Term
	// found has a term above a Posting for each occurrence.
	found, sorted []uint64
}

var spare = sync.Pool{New: func() any { return new(buffers) }}

// sort puts found in order. Terms are hashes, so one pass deals them into runs of about
// one term each, and those are mostly in order as they were read.
func (b *buffers) sort() {
	shift := 64 - min(bits.Len(uint(len(b.found))), 16)
	ends := make([]uint32, 1<<(64-shift)+1)
	for _, occurrence := range b.found {
		ends[occurrence>>shift+1]++
	}
	for i := 1; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	b.sorted = slices.Grow(b.sorted[:0], len(b.found))[:len(b.found)]
	for _, occurrence := range b.found {
		b.sorted[ends[occurrence>>shift]] = occurrence
		ends[occurrence>>shift]++
	}
	var start uint32
	for _, end := range ends {
		if end > start+1 {
			slices.Sort(b.sorted[start:end])
		}
		start = end
	}
	b.found, b.sorted = b.sorted, b.found
}

func (b *builder) read(doc Doc, to uint32, part Posting) {
	if to <= b.at {
		return
	}
	n := b.add(doc, b.source[b.at:min(to, b.at+maxPassage)], part)
	b.Lengths[doc].Body = uint16(min(int(b.Lengths[doc].Body)+n, math.MaxUint16))
	b.at, b.Size = to, b.Size+n
}

func (b *builder) add(doc Doc, text string, part Posting) int {
	b.scratch = b.Append(b.scratch[:0], text)
	for _, term := range b.scratch {
		b.found = append(b.found, uint64(term)<<32|uint64(Posting(doc)<<docBits|part))
	}
	return len(b.scratch)
}

func (b *builder) finish() string {
	b.sort()
	var terms []rank.Term
	var starts []uint32
	postings := make([]Posting, 0, len(b.found))
	for i, occurrence := range b.found {
		term, p := rank.Term(occurrence>>32), Posting(occurrence)
		if i == 0 || term != terms[len(terms)-1] {
			terms, starts = append(terms, term), append(starts, uint32(len(postings)))
		}
		if i == 0 || occurrence>>docBits != b.found[i-1]>>docBits {
			postings = append(postings, p)
			continue
		}
		switch last, part := &postings[len(postings)-1], p&(1<<docBits-1); {
		case part == inBody && last.Body() < inHead-1, part == inHead && last.Head() < 7:
			*last += part
		case part >= inOwner:
			*last |= part
		}
	}
	h := header{uint32(len(terms)), uint32(len(postings)), uint32(b.Size), uint32(b.Docs)}
	return spill.Bytes([]header{h}) + spill.Bytes(terms) + spill.Bytes(append(starts, h.postings)) + spill.Bytes(postings) + spill.Bytes(b.Lengths)
}

// Find yields the postings of each of some terms that the file has, with the
// term's index among them.
func (x *Index) Find(terms []rank.Term) iter.Seq2[int, []Posting] {
	return func(yield func(int, []Posting) bool) {
		for i, term := range terms {
			// Hashes are spread evenly, so a term is within a few steps of its interpolated index.
			at := int(uint64(term) * uint64(len(x.terms)) >> 32)
			for at > 0 && x.terms[at-1] >= term {
				at--
			}
			for at < len(x.terms) && x.terms[at] < term {
				at++
			}
			if at < len(x.terms) && x.terms[at] == term && !yield(i, x.postings[x.starts[at]:x.starts[at+1]]) {
				return
			}
		}
	}
}
