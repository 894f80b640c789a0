package postgres

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/zeebo/xxh3"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// Settings last for one transaction, so they hold whatever the server's defaults are, and
// leave nothing on a pooler's connection. A commit is never acknowledged before it is on disk.
const settingsQuery = `SELECT set_config('lock_timeout', $1, true),
	set_config('idle_in_transaction_session_timeout', ` + idleTransactionTimeout + `, true),
	set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)`

const inZone = `zone = (SELECT id FROM roost.zones WHERE name = $1)`

// View implements [store.Store]. It reads one snapshot, and waits for no writer.
func (s *Store) View(ctx context.Context, zones []store.Zone, read func(store.Reader) error) error {
	begin := func(b *pgx.Batch) { b.Queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY") }
	return s.transact(ctx, zones, begin, func(t *transaction) error { return read(t) })
}

// Update implements [store.Store]. Each statement after the locks takes a new snapshot,
// and so sees all that their earlier holders wrote.
func (s *Store) Update(ctx context.Context, zones []store.Zone, write func(store.Tx) error) error {
	locks := make([]int64, len(zones))
	for i, zone := range zones {
		locks[i] = int64(xxh3.HashString(string(zone)))
	}
	slices.Sort(locks)
	begin := func(b *pgx.Batch) {
		b.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
		b.Queue(settingsQuery, fmt.Sprint(store.LockTimeout.Milliseconds()))
		b.Queue("SELECT pg_advisory_xact_lock_shared(" + schemaLock + ")")
		b.Queue("SELECT pg_advisory_xact_lock(id) FROM unnest($1::bigint[]) id", locks)
	}
	return s.transact(ctx, zones, begin, func(t *transaction) error {
		if err := write(t); err != nil {
			return err
		}
		return t.commit()
	})
}

func (s *Store) transact(ctx context.Context, zones []store.Zone, begin func(*pgx.Batch), work func(*transaction) error) error {
	if !s.busy.TryRLock() {
		return s.explain(errClosed)
	}
	defer s.busy.RUnlock()
	conn, err := s.connect(ctx, func() *pgx.Batch {
		b := &pgx.Batch{}
		begin(b)
		b.Queue(formatQuery).QueryRow(s.checkFormat)
		return b
	})
	if err != nil {
		return err
	}
	defer release(conn)
	return work(&transaction{ctx: ctx, began: time.Now(), store: s, conn: conn, named: zones, known: map[store.Address][]byte{}, unsent: map[store.Address]int{}})
}

// A transaction is a [store.Tx]. It holds its writes back until the commit, or until a
// scan needs them, since each round trip is spent with the zones locked.
type transaction struct {
	ctx   context.Context //nolint:containedctx // it lives within one call
	began time.Time
	store *Store
	conn  *pgxpool.Conn
	named []store.Zone
	// known has what was read or written, with nil for a record that is not there.
	known map[store.Address][]byte
	// unsent has the number of the last edit of each record that the database lacks.
	unsent  map[store.Address]int
	edits   int
	changed []store.Zone
	// fault is the first failure of a round trip. After one, nothing is committed.
	fault error
}

func (t *transaction) Get(zone store.Zone, key string) ([]byte, error) {
	if err := t.Prefetch(zone, []string{key}); err != nil {
		return nil, err
	}
	return bytes.Clone(t.known[store.Address{Zone: zone, Key: key}]), nil
}

// Prefetch implements [store.Prefetcher].
func (t *transaction) Prefetch(zone store.Zone, keys []string) error {
	if err := store.CheckNamed(t.named, zone); err != nil {
		return err
	}
	var wanted [][]byte
	for _, key := range keys {
		if _, ok := t.known[store.Address{Zone: zone, Key: key}]; !ok {
			t.known[store.Address{Zone: zone, Key: key}], wanted = nil, append(wanted, []byte(key))
		}
	}
	if wanted == nil {
		return t.fault
	}
	b := &pgx.Batch{}
	b.Queue(`SELECT k, (SELECT value FROM roost.records WHERE `+inZone+` AND key = k) FROM unnest($2::bytea[]) k`, []byte(zone), wanted).Query(func(rows pgx.Rows) error {
		var key, value []byte
		_, err := pgx.ForEachRow(rows, []any{&key, &value}, func() error {
			t.known[store.Address{Zone: zone, Key: string(key)}] = value
			return nil
		})
		return err
	})
	return t.read(b, 0)
}

func (t *transaction) Scan(zone store.Zone, prefix string, visit func(string, []byte) bool) error {
	if err := store.CheckNamed(t.named, zone); err != nil {
		return err
	}
	query := paged(`SELECT key, value, revision FROM roost.records WHERE `+inZone+` AND key >= $2 AND key < $3 AND value IS NOT NULL ORDER BY key LIMIT $4`, "key")
	var found, counted uint64
	// Many scans stop after a few records, so pages start small.
	for from, most := prefix, 16; ; most = min(8*most, pageRecords) {
		var p page
		b, size := t.flush(func(z store.Zone) bool { return z == zone })
		b.Queue(query, []byte(zone), []byte(from), beyond(prefix), most).Query(p.read)
		if from == "" {
			b.Queue(`SELECT coalesce((SELECT records FROM roost.zones WHERE name = $1), 0)`, []byte(zone)).QueryRow(func(row pgx.Row) error { return row.Scan(&counted) })
		}
		if err := t.read(b, size); err != nil {
			return err
		}
		for _, record := range p.records {
			if from = record.Key + "\x00"; !visit(record.Key, record.Value) {
				return nil
			}
		}
		if found += uint64(len(p.records)); p.full(most) {
			continue
		}
		if prefix == "" && found != counted {
			t.fault = t.store.explain(fmt.Errorf("%w: %w", ErrDamaged, store.Miscounted(zone, found, counted)))
		}
		return t.fault
	}
}

// beyond returns a name that follows all those that start with prefix, and precedes the rest.
func beyond(prefix string) []byte {
	end := []byte(prefix)
	for i, last := range slices.Backward(end) {
		if last != 0xff {
			return append(end[:i], last+1)
		}
	}
	return bytes.Repeat([]byte{0xff}, store.LongestName+1)
}

func (t *transaction) Put(zone store.Zone, key string, value []byte) error {
	if err := store.CheckNames(zone, key); err != nil {
		return err
	}
	return t.edit(zone, key, append([]byte{}, value...))
}

func (t *transaction) Delete(zone store.Zone, key string) error { return t.edit(zone, key, nil) }

// Shred can do nothing: old values stay in the tables until they are vacuumed, and in the log.
func (t *transaction) Shred() {}

func (t *transaction) edit(zone store.Zone, key string, value []byte) error {
	if err := store.CheckNamed(t.named, zone); err != nil {
		return err
	}
	t.edits++
	t.known[store.Address{Zone: zone, Key: key}], t.unsent[store.Address{Zone: zone, Key: key}] = value, t.edits
	if !slices.Contains(t.changed, zone) {
		t.changed = append(t.changed, zone)
	}
	return t.fault
}

// flush returns a batch with the unsent edits of some zones, and their size.
func (t *transaction) flush(wanted func(store.Zone) bool) (b *pgx.Batch, size int) {
	b = &pgx.Batch{}
	edits := slices.SortedFunc(maps.Keys(t.unsent), func(a, b store.Address) int { return cmp.Compare(t.unsent[a], t.unsent[b]) })
	for _, zone := range t.changed {
		var keys, values [][]byte
		for _, at := range edits {
			if at.Zone == zone && wanted(zone) {
				keys, values, size = append(keys, []byte(at.Key)), append(values, t.known[at]), size+len(at.Key)+len(t.known[at])
				delete(t.unsent, at)
			}
		}
		if keys != nil {
			b.Queue(`SELECT roost.write($1, $2, $3)`, []byte(zone), keys, values)
		}
	}
	return b, size
}

// read is a round trip before the commit. A transaction may take many quick ones, but it
// is given up if they are slow, for its caller and for those who wait for its locks.
func (t *transaction) read(b *pgx.Batch, size int) error {
	asked := time.Now()
	if t.send(t.ctx, b, size) == nil && size < pageBytes && time.Since(asked) > roundTripTimeout/6 && time.Since(t.began) > roundTripTimeout {
		t.fault = t.store.explain(errSlow)
	}
	return t.fault
}

func (t *transaction) send(ctx context.Context, b *pgx.Batch, size int) error {
	if t.fault != nil {
		return t.fault
	}
	limited, cancel := context.WithTimeout(ctx, roundTripTimeout+time.Duration(size)*time.Second/slowestLink)
	defer cancel()
	if err := t.conn.SendBatch(limited, b).Close(); err != nil {
		t.fault = t.store.failed(ctx, err)
	}
	return t.fault
}

func (t *transaction) commit() error {
	if err := cmp.Or(t.fault, t.ctx.Err()); err != nil || t.changed == nil {
		return err
	}
	b, size := t.flush(func(store.Zone) bool { return true })
	b.Queue("COMMIT")
	// The notifications follow in a transaction of their own. Within this one they would
	// hold a lock of the whole server until the disk has answered, one commit at a time.
	marks := make([]int64, len(t.changed))
	for i, zone := range t.changed {
		b.Queue(`SELECT `+markOfZone+`, pg_notify($2, `+markOfZone+`::text) FROM roost.zones WHERE name = $1`, []byte(zone), channel(zone)).
			QueryRow(func(row pgx.Row) error { return row.Scan(&marks[i], nil) })
	}
	// A caller that leaves must not put the outcome in doubt.
	if err := t.send(context.WithoutCancel(t.ctx), b, size); err != nil {
		if t.conn.Conn().PgConn().TxStatus() == 'E' {
			return err // the server turned it down
		}
		return store.Uncertain{Fault: store.Unavailable("%s. The write may have taken effect, so check before you repeat it", strings.TrimSuffix(protocol.AsRefusal(err).Message, "; try again"))}
	}
	for i, zone := range t.changed {
		t.store.subs.notify(channel(zone), marks[i], true)
	}
	return nil
}
