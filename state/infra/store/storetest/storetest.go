// Package storetest is the one test suite that every back end of the store passes. Its
// tests run in parallel, each on records of its own.
package storetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
)

// A Backend makes an empty store for a test. Each call of open gives another handle on
// it, which shares no memory with the others.
type Backend func(t *testing.T) (open func() store.Store)

// Run runs the suite.
func Run(t *testing.T, backend Backend) {
	for name, test := range map[string]func(*suite){
		"RecordsComeBackAsTheyWerePut":      records,
		"AFailedTransactionLeavesNothing":   rollback,
		"OnlyNamedZonesCanBeUsed":           namedZones,
		"ANestedTransactionFailsInTime":     nesting,
		"ConcurrentWritersLoseNothing":      writers,
		"AClosedStoreRefuses":               closing,
		"TheFeedHasEachRecordsLastChange":   feed,
		"AMirrorEqualsItsZone":              mirroring,
		"AMirrorNeverShowsHalfATransaction": wholeTransactions,
		"AQuietFeedWaitsForNoOtherZone":     quietFeed,
		"AWriteTakesEffectOnceForItsKey":    once,
		"ReceiptsExpire":                    receipts,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			another := backend(t)
			open := func() store.Store {
				handle := another()
				t.Cleanup(func() { _ = handle.Close() }) // which ends any wait that was given up
				return handle
			}
			test(&suite{t, open, open(), open()})
		})
	}
}

// A suite has two handles on one store, as two owners would.
type suite struct {
	*testing.T
	open        func() store.Store
	here, there store.Store
}

const (
	left  store.Zone = "zone:left"
	right store.Zone = "zone:right"
)

func both() []store.Zone { return []store.Zone{left, right} }

