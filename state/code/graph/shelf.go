package graph

import (
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/spill"
)

// firstShelved keeps the numbers of shelved contents, which outlast a run, apart from the rest.
const firstShelved names.Content = 1 << 31

// A shelf holds the contents that came in bulk when the pool's budget was spent. All that
// follows from them is spilled, and room in a spill file is never given back, so they stay
// whether a view has them or not. The next run finds them in place, by an [inventory].
type shelf struct {
	pool *Pool
	// kept has the data without pointers, and scratch what is decoded from it in each run.
	kept, scratch *spill.File
	catalogs      []*catalog // by language

	opening sync.Once
	opened  atomic.Bool

	mu     sync.Mutex
	blobs  map[blobKey]*blob
	serial names.Content
	saved  spill.Mark
}

func newShelf(p *Pool, dir string) *shelf {
	s := &shelf{
		pool: p, blobs: map[blobKey]*blob{}, serial: firstShelved,
		kept: spill.At(filepath.Join(dir, "index.spill"), p.log), scratch: spill.Scratch(filepath.Join(dir, "scratch.spill"), p.log),
	}
	for range p.languages {
		s.catalogs = append(s.catalogs, newCatalog(s.kept))
	}
	if !p.cache.Has(inventoryKey) {
		_ = s.kept.Remove() // it is of no use, and is replaced if it stays
	}
	return s
}

// find returns the blob of a key, or nil. A pool within its budget never reads the inventory.
func (s *shelf) find(key blobKey) *blob {
	if !s.opened.Load() {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.blobs[key]
}

// take returns the blob of a key, which may be new.
func (s *shelf) take(key blobKey, size int) *blob {
	s.opening.Do(func() {
		if err := s.restore(); err != nil {
			s.pool.log.Warn("index.spill is made anew", "cause", err)
		}
		s.opened.Store(true)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.blobs[key] == nil {
		s.serial++
		s.blobs[key] = &blob{blobKey: key, number: s.serial, size: size}
	}
	return s.blobs[key]
}

// decode returns facts that hold on to nothing but their encoding, and if that was spilled
// take next to nothing of the heap.
func (s *shelf) decode(encoded string) *lang.Facts {
	facts := lang.DecodeFacts(encoded)
	if _, spilled := s.kept.Span(encoded); spilled {
		facts.Defs, facts.Names = spill.Structs(s.scratch, facts.Defs, s.kept), spill.Slice(s.scratch, facts.Names)
	}
	return facts
}

// read says that shelved contents may be read until the result is called.
func (s *shelf) read() (done func()) {
	if !s.opened.Load() {
		return func() {}
	}
	kept, scratch := s.kept.Read(), s.scratch.Read()
	return func() { kept(); scratch() }
}

func (s *shelf) close() error {
	s.save()
	return errors.Join(s.kept.Close(), s.scratch.Close())
}
