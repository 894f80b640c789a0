package content

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/blocks"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/occurrence"
	"github.com/roost/roost/state/code/spill"
	"github.com/roost/roost/state/code/trigram"
	"github.com/roost/roost/state/code/words"
	"github.com/roost/roost/state/infra/bug"
)

// Plain is the language number of a file that is only text.
const Plain = -1

// A key identifies a blob: the same bytes have other facts in another language or dialect.
type key struct {
	Hash     lang.Hash
	language int
	dialect  string
}

func (s *Store) keyOf(path string, text []byte, language int) key {
	key := key{Hash: xxh3.Hash128(text), language: language}
	if language != Plain {
		if dialects, ok := s.languages[language].(lang.Dialects); ok {
			key.dialect = dialects.Dialect(path)
		}
	}
	return key
}

// cacheKey is the key of a content's facts, and the prefix of those of its links and words.
func (s *Store) cacheKey(key key) string {
	hash, language := key.Hash.Bytes(), ""
	if key.language != Plain {
		language = s.languages[key.language].Name()
	}
	return string(hash[:]) + language + "/" + key.dialect + "\x00"
}

// A Blob is one content, and what follows from it alone.
type Blob struct {
	key
	// Number stands for the blob in a [names.Index].
	Number names.Content
	Size   int
	Filter trigram.Filter
	Place  blocks.Place // zero unless it came in bulk, within the budget
	Facts  *lang.Facts  // nil for plain text, or when Fault says why not
	Fault  string
	// spill takes all that follows from the content. It is nil for the heap.
	spill *spill.File

	load    sync.Once // sets Filter, Place, Facts, Fault and encoded
	encoded string    // the facts
	refs    int       // guarded by Store.mu
	// used is when it was last acquired, in Unix seconds. It is 0 until it is loaded.
	used atomic.Int64

	text        atomic.Pointer[[]byte]      // nil when evicted
	words       atomic.Pointer[words.Index] // nil until [Store.IndexWords]
	wordsCached atomic.Bool
	scanned     atomic.Pointer[scanned] // nil until [Blob.Occurrences]
	recent      atomic.Pointer[[2]pathLinks]
}

// Source returns what a name index needs of a blob that has facts.
func (b *Blob) Source() names.Source { return names.Source{Content: b.Number, Facts: b.Facts} }

// scanned is the table of a content that is not parsed, as read with one syntax.
type scanned struct {
	syntax *lexer.Syntax
	table  occurrence.Table
}

// Occurrences returns the table of a blob that is not parsed as code. It calls text only the first time.
func (b *Blob) Occurrences(syntax *lexer.Syntax, text func() ([]byte, error)) (occurrence.Table, error) {
	known := b.scanned.Load()
	if known == nil || known.syntax != syntax {
		own, err := text()
		if err != nil {
			return "", err
		}
		known = &scanned{syntax, occurrence.InText(syntax, own)}
		b.scanned.Store(known)
	}
	return known.table, nil
}

func (b *Blob) overflowed() bool { return b.Number > firstSpilled }

// load gives a new blob what follows from its text.
func (s *Store) load(b *Blob, text []byte, from Origin) {
	defer s.Read()()
	b.Filter = spill.Slice(b.spill, trigram.Of(text))
	if b.spill == s.scratch {
		b.Place = s.blocks.Add(text)
	}
	s.texts.admit(b, text, from)
	if b.language == Plain {
		return
	}
	encoded, err := s.encodedFacts(b.key, text, from != Unsaved && !b.overflowed())
	if err != nil {
		b.Fault = err.Error()
		return
	}
	b.encoded = b.spill.String(encoded)
	b.Facts = s.decode(b)
	b.used.Store(time.Now().Unix()) // before a segment has it, so that the manifest lists it
	s.catalogOf(b).add(b.Source())
}

// decode returns a blob's facts, whose strings are parts of their encoding. If that was
// spilled, their arrays are spilled too.
func (s *Store) decode(b *Blob) *lang.Facts {
	facts := lang.DecodeFacts(b.encoded)
	if b.spill != nil {
		if _, spilled := b.spill.Span(b.encoded); spilled {
			facts.Defs, facts.Names = spill.Structs(s.scratch, facts.Defs, b.spill), spill.Slice(s.scratch, facts.Names)
		}
	}
	return facts
}

func (s *Store) catalogOf(b *Blob) *catalog {
	if b.overflowed() {
		return s.overflow.catalogs[b.language]
	}
	return s.catalogs[b.language]
}

// FactsOf returns the facts of a text that no checkout needs to have, such as an old version.
func (s *Store) FactsOf(path string, text []byte, language int) (*lang.Facts, error) {
	encoded, err := s.encodedFacts(s.keyOf(path, text, language), text, true)
	if err != nil {
		return nil, err
	}
	return lang.DecodeFacts(encoded), nil
}

// encodedFacts takes a text's facts from the cache, or parses it, and then with save caches them.
func (s *Store) encodedFacts(key key, text []byte, save bool) (_ string, err error) {
	if encoded, ok := s.cache.Get(s.cacheKey(key)); ok {
		return encoded, nil
	}
	defer bug.Recover(&err)
	facts, err := s.extract(key, text)
	if err != nil {
		return "", err
	}
	for _, def := range facts.Defs {
		if def.Start > def.End || int(max(def.End, def.At)) > len(text) {
			return "", bug.Errorf("the definition %.100q is at %d-%d in a file of %d bytes", def.Qualified, def.Start, def.End, len(text))
		}
	}
	occurrence.AddTo(facts, s.syntaxOf(key), text)
	encoded := facts.Encode()
	if save {
		s.cache.Put(s.cacheKey(key), encoded)
	}
	return encoded, nil
}

// syntaxOf returns the syntax of a content's language, or that of the template which its dialect starts with.
func (s *Store) syntaxOf(key key) *lexer.Syntax {
	kind, _, _ := strings.Cut(key.dialect, "/")
	if syntax := lexer.ForLanguage(kind); syntax != nil && syntax.IsMarkup {
		return syntax
	}
	return lexer.ForLanguage(s.languages[key.language].Name())
}

func (s *Store) extract(key key, text []byte) (*lang.Facts, error) {
	language := s.languages[key.language]
	if key.dialect != "" {
		return language.(lang.Dialects).ExtractDialect(key.dialect, text)
	}
	return language.Extract(text)
}
