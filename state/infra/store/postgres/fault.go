package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/roost/roost/state/infra/store"
)

// The codes of PostgreSQL's errors that get an answer of their own.
const (
	lockNotAvailable = "55P03"
	invalidPassword  = "28P01"
)

var (
	errClosed = errors.New("its owner is ending")
	errSlow   = errors.New("it is slow to answer; try again")
)

func hasCode(err error, code string) bool {
	fault, ok := errors.AsType[*pgconn.PgError](err)
	return ok && fault.Code == code
}

// failed explains the failure of a round trip, and takes it as a sign of the database's state.
func (s *Store) failed(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	fault := s.explain(err)
	if !hasCode(err, lockNotAvailable) {
		s.subs.fail(fault)
	}
	return fault
}

// explain turns a fault of the database into a refusal that says what to do.
func (s *Store) explain(err error) error {
	cause := strings.Join(strings.Fields(err.Error()), " ")
	switch {
	case hasCode(err, lockNotAvailable):
		cause = fmt.Sprintf("another transaction has held it for over %v; try again", store.LockTimeout)
	case hasCode(err, invalidPassword):
		cause = "its password is wrong or missing; put it in ~/.pgpass or in the URL, and run `roost restart`"
	case errors.Is(err, context.DeadlineExceeded), pgconn.Timeout(err):
		cause = "it gave no answer in time; try again"
	}
	return store.Unavailable("the store %s cannot be used: %s", s.url, cause)
}

// parseFault keeps pgx's own words, and drops what it quotes of the URL.
func parseFault(err error) string {
	fault, ok := errors.AsType[*pgconn.ParseConfigError](err)
	if !ok {
		return "its settings are not valid"
	}
	fault.ConnString = ""
	_, words, _ := strings.Cut(fault.Error(), ": ")
	if !strings.Contains(words, "TLS") { // whose cause is a setting's name or a file's
		words, _, _ = strings.Cut(words, " (")
	}
	return words
}
