package bolt_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
)

type records map[string]string

func (r records) Reset() { clear(r) }

func (r records) Apply(change store.Change) {
	if delete(r, change.Key); change.Value != nil {
		r[change.Key] = string(change.Value)
	}
}

func TestNoFlippedBitPassesForAWholeStore(t *testing.T) {
	// Not parallel: under the race detector, it stalls the other tests of its process for longer than a store waits.
	path := newPath(t)
	zones := []store.Zone{"a", "small", zone}
	s := bolt.New(path)
	must(t, fill(t, s, 60, strings.Repeat("note", 40)))
	must(t, s.Update(t.Context(), zones, func(tx store.Tx) error {
		return errors.Join(tx.Put("a", "key", nil), tx.Put("small", "key", []byte("value")), tx.Delete(zone, "0000007"))
	}))
	// read returns what each way of reading whole gives, but for those that refuse.
	read := func() map[string]string {
		s, got := bolt.New(path), map[string]string{}
		defer s.Close()
		if names, err := s.Zones(t.Context(), ""); err == nil {
			got["zones"] = fmt.Sprint(names)
		}
		for _, name := range zones {
			_ = store.NewMirror(s, name, records{}).Read(t.Context(), func(r records) error { got["feed of "+string(name)] = fmt.Sprint(r); return nil })
			scanned := records{}
			if s.View(t.Context(), zones, func(r store.Reader) error {
				return r.Scan(name, "", func(key string, value []byte) bool { scanned[key] = string(value); return true })
			}) == nil {
				got["scan of "+string(name)] = fmt.Sprint(scanned)
			}
		}
		return got
	}
	whole, want := contents(t, path), read()
	must(t, bolt.Check(t.Context(), path))

	// Each page's header and first element, and a sample of the bytes that are in use.
	var bits []int
	random := rand.New(rand.NewPCG(15, 0))
	for at := 2 * os.Getpagesize(); at < len(whole); at++ {
		if page := whole[at-at%os.Getpagesize():]; page[8] != 0 && at%os.Getpagesize() < 32 {
			bits = append(bits, 8*at, 8*at+1, 8*at+2+random.IntN(6))
		} else if whole[at] != 0 && !strings.Contains("note", string(whole[at:at+1])) && random.IntN(12) == 0 {
			bits = append(bits, 8*at+random.IntN(8))
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	for _, bit := range bits {
		_, err := file.WriteAt([]byte{whole[bit/8] ^ 1<<(bit%8)}, int64(bit/8))
		must(t, err)
		got := read()
		for reader, result := range got {
			if result != want[reader] {
				t.Errorf("with bit %d of byte %d flipped, the %s is taken for whole", bit%8, bit/8, reader)
			}
		}
		if !maps.Equal(got, want) && bolt.Check(t.Context(), path) == nil {
			t.Errorf("with bit %d of byte %d flipped, the check passes", bit%8, bit/8)
		}
		_, err = file.WriteAt(whole[bit/8:][:1], int64(bit/8))
		must(t, err)
	}
	t.Log(len(bits), "bits")
}

func TestABackupOfADamagedStoreIsRefused(t *testing.T) {
	path := newPath(t)
	s := bolt.New(path)
	must(t, fill(t, s, 60, strings.Repeat("note", 40)))
	data := contents(t, path)
	const countAt = 10 // in a page's header
	page := bytes.Index(data, []byte("r0000059")) / os.Getpagesize() * os.Getpagesize()
	data[page+countAt]--
	must(t, os.WriteFile(path, data, 0o600))
	backup := filepath.Join(t.TempDir(), "backup.db")
	if _, err := s.Backup(t.Context(), backup); err == nil || !strings.Contains(err.Error(), path+" is damaged") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(backup); err == nil {
		t.Error("the backup was kept")
	}
}

func TestZonesThatAnotherProgramMadeAreNoDamage(t *testing.T) {
	path := newPath(t)
	s := bolt.New(path)
	must(t, fill(t, s, 1, "x"))
	db, err := bbolt.Open(path, 0o600, nil)
	must(t, err)
	must(t, errors.Join(db.Update(func(tx *bbolt.Tx) error { return tx.Bucket([]byte("zones")).DeleteBucket([]byte(zone)) }), db.Close()))
	must(t, errors.Join(bolt.Check(t.Context(), path), fill(t, s, 1, "x"), bolt.Check(t.Context(), path)))
}
