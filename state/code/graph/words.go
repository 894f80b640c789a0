package graph

import (
	"context"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/code/words"
)

// Tokenizer returns the tokenizer that the files' words were read with.
func (s *Snapshot) Tokenizer() *rank.Tokenizer { return s.view.pool.tokenizer }

// ReadWords gives [File.Words] to every file that has text.
func (s *Snapshot) ReadWords(ctx context.Context) error {
	return s.readWords(ctx, new(schedule.Meter), ctx.Err)
}

// readWords calls proceed before each file.
func (s *Snapshot) readWords(ctx context.Context, read *schedule.Meter, proceed func() error) error {
	var missing []*File
	for _, f := range s.files {
		if f.blob != nil && f.Words() == nil {
			missing = append(missing, f)
		}
	}
	read.Start(schedule.Indexing, len(missing))
	return schedule.Parallel(ctx, len(missing), func() func(int) error {
		var reader files.Reader
		return func(i int) error {
			defer read.Step()
			f := missing[i]
			if err := proceed(); err != nil || f.Words() != nil {
				return err
			}
			encoded, err := s.encodedWords(f, &reader)
			if err == nil {
				f.blob.words.Store(words.Open(s.view.pool.spillOf(f.blob).String(encoded)))
			}
			return err
		}
	})
}

// encodedWords reads a file's words. They take more room than facts and less time, so
// the cache keeps them only beside a shelf, which keeps its own.
func (s *Snapshot) encodedWords(f *File, reader *files.Reader) (string, error) {
	pool := s.view.pool
	key, cached := pool.cacheKey(f.blob.blobKey)+"\x00words", pool.shelf.opened.Load() && !f.blob.shelved() && f.pinned == nil
	if cached {
		f.blob.wordsCached.Store(true)
		if encoded, ok := pool.cache.Get(key); ok {
			return encoded, nil
		}
	}
	text, err := s.Skim(f, reader)
	if err != nil {
		return "", err
	}
	var defs []lang.Def
	if f.IsCode() {
		defs = f.Facts.Defs
	}
	if (cached || f.blob.shelved()) && xxh3.Hash128(text) != f.Hash { // the text of a plain file may be newer
		return "", fmt.Errorf("%s %w", f.Path, errStale)
	}
	encoded := words.Build(s.Tokenizer(), text, defs)
	if cached {
		pool.cache.Put(key, encoded)
	}
	return encoded, nil
}

// Words returns the index of the file's terms, or nil if it has not been read.
func (f *File) Words() *words.Index {
	if f.blob == nil {
		return nil
	}
	return f.blob.words.Load()
}
