package graph

import (
	"context"
	"encoding/gob"
	"fmt"
	"strings"
	"time"

	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/names"
	"github.com/roost/roost/state/code/spill"
	"github.com/roost/roost/state/code/words"
)

const (
	inventoryKey = "inventory"
	// A shelf is made anew when most of it has not been used for shelfLife.
	shelfLife = 30 * 24 * time.Hour
)

// An inventory says where everything lies in a shelf's kept file. The cache holds it.
type inventory struct {
	Taken    time.Time
	Mark     spill.Mark
	Blobs    []listed
	Segments [][]names.Stored // by language
}

type listed struct {
	Hash                 lang.Hash
	Language             int
	Dialect              string
	Number               names.Content
	Size                 int
	Used                 int64 // in Unix seconds
	Filter, Facts, Words spill.Span
}

// save puts the inventory in the cache, unless that still has one of all that was spilled.
func (s *shelf) save() {
	if !s.opened.Load() {
		return
	}
	// In this order, a segment's blobs are all listed, and the mark covers every span.
	inv := inventory{Taken: time.Now()}
	for _, c := range s.catalogs {
		inv.Segments = append(inv.Segments, c.current().Stored(s.kept))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kept.Mark() == s.saved && s.pool.cache.Has(inventoryKey) {
		return
	}
	for _, b := range s.blobs {
		if l, ok := s.list(b); ok {
			inv.Blobs = append(inv.Blobs, l)
		}
	}
	inv.Mark = s.kept.Mark()
	var encoded strings.Builder
	if err := gob.NewEncoder(&encoded).Encode(inv); err == nil {
		s.pool.cache.Put(inventoryKey, encoded.String())
		s.saved = inv.Mark
	}
}

// list describes a blob, if it is whole and lies in the kept file.
func (s *shelf) list(b *blob) (l listed, ok bool) {
	if l.Used = b.used.Load(); l.Used == 0 || b.fault != "" {
		return l, false
	}
	l.Hash, l.Language, l.Dialect, l.Number, l.Size = b.hash, b.language, b.dialect, b.number, b.size
	if index := b.words.Load(); index != nil {
		if span, spilled := s.kept.Span(index.Encoded); spilled {
			l.Words = span
		}
	}
	if l.Filter, ok = s.kept.Span(spill.Bytes(b.filter)); ok {
		l.Facts, ok = s.kept.Span(b.encoded)
	}
	return l, ok
}

// restore takes up the shelf of an earlier run, if there was one.
func (s *shelf) restore() error {
	encoded, ok := s.pool.cache.Get(inventoryKey)
	if !ok {
		return nil
	}
	var inv inventory
	if err := gob.NewDecoder(strings.NewReader(encoded)).Decode(&inv); err != nil {
		return err
	}
	if err := s.worthKeeping(inv); err != nil {
		return err
	}
	if err := s.kept.Resume(inv.Mark); err != nil {
		return err
	}
	if time.Since(inv.Taken) < 24*time.Hour { // the days of use need no renewing
		s.saved = inv.Mark
	}
	defer s.kept.Read()()
	blobs := make([]*blob, len(inv.Blobs))
	_ = schedule.Each(context.Background(), len(blobs), func(i int) error { // which fails only if this does
		blobs[i] = s.unlist(inv.Blobs[i])
		return nil
	})

	unindexed := map[names.Content]*blob{}
	for _, b := range blobs {
		if s.blobs[b.blobKey], s.serial = b, max(s.serial, b.number); b.facts != nil {
			unindexed[b.number] = b
		}
	}
	for language, segments := range inv.Segments {
		s.catalogs[language].resume(names.Restore(segments, s.kept, func(content names.Content) names.Source {
			defer delete(unindexed, content)
			return unindexed[content].source()
		}))
	}
	for _, b := range unindexed {
		s.catalogs[b.language].add(b.source())
	}
	return nil
}

func (s *shelf) worthKeeping(inv inventory) error {
	var unused, all int
	for _, l := range inv.Blobs {
		if all += l.Size; time.Since(time.Unix(l.Used, 0)) > shelfLife {
			unused += l.Size
		}
	}
	if unused > all/2 || inv.Mark.Size > spill.Capacity/2 {
		return fmt.Errorf("it has %d MB, much of them unused", inv.Mark.Size>>20)
	}
	return nil
}

func (s *shelf) unlist(l listed) *blob {
	b := &blob{blobKey: blobKey{l.Hash, l.Language, l.Dialect}, number: l.Number, size: l.Size}
	b.load.Do(func() {
		b.filter, b.encoded = spill.As[uint64](s.kept.Text(l.Filter)), s.kept.Text(l.Facts)
		if b.language != plain {
			b.facts = s.decode(b.encoded)
		}
		if l.Words.Size > 0 {
			b.words.Store(words.Open(s.kept.Text(l.Words)))
		}
	})
	b.used.Store(l.Used)
	return b
}
