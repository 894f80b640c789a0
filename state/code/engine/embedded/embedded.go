// Package embedded lets a file hold code in another language, as a component or a template does.
//
// A translator reads the host file and writes a [Source]: code that the embedded language's
// own parser can read, made of pieces of the host and of glue between them. For
//
//	<li v-for="x in items">{{ show(x) }}</li>
//
// that might be "each(items, (x) => { show(x) })", in which items, x and show(x) are copied.
// The language extracts facts from the code as usual, and compact.FactsBuilder.Relocate moves
// them to the host's offsets. Uses of names in the glue are dropped there. So to the graph the
// host is one more file of that language, in a dialect of its own.
//
// A Source belongs to one goroutine.
package embedded

import (
	"bytes"
	"sort"
)

// A Source is code that was made from a host file, with a map of its offsets back to the host.
type Source struct {
	Host, Code []byte
	pieces     []piece // in the order of Code
}

// A piece says that Code[code:codeEnd] stands for Host[host:hostEnd].
type piece struct{ code, codeEnd, host, hostEnd int }

// Copy appends Host[from:to].
func (s *Source) Copy(from, to int) {
	if from < to {
		s.pieces = append(s.pieces, piece{len(s.Code), len(s.Code) + to - from, from, to})
		s.Code = append(s.Code, s.Host[from:to]...)
	}
}

// Replace appends text that stands for Host[from:to], such as a name in another spelling.
func (s *Source) Replace(from, to int, text string) {
	if text != "" {
		s.pieces = append(s.pieces, piece{len(s.Code), len(s.Code) + len(text), from, to})
		s.Write(text)
	}
}

// Write appends glue, which stands for nothing in the host.
func (s *Source) Write(glue string) { s.Code = append(s.Code, glue...) }

// Append appends another source of the same host.
func (s *Source) Append(other *Source) {
	for _, p := range other.pieces {
		s.pieces = append(s.pieces, piece{p.code + len(s.Code), p.codeEnd + len(s.Code), p.host, p.hostEnd})
	}
	s.Code = append(s.Code, other.Code...)
}

// before returns the last piece that starts at or before an offset of the code.
func (s *Source) before(at int) piece {
	if i := sort.Search(len(s.pieces), func(i int) bool { return s.pieces[i].code > at }); i > 0 {
		return s.pieces[i-1]
	}
	return piece{}
}

func (p piece) isByteForByte() bool { return p.codeEnd-p.code == p.hostEnd-p.host }

// Start returns the host's offset for a byte of the code. For glue it returns false, and the
// last byte of the piece before it.
func (s *Source) Start(at uint32) (uint32, bool) {
	switch p := s.before(int(at)); {
	case int(at) >= p.codeEnd:
		return uint32(max(p.hostEnd-1, 0)), false
	case p.isByteForByte():
		return uint32(p.host + int(at) - p.code), true
	default:
		return uint32(p.host), true
	}
}

// End returns the host's offset for the end of a stretch of the code.
func (s *Source) End(end uint32) uint32 {
	p := s.before(int(end) - 1)
	if int(end) < p.codeEnd && p.isByteForByte() {
		return uint32(p.host + int(end) - p.code)
	}
	return uint32(p.hostEnd)
}

// Has reports whether the host has a text at an offset.
func (s *Source) Has(at int, text string) bool {
	return at+len(text) <= len(s.Host) && string(s.Host[at:at+len(text)]) == text
}

// Find returns the first offset from at on where the host has a text, or else the host's length.
func (s *Source) Find(at int, text string) int {
	if i := bytes.Index(s.Host[min(at, len(s.Host)):], []byte(text)); i >= 0 {
		return at + i
	}
	return len(s.Host)
}
