package view_test

import (
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/roost/roost/state/code/graph/graphtest"
	"github.com/roost/roost/state/code/graph/view"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func snapshotOf(t *testing.T, c graphtest.Checkout) (snapshot *view.Snapshot) {
	check(t, c.WithSnapshot(t.Context(), func(s *view.Snapshot) error { snapshot = s; return nil }))
	return snapshot
}

// A tally records the files that a language resolves.
type tally struct {
	mu    sync.Mutex
	paths []string
}

func (r *tally) hook(method, subject string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if method == "Resolve" {
		r.paths = append(r.paths, subject)
	}
}

func (r *tally) want(t *testing.T, paths ...string) {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.Sort(r.paths); !slices.Equal(r.paths, paths) {
		t.Errorf("resolved %q, want %q", r.paths, paths)
	}
	r.paths = nil
}

func TestASnapshotOutlastsAnEdit(t *testing.T) {
	c := graphtest.NewCheckout(t, graphtest.NewPool(t, nil), map[string]string{"a.toy": "old\n", "same.toy": "same\n"})
	before := snapshotOf(t, c)
	c.Write("a.toy", "new\n")
	after := snapshotOf(t, c)
	for s, want := range map[*view.Snapshot]string{before: "old", after: "new"} {
		f := s.File("a.toy")
		if text, err := s.Text(f); err != nil || string(text) != want+"\n" || f.Facts.Defs[0].Name != want {
			t.Errorf("got %q, %v and %v; want %q", text, err, f.Facts.Defs, want)
		}
	}
	if before.File("same.toy") != after.File("same.toy") {
		t.Error("the two do not share the file that stayed")
	}
}

func TestLinksAreResolvedAgainOnlyIfTheirInputsChanged(t *testing.T) {
	var resolved tally
	pool := graphtest.NewPool(t, resolved.hook)
	texts := map[string]string{"a.toy": "a late\n", "b.toy": "b a\n"}
	c := graphtest.NewCheckout(t, pool, texts)
	c.Settle()
	resolved.want(t, "a.toy", "b.toy")

	graphtest.NewCheckout(t, pool, texts).Settle()
	resolved.want(t)

	c.Write("late.toy", "late\n")
	c.Settle()
	resolved.want(t, "a.toy", "late.toy")
}

func TestBuffersShowOnlyThroughThemselves(t *testing.T) {
	c := graphtest.NewCheckout(t, graphtest.NewPool(t, nil), map[string]string{"a.toy": "saved\n"})
	var buffers view.Buffers
	defer buffers.Clear()
	saved := snapshotOf(t, c)
	for text, differs := range map[string]bool{"typed\n": true, "saved\n": false} {
		check(t, buffers.Set(filepath.Join(c.Root(), "a.toy"), []byte(text)))
		check(t, buffers.Over(saved, func(seen *view.Snapshot) error {
			if name := seen.File("a.toy").Facts.Defs[0].Name; name+"\n" != text || (seen != saved) != differs {
				t.Errorf("the buffer %q defines %s, and its snapshot is the saved one: %v", text, name, seen == saved)
			}
			return nil
		}))
		if name := snapshotOf(t, c).File("a.toy").Facts.Defs[0].Name; name != "saved" {
			t.Errorf("others see %s", name)
		}
	}
}

func TestARestedPoolReadsBackWhatItFreed(t *testing.T) {
	var asked atomic.Int32
	pool := graphtest.NewPool(t, func(method, _ string) {
		if method == "Resolve" || method == "Current" {
			asked.Add(1)
		}
	})
	c := graphtest.NewCheckout(t, pool, map[string]string{"a.toy": "a\n", "b.toy": "b a a_name_of_some_length\n"})
	c.Settle()
	s := snapshotOf(t, c)
	links, err := s.TreeOf(s.File("b.toy")).LinksAt(t.Context(), []int{1})
	check(t, err)
	text, err := s.Text(s.File("b.toy"))
	check(t, err)
	freedLinks, freedText := weak.Make(links[0]), weak.Make(&text[0])
	pool.Rest()
	if runtime.GC(); freedLinks.Value() != nil || freedText.Value() != nil {
		t.Errorf("links %v and text %v are still in memory", freedLinks.Value(), freedText.Value())
	}

	asked.Store(0)
	c.WantCallers("a", "b.toy#b")
	if n := asked.Load(); n > 0 {
		t.Errorf("the resolver was asked %d times about links that were known to hold", n)
	}
	pool.Rest()
	c.Write("a.toy", "other\n")
	c.Write("c.toy", "a\n")
	c.WantCallers("a", "b.toy#b")
}
