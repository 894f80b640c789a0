package bolt

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"

	"go.etcd.io/bbolt"

	"github.com/roost/roost/state/infra/store"
)

// A zone is one bucket. The first byte of a key says what it holds:
//
//	c REVISION  the key of the record that last changed at that revision
//	d KEY       the revision at which the record was deleted
//	h           the header
//	r KEY       the record's revision, a checksum of its key and value, and the value
//
// A write touches a fixed number of these, whatever the size of the zone.
const (
	changePrefix  = "c"
	deletedPrefix = "d"
	headerKey     = "h"
	recordPrefix  = "r"

	revisionSize = 8
	checksumSize = 4
)

const (
	// A batch is bounded so that loading a large zone keeps nobody else waiting.
	batchChanges = 2000
	batchBytes   = 4 << 20
	// The feed forgets its deletions when they outnumber both this and the records.
	// Followers then read the zone again, which those deletions have paid for.
	keptDeletions = 1000
)

type header struct {
	store.Cursor
	Records, Deletions uint64
}

type zone struct {
	root *bbolt.Bucket
	name store.Zone
	// bucket is nil while the zone does not exist.
	bucket  *bbolt.Bucket
	existed bool
	header  header
	dirty   bool
}

func openZone(root *bbolt.Bucket, name store.Zone) (*zone, error) {
	z := &zone{root: root, name: name, bucket: root.Bucket([]byte(name))}
	if z.existed = z.bucket != nil; z.existed {
		if _, err := binary.Decode(z.bucket.Get([]byte(headerKey)), binary.BigEndian, &z.header); err != nil {
			return nil, fmt.Errorf("%w: the zone %q has no head", errDamaged, name)
		}
	} else if root.Get([]byte(name)) != nil {
		return nil, fmt.Errorf("%w: the zone %.80q cannot be opened", errDamaged, name)
	}
	return z, nil
}

func checksum(key string, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, value)
}

// decodeRecord returns a copy of the value in a stored record, or nil for none.
func (z *zone) decodeRecord(key string, stored []byte) ([]byte, error) {
	const header = revisionSize + checksumSize
	if stored == nil {
		return nil, nil
	}
	if len(stored) < header || binary.BigEndian.Uint32(stored[revisionSize:]) != checksum(key, stored[header:]) {
		return nil, fmt.Errorf("%w: the record %.80q in the zone %q fails its checksum", errDamaged, key, z.name)
	}
	return append([]byte{}, stored[header:]...), nil
}

func (z *zone) get(key string) ([]byte, error) {
	if z.bucket == nil {
		return nil, nil
	}
	return z.decodeRecord(key, z.bucket.Get([]byte(recordPrefix+key)))
}

// scan returns a function that gives each record under prefix, and then a zero Change.
func (z *zone) scan(prefix string) func() (store.Change, error) {
	start := []byte(recordPrefix + prefix)
	var cursor *bbolt.Cursor
	var found uint64
	var last []byte
	return func() (record store.Change, err error) {
		var key, stored []byte
		if cursor != nil {
			key, stored = cursor.Next()
		} else if z.bucket != nil {
			cursor = z.bucket.Cursor()
			key, stored = cursor.Seek(start)
		}
		if bytes.HasPrefix(key, start) && len(key) <= len(recordPrefix)+store.LongestName {
			record.Key = string(key[len(recordPrefix):])
			record.Value, err = z.decodeRecord(record.Key, stored)
			if stored == nil || bytes.Compare(key, last) <= 0 {
				err = fmt.Errorf("%w: the record %.80q in the zone %q is out of place", errDamaged, record.Key, z.name)
			}
			found, last = found+1, key
		}
		if found > z.header.Records || record.Key == "" && prefix == "" && found < z.header.Records {
			err = fmt.Errorf("%w: %w", errDamaged, store.Miscounted(z.name, found, z.header.Records))
		}
		return record, err
	}
}

func (z *zone) put(key string, value []byte) (err error) {
	if z.bucket == nil {
		if z.bucket, err = z.root.CreateBucket([]byte(z.name)); err != nil {
			return err
		}
		z.header.Epoch = newEpoch()
	}
	revision, err := z.supersede(key)
	if err != nil {
		return err
	}
	z.header.Records++
	stored := append(binary.BigEndian.AppendUint32(revision, checksum(key, value)), value...)
	return z.bucket.Put([]byte(recordPrefix+key), stored)
}

