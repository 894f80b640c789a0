package view

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/files"
)

// Buffers are one editor's unsaved texts. A query through them sees these in place of
// the files, and no other query does. Nothing that follows from them reaches the cache.
//
// Setting a text costs nothing until a query comes, so typing is free. The zero value
// has no texts.
type Buffers struct {
	mu sync.Mutex
	// texts are by canonical path.
	texts    map[string]Text
	overlays map[*View]*overlay
}

// An overlay is the last snapshot that buffers made of one view.
type overlay struct {
	base, snapshot *Snapshot
	// files are the buffers as they were read, by canonical path. The overlay holds
	// their blobs.
	files map[string]*File
}

// Set gives the file at a canonical path a text, which must not change afterwards.
func (b *Buffers) Set(path string, text []byte) error {
	if len(text) > files.MaxSize {
		b.Remove(path)
		return protocol.Refuse(protocol.TooLarge, "%s has %d bytes, and the limit is %d", path, len(text), files.MaxSize)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.texts == nil {
		b.texts, b.overlays = map[string]Text{}, map[*View]*overlay{}
	}
	b.forget(path)
	b.texts[path] = bytes.TrimPrefix(text, []byte("\ufeff"))
	return nil
}

// Remove lets the file at a canonical path show again.
func (b *Buffers) Remove(path string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.forget(path)
}

// Clear removes every text, and gives back all that was made of them.
func (b *Buffers) Clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for path := range b.texts {
		b.forget(path)
	}
}

func (b *Buffers) forget(path string) {
	delete(b.texts, path)
	for v, o := range b.overlays {
		if f := o.files[path]; f != nil {
			v.pool.store.Release(f.blob, false)
			delete(o.files, path)
		}
		o.base = nil
	}
	if len(b.texts) == 0 {
		clear(b.overlays)
	}
}

// dropClosed lets go of the views that have closed, whose snapshots an editor that stays
// open would otherwise collect.
func (b *Buffers) dropClosed() {
	for v, o := range b.overlays {
		if !v.Closed() {
			continue
		}
		for _, f := range o.files {
			v.pool.store.Release(f.blob, false)
		}
		delete(b.overlays, v)
	}
}

// Over calls ask with the snapshot of a query as it is with the buffers laid over it. That
// is saved itself if no buffer differs from its file.
func (b *Buffers) Over(saved *Snapshot, ask func(*Snapshot) error) error {
	return b.over(saved).guard(ask)
}

func (b *Buffers) over(base *Snapshot) *Snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.texts) == 0 {
		return base
	}
	v := base.view
	o := b.overlays[v]
	if o == nil {
		b.dropClosed()
		o = &overlay{snapshot: base, files: map[string]*File{}}
		b.overlays[v] = o
	}
	if o.base == base {
		return o.snapshot
	}
	var differing []*File
	for _, path := range slices.Sorted(maps.Keys(b.texts)) {
		rel, inside := strings.CutPrefix(filepath.ToSlash(path), filepath.ToSlash(v.root)+"/")
		saved := base.File(rel)
		// What is on the disk and not in the view is ignored, or another repository's.
		if !inside || saved == nil && base.Exists(rel) {
			continue
		}
		if o.files[path] == nil {
			o.files[path] = v.buffer(rel, b.texts[path])
		}
		if f := o.files[path]; saved == nil || saved.blob != f.blob {
			differing = append(differing, f)
		}
	}
	o.base, o.snapshot = base, base.With(differing, nil, o.snapshot)
	return o.snapshot
}
