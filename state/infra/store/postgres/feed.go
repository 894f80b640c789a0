package postgres

import (
	"context"
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/roost/roost/state/infra/store"
)

// A page is bounded so that it arrives within a round trip's limit on a slow link.
const (
	pageRecords = 2000
	pageBytes   = 512 << 10
)

// paged cuts a query of key, value and revision after the record that fills a page.
func paged(query, order string) string {
	return `SELECT key, value, revision FROM (
		SELECT *, sum(length(value)) OVER (ORDER BY ` + order + ` ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before FROM (` + query + `) found
	) counted WHERE coalesce(before, 0) < ` + strconv.Itoa(pageBytes) + ` ORDER BY ` + order
}

type page struct {
	records []store.Change
	bytes   int
	// revision is that of the last record.
	revision uint64
}

func (p *page) read(rows pgx.Rows) error {
	var key, value []byte
	_, err := pgx.ForEachRow(rows, []any{&key, &value, &p.revision}, func() error {
		p.records, p.bytes = append(p.records, store.Change{Key: string(key), Value: value}), p.bytes+len(value)
		return nil
	})
	return err
}

// full reports whether there may be more.
func (p *page) full(most int) bool { return len(p.records) == most || p.bytes >= pageBytes }

// A standby that has taken over, or a database that was restored, may give old revisions to
// new changes. So a cursor's epoch includes when the server was started, and the number of
// the table's file, which is new after a dump is restored into a server that runs on.
const epochOfZone = `(epoch # (extract(epoch FROM pg_postmaster_start_time()) * 1e6)::bigint # (pg_relation_filenode('roost.zones')::bigint << 20))`

// markOfZone is a number that changes whenever the end of the zone's feed does.
const markOfZone = `(` + epochOfZone + ` + revision)`

const headQuery = `SELECT id, ` + epochOfZone + ` AS epoch, revision, records FROM roost.zones WHERE name = $1`

// Changes implements [store.Store].
func (s *Store) Changes(ctx context.Context, zone store.Zone, after store.Cursor) (store.Batch, error) {
	var head store.Cursor
	var records uint64
	var p page
	err := s.query(ctx, func() *pgx.Batch {
		head, records, p = store.Cursor{}, 0, page{}
		b := &pgx.Batch{}
		b.Queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
		b.Queue(formatQuery).QueryRow(s.checkFormat)
		b.Queue(headQuery, []byte(zone)).QueryRow(func(row pgx.Row) error {
			if err := row.Scan(nil, &head.Epoch, &head.Revision, &records); !errors.Is(err, pgx.ErrNoRows) {
				return err
			}
			return nil
		})
		b.Queue(paged(`SELECT key, value, revision FROM roost.records WHERE `+inZone+` AND revision > 0
			AND revision > (SELECT CASE WHEN epoch = $2 AND revision >= $3 THEN $3 ELSE 0 END FROM (`+headQuery+`) head)
			ORDER BY revision LIMIT $4`, "revision"), []byte(zone), after.Epoch, after.Revision, pageRecords).Query(p.read)
		b.Queue("COMMIT")
		return b
	})
	if err != nil {
		return store.Batch{}, err
	}
	void := after.Epoch != head.Epoch || after.Revision > head.Revision
	batch := store.Batch{Reset: void && after != store.Cursor{}, Changes: p.records, Next: head, Records: records}
	if batch.More = p.full(pageRecords) && p.revision < head.Revision; batch.More {
		batch.Next.Revision = p.revision
	}
	return batch, nil
}

// Zones implements [store.Store].
func (s *Store) Zones(ctx context.Context, prefix string) (zones []store.Zone, err error) {
	err = s.query(ctx, func() *pgx.Batch {
		b := &pgx.Batch{}
		b.Queue(`SELECT name FROM roost.zones WHERE name >= $1 AND name < $2 AND records > 0 ORDER BY name`, []byte(prefix), beyond(prefix)).Query(func(rows pgx.Rows) (err error) {
			zones, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (store.Zone, error) {
				var name []byte
				err := row.Scan(&name)
				return store.Zone(name), err
			})
			return err
		})
		return b
	})
	return zones, err
}
