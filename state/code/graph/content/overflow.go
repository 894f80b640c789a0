package content

import (
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/spill"
)

// firstSpilled keeps the numbers of spilled contents, which outlast a run, apart from the rest.
const firstSpilled names.Content = 1 << 31

// fullSegment is the weight of the overflow's segments of names. It is some 50 MB of source.
const fullSegment = 1 << 20

// An overflow holds the contents that came in bulk when the store's budget was spent. All that
// follows from them is spilled, and room in a spill file is never given back, so they stay
// whether a checkout has them or not. The next run finds them in place, by a [manifest].
type overflow struct {
	store *Store
	// kept has the data without pointers. What is decoded from it in each run goes to the store's scratch file.
	kept     *spill.File
	catalogs []*catalog // by language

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
		kept: spill.At(filepath.Join(dir, "index.spill"), store.log),
	}
	for range store.languages {
		o.catalogs = append(o.catalogs, newCatalog(names.Sealing{To: o.kept, Weight: fullSegment}))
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
		o.blobs[key] = &Blob{key: key, Number: o.serial, Size: size, spill: o.kept}
	}
	return o.blobs[key]
}

func (o *overflow) read() (done func()) {
	if !o.opened.Load() {
		return func() {}
	}
	kept, scratch := o.kept.Read(), o.store.scratch.Read()
	return func() { kept(); scratch() }
}

func (o *overflow) close() error {
	o.save()
	return o.kept.Close()
}
