// Package cache is index.db: values that can be computed again, kept across runs.
//
// Nothing depends on a value being there, so no call fails. A file that is damaged
// or was written by another build of roost is replaced by an empty one, so no key or
// encoding needs a version. A value whose checksum is wrong is a miss, and a write that
// the disk refuses is dropped. Writes are gathered and committed in the background. A
// value unused for a month is deleted.
//
// A Cache is safe for concurrent use, by one process at a time.
package cache

import (
	"bytes"
	"encoding/binary"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
	"go.etcd.io/bbolt"

	"github.com/roost/roost/state/infra/wake"
)

const (
	// A commit waits this long for more writes, unless batchSize bytes are pending.
	batchDelay = time.Second
	batchSize  = 4 << 20
	// Past maxPending bytes the disk has fallen behind, and a writer waits for it.
	maxPending = 48 << 20

	// A value's day of use is renewed when it is read after renewDays, and the
	// value is deleted after keepDays.
	renewDays = 7
	keepDays  = 30

	// A stored value is a checksum, the day of its last use, and the payload.
	sumSize    = 4
	headerSize = sumSize + 2
)

// A Cache maps keys to strings.
type Cache struct {
	file *file

	committing sync.Mutex
	mu         sync.Mutex
	// pending gathers new writes, while those of flushing are being committed.
	pending, flushing batch
	wake, full        wake.Signal
	stop              chan struct{}
	stopped           sync.WaitGroup
}

type batch struct {
	puts  map[string][]byte
	drops []string
	size  int
}

// Open returns the cache in the file at path.
func Open(path string, log *slog.Logger) *Cache {
	c := &Cache{
		file: openFile(path, log),
		wake: wake.New(), full: wake.New(), stop: make(chan struct{}),
	}
	c.stopped.Go(c.run)
	return c
}

// uncommitted returns the stored value of a key that is on its way to the file, or nil.
func (c *Cache) uncommitted(key string) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if stored := c.pending.puts[key]; stored != nil {
		return stored
	}
	return c.flushing.puts[key]
}

// Has reports whether a key has a value, without reading or renewing it.
func (c *Cache) Has(key string) bool {
	has := c.uncommitted(key) != nil
	c.file.view(func(b *bbolt.Bucket) { has = has || b.Get([]byte(key)) != nil })
	return has
}

// Get returns the value of a key.
func (c *Cache) Get(key string) (value string, ok bool) {
	if stored := c.uncommitted(key); stored != nil {
		return string(stored[headerSize:]), true
	}
	var used uint16
	c.file.view(func(b *bbolt.Bucket) {
		stored := b.Get([]byte(key))
		if len(stored) >= headerSize && binary.BigEndian.Uint32(stored) == checksum(key, stored[sumSize:]) {
			value, used, ok = string(stored[headerSize:]), dayOf(stored), true
		}
	})
	if ok && used+renewDays < today() {
		c.Put(key, value)
	}
	return value, ok
}

// Put sets the value of a key.
func (c *Cache) Put(key, value string) {
	stored := make([]byte, sumSize, headerSize+len(value))
	stored = append(binary.BigEndian.AppendUint16(stored, today()), value...)
	binary.BigEndian.PutUint32(stored, checksum(key, stored[sumSize:]))

	c.mu.Lock()
	if c.pending.puts == nil {
		c.pending.puts = map[string][]byte{}
	}
	c.pending.puts[key] = stored
	c.pending.size += len(stored)
	size := c.pending.size
	c.mu.Unlock()
	switch c.wake.Raise(); {
	case size > maxPending:
		c.Flush()
	case size > batchSize:
		c.full.Raise()
	}
}

// Drop deletes every committed key that starts with prefix.
func (c *Cache) Drop(prefix string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending.drops = append(c.pending.drops, prefix)
	c.wake.Raise()
}

// Flush commits all earlier writes.
func (c *Cache) Flush() {
	c.committing.Lock()
	defer c.committing.Unlock()
	c.mu.Lock()
	flushing := c.pending
	c.pending, c.flushing = batch{}, flushing
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.flushing = batch{}
	}()
	if len(flushing.puts)+len(flushing.drops) == 0 {
		return
	}
	c.file.update(func(b *bbolt.Bucket) error {
		for _, prefix := range flushing.drops {
			if err := dropPrefix(b, []byte(prefix)); err != nil {
				return err
			}
		}
		// In order, because bbolt splits a page only at the commit.
		for _, key := range slices.Sorted(maps.Keys(flushing.puts)) {
			if err := b.Put([]byte(key), flushing.puts[key]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Close commits what is pending and closes the file.
func (c *Cache) Close() error {
	close(c.stop)
	c.stopped.Wait()
	c.Flush()
	return c.file.close()
}

func (c *Cache) run() {
	// Expiry reads the whole file, so it stays out of the way of a start.
	expiry := time.NewTimer(time.Minute)
	defer expiry.Stop()
	for {
		select {
		case <-c.stop:
			return
		case <-expiry.C:
			c.expire()
			expiry.Reset(24 * time.Hour)
		case <-c.wake:
			select {
			case <-time.After(batchDelay):
			case <-c.full:
			case <-c.stop:
			}
			c.Flush()
		}
	}
}

func (c *Cache) expire() {
	c.file.view(func(b *bbolt.Bucket) {
		cursor := b.Cursor()
		for key, stored := cursor.First(); key != nil; key, stored = cursor.Next() {
			if len(stored) < headerSize || dayOf(stored)+keepDays < today() {
				c.Drop(string(key))
			}
		}
	})
}

func dropPrefix(b *bbolt.Bucket, prefix []byte) error {
	cursor := b.Cursor()
	for key, _ := cursor.Seek(prefix); key != nil && bytes.HasPrefix(key, prefix); key, _ = cursor.Seek(prefix) {
		if err := cursor.Delete(); err != nil {
			return err
		}
	}
	return nil
}

func today() uint16 { return uint16(time.Now().Unix() / (24 * 60 * 60)) }

func dayOf(stored []byte) uint16 { return binary.BigEndian.Uint16(stored[sumSize:]) }

func checksum(key string, data []byte) uint32 { return uint32(xxh3.HashString(key) ^ xxh3.Hash(data)) }
