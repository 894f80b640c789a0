package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roost/roost/cmd/roost-bench/cluster/clustertest"
	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

func TestAFollowerStartsOverWhenADumpIsRestoredUnderIt(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t)
	s := open(t, c.URL("postgres"))
	mirror := store.NewMirror(s, zone, values{})
	must(t, put(t, s, "dumped", ""))
	must(t, c.Exec(t.Context(), "postgres", `CREATE TABLE public.z AS TABLE roost.zones; CREATE TABLE public.r AS TABLE roost.records`))
	must(t, put(t, s, "undone", ""))
	becomes(t, mirror, "map[dumped: undone:] false")
	must(t, c.Exec(t.Context(), "postgres", `DROP SCHEMA roost CASCADE;`+firstSchema+`; UPDATE roost.format SET tables = 1;
		INSERT INTO roost.zones OVERRIDING SYSTEM VALUE TABLE public.z; INSERT INTO roost.records TABLE public.r;
		SELECT roost.write('zone', '{later}', '{""}')`))
	becomes(t, mirror, "map[dumped: later:] false") // at the very revision that it had
}

func TestAWriteThatNoStandbyHasIsNotAcknowledged(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t, "synchronous_standby_names=absent", "synchronous_commit=local")
	must(t, put(t, open(t, c.URL("postgres")), "schema", "made"))
	s, key := open(t, c.URL("postgres")+"&synchronous_commit=on"), protocol.NewWriteKey(time.Now())
	_, err := store.Once(t.Context(), s, key, []store.Zone{zone}, func(tx store.Tx) (bool, error) { return true, tx.Put(zone, "a", nil) })
	unavailable(t, err, "may have taken effect")
}

func TestARoleNeedsOnlyTheSchemaThatWasMadeForIt(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t)
	must(t, c.Exec(t.Context(), "postgres", `CREATE ROLE plain LOGIN PASSWORD 'word'; CREATE SCHEMA roost AUTHORIZATION plain`))
	s := open(t, "postgres://plain:word@"+c.Address+"/postgres")
	must(t, put(t, s, "a", "1"))

	// These are read back from the server's socket.
	var seconds int
	must(t, s.pool.QueryRow(t.Context(), `SELECT current_setting('tcp_keepalives_idle')::int
		+ current_setting('tcp_keepalives_interval')::int * current_setting('tcp_keepalives_count')::int`).Scan(&seconds))
	if seconds == 0 || seconds > 30 {
		t.Errorf("the server would notice after %d s that this machine has vanished", seconds)
	}
}

// A gated store calls gate before each fetch.
type gated struct {
	*Store
	gate func() error
}

func (g gated) Changes(ctx context.Context, zone store.Zone, after store.Cursor) (store.Batch, error) {
	if err := g.gate(); err != nil {
		return store.Batch{}, err
	}
	return g.Store.Changes(ctx, zone, after)
}

func TestWhatIsAtHandWaitsForNoFetchAndAFailedOneIsRepeated(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t)
	writer, fetching := open(t, c.URL("postgres")), make(chan chan error)
	var holding atomic.Bool
	mirror := store.NewMirror(gated{open(t, c.URL("postgres")), func() error {
		if !holding.Swap(false) {
			return nil
		}
		outcome := make(chan error)
		fetching <- outcome
		return <-outcome
	}}, zone, values{})
	must(t, put(t, writer, "a", "1"))
	becomes(t, mirror, "map[a:1] false")

	holding.Store(true)
	must(t, put(t, writer, "b", "2"))
	outcome := <-fetching
	patient, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	_, err := mirror.Cached(patient, func(v values) error {
		if !strings.HasPrefix(fmt.Sprint(v), "map[a:1") {
			t.Errorf("got %v", v)
		}
		return nil
	})
	outcome <- errors.New("the fetch fails, and the listener does not")
	must(t, err)
	becomes(t, mirror, "map[a:1 b:2] false")
}
