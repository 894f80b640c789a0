// Package postgres is the store that a team shares: two tables in one PostgreSQL database.
//
// A writer holds an advisory lock for each of its zones, taken in one order, and numbers
// its changes under it. So within a zone the order of revisions is the order of commits,
// and a feed that is read by revision misses nothing. A notification only says when to
// look: each second the feeds' ends are compared, which makes up for any that was lost.
//
// Every round trip has a time limit, and no error holds a password. A [Store] is safe for
// concurrent use. It connects when it is first used, and again whenever it must.
package postgres

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/roost/roost/state/infra/store"
)

const (
	// roundTripTimeout is the longest wait for an answer. It leaves a wait for a lock time to end.
	roundTripTimeout = store.LockTimeout + time.Second
	// slowestLink, in bytes a second, lengthens that for a large write.
	slowestLink = 256 << 10
	// idleTransactionTimeout is when the server ends a transaction whose client has gone silent, as a
	// laptop does that is shut, and so frees its locks.
	idleTransactionTimeout = "'10s'"
	// connections bounds the pool. The listener has one more.
	connections = 4
)

// A Store is a [store.Remote] in a database.
type Store struct {
	url          URL
	role, person string
	pool         *pgxpool.Pool
	clock        atomic.Pointer[clockReading]
	subs         subscriptions

	life context.Context //nolint:containedctx // the listener and the feed end with it
	end  context.CancelFunc
	// busy is held, shared, by each transaction.
	busy      sync.RWMutex
	listening sync.Once
}

// A clockReading is the database's time at a moment of this machine's monotonic clock.
type clockReading struct{ server, local time.Time }

// Open returns the store at a URL. It reads the files that libpq would, such as
// ~/.pgpass, and does not connect.
func Open(url URL) (*Store, error) {
	cfg, err := pgxpool.ParseConfig(url.Reveal())
	if err != nil {
		return nil, store.Unavailable("the store %s cannot be used: %s; correct its URL, and run `roost restart`", url, parseFault(err))
	}
	params := cfg.ConnConfig.RuntimeParams
	s := &Store{url: url, role: cfg.ConnConfig.User, person: params[userParameter], subs: newSubscriptions()}
	delete(params, userParameter)
	params["application_name"] = cmp.Or(params["application_name"], "roost")
	cfg.ConnConfig.ConnectTimeout = cmp.Or(cfg.ConnConfig.ConnectTimeout, roundTripTimeout)
	cfg.MaxConns, cfg.MaxConnIdleTime, cfg.HealthCheckPeriod = connections, 12*time.Second, 3*time.Second
	cfg.AfterConnect = s.prepareConn
	cfg.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false } // connect tries another
	s.life, s.end = context.WithCancel(context.Background())
	if s.pool, err = pgxpool.NewWithConfig(s.life, cfg); err != nil {
		return nil, s.explain(err)
	}
	return s, nil
}

// keepAliveSettings has the server drop a connection within half a minute of its machine vanishing.
// By the system's defaults it would count against max_connections for over two hours, and
// keep its locks as long if it was cut off within a batch, where it is not idle.
const keepAliveSettings = `SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; SET tcp_user_timeout = 25000`

// prepareConn readies each new connection.
func (s *Store) prepareConn(ctx context.Context, conn *pgx.Conn) error {
	limited, cancel := context.WithTimeout(ctx, roundTripTimeout)
	defer cancel()
	if _, err := conn.Exec(limited, keepAliveSettings); err != nil {
		return err
	}
	return s.migrate(ctx, conn)
}

// Login returns the role that the store connects as, and the person that its URL names, if any.
func (s *Store) Login() (role, person string) { return s.role, s.person }

// Now implements [store.Remote]. Until the database has answered once, it is this machine's.
func (s *Store) Now() time.Time {
	if last := s.clock.Load(); last != nil {
		return last.server.Add(time.Since(last.local))
	}
	return time.Now()
}

// Close implements [store.Store].
func (s *Store) Close() error {
	s.end()
	s.listening.Do(func() { close(s.subs.ended) })
	s.busy.Lock()
	defer s.busy.Unlock()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.pool.Close()
		<-s.subs.ended
	}()
	select {
	case <-closed:
	case <-time.After(store.LockTimeout): // pgx would wait far longer on a server that hangs
	}
	return nil
}

// connect sends a batch that changes nothing, and returns the connection that it went
// on. Those that a restart of the server left dead in the pool are passed over.
func (s *Store) connect(ctx context.Context, batch func() *pgx.Batch) (*pgxpool.Conn, error) {
	if s.life.Err() != nil {
		return nil, s.explain(errClosed)
	}
	limited, cancel := context.WithTimeout(ctx, roundTripTimeout)
	defer cancel()
	for tries := 0; ; tries++ {
		conn, err := s.pool.Acquire(limited)
		if err != nil {
			return nil, s.failed(ctx, err)
		}
		if err = conn.SendBatch(limited, batch()).Close(); err == nil {
			return conn, nil
		}
		dead := conn.Conn().IsClosed()
		if release(conn); !dead || limited.Err() != nil || tries == connections {
			return nil, s.failed(ctx, err)
		}
	}
}

// query sends a batch that needs no transaction.
func (s *Store) query(ctx context.Context, batch func() *pgx.Batch) error {
	conn, err := s.connect(ctx, batch)
	if err == nil {
		release(conn)
	}
	return err
}

// release undoes what was not committed. A dead connection gives up its place in the
// pool at once, since pgx may take many seconds to be done with it.
func release(conn *pgxpool.Conn) {
	if pg := conn.Conn().PgConn(); !pg.IsClosed() && pg.TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(context.Background(), roundTripTimeout)
		defer cancel()
		_, _ = conn.Exec(ctx, "ROLLBACK") // if it fails, the connection is dropped
	}
	if conn.Conn().IsClosed() {
		conn.Hijack()
	} else {
		conn.Release()
	}
}
