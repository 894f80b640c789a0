package bolt

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"
	"go.etcd.io/bbolt"
)

// A zone that is lost takes its own count of records with it. So each commit also records, in the
// meta bucket, its transaction's id and the XOR of the hashes of all zones' names. A sum with
// another id is void: a program that keeps none has written since.
const zoneSumKey = "zones"

func putZoneSum(tx *bbolt.Tx, sum uint64) error {
	return tx.Bucket([]byte(metaBucket)).Put([]byte(zoneSumKey), binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(tx.ID())), sum))
}

// recordedZoneSum returns the sum that the last commit left, if it left one.
func (d *database) recordedZoneSum() (sum uint64, ok bool) {
	last := uint64(d.tx.ID())
	if d.tx.Writable() {
		last--
	}
	stored := d.tx.Bucket([]byte(metaBucket)).Get([]byte(zoneSumKey))
	if len(stored) != 16 || binary.BigEndian.Uint64(stored) != last {
		return 0, false
	}
	return binary.BigEndian.Uint64(stored[8:]), true
}

// foundZoneSum returns the sum of the zones that the last commit left.
func (t *transaction) foundZoneSum() (sum uint64) {
	cursor := t.root.Cursor()
	for name, _ := cursor.First(); name != nil; name, _ = cursor.Next() {
		sum ^= xxh3.Hash(name)
	}
	for name, z := range t.zones {
		if z.bucket != nil && !z.existed {
			sum ^= xxh3.HashString(string(name)) // this transaction has made it
		}
	}
	return sum
}

// zoneSum returns the sum that a commit starts from.
func (t *transaction) zoneSum() uint64 {
	if sum, ok := t.recordedZoneSum(); ok {
		return sum
	}
	return t.foundZoneSum()
}

// checkZoneSum fails if a zone is missing or misnamed. It takes time in proportion to their number.
func (t *transaction) checkZoneSum() error {
	if sum, ok := t.recordedZoneSum(); ok && sum != t.foundZoneSum() {
		return fmt.Errorf("%w: a zone is missing from it", errDamaged)
	}
	return nil
}
