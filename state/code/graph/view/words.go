package view

import (
	"context"
	"fmt"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph/content"
	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/rank"
	"github.com/roost/roost/state/code/words"
)

// Tokenizer returns the tokenizer that the files' words were read with.
func (s *Snapshot) Tokenizer() *rank.Tokenizer { return s.view.pool.store.Tokenizer() }

// ReadWords gives [File.Words] to every file that has text.
func (s *Snapshot) ReadWords(ctx context.Context) error {
	return s.readWords(ctx, new(schedule.Meter), ctx.Err)
}

// readWords calls yield before each file.
func (s *Snapshot) readWords(ctx context.Context, read *schedule.Meter, yield func() error) error {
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
			if err := yield(); err != nil || f.Words() != nil {
				return err
			}
			var defs []lang.Def
			if f.IsCode() {
				defs = f.Facts.Defs
			}
			err := s.view.pool.store.IndexWords(f.blob, defs, f.pinned == nil, func() ([]byte, error) { return s.Skim(f, &reader) })
			if err == content.ErrStale { //nolint:errorlint // only the bare error lacks the path
				err = fmt.Errorf("%s %w", f.Path, err)
			}
			return err
		}
	})
}

// Words returns the index of the file's terms, or nil if it has not been read.
func (f *File) Words() *words.Index {
	if f.blob == nil {
		return nil
	}
	return f.blob.Words()
}
