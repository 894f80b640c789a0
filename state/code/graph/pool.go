package graph

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/roost/roost/state/code/cache"
	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/infra/wake"
)

const (
	// retiredBudget is how many bytes of superseded source keep their facts in the
	// cache, so that going back to a branch parses nothing.
	retiredBudget = 32 << 20
	// usualBudget is that of [Config], which about twice the Go standard library fills.
	usualBudget = 96 << 20
)

// Config is what a pool is made of.
type Config struct {
	Languages []lang.Language
	// Cache keeps facts and links from one run to the next.
	Cache *cache.Cache
	// Budget is how many bytes of text are indexed wholly on the heap, or zero for the
	// usual. Past it, what is read in bulk is spilled to files in Dir, and links and texts
	// stay in memory only while they are among those used last.
	Budget int
	Dir    string
	// Published, if set, is called after any file of a view has changed.
	Published func()
	Log       *slog.Logger
}

// A Pool holds what all views share: every content that one of them has, once.
type Pool struct {
	languages []lang.Language
	cache     *cache.Cache
	budget    int
	shelf     *shelf
	published func()
	log       *slog.Logger
	tokenizer *rank.Tokenizer
	texts     texts
	loans     loans
	scheduler *schedule.Scheduler
	// warmed is the view that was warmed last, and alone keeps its resolvers.
	warmed  atomic.Pointer[weak.Pointer[View]]
	changed wake.Signal
	// catalogs have the names of blobs, by language. Neither they nor blobs have the shelf's.
	catalogs []*catalog

	mu     sync.Mutex
	blobs  map[blobKey]*blob
	serial names.Content
	// size is that of all blobs.
	size    int
	retired []retiree
	// retiredSize is the sum of their sizes.
	retiredSize int
}

// Changed receives a value after the code of any view has changed. It is for one receiver.
func (p *Pool) Changed() <-chan struct{} { return p.changed }

type retiree struct {
	key  blobKey
	size int
}

// NewPool returns a pool that has no views.
func NewPool(cfg Config) *Pool {
	budget := cmp.Or(cfg.Budget, usualBudget)
	p := &Pool{
		changed: wake.New(), languages: cfg.Languages, cache: cfg.Cache, budget: budget, published: cfg.Published, log: cfg.Log,
		tokenizer: new(rank.Tokenizer), texts: texts{budget: budget}, loans: loans{budget: budget}, scheduler: schedule.New(), blobs: map[blobKey]*blob{},
	}
	for range cfg.Languages {
		p.catalogs = append(p.catalogs, newCatalog(nil))
	}
	p.shelf = newShelf(p, cfg.Dir)
	return p
}

// Close saves what the next run can use. The views must be closed before, and the cache after.
func (p *Pool) Close() error { return p.shelf.close() }

// An origin is how a text comes to the pool.
type origin uint8

const (
	edited  origin = iota // with a few others, and likely to be replaced again
	inBulk                // with a whole checkout or branch
	unsaved               // from an editor, and not to be stored
)

// acquire returns the blob of a file's text, which the caller must release. It keeps
// no reference to the text.
func (p *Pool) acquire(f *File, text []byte, from origin) *blob {
	language := plain
	if f.source {
		language = f.language
	}
	key := p.keyOf(f.Path, text, language)
	b := p.hold(key, len(text), from)
	if b == nil {
		b = p.shelf.take(key, len(text))
	}
	b.load.Do(func() { p.describe(b, text, from) })
	b.used.Store(time.Now().Unix())
	return b
}

// hold returns the blob of a key, or nil if it is new and belongs on the shelf.
func (p *Pool) hold(key blobKey, size int, from origin) *blob {
	if b := p.shelf.find(key); b != nil {
		return b
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.blobs[key]
	if b == nil {
		if from == inBulk && p.size+size > p.budget {
			return nil
		}
		p.serial++
		b = &blob{blobKey: key, number: p.serial, size: size}
		p.blobs[key], p.size = b, p.size+size
	}
	b.refs++
	return b
}

// namesOf returns an index that has every live blob of a language.
func (p *Pool) namesOf(language int) names.Index {
	index := p.catalogs[language].current()
	if p.shelf.opened.Load() {
		return slices.Concat(index, p.shelf.catalogs[language].current())
	}
	return index
}

// release gives back a blob. A superseded one is on its way out of the cache too;
// one whose view was only closed stays there.
func (p *Pool) release(b *blob, superseded bool) {
	if b.shelved() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if b.refs--; b.refs > 0 {
		return
	}
	delete(p.blobs, b.blobKey)
	p.size -= b.size
	p.texts.forget(b)
	if b.facts != nil {
		p.catalogOf(b).remove(b.source())
	}
	if superseded && (b.facts != nil || b.wordsCached.Load()) {
		p.retire(b)
	}
}

func (p *Pool) retire(b *blob) {
	const overhead = 1 << 10
	p.retired = append(p.retired, retiree{b.blobKey, b.size + overhead})
	p.retiredSize += b.size + overhead
	for p.retiredSize > retiredBudget {
		oldest := p.retired[0]
		p.retired, p.retiredSize = p.retired[1:], p.retiredSize-oldest.size
		if p.blobs[oldest.key] == nil {
			p.cache.Drop(p.cacheKey(oldest.key))
		}
	}
}
