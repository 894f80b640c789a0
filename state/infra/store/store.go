// Package store is the interface to roost's durable records, and what is built on it
// alone. It does not know what the records mean.
//
// A record is a value under a key in a zone. A transaction names its zones before it
// starts, sees no others, and is serializable with every transaction that shares one.
// Once [Store.Update] has returned nil, its writes survive a crash. Each zone has a
// change feed, which commits with the writes and which a [Mirror] follows.
//
// Stores are safe for concurrent use, by goroutines and by processes. Transactions
// never nest: one that is begun inside another waits for its parent, and fails. Since
// a back end may admit one at a time, do slow work before a transaction, not in it.
package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/roost/roost/protocol"
)

const (
	// Format is the version of the records that this build reads and writes. A store
	// of a newer one is refused untouched.
	Format = 1
	// LockTimeout is the longest that a transaction waits for its locks.
	LockTimeout = 2 * time.Second
	// LongestName bounds the bytes of a key and of a zone. Neither may be empty.
	LongestName = 2000
)

// ErrNewer ends the error for a store whose format is newer than this build's.
var ErrNewer = errors.New("upgrade roost")

// A Zone is a group of records: the unit of locking and of the change feed. It exists
// for as long as it has a record.
type Zone string

// A Store keeps records. Its own faults are refusals with the code store-unavailable.
// An error from a transaction's function undoes its writes and is returned as it is.
type Store interface {
	// View runs read on one consistent state of the zones.
	View(ctx context.Context, zones []Zone, read func(Reader) error) error
	// Update runs write once, and commits all that it wrote or nothing.
	Update(ctx context.Context, zones []Zone, write func(Tx) error) error
	// Changes returns the next part of a zone's feed. Asking from the end of the feed
	// waits for no transaction on other zones, and takes microseconds, or for a [Remote]
	// one round trip.
	Changes(ctx context.Context, zone Zone, after Cursor) (Batch, error)
	// Zones returns the zones whose names start with prefix, in order.
	Zones(ctx context.Context, prefix string) ([]Zone, error)
	// Close waits for the transaction in progress, and refuses later ones.
	Close() error
}

// A Reader reads records until its transaction ends. Values are the caller's to keep.
type Reader interface {
	// Get returns a record's value, or nil if there is no such record.
	Get(zone Zone, key string) ([]byte, error)
	// Scan visits the records whose keys start with prefix, in the order of their
	// bytes, until visit returns false. visit must not write. A scan of the whole zone
	// fails if it finds another number of records than the zone's header has.
	Scan(zone Zone, prefix string, visit func(key string, value []byte) bool) error
}

// A Tx is a transaction that may write. It reads its own writes.
type Tx interface {
	Reader
	// Put makes or replaces a record.
	Put(zone Zone, key string, value []byte) error
	// Delete removes a record, if there is one.
	Delete(zone Zone, key string) error
	// Shred asks that the commit also wipe deleted and replaced values from the disk,
	// as far as the back end can. It may take time in proportion to the store.
	Shred()
}

// A Cursor is a position in a zone's feed. The zero Cursor is the start of any feed.
type Cursor struct {
	// Epoch changes when the feed forgets deletions, which voids older cursors.
	Epoch, Revision uint64
}

// A Change is the present state of a record. Value is nil if it was deleted.
type Change struct {
	Key   string
	Value []byte
}

// A Batch is a part of a feed. The feed holds only the last change of each record,
// oldest first, so reading it from the start costs no more than reading the zone.
type Batch struct {
	// Reset says that the cursor was void: forget the zone, and then apply Changes.
	Reset   bool
	Changes []Change
	// Next is where to go on. More says that there is more there already, and then
	// the batch may end in the middle of a transaction.
	Next Cursor
	More bool
	// Records is how many the zone's header says that it has. It is set with any Changes, and
	// in a batch from the start of the feed.
	Records uint64
}

// Unavailable returns the refusal for a fault of a store.
func Unavailable(format string, args ...any) error {
	return protocol.Refuse(protocol.StoreUnavailable, format, args...)
}

// CheckNames refuses a zone and a key that no record may have.
func CheckNames(zone Zone, key string) error {
	if min(len(zone), len(key)) == 0 || max(len(zone), len(key)) > LongestName {
		return protocol.Refuse(protocol.BadArgument, "the zone %.80q and the key %.80q must each have 1 to %d bytes", zone, key, LongestName)
	}
	return nil
}

// CheckNamed fails for a zone that is not among those that a transaction named.
func CheckNamed(named []Zone, zone Zone) error {
	if !slices.Contains(named, zone) {
		return fmt.Errorf("the transaction did not name the zone %q", zone)
	}
	return nil
}

// Miscounted describes a zone that does not have the records that its header counts.
func Miscounted(zone Zone, found, counted uint64) error {
	return fmt.Errorf("the zone %q gives %d records, and should have %d", zone, found, counted)
}

// Verify reads whole zones, and so fails if one has lost a record. A [Reader] cannot tell that from
// a key or a prefix.
func Verify(ctx context.Context, s Store, zones []Zone) error {
	for _, zone := range zones {
		err := s.View(ctx, []Zone{zone}, func(r Reader) error { return r.Scan(zone, "", func(string, []byte) bool { return true }) })
		if err != nil {
			return err
		}
	}
	return nil
}
