package postgres

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/roost/roost/state/infra/store"
)

// pollInterval is how often the listener compares marks. That also shows a server that hangs.
const pollInterval = time.Second

// listen keeps one connection open for notifications, for as long as the store lives.
func (s *Store) listen() {
	defer close(s.subs.ended)
	for pause := pollInterval / 16; s.life.Err() == nil; pause = min(2*pause, pollInterval) {
		began := time.Now()
		s.subs.fail(s.explain(s.session()))
		if time.Since(began) > roundTripTimeout+pollInterval {
			pause = pollInterval / 16
		}
		// The jitter keeps a team from falling on a restarted server in one instant.
		select {
		case <-time.After(pause/2 + rand.N(pause)):
		case <-s.life.Done():
		}
	}
	s.subs.fail(s.explain(errClosed))
}

// session listens on a new connection until that fails.
func (s *Store) session() error {
	cfg := s.pool.Config().ConnConfig
	cfg.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) {
		if mark, err := strconv.ParseInt(n.Payload, 10, 64); err == nil {
			s.subs.notify(n.Channel, mark, false)
		}
	}
	conn, err := pgx.ConnectConfig(s.life, cfg)
	if err != nil {
		return err
	}
	defer conn.Close(s.life)
	if err := s.prepareConn(s.life, conn); err != nil {
		return err
	}
	var listening map[string]store.Zone
	for err == nil {
		quiet, interrupt := context.WithTimeout(s.life, pollInterval)
		wanted := s.subs.beginPoll(interrupt)
		if err = s.compare(conn, listening, wanted); err == nil {
			s.subs.answered()
		}
		for listening = wanted; err == nil && quiet.Err() == nil; {
			if err = conn.PgConn().WaitForNotification(quiet); quiet.Err() != nil {
				err = s.life.Err()
			}
		}
		interrupt()
	}
	return err
}

// compare moves from the channels that are listened to, to those that are wanted, and then
// asks for their marks. In that order no commit falls between the two.
func (s *Store) compare(conn *pgx.Conn, listening, wanted map[string]store.Zone) error {
	ctx, cancel := context.WithTimeout(s.life, store.LockTimeout)
	defer cancel()
	var moves strings.Builder
	var names [][]byte
	for name, zone := range wanted {
		if names = append(names, []byte(zone)); listening[name] == "" {
			moves.WriteString("LISTEN " + name + ";")
		}
	}
	for name := range listening {
		if wanted[name] == "" {
			moves.WriteString("UNLISTEN " + name + ";")
		}
	}
	if moves.Len() > 0 {
		if _, err := conn.Exec(ctx, moves.String()); err != nil {
			return err
		}
	}
	b := &pgx.Batch{}
	b.Queue(formatQuery).QueryRow(s.checkFormat)
	b.Queue(`SELECT n, coalesce((SELECT `+markOfZone+` FROM roost.zones WHERE name = n), 0) FROM unnest($1::bytea[]) n`, names).Query(func(rows pgx.Rows) error {
		var name []byte
		var mark int64
		_, err := pgx.ForEachRow(rows, []any{&name, &mark}, func() error {
			s.subs.notify(channel(store.Zone(name)), mark, false)
			return nil
		})
		return err
	})
	return conn.SendBatch(ctx, b).Close()
}
