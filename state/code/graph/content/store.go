// Package content holds each distinct file content once, with all that follows from its
// bytes alone: its facts, its filters, its words and its entries in the name index.
//
// A [Blob] is one content, shared by every path, branch and worktree that has it, and a
// [Store] counts the references to each. Facts come from index.db if they are there, and
// are parsed otherwise. What follows from contents that arrive in bulk is spilled: to a
// scratch file, and once the store's budget is spent to its overflow, which the next start
// uses again. A content that cannot be
// parsed, or on which its language panics, has a fault in place of facts, and that is
// never saved.
//
// Everything exported is safe for concurrent use. A blob's exported fields never change
// once [Store.Acquire] has returned it.
package content

import (
	"cmp"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/state/code/blocks"
	"github.com/roost/roost/state/code/cache"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/code/spill"
)

const (
	// historyBudget is how many bytes of superseded source keep their facts in the
	// cache, so that going back to a branch parses nothing.
	historyBudget = 32 << 20
	// defaultBudget is that of [Config]. About twice the Go standard library fills it.
	defaultBudget = 96 << 20
	// Room in the scratch file is never given back, so once it has the size of this many
	// budgets, what is within the budget stays on the heap.
	scratchBudgets = 4
	// leastSegment is the weight from which a segment of names is worth spilling.
	leastSegment = 1 << 12
)

// Config is what a store is made of.
type Config struct {
	// Languages are known by their index in this list.
	Languages []lang.Language
	// Cache keeps facts and links from one run to the next.
	Cache *cache.Cache
	// Budget is how many bytes of text may be wholly in memory, or zero for the default. Past
	// it, what is read in bulk goes to the overflow, and links and texts stay in memory only
	// while they are among those used last.
	Budget int
	// Dir is where spill files are made.
	Dir string
	Log *slog.Logger
}

// A Store holds the contents of all checkouts.
type Store struct {
	languages []lang.Language
	cache     *cache.Cache
	budget    int
	log       *slog.Logger
	tokenizer *rank.Tokenizer
	texts     textCache
	scratch   *spill.File
	blocks    blocks.Writer
	// overflow has its own blobs and catalogs. Those below are of the other blobs only.
	overflow *overflow
	catalogs []*catalog // by language

	mu     sync.Mutex
	blobs  map[key]*Blob
	serial names.Content
	size   int // of all blobs
	// history lists the superseded contents that the cache still has, oldest first.
	history     []superseded
	historySize int
}

type superseded struct {
	key  key
	size int
}

// NewStore returns an empty store.
func NewStore(cfg Config) *Store {
	budget := cmp.Or(cfg.Budget, defaultBudget)
	s := &Store{
		languages: cfg.Languages, cache: cfg.Cache, budget: budget, log: cfg.Log,
		tokenizer: new(rank.Tokenizer), texts: textCache{budget: budget}, blobs: map[key]*Blob{},
		scratch: spill.Scratch(filepath.Join(cfg.Dir, "scratch.spill"), cfg.Log),
	}
	s.blocks.To = s.scratch
	for range cfg.Languages {
		s.catalogs = append(s.catalogs, newCatalog(names.Sealing{}))
	}
	s.overflow = newOverflow(s, cfg.Dir)
	return s
}

// Budget returns that of [Config], with its default applied.
func (s *Store) Budget() int { return s.budget }

// Read announces that blobs are read until done is called, so that the pages of the
// overflow are released afterwards.
func (s *Store) Read() (done func()) { return s.overflow.read() }

// Checkpoint ends a round of reading, and starts to write to disk what the next run can use.
func (s *Store) Checkpoint() {
	s.blocks.Flush()
	s.overflow.save()
}

// Save is [Store.Checkpoint], and waits for the disk.
func (s *Store) Save() {
	s.Checkpoint()
	s.cache.Flush()
}

// Close ends spilling, and puts what the next run needs in the cache, which must be closed after.
func (s *Store) Close() error { return errors.Join(s.overflow.close(), s.scratch.Close()) }

// Rest frees the texts and links that the blobs hold, and the pages of what was spilled.
// All of it is read again when it is needed.
func (s *Store) Rest() {
	s.texts.clear()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.blobs {
		b.recent.Store(nil)
	}
	s.scratch.Release()
}

// An Origin is how a text comes to the store.
type Origin uint8

// The origins.
const (
	Edited  Origin = iota // with a few others, and likely to be replaced again
	InBulk                // with a whole checkout or branch
	Unsaved               // from an editor, and never written to disk
)

// Acquire returns the blob of a text that is read at a path as a language, or as [Plain].
// The caller must release it. The store keeps no reference to text.
func (s *Store) Acquire(path string, text []byte, language int, from Origin) *Blob {
	key := s.keyOf(path, text, language)
	b := s.reference(key, len(text), from)
	if b == nil {
		b = s.overflow.findOrAdd(key, len(text))
	}
	b.load.Do(func() { s.load(b, text, from) })
	b.used.Store(time.Now().Unix())
	return b
}

// reference returns the blob of a key, or nil if it is new and belongs in the overflow.
func (s *Store) reference(key key, size int, from Origin) *Blob {
	if b := s.overflow.find(key); b != nil {
		return b
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.blobs[key]
	if b == nil {
		if from == InBulk && s.size+size > s.budget {
			return nil
		}
		s.serial++
		b = &Blob{key: key, Number: s.serial, Size: size, spill: s.spillFor(from)}
		s.blobs[key], s.size = b, s.size+size
	}
	b.refs++
	return b
}

// spillFor returns the scratch file for what comes in bulk, while that has room, and otherwise nil.
func (s *Store) spillFor(from Origin) *spill.File {
	if from == InBulk && s.scratch.Size() < scratchBudgets*s.budget {
		return s.scratch
	}
	return nil
}

// Names returns an index that has every live blob of a language. from is how the latest came.
func (s *Store) Names(language int, from Origin) names.Index {
	index := s.catalogs[language].current(names.Sealing{To: s.spillFor(from), Weight: leastSegment})
	if overflow := s.overflow.catalogs[language]; s.overflow.opened.Load() {
		return slices.Concat(index, overflow.current(overflow.full))
	}
	return index
}

// Release gives back a reference to a blob. If its file was replaced, its facts leave the
// cache once enough others have been; if its checkout was only closed, they stay.
func (s *Store) Release(b *Blob, replaced bool) {
	if b.overflowed() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if b.refs--; b.refs > 0 {
		return
	}
	delete(s.blobs, b.key)
	s.size -= b.Size
	s.texts.forget(b)
	if b.Facts != nil {
		s.catalogOf(b).remove(b.Source())
	}
	if replaced && (b.Facts != nil || b.wordsCached.Load()) {
		s.addToHistory(b)
	}
}

func (s *Store) addToHistory(b *Blob) {
	const overhead = 1 << 10
	s.history = append(s.history, superseded{b.key, b.Size + overhead})
	s.historySize += b.Size + overhead
	for s.historySize > historyBudget {
		oldest := s.history[0]
		s.history, s.historySize = s.history[1:], s.historySize-oldest.size
		if s.blobs[oldest.key] == nil {
			s.cache.Drop(s.cacheKey(oldest.key))
		}
	}
}