func (s *suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// write applies "key=value" to put and "key" to delete, in one transaction.
func (s *suite) write(zone store.Zone, edits ...string) {
	s.Helper()
	s.must(s.here.Update(s.Context(), []store.Zone{zone}, func(tx store.Tx) (err error) {
		for _, edit := range edits {
			if key, value, put := strings.Cut(edit, "="); put {
				err = errors.Join(err, tx.Put(zone, key, []byte(value)))
			} else {
				err = errors.Join(err, tx.Delete(zone, key))
			}
		}
		return err
	}))
}

// scan returns "key=value" for each record, as the other handle sees them.
func (s *suite) scan(zone store.Zone, prefix string) (found []string) {
	s.Helper()
	s.must(s.there.View(s.Context(), []store.Zone{zone}, func(r store.Reader) error {
		return r.Scan(zone, prefix, func(key string, value []byte) bool {
			found = append(found, key+"="+string(value))
			return true
		})
	}))
	return found
}

func (s *suite) equal(got []string, want ...string) {
	s.Helper()
	if !slices.Equal(got, want) {
		s.Fatalf("got %.20q, want %.20q", got, want)
	}
}

func (s *suite) unavailable(err error) {
	s.Helper()
	if err == nil || protocol.AsRefusal(err).Code != protocol.StoreUnavailable {
		s.Fatalf("got %v, want store-unavailable", err)
	}
}

func records(s *suite) {
	large := strings.Repeat("\x00\xff", 1<<20)
	s.write(left, "b/2=two", "a=", "b/1=old", "b/1=one", "c="+large, "gone=x", "gone", "never")
	s.write(right, "a=other")
	s.equal(s.scan(left, ""), "a=", "b/1=one", "b/2=two", "c="+large)
	s.equal(s.scan(left, "b/"), "b/1=one", "b/2=two")
	s.must(s.there.Update(s.Context(), both(), func(tx store.Tx) error {
		s.must(tx.Put(right, "new", []byte("mine")))
		empty, _ := tx.Get(left, "a")
		absent, _ := tx.Get(left, "gone")
		own, err := tx.Get(right, "new")
		if empty == nil || absent != nil || string(own) != "mine" {
			s.Errorf("an empty value is %#v, an absent one %#v, and the transaction's own %q", empty, absent, own)
		}
		return errors.Join(err, store.DeleteAll(tx, left, ""))
	}))
	if zones, err := s.here.Zones(s.Context(), "zone:"); err != nil || !slices.Equal(zones, []store.Zone{right}) {
		s.Errorf("the zones are %q, %v", zones, err)
	}
}

func rollback(s *suite) {
	s.write(left, "a=kept")
	cause := errors.New("changed its mind")
	spoil := func(tx store.Tx) { s.must(errors.Join(tx.Delete(left, "a"), tx.Put(right, "b", nil))) }
	if err := s.here.Update(s.Context(), both(), func(tx store.Tx) error { spoil(tx); return cause }); !errors.Is(err, cause) {
		s.Errorf("got %v", err)
	}
	func() {
		defer func() {
			if value := recover(); value != "a bug" {
				s.Errorf("the panic came out as %v", value)
			}
		}()
		_ = s.here.Update(s.Context(), both(), func(tx store.Tx) error { spoil(tx); panic("a bug") })
	}()
	s.write(left, "b=later")
	s.equal(append(s.scan(left, ""), s.scan(right, "")...), "a=kept", "b=later")
}

func namedZones(s *suite) {
	s.must(s.here.Update(s.Context(), []store.Zone{left}, func(tx store.Tx) error {
		_, err := tx.Get(right, "a")
		for i, err := range []error{
			err, tx.Put(right, "a", nil), tx.Delete(right, "a"), tx.Scan(right, "", nil),
			tx.Put(left, "", nil), tx.Put(left, strings.Repeat("k", store.LongestName+1), nil),
		} {
			if err == nil {
				s.Errorf("misuse %d was accepted", i)
			}
		}
		return nil
	}))
	s.equal(append(s.scan(left, ""), s.scan(right, "")...))
}

func nesting(s *suite) {
	// A handle's first use may wait for a busy disk, which is no wait for a lock.
	s.must(s.there.Update(s.Context(), both(), func(store.Tx) error { return nil }))
	s.must(s.here.Update(s.Context(), both(), func(tx store.Tx) error {
		start := time.Now()
		var inner sync.WaitGroup
		var slept time.Duration // more than it should if the whole process stalls
		inner.Go(func() {
			time.Sleep(store.LockTimeout)
			slept = time.Since(start)
		})
		errs, waits := make([]error, 2), make([]time.Duration, 2)
		for i, handle := range []store.Store{s.here, s.there} {
			inner.Go(func() {
				errs[i] = handle.Update(s.Context(), both(), func(tx store.Tx) error { return tx.Put(left, "inner", nil) })
				waits[i] = time.Since(start)
			})
		}
		inner.Wait()
		s.unavailable(errs[0])
		s.unavailable(errs[1])
		if waited := max(waits[0], waits[1]); waited < store.LockTimeout || waited > slept+2*store.LockTimeout {
			s.Errorf("they waited %v, and a sleep as long as the timeout took %v", waits, slept)
		}
		hasty, cancel := context.WithCancel(s.Context())
		time.AfterFunc(time.Millisecond, cancel)
		if err := s.open().Update(hasty, both(), func(store.Tx) error { return nil }); !errors.Is(err, context.Canceled) {
			s.Errorf("a cancelled wait gave %v", err)
		}
		return tx.Put(left, "outer", nil)
	}))
	s.equal(s.scan(left, ""), "outer=")
}

// increment adds one to the record n.
func increment(tx store.Tx) (int, error) {
	n, _, err := store.GetJSON[int](tx, left, "n")
	return n + 1, errors.Join(err, store.PutJSON(tx, left, "n", n+1))
}

func writers(s *suite) {
	const handles, each = 8, 20
	var all sync.WaitGroup
	for range handles {
		handle := s.open()
		for range 2 {
			all.Go(func() {
				for range each / 2 {
					if _, err := store.Once(s.Context(), handle, "", both(), increment); err != nil {
						s.Error(err)
					}
				}
			})
		}
	}
	all.Wait()
	s.equal(s.scan(left, ""), "n="+strconv.Itoa(handles*each))
}

func closing(s *suite) {
	s.write(left, "a=1")
	s.must(s.here.Close())
	s.unavailable(s.here.Update(s.Context(), both(), func(tx store.Tx) error { return tx.Delete(left, "a") }))
	s.equal(s.scan(left, ""), "a=1")
}

func once(s *suite) {
	first, second := protocol.NewWriteKey(time.Now()), protocol.NewWriteKey(time.Now())
	if _, err := store.Once(s.Context(), s.here, first, both(), func(store.Tx) (int, error) { return 0, errors.New("failed") }); err == nil {
		s.Fatal("the error was lost")
	}
	var results []string
	for i, key := range []protocol.WriteKey{first, first, second, first, second} {
		n, err := store.Once(s.Context(), []store.Store{s.here, s.there}[i%2], key, both(), increment)
		s.must(err)
		results = append(results, strconv.Itoa(n))
	}
	s.equal(results, "1", "1", "2", "1", "2")
	s.equal(s.scan(left, ""), "n=2")
}

func receipts(s *suite) {
	for hour := range 5 {
		key := protocol.NewWriteKey(time.Unix(int64(hour)*3600, 0)) + "X"
		_, err := store.Once(s.Context(), s.here, key, both(), increment)
		s.must(err)
		s.equal(s.scan("receipts:X", ""), fmt.Sprintf("%s=%d", key, hour+1))
	}
}
