package code_test

import (
	"bytes"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/state/code/cache"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python"
	"github.com/roost/roost/state/code/search"
	"github.com/roost/roost/state/infra/registry"
)

// stalling is a language that does not finish a file marked slow until it is let go on.
type stalling struct {
	lang.Language
	proceed chan struct{}
}

func (s stalling) Extract(src []byte) (*lang.Facts, error) {
	if bytes.Contains(src, []byte("# slow")) {
		<-s.proceed
	}
	return s.Language.Extract(src)
}

func TestANameIsFoundWhileACheckoutIsRead(t *testing.T) {
	t.Parallel()
	p := &project{t: t, root: tempDir(t), runtime: tempDir(t)}
	p.write("quick.py", "def wanted(): pass\n")
	p.write("deep/slow.py", "def wanted(): pass # slow\n")
	log, language := slog.New(slog.DiscardHandler), stalling{python.New(), make(chan struct{})}
	store := cache.Open(filepath.Join(p.runtime, "index.db"), log)
	defer store.Close()
	pool := graph.NewPool(graph.Config{Languages: []lang.Language{language}, Cache: store, Dir: p.runtime, Log: log}, nil)
	view := pool.NewView(files.Config{Root: p.root, Location: registry.Location{Root: p.root, Main: p.root}, Scratch: p.runtime})
	defer view.Close()

	query := search.Query{Text: "wanted", Mode: search.Auto}
	hits, early, err := search.Early(t.Context(), view, query)
	if err != nil || !early || hits.Total != 1 || hits.Unread != 1 || hits.Hits[0].Path != "quick.py" {
		t.Errorf("while a file is unread, got %+v", hits)
	}
	if _, early, _ := search.Early(t.Context(), view, search.Query{Text: "wanted", Mode: search.Text}); early {
		t.Error("a search for text was answered from a part")
	}
	for _, bad := range []search.Query{{Text: "(", Mode: search.Regex}, {Text: strings.Repeat("a ", search.MaxQuery), Mode: search.Auto}} {
		if _, _, err := search.Early(t.Context(), view, bad); err == nil {
			t.Errorf("the refusal of %.9q waits for the checkout", bad.Text)
		}
	}

	close(language.proceed)
	check(t, view.Query(t.Context(), func(s *graph.Snapshot) (err error) {
		hits, err = search.Run(t.Context(), s, query)
		return err
	}))
	if _, early, _ := search.Early(t.Context(), view, query); early || hits.Total != 2 || hits.Unread != 0 {
		t.Errorf("once all is read, got %+v, and early is %v", hits, early)
	}
}
