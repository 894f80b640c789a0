package content

import (
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/spill"
)

// firstSpilled keeps the numbers of spilled contents, which outlast a run, apart from the rest.
const firstSpilled names.Content = 1 << 31

// An overflow holds the contents that came in bulk when the store's budget was spent. All that
// follows from them is spilled, and room in a spill file is never given back, so they stay
// whether a checkout has them or not. The next run finds them in place, by a [manifest].
type overflow struct {
	store *Store
	// kept has the data without pointers, and scratch what is decoded from it in each run.
	kept, scratch *spill.File
	catalogs      []*catalog // by language

	opening sync.Once
	opened  atomic.Bool

	mu     sync.Mutex
	blobs  map[key]*Blob
	serial names.Content
	saved  spill.Mark
}

func newOverflow(store *Store, dir string) *overflow {
	o := &overflow{
		store: store, blobs: map[key]*Blob{}, serial: firstSpilled,
		kept: spill.At(filepath.Join(dir, "index.spill"), store.log), scratch: spill.Scratch(filepath.Join(dir, "scratch.spill"), store.log),
	}
	for range store.languages {
		o.catalogs = append(o.catalogs, newCatalog(o.kept))
	}
	if !store.cache.Has(manifestKey) {
		_ = o.kept.Remove() // no manifest describes it; if this fails, the first write replaces it
	}
	return o
}

// find returns the blob of a key, or nil. A store within its budget never reads the manifest.
func (o *overflow) find(key key) *Blob {
	if !o.opened.Load() {
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.blobs[key]
}

// findOrAdd returns the blob of a key, which may be new.
func (o *overflow) findOrAdd(key key, size int) *Blob {
	o.opening.Do(func() {
		if err := o.restore(); err != nil {
			o.store.log.Warn("index.spill is made anew", "cause", err)
		}
		o.opened.Store(true)
	})
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.blobs[key] == nil {
		o.serial++
		o.blobs[key] = &Blob{key: key, Number: o.serial, Size: size}
	}
	return o.blobs[key]
}

// decode returns facts whose strings are parts of their encoding. If that was spilled, their
// arrays are spilled too.
func (o *overflow) decode(encoded string) *lang.Facts {
	facts := lang.DecodeFacts(encoded)
	if _, spilled := o.kept.Span(encoded); spilled {
		facts.Defs, facts.Names = spill.Structs(o.scratch, facts.Defs, o.kept), spill.Slice(o.scratch, facts.Names)
	}
	return facts
}

func (o *overflow) read() (done func()) {
	if !o.opened.Load() {
		return func() {}
	}
	kept, scratch := o.kept.Read(), o.scratch.Read()
	return func() { kept(); scratch() }
}

func (o *overflow) close() error {
	o.save()
	return errors.Join(o.kept.Close(), o.scratch.Close())
}
