package postgres

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/roost/roost/cmd/roost-bench/cluster"
	"github.com/roost/roost/cmd/roost-bench/cluster/clustertest"
	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/storetest"
)

const zone store.Zone = "zone"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, text string) *Store {
	url, err := ParseURL(text)
	must(t, err)
	s, err := Open(url)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func put(t *testing.T, s store.Store, key, value string) error {
	return s.Update(t.Context(), []store.Zone{zone}, func(tx store.Tx) error { return tx.Put(zone, key, []byte(value)) })
}

type values map[string]string

func (v values) Reset()               { clear(v) }
func (v values) Apply(c store.Change) { v[c.Key] = string(c.Value) }

// recent returns the records in memory, and whether they may be behind.
func recent(t *testing.T, m *store.Mirror[values]) (text string) {
	behind, err := m.Recent(t.Context(), func(v values) error { text = fmt.Sprint(v); return nil })
	must(t, err)
	return fmt.Sprint(text, " ", behind)
}

func becomes(t *testing.T, m *store.Mirror[values], want string) {
	t.Helper()
	for start := time.Now(); recent(t, m) != want; time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Fatalf("got %s, want %s", recent(t, m), want)
		}
	}
}

func unavailable(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || protocol.AsRefusal(err).Code != protocol.StoreUnavailable || !strings.Contains(err.Error(), part) {
		t.Fatalf("got %v, want store-unavailable with %q", err, part)
	}
}

func TestSuite(t *testing.T) {
	t.Parallel()
	// The store must not depend on the server's defaults.
	c := clustertest.New(t, "default_transaction_isolation=serializable")
	storetest.Run(t, func(t *testing.T) func() store.Store {
		name := "t" + strings.ToLower(rand.Text())
		must(t, c.Exec(t.Context(), "postgres", "CREATE DATABASE "+name))
		return func() store.Store { return open(t, c.URL(name)) }
	})
}

func TestTenStartAtOnceAndANewerSchemaIsLeftAlone(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t)
	var all sync.WaitGroup
	for i := range 10 {
		s := open(t, c.URL("postgres"))
		all.Go(func() {
			if err := put(t, s, fmt.Sprint(i), "x"); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	running := open(t, c.URL("postgres"))
	must(t, put(t, running, "0", "y"))
	must(t, c.Exec(t.Context(), "postgres", "UPDATE roost.format SET tables = 99"))
	for _, s := range []*Store{running, open(t, c.URL("postgres"))} {
		unavailable(t, put(t, s, "late", "x"), "upgrade roost")
		_, err := s.Changes(t.Context(), zone, store.Cursor{})
		unavailable(t, err, "upgrade roost")
	}
	var formats, tables, records int
	must(t, c.Exec(t.Context(), "postgres", "SELECT count(*), max(tables), (SELECT count(*) FROM roost.records) FROM roost.format", &formats, &tables, &records))
	if formats != 1 || tables != 99 || records != 10 {
		t.Errorf("%d formats, the last %d, and %d records", formats, tables, records)
	}
}

func TestAFollowerMissesNothing(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t, "synchronous_commit=off", "wal_writer_delay=10s")
	writer, reader := open(t, c.URL("postgres")), open(t, c.URL("postgres"))
	own, other := store.NewMirror(writer, zone, values{}), store.NewMirror(reader, zone, values{})
	for i := range 50 {
		must(t, put(t, writer, "a", fmt.Sprint(i)))
		if got := recent(t, own); !strings.HasPrefix(got, fmt.Sprintf("map[a:%d]", i)) {
			t.Fatalf("after its write %d the writer has %s", i, got)
		}
	}
	becomes(t, other, "map[a:49] false")

	// The transaction that began first commits last.
	must(t, writer.Update(t.Context(), []store.Zone{"slow"}, func(tx store.Tx) error {
		must(t, errors.Join(tx.Put("slow", "early", nil), tx.Scan("slow", "", func(string, []byte) bool { return true })))
		must(t, put(t, writer, "a", "overtook"))
		becomes(t, other, "map[a:overtook] false")
		becomes(t, store.NewMirror(reader, "slow", values{}), "map[] false")
		return nil
	}))
	becomes(t, store.NewMirror(reader, "slow", values{}), "map[early:] false")

	must(t, c.Exec(t.Context(), "postgres", `SET synchronous_commit = on; SELECT roost.write('zone', '{a}', '{unannounced}')`))
	becomes(t, other, "map[a:unannounced] false")

	must(t, put(t, writer, "b", "durable"))
	becomes(t, other, "map[a:unannounced b:durable] false")
	c.Stop()
	becomes(t, other, "map[a:unannounced b:durable] true")
	unavailable(t, put(t, writer, "c", "refused"), "")
	must(t, c.Start(t.Context()))
	must(t, put(t, writer, "a", "back"))
	becomes(t, other, "map[a:back b:durable] false")
}

func TestALinkThatHangsOrLosesAReply(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t)
	link := clustertest.NewLink(t, c)
	s := open(t, strings.Replace(c.URL("postgres"), c.Address, link.Address, 1))
	mirror, runs := store.NewMirror(s, zone, values{}), 0
	link.LoseReplyTo("marker")
	result, err := store.Once(t.Context(), s, protocol.NewWriteKey(time.Now()), []store.Zone{zone}, func(tx store.Tx) (int, error) {
		runs++
		return runs, tx.Put(zone, "marker", nil)
	})
	if err != nil || result != 1 || runs != 1 || !link.Lost() {
		t.Fatalf("got %d, %v after %d runs", result, err, runs)
	}
	link.LoseReplyTo("keyless")
	unavailable(t, put(t, s, "marker", "keyless"), "may have taken effect")
	becomes(t, mirror, "map[marker:keyless] false")

	resume := link.Hang()
	defer resume()
	unavailable(t, put(t, s, "lost", ""), "no answer in time")
	becomes(t, mirror, "map[marker:keyless] true")
	resume()
	becomes(t, mirror, "map[marker:keyless] false")
	must(t, put(t, s, "marker", "again"))

	_, err = open(t, strings.Replace(c.URL("postgres"), cluster.Password, "wrong", 1)).Zones(t.Context(), "")
	unavailable(t, err, "password is wrong")
}

