// Package code keeps the graph of every declared checkout.
//
// A [Workspaces] decides which folders may be seen: the declared roots, their git
// worktrees, and the repositories nested in them, each as a view of its own. Views
// open on first use and close when their root is withdrawn, gone or long unused.
// A Library is safe for concurrent use.
package code

import (
	"cmp"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/cache"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/history"
	"github.com/roost/roost/state/infra/registry"
)

const (
	// A view closes after unusedLimit without a call; its facts stay in the cache.
	unusedLimit = 2 * time.Hour
	tidyEvery   = 30 * time.Second
)

// Config says where a library keeps its cache, and what it must not show.
type Config struct {
	// RuntimeRoot is the owner's folder. The library keeps index.db there.
	RuntimeRoot string
	// Home is the user's canonical home folder, which is never indexed whole.
	Home string
	// Private are folders besides RuntimeRoot that are left out of any checkout
	// that holds them, because they have roost's own secrets.
	Private []string
	// Budget and Published are passed to [graph.NewPool].
	Budget    int
	Published func()
	Log       *slog.Logger
}

// scratch is apart from the runtime root's own files, whose watcher would otherwise
// wake for every barrier.
func (cfg Config) scratch() string { return filepath.Join(cfg.RuntimeRoot, "barriers") }

// A Workspaces holds the views of the declared roots and their worktrees.
type Workspaces struct {
	// History reads the commits of the views.
	History *history.Reader

	cfg     Config
	cache   *cache.Cache
	pool    *graph.Pool
	stop    chan struct{}
	running sync.WaitGroup

	mu sync.Mutex
	// declared are the roots as given, and roots those that resolve, canonical.
	declared, roots []string
	started         bool
	views           map[string]*openView // by root; nil once closed
}

type openView struct {
	*graph.View
	place registry.Location
	used  time.Time
}

// Open returns a library with no roots.
func Open(cfg Config) (*Workspaces, error) {
	if err := os.MkdirAll(cfg.RuntimeRoot, 0o700); err != nil {
		return nil, err
	}
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	cfg.Private = canonical(append(slices.Clone(cfg.Private), cfg.RuntimeRoot))
	store := cache.Open(filepath.Join(cfg.RuntimeRoot, "index.db"), cfg.Log)
	l := &Workspaces{History: history.NewReader(store, cfg.Log), cfg: cfg, cache: store, stop: make(chan struct{}), views: map[string]*openView{}}
	l.pool = graph.NewPool(graph.Config{
		Languages: languages(cfg.Home), Cache: store, Budget: cfg.Budget, Dir: cfg.RuntimeRoot, Log: cfg.Log,
	}, cfg.Published)
	l.running.Go(l.tidy)
	return l, nil
}

func canonical(paths []string) []string {
	var resolved []string
	for _, path := range paths {
		if path, err := registry.Canonical(path); err == nil {
			resolved = append(resolved, path)
		}
	}
	return resolved
}

// SetRoots replaces the declared roots. Those of the first call are indexed when
// they are first asked about, so that a start costs the same however many there
// are. Those added later are indexed at once.
func (l *Workspaces) SetRoots(roots []string) {
	l.mu.Lock()
	before, started := l.roots, l.started
	l.declared, l.roots, l.started = slices.Clone(roots), canonical(roots), true
	now := l.roots
	l.closeViews(func(root string, v *openView) bool { return l.rootFor(root, v.place) != root })
	l.mu.Unlock()
	for _, root := range now {
		if started && !slices.Contains(before, root) {
			if _, err := l.View(root); err != nil {
				l.cfg.Log.Warn("a root is not indexed", "root", root, "cause", err)
			}
		}
	}
}

