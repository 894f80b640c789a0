package content

import (
	"errors"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/code/words"
)

// ErrStale says that a file no longer has the content of its blob. It follows the file's path.
var ErrStale = errors.New("is changing")

// Tokenizer returns the tokenizer that all words are read with.
func (s *Store) Tokenizer() *rank.Tokenizer { return s.tokenizer }

// Words returns the index of the blob's terms, or nil before [Store.IndexWords].
func (b *Blob) Words() *words.Index { return b.words.Load() }

// IndexWords gives a blob its words, divided among defs. It calls read if it needs the text.
//
// Words take more room than facts and less time to make, so they go into the cache only in a
// store that has overflowed, and only with save. The overflow keeps those of its own blobs.
func (s *Store) IndexWords(b *Blob, defs []lang.Def, save bool, read func() ([]byte, error)) error {
	key, cached := s.cacheKey(b.key)+"\x00words", save && s.overflow.opened.Load() && !b.overflowed()
	encoded, found := "", false
	if cached {
		b.wordsCached.Store(true)
		encoded, found = s.cache.Get(key)
	}
	if !found {
		text, err := read()
		if err != nil {
			return err
		}
		if (cached || b.overflowed()) && xxh3.Hash128(text) != b.Hash { // the text of a plain file may be newer
			return ErrStale
		}
		if encoded = words.Build(s.tokenizer, text, defs); cached {
			s.cache.Put(key, encoded)
		}
	}
	b.words.Store(words.OpenCopy(b.spill.String(encoded), encoded))
	return nil
}