func (z *zone) delete(key string) error {
	if z.bucket == nil || z.bucket.Get([]byte(recordPrefix+key)) == nil {
		return nil
	}
	revision, err := z.supersede(key)
	if err != nil {
		return err
	}
	z.header.Deletions++
	return z.bucket.Put([]byte(deletedPrefix+key), revision)
}

// supersede removes what the zone holds of a key, and enters the key at the end of the
// feed. It returns that revision.
func (z *zone) supersede(key string) ([]byte, error) {
	z.dirty = true
	if err := z.remove([]byte(recordPrefix+key), &z.header.Records); err != nil {
		return nil, err
	}
	if err := z.remove([]byte(deletedPrefix+key), &z.header.Deletions); err != nil {
		return nil, err
	}
	z.header.Revision++
	revision := binary.BigEndian.AppendUint64(nil, z.header.Revision)
	return revision, z.bucket.Put(changeKey(revision), []byte(key))
}

// remove takes a record or a deletion out of the zone, of the feed and of its count.
func (z *zone) remove(entry []byte, count *uint64) error {
	stored := z.bucket.Get(entry)
	if stored == nil {
		return nil
	}
	*count--
	if err := z.bucket.Delete(changeKey(stored[:revisionSize])); err != nil {
		return err
	}
	return z.bucket.Delete(entry)
}

func changeKey(revision []byte) []byte { return append([]byte(changePrefix), revision...) }

// newEpoch is never zero, which is the epoch of a zone that does not exist.
func newEpoch() uint64 { return rand.Uint64() | 1 }

// finish readies a changed zone for the commit.
func (z *zone) finish() error {
	if z.header.Records == 0 {
		if _, err := z.scan("")(); err != nil {
			return err // the count is wrong, and must not cost the records
		}
		return z.root.DeleteBucket([]byte(z.name))
	}
	if z.header.Deletions > max(keptDeletions, z.header.Records) {
		if err := z.forgetDeletions(); err != nil {
			return err
		}
	}
	encoded, _ := binary.Append(nil, binary.BigEndian, z.header) // it has a fixed size
	return z.bucket.Put([]byte(headerKey), encoded)
}

func (z *zone) forgetDeletions() error {
	var deletions [][]byte
	cursor := z.bucket.Cursor()
	for entry, _ := cursor.Seek([]byte(deletedPrefix)); bytes.HasPrefix(entry, []byte(deletedPrefix)); entry, _ = cursor.Next() {
		deletions = append(deletions, entry)
	}
	for _, entry := range deletions {
		if err := z.remove(entry, &z.header.Deletions); err != nil {
			return err
		}
	}
	z.header.Epoch = newEpoch()
	return nil
}

func (z *zone) changes(after store.Cursor) (store.Batch, error) {
	batch := store.Batch{Next: z.header.Cursor, Records: z.header.Records}
	if after.Epoch != z.header.Epoch || after.Revision > z.header.Revision {
		batch.Reset, after.Revision = after != store.Cursor{}, 0
	}
	if z.bucket == nil {
		return batch, nil
	}
	size, cursor := 0, z.bucket.Cursor()
	entry, key := cursor.Seek(changeKey(binary.BigEndian.AppendUint64(nil, after.Revision+1)))
	for ; bytes.HasPrefix(entry, []byte(changePrefix)); entry, key = cursor.Next() {
		if len(batch.Changes) == batchChanges || size >= batchBytes {
			batch.More, batch.Next.Revision = true, binary.BigEndian.Uint64(entry[len(changePrefix):])-1
			break
		}
		value, err := z.changed(entry, key)
		if err != nil {
			return store.Batch{}, err
		}
		batch.Changes = append(batch.Changes, store.Change{Key: string(key), Value: value})
		size += len(value)
	}
	return batch, nil
}

// changed returns the value of the record that an entry of the feed names, or nil if it is
// deleted. The record or the deletion must have the entry's revision.
func (z *zone) changed(entry, key []byte) ([]byte, error) {
	revision := entry[len(changePrefix):]
	if len(revision) == revisionSize && binary.BigEndian.Uint64(revision) <= z.header.Revision && len(key) <= store.LongestName {
		if stored := z.bucket.Get([]byte(recordPrefix + string(key))); bytes.HasPrefix(stored, revision) {
			return z.decodeRecord(string(key), stored)
		}
		if bytes.Equal(z.bucket.Get([]byte(deletedPrefix+string(key))), revision) {
			return nil, nil
		}
	}
	return nil, fmt.Errorf("%w: the feed of the zone %q does not match its records", errDamaged, z.name)
}
