package storetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/roost/roost/state/infra/store"
)

// A replica is a zone as a map, and how often it was reset.
type replica struct {
	records map[string]string
	resets  int
}

func (r *replica) Reset() { clear(r.records); r.resets++ }

func (r *replica) Apply(change store.Change) {
	if r.records[change.Key] = string(change.Value); change.Value == nil {
		delete(r.records, change.Key)
	}
}

func newMirror(s store.Store) *store.Mirror[*replica] {
	return store.NewMirror(s, left, &replica{records: map[string]string{}})
}

func (s *suite) read(m *store.Mirror[*replica]) (found []string, resets int) {
	s.Helper()
	s.must(m.Read(s.Context(), func(r *replica) error {
		for _, key := range slices.Sorted(maps.Keys(r.records)) {
			found = append(found, key+"="+r.records[key])
		}
		resets = r.resets
		return nil
	}))
	return found, resets
}

func feed(s *suite) {
	var at store.Cursor
	next := func() (changes []string) {
		batch, err := s.there.Changes(s.Context(), left, at)
		s.must(err)
		for _, change := range batch.Changes {
			if change.Value == nil {
				changes = append(changes, change.Key)
			} else {
				changes = append(changes, change.Key+"="+string(change.Value))
			}
		}
		at = batch.Next
		return changes
	}
	s.equal(next())
	s.write(left, "b=1", "a=1", "c=")
	s.write(left, "b=2")
	s.equal(next(), "a=1", "c=", "b=2")
	s.write(right, "a=elsewhere")
	s.equal(next())
	s.write(left, "a", "d=1")
	s.equal(next(), "a", "d=1")
	s.equal(next())
}

// mirroring goes through enough records and deletions to split batches and void cursors.
func mirroring(s *suite) {
	random := rand.New(rand.NewPCG(1, 2))
	eager, lazy := newMirror(s.there), newMirror(s.here)
	for round := range 24 {
		var edits []string
		for range random.IntN(4000) {
			edit := fmt.Sprintf("%04d", random.IntN(5000))
			if filling := round/4%2 == 0; filling || random.IntN(20) == 0 {
				edit += fmt.Sprint("=", round)
			}
			edits = append(edits, edit)
		}
		s.write(left, edits...)
		want := s.scan(left, "")
		for _, mirror := range []*store.Mirror[*replica]{eager, lazy, newMirror(s.there)} {
			if mirror != lazy || round%7 == 0 {
				got, _ := s.read(mirror)
				s.equal(got, want...)
			}
		}
	}
	if _, resets := s.read(eager); resets == 0 {
		s.Error("the feed kept every deletion")
	}
	s.must(s.here.Update(s.Context(), both(), func(tx store.Tx) error { return store.DeleteAll(tx, left, "") }))
	s.write(left, "again=1")
	got, _ := s.read(eager)
	s.equal(got, "again=1")
}

func wholeTransactions(s *suite) {
	const records, rounds = 4500, 5
	mirror, last := newMirror(s.there), fmt.Sprint(rounds)
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() {
			for done := false; !done && !s.Failed(); {
				err := mirror.Read(s.Context(), func(r *replica) error {
					first, final := r.records["0"], r.records[fmt.Sprint(records-1)]
					if done = final == last; first != final {
						return fmt.Errorf("saw rounds %q and %q at once", first, final)
					}
					return nil
				})
				if err != nil {
					s.Error(err)
				}
			}
		})
	}
	defer readers.Wait()
	for round := 1; round <= rounds; round++ {
		edits := make([]string, records)
		for i := range edits {
			edits[i] = fmt.Sprint(i, "=", round)
		}
		s.write(left, edits...)
	}
}

func quietFeed(s *suite) {
	s.write(left, "a=1")
	mirror := newMirror(s.there)
	s.read(mirror)
	s.write(right, "b=1")
	s.must(s.here.Update(s.Context(), []store.Zone{right}, func(store.Tx) error {
		got, _ := s.read(mirror)
		s.equal(got, "a=1")
		return nil
	}))
}
