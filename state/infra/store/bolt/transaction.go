package bolt

import (
	"errors"
	"os"
	"syscall"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/infra/store"
)

// A transaction is a [store.Tx]. The caller's own code never runs under survive, so a
// panic there is not mistaken for damage.
type transaction struct {
	*database
	store *Store
	named []store.Zone
	zones map[store.Zone]*zone
	// fault is the first failure of the file. After one, nothing is committed.
	fault     error
	shredding bool
}

func (t *transaction) Get(name store.Zone, key string) (value []byte, err error) {
	err = t.in(name, func(z *zone) error {
		value, err = z.get(key)
		return err
	})
	return value, err
}

func (t *transaction) Scan(name store.Zone, prefix string, visit func(string, []byte) bool) error {
	var next func() (store.Change, error)
	for {
		var record store.Change
		err := t.in(name, func(z *zone) (err error) {
			if next == nil {
				next = z.scan(prefix)
			}
			if record, err = next(); err == nil && z.bucket == nil && prefix == "" {
				err = t.checkZoneSum()
			}
			return err
		})
		if err != nil || record.Value == nil || !visit(record.Key, record.Value) {
			return err
		}
	}
}

func (t *transaction) Put(name store.Zone, key string, value []byte) error {
	if err := store.CheckNames(name, key); err != nil {
		return err
	}
	return t.in(name, func(z *zone) error { return z.put(key, value) })
}

func (t *transaction) Delete(name store.Zone, key string) error {
	return t.in(name, func(z *zone) error { return z.delete(key) })
}

func (t *transaction) Shred() { t.shredding = true }

// in runs work on a zone that the transaction named.
func (t *transaction) in(name store.Zone, work func(*zone) error) error {
	if err := store.CheckNamed(t.named, name); err != nil {
		return err
	}
	return t.guard(func() (err error) {
		z := t.zones[name]
		if z == nil {
			if z, err = openZone(t.root, name); err != nil {
				return err
			}
			t.zones[name] = z
		}
		return work(z)
	})
}

func (t *transaction) guard(work func() error) error {
	if t.fault == nil {
		t.fault = t.store.explain(survive(work))
	}
	return t.fault
}

func (t *transaction) commit() error {
	return t.guard(func() error {
		var changed []store.Zone
		sum := t.zoneSum()
		for name, z := range t.zones {
			if !z.dirty {
				continue
			}
			changed = append(changed, name)
			if err := z.finish(); err != nil {
				return err
			}
			if z.existed != (z.header.Records > 0) {
				sum ^= xxh3.HashString(string(name))
			}
		}
		if len(changed) == 0 && !t.shredding {
			return nil
		}
		if err := errors.Join(putZoneSum(t.tx, sum), t.store.side.restamp(changed)); err != nil {
			return err
		}
		if err := t.tx.Commit(); err != nil || !t.shredding {
			return err
		}
		err := os.RemoveAll(t.store.CacheFolder())
		if errors.Is(err, syscall.ENOTEMPTY) { // whoever is adding a file will find this commit
			err = nil
		}
		return errors.Join(err, t.shred(sum))
	})
}
