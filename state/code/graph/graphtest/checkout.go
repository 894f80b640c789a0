package graphtest

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/cache"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/infra/registry"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// NewPool returns a pool of the toy language, with a hook in its methods.
func NewPool(t *testing.T, hook func(method, subject string)) *graph.Pool {
	dir, log := t.TempDir(), slog.New(slog.DiscardHandler)
	store := cache.Open(filepath.Join(dir, "index.db"), log)
	pool := graph.NewPool(graph.Config{Languages: []lang.Language{Language{Hook: hook}}, Cache: store, Dir: dir, Log: log}, nil)
	t.Cleanup(func() {
		check(t, pool.Close())
		check(t, store.Close())
	})
	return pool
}

// A Checkout is a folder of files, with its view.
type Checkout struct {
	*graph.View
	t *testing.T
}

// NewCheckout writes files into a new folder, and opens its view.
func NewCheckout(t *testing.T, pool *graph.Pool, texts map[string]string) Checkout {
	root, err := registry.Canonical(t.TempDir())
	check(t, err)
	for name, text := range texts {
		check(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	v := pool.NewView(files.Config{Root: root, Location: registry.Location{Root: root, Main: root}, Scratch: t.TempDir()})
	t.Cleanup(v.Close)
	return Checkout{v, t}
}

// Write replaces a file.
func (c Checkout) Write(name, text string) {
	check(c.t, os.WriteFile(filepath.Join(c.Root(), name), []byte(text), 0o644))
}

// StatusNow returns the status after every write so far.
func (c Checkout) StatusNow() protocol.IndexStatus {
	status, err := c.Status(c.t.Context(), 0, 1000)
	check(c.t, err)
	return status
}

// Settle waits for the background work, and returns the status then.
func (c Checkout) Settle() protocol.IndexStatus {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if status := c.StatusNow(); status.Settled {
			return status
		} else if time.Now().After(deadline) {
			c.t.Fatalf("never settled: %+v", status)
		}
	}
}

// WantCallers checks the ids of a function's callers, and returns the files that may hide more.
func (c Checkout) WantCallers(name string, want ...string) (unparsed []string) {
	c.t.Helper()
	check(c.t, c.Query(c.t.Context(), func(s *graph.Snapshot) error {
		symbol, err := s.Find(name)
		if err != nil {
			return err
		}
		trace, err := s.Trace(c.t.Context(), symbol, protocol.Callers, 1)
		if err != nil {
			return err
		}
		var got []string
		for _, e := range trace.Edges {
			got = append(got, e.Other().ID())
		}
		if unparsed = trace.Unparsed; !slices.Equal(got, want) {
			c.t.Errorf("the callers of %s are %q, want %q", name, got, want)
		}
		return nil
	}))
	return unparsed
}
