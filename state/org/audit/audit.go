// Package audit keeps the log of what the gate did and refused, in the shared store.
//
// An entry never changes, and only age removes it, so no flood of calls can push one out.
// A [Log] is safe for concurrent use, beside those of other processes.
package audit

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// A key is AGE/RANDOM/ORG. AGE counts down, so that a scan meets the newest first.
const zone store.Zone = "audit"

// Life is how long an entry is kept at least: a year, and time to review it.
const Life = 400 * day

const day = 24 * time.Hour

// A Log is the audit log.
type Log struct {
	Store store.Store
	Now   func() time.Time
}

// Add records an entry, as a refusal unless outcome is nil. It outlasts ctx, since a
// caller's leaving must not erase what it did.
func (l Log) Add(ctx context.Context, entry protocol.AuditEntry, outcome error) error {
	now := l.Now()
	entry.AtMS = now.UnixMilli()
	if outcome != nil {
		entry.Refusal = protocol.AsRefusal(outcome)
	}
	ctx = context.WithoutCancel(ctx)
	var previous protocol.AuditEntry
	err := l.Store.Update(ctx, []store.Zone{zone}, func(tx store.Tx) error {
		err := tx.Scan(zone, "", func(_ string, newest []byte) bool {
			_ = json.Unmarshal(newest, &previous) // a damaged entry only puts the pruning off
			return false
		})
		return cmp.Or(err, store.PutJSON(tx, zone, fmt.Sprintf("%s/%s/%s", age(now), rand.Text()[:8], entry.Org), entry))
	})
	// Each day's first entry prunes. It goes by the entry before, so that a clock which
	// is wrong once erases nothing.
	if before := time.UnixMilli(previous.AtMS); err == nil && previous.AtMS > 0 && before.Before(now.Truncate(day)) {
		_ = l.prune(ctx, before.Add(-Life)) // the entry is in, and the next day tries again
	}
	return err
}

func age(t time.Time) string { return fmt.Sprintf("%016x", math.MaxInt64-t.UnixNano()) }

// prune removes the entries from before a time, a few at once so that nobody waits long.
func (l Log) prune(ctx context.Context, before time.Time) error {
	var expired []string
	first := age(before)
	err := l.Store.View(ctx, []store.Zone{zone}, func(tx store.Reader) error {
		return tx.Scan(zone, "", func(key string, _ []byte) bool {
			if key > first {
				expired = append(expired, key)
			}
			return true
		})
	})
	for keys := range slices.Chunk(expired, 500) {
		if err != nil {
			break
		}
		err = l.Store.Update(ctx, []store.Zone{zone}, func(tx store.Tx) (err error) {
			for _, key := range keys {
				err = cmp.Or(err, tx.Delete(zone, key))
			}
			return err
		})
	}
	return err
}

// Read returns a page of an organization's entries, or with "" of everyone's.
func (l Log) Read(ctx context.Context, org string, offset, limit int) (protocol.Audit, error) {
	page := protocol.Audit{Entries: []protocol.AuditEntry{}, Offset: offset}
	var damage error
	err := l.Store.View(ctx, []store.Zone{zone}, func(tx store.Reader) error {
		return tx.Scan(zone, "", func(key string, value []byte) bool {
			if org != "" && !strings.HasSuffix(key, "/"+org) {
				return true
			}
			if page.Total++; page.Total > offset && len(page.Entries) < limit {
				var entry protocol.AuditEntry
				entry, damage = store.Decode[protocol.AuditEntry](zone, key, value)
				page.Entries = append(page.Entries, entry)
			}
			return damage == nil
		})
	})
	return page, cmp.Or(err, damage)
}
