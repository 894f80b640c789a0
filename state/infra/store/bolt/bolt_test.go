package bolt_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/infra/store/storetest"
)

const zone store.Zone = "zone"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "home", "store.db") }

func update(t testing.TB, s store.Store, write func(store.Tx) error) error {
	return s.Update(t.Context(), []store.Zone{zone}, write)
}

// fill puts count records, each holding text.
func fill(t testing.TB, s store.Store, count int, text string) error {
	return update(t, s, func(tx store.Tx) (err error) {
		for i := range count {
			err = errors.Join(err, tx.Put(zone, fmt.Sprintf("%07d", i), []byte(text)))
		}
		return err
	})
}

func contents(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestSuite(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T) func() store.Store {
		path := newPath(t)
		return func() store.Store { return bolt.New(path) }
	})
}

func TestNothingIsMadeUntilItIsUsedAndThenOnlyForTheUser(t *testing.T) {
	path := newPath(t)
	must(t, bolt.New(path).Close())
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Error("an unused store made its folder")
	}
	must(t, fill(t, bolt.New(path), 1, "x"))
	for _, made := range []string{filepath.Dir(path), path, path + ".lock"} {
		if info, err := os.Stat(made); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", made, info, err)
		}
	}
}

func TestAFileThatCannotBeReadIsReportedAndLeftUntouched(t *testing.T) {
	t.Parallel()
	rewrite := func(edit func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, path string) { must(t, os.WriteFile(path, edit(contents(t, path)), 0o600)) }
	}
	reopen := func(edit func(*bbolt.Tx) error) func(*testing.T, string) {
		return func(t *testing.T, path string) {
			// With no free list on disk, a careless open would write one.
			db, err := bbolt.Open(path, 0o600, &bbolt.Options{NoFreelistSync: true})
			must(t, err)
			must(t, errors.Join(db.Update(edit), db.Close()))
		}
	}
	headers := 2 * os.Getpagesize()
	for name, test := range map[string]struct {
		spoil func(t *testing.T, path string)
		want  string
	}{
		"empty":          {rewrite(func([]byte) []byte { return nil }), "damaged"},
		"text":           {rewrite(func([]byte) []byte { return []byte("not a database") }), "damaged"},
		"noise":          {rewrite(func(b []byte) []byte { return bytes.Repeat([]byte{0xa5}, len(b)) }), "damaged"},
		"cut short":      {rewrite(func(b []byte) []byte { return b[:3*headers] }), "damaged"},
		"pages zeroed":   {rewrite(func(b []byte) []byte { clear(b[headers:]); return b }), "damaged"},
		"first header":   {rewrite(func(b []byte) []byte { clear(b[:headers/2]); return b }), "headers"},
		"second header":  {rewrite(func(b []byte) []byte { clear(b[headers/2 : headers]); return b }), "headers"},
		"a value":        {rewrite(func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("precious"), []byte("previous")) }), "checksum"},
		"not roost's":    {reopen(func(tx *bbolt.Tx) error { return tx.DeleteBucket([]byte("meta")) }), "no format version"},
		"a newer format": {reopen(func(tx *bbolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte("format"), []byte("2")) }), "upgrade roost"},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			s := bolt.New(path)
			must(t, fill(t, s, 2000, "precious"))
			whole := contents(t, path)
			test.spoil(t, path)
			spoilt := contents(t, path)

			_, feedErr := s.Changes(t.Context(), zone, store.Cursor{})
			writeErr := update(t, bolt.New(path), func(tx store.Tx) error {
				_, _ = tx.Get(zone, "0000000") // a caller that ignores the fault must not get to commit
				_ = tx.Put(zone, "new", nil)
				return nil
			})
			for _, err := range []error{feedErr, writeErr} {
				if err == nil || protocol.AsRefusal(err).Code != protocol.StoreUnavailable || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), path) {
					t.Errorf("got %v, want store-unavailable with the path and %q", err, test.want)
				}
			}
			if !bytes.Equal(contents(t, path), spoilt) {
				t.Error("the file was changed")
			}
			must(t, errors.Join(os.WriteFile(path+".backup", whole, 0o600), os.Rename(path+".backup", path)))
			must(t, fill(t, s, 1, "restored"))
		})
	}
}

func TestAFollowerNoticesWritesAfterFilesWereDeleted(t *testing.T) {
	for _, suffix := range []string{"", ".lock"} {
		path := newPath(t)
		follower := bolt.New(path)
		must(t, fill(t, follower, 1, "old"))
		first, err := follower.Changes(t.Context(), zone, store.Cursor{})
		must(t, err)
		_, err = follower.Changes(t.Context(), zone, first.Next)
		must(t, errors.Join(err, os.Remove(path+suffix), fill(t, bolt.New(path), 1, "new")))
		next, err := follower.Changes(t.Context(), zone, first.Next)
		if err != nil || len(next.Changes) != 1 || string(next.Changes[0].Value) != "new" || next.Reset != (suffix == "") {
			t.Errorf("without store.db%s: %+v, %v", suffix, next, err)
		}
	}
}

func TestShredLeavesNoTraceAndHarmsNothingElse(t *testing.T) {
	const secret = "hunter2"
	path := newPath(t)
	s := bolt.New(path)
	must(t, fill(t, s, 500, strings.Repeat("kept", 2000)))
	for _, size := range []int{1, 5000, 10} {
		must(t, update(t, s, func(tx store.Tx) error { return tx.Put(zone, "0000100x", bytes.Repeat([]byte(secret), size)) }))
	}
	must(t, update(t, s, func(tx store.Tx) error { return tx.Delete(zone, "0000100x") }))
	if !bytes.Contains(contents(t, path), []byte(secret)) {
		t.Fatal("there is nothing to shred")
	}
	must(t, update(t, s, func(tx store.Tx) error { tx.Shred(); return nil }))
	if bytes.Contains(contents(t, path), []byte(secret)) {
		t.Error("the secret is still in the file")
	}
	db, err := bbolt.Open(path, 0o600, nil)
	must(t, err)
	must(t, errors.Join(db.View(func(tx *bbolt.Tx) error { return <-tx.Check() }), db.Close()))
	kept := 0
	must(t, update(t, s, func(tx store.Tx) error { return tx.Scan(zone, "", func(string, []byte) bool { kept++; return true }) }))
	if kept != 500 {
		t.Errorf("%d records are left", kept)
	}
}

func BenchmarkDurableWrite(b *testing.B) {
	for _, records := range []int{1000, 400_000} {
		s, value := bolt.New(newPath(b)), strings.Repeat("x", 300)
		// bbolt moves what it has of a zone for each key put before the last, until the commit.
		for done := 0; done < records; done += 1000 {
			must(b, update(b, s, func(tx store.Tx) (err error) {
				for i := range 1000 {
					err = errors.Join(err, tx.Put(zone, fmt.Sprintf("%07d", done+i), []byte(value)))
				}
				return err
			}))
		}
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				must(b, update(b, s, func(tx store.Tx) error { return tx.Put(zone, fmt.Sprintf("%07dx", i*7919%records), []byte(value)) }))
			}
		})
	}
}

func BenchmarkQuietFeed(b *testing.B) {
	s := bolt.New(newPath(b))
	must(b, fill(b, s, 1, "x"))
	batch, err := s.Changes(b.Context(), zone, store.Cursor{})
	for err == nil && b.Loop() {
		_, err = s.Changes(b.Context(), zone, batch.Next)
	}
	must(b, err)
}
