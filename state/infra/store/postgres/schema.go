package postgres

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/roost/roost/state/infra/store"
)

//go:embed schema.sql
var firstSchema string

// migrations are the steps from each format of the tables to the next.
func migrations() []string { return []string{firstSchema} }

// schemaLock is the advisory lock that a migration holds alone and that writers share.
// Locks with two keys never meet those of zones, which have one.
const schemaLock = "1919905651, 0"

const formatQuery = `SELECT tables, records, clock_timestamp() FROM roost.format`

// A format is the answer to formatQuery.
type format struct {
	tables, records int
	now             time.Time
}

// readFormat refuses a newer format, and sets the clock.
func (s *Store) readFormat(row pgx.Row) (f format, err error) {
	if err := row.Scan(&f.tables, &f.records, &f.now); err != nil {
		return f, err
	}
	if f.tables > len(migrations()) || f.records > store.Format {
		return f, fmt.Errorf("it has format %d.%d, and this roost reads only up to %d.%d. It was left as it is: %w", f.tables, f.records, len(migrations()), store.Format, store.ErrNewer)
	}
	s.clock.Store(&clockReading{f.now, time.Now()})
	return f, nil
}

func (s *Store) checkFormat(row pgx.Row) error {
	_, err := s.readFormat(row)
	return err
}

// migrate brings the schema up to date. Only a connection that finds it out of date
// takes the lock, so a role needs no right to create once it is there.
func (s *Store) migrate(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if at, err := s.schemaOf(ctx, conn); err != nil || at == len(migrations()) {
		return err
	}
	return pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SET LOCAL idle_in_transaction_session_timeout = "+idleTransactionTimeout+"; SELECT pg_advisory_xact_lock("+schemaLock+")"); err != nil {
			return err
		}
		at, err := s.schemaOf(ctx, conn)
		for ; err == nil && at < len(migrations()); at++ {
			_, err = tx.Exec(ctx, migrations()[at]+"; UPDATE roost.format SET tables = tables + 1")
		}
		return err
	})
}

// schemaOf returns how many migrations the database has had.
func (s *Store) schemaOf(ctx context.Context, conn *pgx.Conn) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, roundTripTimeout)
	defer cancel()
	// The catalogue is read as a table, since its caches may not know yet of what the
	// lock's last holder made.
	var exists bool
	err := conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE n.nspname = 'roost' AND c.relname = 'format')`, pgx.QueryExecModeExec).Scan(&exists)
	if err != nil || !exists {
		return 0, err
	}
	f, err := s.readFormat(conn.QueryRow(ctx, formatQuery))
	return f.tables, err
}
