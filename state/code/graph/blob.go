package graph

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/spill"
	"github.com/roost/roost/state/code/trigram"
	"github.com/roost/roost/state/code/words"
	"github.com/roost/roost/state/infra/bug"
)

// plain is the language number of a file that is only text.
const plain = -1

type blobKey struct {
	hash     lang.Hash
	language int
	dialect  string
}

// keyOf returns the key of a text that is read at a path as a language.
func (p *Pool) keyOf(path string, text []byte, language int) blobKey {
	key := blobKey{hash: xxh3.Hash128(text), language: language}
	if language != plain {
		if dialects, ok := p.languages[language].(lang.Dialects); ok {
			key.dialect = dialects.Dialect(path)
		}
	}
	return key
}

// A blob is one content, and what follows from it alone.
type blob struct {
	blobKey
	number names.Content
	size   int
	refs   int // guarded by Pool.mu
	// used is when it was last acquired, in Unix seconds. It is 0 until it is loaded.
	used atomic.Int64

	load    sync.Once
	filter  trigram.Filter
	facts   *lang.Facts // nil for plain text, or when fault says why not
	fault   string
	encoded string // the facts

	text        atomic.Pointer[[]byte]      // nil when evicted
	words       atomic.Pointer[words.Index] // nil until a search or the background needs it
	wordsCached atomic.Bool
	// recent are the links last resolved for it, in whichever view.
	recent atomic.Pointer[[2]placedLinks]
}

// describe gives a new blob what follows from its text.
func (p *Pool) describe(b *blob, text []byte, from origin) {
	defer p.shelf.read()()
	b.filter = spill.Slice(p.spillOf(b), trigram.Of(text))
	p.texts.offer(b, text)
	if b.language == plain {
		return
	}
	encoded, err := p.encodedFacts(b.blobKey, text, from != unsaved && !b.shelved())
	if err != nil {
		b.fault = err.Error()
		return
	}
	b.encoded = p.spillOf(b).String(encoded)
	b.facts = p.shelf.decode(b.encoded)
	b.used.Store(time.Now().Unix()) // before a segment has it, so that the inventory will
	p.catalogOf(b).add(b.source())
}

func (b *blob) shelved() bool { return b.number > firstShelved }

func (b *blob) source() names.Source { return names.Source{Content: b.number, Facts: b.facts} }

// spillOf returns where all that follows from a blob goes, or nil for the heap.
func (p *Pool) spillOf(b *blob) *spill.File {
	if b.shelved() {
		return p.shelf.kept
	}
	return nil
}

func (p *Pool) catalogOf(b *blob) *catalog {
	if b.shelved() {
		return p.shelf.catalogs[b.language]
	}
	return p.catalogs[b.language]
}

func (p *Pool) encodedFacts(key blobKey, text []byte, store bool) (_ string, err error) {
	if encoded, ok := p.cache.Get(p.cacheKey(key)); ok {
		return encoded, nil
	}
	defer bug.Recover(&err)
	facts, err := p.extract(key, text)
	if err != nil {
		return "", err
	}
	for _, def := range facts.Defs {
		if def.Start > def.End || int(max(def.End, def.At)) > len(text) {
			return "", bug.Errorf("the definition %.100q is at %d-%d in a file of %d bytes", def.Qualified, def.Start, def.End, len(text))
		}
	}
	encoded := facts.Encode()
	if store {
		p.cache.Put(p.cacheKey(key), encoded)
	}
	return encoded, nil
}

func (p *Pool) extract(key blobKey, text []byte) (*lang.Facts, error) {
	language := p.languages[key.language]
	if key.dialect != "" {
		return language.(lang.Dialects).ExtractDialect(key.dialect, text)
	}
	return language.Extract(text)
}

// cacheKey is the key of a content's facts, and the prefix of those of its links and words.
func (p *Pool) cacheKey(key blobKey) string {
	hash, language := key.hash.Bytes(), ""
	if key.language != plain {
		language = p.languages[key.language].Name()
	}
	return string(hash[:]) + language + "/" + key.dialect + "\x00"
}
