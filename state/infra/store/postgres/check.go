package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/roost/roost/state/infra/store"
)

// ErrPassword is what [Check] says of a login that the database turns down.
var ErrPassword = errors.New("its password is wrong or missing")

// ErrDamaged starts the error for a zone that has lost or gained rows behind roost's back.
var ErrDamaged = errors.New("it is damaged")

const countOfZone = `(SELECT count(value) FROM roost.records WHERE zone = zones.id)`

// Recount is the statement that takes a damaged database as it is.
const Recount = `UPDATE roost.zones SET records = ` + countOfZone + `, epoch = epoch + 1 WHERE records <> ` + countOfZone

// Check logs in as a transaction would. If there is a schema, it reads the format and counts the
// records of each zone. It makes no schema.
func Check(ctx context.Context, url URL) error {
	s, err := Open(url)
	if err != nil {
		return err
	}
	defer s.Close()
	conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err == nil {
		defer conn.Close(ctx)
		err = s.checkCounts(ctx, conn)
	}
	switch {
	case err == nil, errors.Is(err, store.ErrNewer), errors.Is(err, ErrDamaged):
		return err
	case hasCode(err, invalidPassword):
		return ErrPassword
	}
	return s.explain(err)
}

func (s *Store) checkCounts(ctx context.Context, conn *pgx.Conn) error {
	if migrations, err := s.schemaOf(ctx, conn); err != nil || migrations == 0 {
		return err
	}
	var zone []byte
	var found, counted uint64
	err := conn.QueryRow(ctx, `SELECT name, `+countOfZone+`, records FROM roost.zones WHERE records <> `+countOfZone+` LIMIT 1`).Scan(&zone, &found, &counted)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, store.Miscounted(store.Zone(zone), found, counted))
}
