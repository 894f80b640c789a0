package rewrite

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/roost/roost/protocol"
)

var (
	before  = map[string]string{"a": "old a", "b": "old b", "c": "same"}
	after   = map[string]string{"a": "new a", "B2": "new b", "C2": "same"}
	changes = []Change{
		{"a", "a", []byte("old a"), []byte("new a")}, {"b", "B2", []byte("old b"), []byte("new b")}, {"c", "C2", []byte("same"), []byte("same")},
	}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newCheckout(t *testing.T) (*os.Root, Journal) {
	root, err := os.OpenRoot(t.TempDir())
	must(t, err)
	t.Cleanup(func() { _ = root.Close() })
	for name, text := range before {
		must(t, root.WriteFile(name, []byte(text), 0o600))
		must(t, root.Chmod(name, 0o775))
	}
	return root, Journal(filepath.Join(t.TempDir(), "journal"))
}

func wantFiles(t *testing.T, root *os.Root, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(root.Name())
	must(t, err)
	got := map[string]string{}
	for _, entry := range entries {
		text, _ := root.ReadFile(entry.Name())
		got[entry.Name()] = string(text)
		if info, err := entry.Info(); err != nil || info.Mode() != 0o775 {
			t.Errorf("%s has lost its mode: %v", entry.Name(), err)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDeathAfterAnyStepLeavesAllOrNothing(t *testing.T) {
	for done := 0; ; done++ {
		root, journal := newCheckout(t)
		b := batch{root.Name(), changes, "mark"}
		must(t, journal.begin(b))
		steps := b.steps(root)
		for _, step := range steps[:done] {
			must(t, step())
		}
		must(t, journal.Recover(t.Context()))
		if done == len(steps) {
			wantFiles(t, root, after)
			return
		}
		wantFiles(t, root, before)
	}
}

func TestRecoveryKeepsALaterEdit(t *testing.T) {
	root, journal := newCheckout(t)
	b := batch{root.Name(), changes, "mark"}
	must(t, journal.begin(b))
	for _, step := range b.steps(root)[:len(changes)+3] {
		must(t, step())
	}
	must(t, root.WriteFile("a", []byte("mine"), 0o600))
	must(t, journal.Recover(t.Context()))
	wantFiles(t, root, map[string]string{"a": "mine", "b": "old b", "c": "same"})
}

func TestAFileThatChangedOrAppearedIsAConflict(t *testing.T) {
	for _, name := range []string{"c", "C2"} {
		root, journal := newCheckout(t)
		must(t, root.WriteFile(name, []byte("mine"), 0o600))
		must(t, root.Chmod(name, 0o775))
		if err := journal.Apply(t.Context(), root.Name(), changes); err == nil || protocol.AsRefusal(err).Code != protocol.Conflict {
			t.Errorf("with another %s: %v", name, err)
		}
		want := maps.Clone(before)
		want[name] = "mine"
		wantFiles(t, root, want)
	}
}

func TestNothingIsWrittenThroughALinkOutOfTheCheckout(t *testing.T) {
	root, journal := newCheckout(t)
	outside, _ := newCheckout(t)
	must(t, root.Symlink(outside.Name(), "out"))
	if journal.Apply(t.Context(), root.Name(), []Change{{"out/a", "out/a", []byte("old a"), []byte("new a")}}) == nil {
		t.Error("it was not refused")
	}
	wantFiles(t, outside, before)
}
