package bolt

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/state/infra/store"
)

// Keys and zones share buckets with the feed's own entries, and must never pass for them.
func FuzzRecord(f *testing.F) {
	f.Add("z", "h", []byte{})
	f.Add("é/\x00", "c\x00\x00\x00\x00\x00\x00\x00\x01", []byte("\xff"))
	f.Add("", strings.Repeat("k", store.LongestName+1), []byte("v"))
	s := New(filepath.Join(f.TempDir(), "store.db"))
	f.Cleanup(func() { _ = s.Close() })
	undo := errors.New("undo")
	f.Fuzz(func(t *testing.T, name, key string, value []byte) {
		zone := store.Zone(name)
		var seen []string
		err := s.Update(t.Context(), []store.Zone{zone}, func(tx store.Tx) error {
			err := errors.Join(tx.Put(zone, key, []byte("old")), tx.Delete(zone, key), tx.Put(zone, key, value))
			return cmp.Or(err, tx.Scan(zone, "", func(key string, value []byte) bool {
				seen = append(seen, key, string(value))
				return true
			}), undo)
		})
		if valid := store.CheckNames(zone, key) == nil; errors.Is(err, undo) != valid || valid && !slices.Equal(seen, []string{key, string(value)}) {
			t.Errorf("the zone holds %q: %v", seen, err)
		}
	})
}

func FuzzDamagedRecord(f *testing.F) {
	f.Add("key", []byte("value"), uint(3), byte(1))
	f.Fuzz(func(t *testing.T, key string, value []byte, at uint, flip byte) {
		stored := append(binary.BigEndian.AppendUint32(make([]byte, revisionSize), checksum(key, value)), value...)
		stored[revisionSize+at%uint(len(stored)-revisionSize)] ^= flip
		if got, err := new(zone).decodeRecord(key, stored); (err == nil) != (flip == 0) || err == nil && !bytes.Equal(got, value) {
			t.Errorf("got %q, %v", got, err)
		}
		if _, err := new(zone).decodeRecord(key, stored[:at%(revisionSize+checksumSize)]); !errors.Is(err, errDamaged) {
			t.Errorf("a record that is cut short gave %v", err)
		}
	})
}
