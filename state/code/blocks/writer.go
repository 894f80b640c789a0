package blocks

import (
	"sync"

	"github.com/roost/roost/state/code/spill"
)

// A Place is where a text lies in the tables. The zero Place is that of a text which is in none.
type Place struct {
	tables []*table
	// start is the text's offset in the first table.
	start, size int32
}

// A Writer fills tables. A table is freed with the last place in it.
type Writer struct {
	// To takes the rows of each table that is sealed.
	To *spill.File

	mu sync.Mutex
	// idle has the drafts that no goroutine is writing to.
	idle []*draft
}

// A draft is a table that is being filled.
type draft struct {
	table *table
	rows  *rows
	size  int
}

func newDraft() draft { return draft{table: new(table), rows: new(rows)} }

// Add gives a text its place.
func (w *Writer) Add(text []byte) Place {
	d := w.take()
	defer w.put(d)
	place := Place{tables: []*table{d.table}, start: int32(d.size), size: int32(len(text))}
	for len(text) > 0 {
		n := min(len(text), blockSize-d.size%blockSize)
		d.rows.add(d.size/blockSize, text, n)
		if text, d.size = text[n:], d.size+n; d.size < tableSize {
			continue
		}
		w.seal(d)
		if *d = newDraft(); len(text) > 0 {
			place.tables = append(place.tables, d.table)
		}
	}
	return place
}

// Flush seals the tables that are not full, but for any that is being added to. Until then they rule out nothing.
func (w *Writer) Flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, d := range w.idle {
		w.seal(d)
	}
	w.idle = nil
}

func (w *Writer) seal(d *draft) { d.table.rows.Store((*rows)(spill.Slice(w.To, d.rows[:]))) }

func (w *Writer) take() *draft {
	w.mu.Lock()
	defer w.mu.Unlock()
	if last := len(w.idle) - 1; last >= 0 {
		d := w.idle[last]
		w.idle = w.idle[:last]
		return d
	}
	return new(newDraft())
}

func (w *Writer) put(d *draft) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = append(w.idle, d)
}
