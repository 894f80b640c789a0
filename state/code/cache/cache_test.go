package cache_test

import (
	"log/slog"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/bbolt"

	"github.com/roost/roost/state/code/cache"
)

const day = 24 * time.Hour

func open(t *testing.T, path string) *cache.Cache {
	c := cache.Open(path, slog.New(slog.DiscardHandler))
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}

func want(t *testing.T, c *cache.Cache, key, value string) {
	t.Helper()
	if got, ok := c.Get(key); got != value || ok != (value != "") {
		t.Errorf("Get(%q) = %q, %v; want %q", key, got, ok, value)
	}
}

func TestWritesAreCommittedUnasked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := open(t, filepath.Join(t.TempDir(), "index.db"))
		for _, key := range []string{"a", "ab", "abc", "b"} {
			c.Put(key, "of "+key)
		}
		time.Sleep(2 * time.Second)
		want(t, c, "abc", "of abc")
		c.Drop("ab")
		time.Sleep(2 * time.Second)
		for key, value := range map[string]string{"a": "of a", "ab": "", "abc": "", "b": "of b"} {
			want(t, c, key, value)
		}
	})
}

func TestUnusedValuesExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := open(t, filepath.Join(t.TempDir(), "index.db"))
		c.Put("used", "kept")
		c.Put("unused", "lost")
		time.Sleep(20 * day)
		want(t, c, "used", "kept")
		time.Sleep(20 * day)
		want(t, c, "used", "kept")
		want(t, c, "unused", "")
	})
}

func TestAnotherBuildsFileIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.db")
	hasOther := func(create bool) (has bool) {
		db, err := bbolt.Open(path, 0o600, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		if err := db.Update(func(tx *bbolt.Tx) (err error) {
			if create {
				_, err = tx.CreateBucket([]byte("roost-index-1"))
			}
			has = tx.Bucket([]byte("roost-index-1")) != nil
			return err
		}); err != nil {
			t.Fatal(err)
		}
		return has
	}
	hasOther(true)
	t.Run("use", func(t *testing.T) {
		c := open(t, path)
		c.Put("key", "value")
		c.Flush()
		want(t, c, "key", "value")
	})
	if hasOther(false) {
		t.Error("the other build's data is still there")
	}
}

func TestNoPlaceForAFile(t *testing.T) {
	c := open(t, filepath.Join(t.TempDir(), "absent", "index.db"))
	c.Put("key", "value")
	c.Flush()
	want(t, c, "key", "")
}
