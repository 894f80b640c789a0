package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/roost/roost/state/infra/store"
)

// ErrPassword is what [Check] says of a login that the database turns down.
var ErrPassword = errors.New("its password is wrong or missing")

// Check logs in as a transaction would, and reads the format if there is one. It makes no schema.
func Check(ctx context.Context, url URL) error {
	s, err := Open(url)
	if err != nil {
		return err
	}
	defer s.Close()
	conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err == nil {
		defer conn.Close(ctx)
		_, err = s.schemaOf(ctx, conn)
	}
	switch {
	case err == nil, errors.Is(err, store.ErrNewer):
		return err
	case hasCode(err, invalidPassword):
		return ErrPassword
	}
	return s.explain(err)
}
