package content

import (
	"bytes"
	"container/list"
	"sync"
)

// A textCache decides which blobs keep their text: those admitted last, up to a budget in
// bytes. The rest is read again when a query shows or searches it.
type textCache struct {
	budget int

	mu    sync.Mutex
	order list.List // of *Blob, oldest first
	held  map[*Blob]*list.Element
	size  int
}

// Text returns the blob's text, and whether that is in memory. The caller must not change it.
func (b *Blob) Text() ([]byte, bool) {
	if text := b.text.Load(); text != nil {
		return *text, true
	}
	return nil, false
}

// KeepText keeps a text that a query had to read again, at the cost of the oldest.
func (s *Store) KeepText(b *Blob, text []byte) { s.texts.keep(b, text) }

// OfferText keeps a copy of a text that was read again, if there is room.
func (s *Store) OfferText(b *Blob, text []byte) { s.texts.offer(b, text, s.texts.budget) }

// admit offers the text of a new blob. Reading in bulk fills only a part of the budget, since
// the resolving that follows needs the memory more. The pass for words then fills the rest.
func (t *textCache) admit(b *Blob, text []byte, from Origin) {
	if from == InBulk {
		t.offer(b, text, t.budget/8)
	} else {
		t.offer(b, text, t.budget)
	}
}

func (t *textCache) offer(b *Blob, text []byte, room int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.size+b.Size <= room {
		t.hold(b, bytes.Clone(text))
	}
}

func (t *textCache) keep(b *Blob, text []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hold(b, text)
	t.shrink(t.budget)
}

func (t *textCache) clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.shrink(0)
}

func (t *textCache) shrink(size int) {
	for t.size > size {
		oldest := t.order.Front().Value.(*Blob)
		oldest.text.Store(nil)
		t.drop(oldest)
	}
}

// forget stops counting a released blob, whose text goes when its last reader does.
func (t *textCache) forget(b *Blob) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.drop(b)
}

func (t *textCache) hold(b *Blob, text []byte) {
	if t.held == nil {
		t.held = map[*Blob]*list.Element{}
	}
	if t.held[b] == nil {
		t.held[b] = t.order.PushBack(b)
		t.size += b.Size
		b.text.Store(&text)
	}
}

func (t *textCache) drop(b *Blob) {
	if element := t.held[b]; element != nil {
		t.order.Remove(element)
		delete(t.held, b)
		t.size -= b.Size
	}
}