// View returns the view of the checkout around dir. It does not wait for the index.
func (l *Workspaces) View(dir string) (*graph.View, error) {
	if dir == "" {
		return nil, protocol.Refuse(protocol.NoWorkspace, "no workspace is known; pass workspace, the absolute path of a project's folder")
	}
	folder, err := registry.Canonical(dir)
	if err != nil {
		return nil, protocol.Refuse(protocol.NoWorkspace, "the workspace cannot be opened: %v; pass workspace, the absolute path of a project's folder", err)
	}
	if l.tooWide(folder) {
		return nil, protocol.Refuse(protocol.NoWorkspace, "%s is not a project, and is not indexed; pass workspace, the absolute path of a project's folder", folder)
	}
	place := registry.Around(folder, l.cfg.Home)

	l.mu.Lock()
	defer l.mu.Unlock()
	root := l.rootFor(folder, place)
	if root == "" {
		l.roots = canonical(l.declared) // one may have come into being since
		root = l.rootFor(folder, place)
	}
	switch {
	case l.views == nil:
		return nil, protocol.Refuse(protocol.NoOwner, "the owner is stopping; ask again")
	case root == "" || slices.ContainsFunc(l.cfg.Private, func(private string) bool { return registry.Within(root, private) && place.GitDir == "" }):
		return nil, protocol.Refuse(protocol.Forbidden, "%s is outside the declared roots and their worktrees; declare it with `roost ingest %s`", folder, place.Root)
	case place.GitDir == "":
		place = registry.Location{Root: root, Main: root}
	}
	v := l.views[root]
	if v == nil || v.place != place {
		// Worktrees may come and go faster than tidy runs, and each view holds one of the
		// user's few inotify instances.
		l.closeViews(func(open string, v *openView) bool { return open == root || needless(open, v) })
		v = &openView{place: place, View: l.pool.NewView(files.Config{Root: root, Place: place, Scratch: l.cfg.scratch(), Private: l.cfg.Private})}
		l.views[root] = v
	}
	v.used = time.Now()
	return v.View, nil
}

func (l *Workspaces) tooWide(dir string) bool { return dir == l.cfg.Home || dir == filepath.Dir(dir) }

// rootFor returns the root of the view that shows dir, or "" if none may. That is
// dir's checkout if it is declared, and otherwise the nearest declared folder.
func (l *Workspaces) rootFor(dir string, place registry.Location) string {
	nearest := ""
	for _, root := range l.roots {
		if place.GitDir != "" && (registry.Within(place.Root, root) || registry.Within(place.Main, root)) {
			return place.Root
		}
		if registry.Within(dir, root) && len(root) > len(nearest) {
			nearest = root
		}
	}
	// A bare repository has no main checkout, so any of its worktrees stands for it.
	if place.GitDir != place.CommonDir && place.Main == place.CommonDir && slices.ContainsFunc(l.roots, func(root string) bool {
		sibling, ok := registry.Checkout(root)
		return ok && sibling.CommonDir == place.CommonDir
	}) {
		return place.Root
	}
	if nearest != "" && l.tooWide(nearest) {
		return dir
	}
	return nearest
}

func (l *Workspaces) closeViews(unwanted func(root string, v *openView) bool) {
	for root, v := range l.views {
		if unwanted(root, v) {
			delete(l.views, root)
			l.running.Go(v.Close)
		}
	}
}

func (l *Workspaces) tidy() {
	tick := time.NewTicker(tidyEvery)
	defer tick.Stop()
	for {
		select {
		case <-l.stop:
			return
		case <-tick.C:
		}
		l.mu.Lock()
		l.closeViews(needless)
		l.mu.Unlock()
	}
}

func needless(root string, v *openView) bool {
	_, err := os.Stat(root)
	return err != nil || time.Since(v.used) > unusedLimit
}

// Close stops all work and saves the cache.
func (l *Workspaces) Close() error {
	l.mu.Lock()
	l.closeViews(func(string, *openView) bool { return true })
	l.views = nil
	l.mu.Unlock()
	close(l.stop)
	l.running.Wait()
	l.History.Close()
	return errors.Join(l.pool.Close(), l.cache.Close())
}
