package content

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
	manifestKey = "manifest"
	// The overflow starts empty again when most of it has not been used for maxUnused.
	maxUnused = 30 * 24 * time.Hour
)

// A manifest says where everything lies in the overflow's kept file. The cache holds it.
type manifest struct {
	Taken    time.Time
	Mark     spill.Mark
	Blobs    []manifestBlob
	Segments [][]names.Stored // by language
}

type manifestBlob struct {
	Hash                 lang.Hash
	Language             int
	Dialect              string
	Number               names.Content
	Size                 int
	Used                 int64 // in Unix seconds
	Filter, Facts, Words spill.Span
}

// save puts the manifest in the cache, unless the one there covers all that was spilled.
func (o *overflow) save() {
	if !o.opened.Load() {
		return
	}
	// In this order, a segment's blobs are all listed, and the mark covers every span.
	m := manifest{Taken: time.Now()}
	for _, c := range o.catalogs {
		m.Segments = append(m.Segments, c.current(c.full).Stored(o.kept))
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.kept.Mark() == o.saved && o.store.cache.Has(manifestKey) {
		return
	}
	for _, b := range o.blobs {
		if l, ok := o.describe(b); ok {
			m.Blobs = append(m.Blobs, l)
		}
	}
	m.Mark = o.kept.Mark()
	var encoded strings.Builder
	if err := gob.NewEncoder(&encoded).Encode(m); err == nil {
		o.store.cache.Put(manifestKey, encoded.String())
		o.saved = m.Mark
	}
}

// describe returns the manifest's entry for a blob, if that is loaded and lies in the kept file.
func (o *overflow) describe(b *Blob) (l manifestBlob, ok bool) {
	if l.Used = b.used.Load(); l.Used == 0 || b.Fault != "" {
		return l, false
	}
	l.Hash, l.Language, l.Dialect, l.Number, l.Size = b.Hash, b.language, b.dialect, b.Number, b.Size
	if index := b.words.Load(); index != nil {
		if span, spilled := o.kept.Span(index.Encoded); spilled {
			l.Words = span
		}
	}
	if l.Filter, ok = o.kept.Span(spill.Bytes(b.Filter)); ok {
		l.Facts, ok = o.kept.Span(b.encoded)
	}
	return l, ok
}

// restore loads the overflow of an earlier run, if there was one.
func (o *overflow) restore() error {
	encoded, ok := o.store.cache.Get(manifestKey)
	if !ok {
		return nil
	}
	var m manifest
	if err := gob.NewDecoder(strings.NewReader(encoded)).Decode(&m); err != nil {
		return err
	}
	if err := o.worthKeeping(m); err != nil {
		return err
	}
	if err := o.kept.Resume(m.Mark); err != nil {
		return err
	}
	if time.Since(m.Taken) < 24*time.Hour { // its times of use are recent enough
		o.saved = m.Mark
	}
	defer o.kept.Read()()
	blobs := make([]*Blob, len(m.Blobs))
	if err := schedule.Each(context.Background(), len(blobs), func(i int) error {
		blobs[i] = o.blobOf(m.Blobs[i])
		return nil
	}); err != nil {
		return err
	}

	unindexed := map[names.Content]*Blob{}
	for _, b := range blobs {
		if o.blobs[b.key], o.serial = b, max(o.serial, b.Number); b.Facts != nil {
			unindexed[b.Number] = b
		}
	}
	for language, segments := range m.Segments {
		o.catalogs[language].resume(names.Restore(segments, o.kept, func(content names.Content) names.Source {
			defer delete(unindexed, content)
			return unindexed[content].Source()
		}))
	}
	for _, b := range unindexed {
		o.catalogs[b.language].add(b.Source())
	}
	return nil
}

func (o *overflow) worthKeeping(m manifest) error {
	var unused, all int
	for _, l := range m.Blobs {
		if all += l.Size; time.Since(time.Unix(l.Used, 0)) > maxUnused {
			unused += l.Size
		}
	}
	if unused > all/2 || m.Mark.Size > spill.Capacity/2 {
		return fmt.Errorf("it has %d MB, much of them unused", m.Mark.Size>>20)
	}
	return nil
}

func (o *overflow) blobOf(l manifestBlob) *Blob {
	b := &Blob{key: key{l.Hash, l.Language, l.Dialect}, Number: l.Number, Size: l.Size, spill: o.kept}
	b.load.Do(func() {
		b.Filter, b.encoded = spill.As[uint64](o.kept.Text(l.Filter)), o.kept.Text(l.Facts)
		if b.language != Plain {
			b.Facts = o.store.decode(b)
		}
		if l.Words.Size > 0 {
			b.words.Store(words.Open(o.kept.Text(l.Words)))
		}
	})
	b.used.Store(l.Used)
	return b
}
