package store

import (
	"context"
	"sync"
)

// Observed is a store that tells when its records change.
type Observed struct {
	Store
	changed func()
	// read holds the furthest known [Cursor] of each [Zone] whose feed is followed.
	read sync.Map
}

// Observe returns s such that changed is called after each commit that wrote something.
func Observe(s Store, changed func()) *Observed { return &Observed{Store: s, changed: changed} }

// Update implements [Store].
func (o *Observed) Update(ctx context.Context, zones []Zone, write func(Tx) error) error {
	var tx observedTx
	err := o.Store.Update(ctx, zones, func(inner Tx) error {
		tx.Tx = inner
		return write(&tx)
	})
	if err == nil && tx.wrote {
		o.changed()
	}
	return err
}

// Changes implements [Store].
func (o *Observed) Changes(ctx context.Context, zone Zone, after Cursor) (Batch, error) {
	batch, err := o.Store.Changes(ctx, zone, after)
	if _, remote := RemoteOf(o); remote {
		// Its mirrors fetch whatever changes, so Poll can skip it.
		if err == nil && batch.Next != after {
			o.changed()
		}
	} else if _, known := o.read.Load(zone); err == nil && !known && !batch.More {
		o.read.LoadOrStore(zone, batch.Next)
	}
	return batch, err
}

// Follow has [Observed.Poll] check a small zone whose feed nobody reads.
func (o *Observed) Follow(zone Zone) { o.read.LoadOrStore(zone, Cursor{}) }

// Poll calls changed if a zone whose feed is followed has moved on since the last poll.
// That is how the commits of other processes are noticed.
func (o *Observed) Poll(ctx context.Context) {
	for zone, cursor := range o.read.Range {
		// A store that is down is for the next reader to report.
		if batch, err := o.Store.Changes(ctx, zone.(Zone), cursor.(Cursor)); err == nil && batch.Next != cursor {
			o.read.Store(zone, batch.Next)
			o.changed()
		}
	}
}

type observedTx struct {
	Tx
	wrote bool
}

func (t *observedTx) Prefetch(zone Zone, keys []string) error { return Prefetch(t.Tx, zone, keys) }

func (t *observedTx) Put(zone Zone, key string, value []byte) error {
	t.wrote = true
	return t.Tx.Put(zone, key, value)
}

func (t *observedTx) Delete(zone Zone, key string) error {
	t.wrote = true
	return t.Tx.Delete(zone, key)
}