func TestASlowLinkIsSaidToBeBehindAndEndsAWrite(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t)
	link := clustertest.NewLink(t, c)
	s := open(t, strings.Replace(c.URL("postgres"), c.Address, link.Address, 1))
	mirror := store.NewMirror(s, zone, values{})
	must(t, put(t, s, "a", "1"))
	becomes(t, mirror, "map[a:1] false")
	link.Delay.Store(int64(pollInterval + pollInterval/4))
	unavailable(t, s.Update(t.Context(), []store.Zone{zone}, func(tx store.Tx) (err error) {
		for n := 0; err == nil && n < 8; n++ {
			_, err = tx.Get(zone, fmt.Sprint(n))
		}
		return errors.Join(err, tx.Put(zone, "a", []byte("2")))
	}), "try again")
	becomes(t, mirror, "map[a:1] true")
	link.Delay.Store(0)
	becomes(t, mirror, "map[a:1] false")
}

func TestNoFormOfAURLShowsItsPassword(t *testing.T) {
	for text, want := range map[string]string{
		"postgresql://u:SECRET@h:1/d":                            "postgres://u@h:1/d",
		"postgres://u:SECRET%40SECRET@[::1]:1,g:2/d":             "postgres://u@[::1]:1,g:2/d",
		"postgres://u:SECRET:SECRET?SECRET#SECRET@h":             "postgres://u@h",
		"postgres://h/d?user=a@b&password=SECRET@SECRET&port=1":  "postgres://h/d?port=1&user=a@b",
		"postgres:///d?pass%77ord=SECRET&sslpassword=SECRET":     "postgres:///d",
		"postgres://u:SECRET%zz@h/d?sslmode=require":             "postgres://u@h/d?sslmode=require",
		"postgres://h/d?password=SECRET=SECRET&sslmode=nonsense": "postgres://h/d?sslmode=nonsense",
		"postgres://u:SECRET@SECRET@h/d":                         "",
		"postgres://u:1/SECRET@h/d":                              "",
		"postgres://u:1/SECRET?SECRET=SECRET@h/d":                "",
		"postgres://u:SECRET/d":                                  "",
		"postgres://h:1?password=SECRET@SECRET":                  "",
		"postgres://h/d?password=SECRET&SECRET":                  "",
		"host=h password=SECRET":                                 "",
	} {
		url, err := ParseURL(text)
		if url.String() != want || url.HasPassword() != (err == nil) {
			t.Errorf("%s gave %s, %v", text, url, err)
		}
		if err == nil {
			var s *Store
			if s, err = Open(url); err == nil {
				must(t, s.Close())
			}
		}
		if shown := fmt.Sprintf("%v %#v %v", url, url, err); strings.Contains(shown, "SECRET") {
			t.Errorf("%s shows as %s", text, shown)
		}
	}
}

func TestALostRowIsFoundWhereverAZoneIsReadWhole(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t)
	s := open(t, c.URL("postgres"))
	must(t, errors.Join(put(t, s, "kept", "1"), put(t, s, "lost", "2"), Check(t.Context(), s.url)))
	readAll := func() []error {
		return []error{
			store.NewMirror(s, zone, values{}).Read(t.Context(), func(values) error { return nil }),
			store.Verify(t.Context(), s, []store.Zone{zone}), Check(t.Context(), s.url),
		}
	}
	must(t, c.Exec(t.Context(), "postgres", "DELETE FROM roost.records WHERE key = 'lost'"))
	for i, err := range readAll() {
		if err == nil || !strings.Contains(err.Error(), "gives 1 records, and should have 2") {
			t.Errorf("reader %d got %v", i, err)
		}
	}
	must(t, c.Exec(t.Context(), "postgres", Recount))
	must(t, errors.Join(readAll()...))
}
