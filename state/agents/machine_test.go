package agents

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
)

// A machine has one shared store and any number of channels.
type machine struct {
	testing.TB
	dir string
}

func newMachine(t testing.TB) *machine {
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	return &machine{t, t.TempDir()}
}

func (m *machine) shared() store.Store { return bolt.New(filepath.Join(m.dir, "store.db")) }

// config is that of a new owner of the channel, which is isolated if its name says so.
func (m *machine) config(channel string) Config {
	return Config{Shared: m.shared(), Channel: bolt.New(filepath.Join(m.dir, channel, "channel.db")), Isolated: strings.HasPrefix(channel, "isolated")}
}

func (m *machine) channel(name string) *Store { return New(m.config(name)) }

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) refused(err error, code protocol.Code) {
	m.Helper()
	if err == nil || protocol.AsRefusal(err).Code != code {
		m.Errorf("got %v, want %s", err, code)
	}
}

// errorOf drops a result.
func errorOf[T any](_ T, err error) error { return err }

func (m *machine) create(r *Store, name string) protocol.CreatedAgent {
	m.Helper()
	created, err := r.Create(m.Context(), "", name, "codex", "small")
	m.must(err)
	return created
}

// put writes a record of the shared store behind the Store's back.
func (m *machine) put(zone store.Zone, key, value string) {
	m.Helper()
	m.must(m.shared().Update(m.Context(), []store.Zone{zone}, func(tx store.Tx) error { return tx.Put(zone, key, []byte(value)) }))
}

func (m *machine) records(s store.Store, zone store.Zone) map[string]string {
	m.Helper()
	found := map[string]string{}
	m.must(s.View(m.Context(), []store.Zone{zone}, func(r store.Reader) error {
		return r.Scan(zone, "", func(key string, value []byte) bool { found[key] = string(value); return true })
	}))
	return found
}

// hooked is a store that calls before ahead of each write, and fails the write if that does.
type hooked struct {
	store.Store
	before func() error
}

func (h hooked) Update(ctx context.Context, zones []store.Zone, write func(store.Tx) error) error {
	if err := h.before(); err != nil {
		return err
	}
	return h.Store.Update(ctx, zones, write)
}

func diskFull() error { return store.Unavailable("the disk is full") }
