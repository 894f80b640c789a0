// Package code keeps the graph of every declared checkout.
//
// [Workspaces] decides which folders may be seen: the declared roots, their git
// worktrees, and the repositories nested in them, each as a view of its own. Views
// open on first use and close when their root is withdrawn, gone or long unused.
// Workspaces is safe for concurrent use.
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
	"github.com/roost/roost/state/code/dependency"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/history"
	"github.com/roost/roost/state/infra/registry"
)

const (
	// A view closes after maxUnused without a call; its facts stay in the cache.
	maxUnused        = 2 * time.Hour
	closeUnusedEvery = 30 * time.Second
)

// Config says where the cache is kept, and what must not be shown.
type Config struct {
	// RuntimeRoot is the owner's folder, which has index.db.
	RuntimeRoot string
	// Home is the user's canonical home folder, which is never indexed whole.
	Home string
	// Private are folders besides RuntimeRoot that are left out of any checkout
	// that holds them, because they have roost's own secrets.
	Private []string
	// Watch is how changes are noticed.
	Watch protocol.WatchMode
	// Budget and Published are passed to [graph.NewPool].
	Budget    int
	Published func()
	Log       *slog.Logger
}

// scratch is the folder for the barriers' marker files. It is apart from the runtime
// root's own files, whose watcher would otherwise wake for every barrier.
func (cfg Config) scratch() string { return filepath.Join(cfg.RuntimeRoot, "barriers") }

// Workspaces holds the views of the declared roots and their worktrees.
type Workspaces struct {
	// History reads the commits of the views.
	History *history.Reader
	// Dependencies reads the packages that they have installed.
	Dependencies *dependency.Reader

	cfg     Config
	cache   *cache.Cache
	pool    *graph.Pool
	stop    chan struct{}
	running sync.WaitGroup
	// surveys has the last *survey of each root, and locations its [registry.Location].
	surveys, locations sync.Map

	mu sync.Mutex
	// declared are the roots as given, and roots those that resolve, canonical.
	declared, roots []string
	started         bool
	views           map[string]*openView // by root; nil once closed
}

type openView struct {
	*graph.View
	location registry.Location
	used     time.Time
	// joints has the last [joint] with each library, by its root.
	joints sync.Map
}

// Open returns workspaces that have no roots yet.
func Open(cfg Config) (*Workspaces, error) {
	if err := os.MkdirAll(cfg.RuntimeRoot, 0o700); err != nil {
		return nil, err
	}
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	cfg.Private = canonical(append(slices.Clone(cfg.Private), cfg.RuntimeRoot))
	index := cache.Open(filepath.Join(cfg.RuntimeRoot, "index.db"), cfg.Log)
	w := &Workspaces{History: history.NewReader(index, cfg.Log), cfg: cfg, cache: index, stop: make(chan struct{}), views: map[string]*openView{}}
	w.Dependencies = &dependency.Reader{CargoHome: cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(cfg.Home, ".cargo"))}
	w.pool = graph.NewPool(graph.Config{
		Languages: languages(cfg.Home), Cache: index, Budget: cfg.Budget, Dir: cfg.RuntimeRoot, Log: cfg.Log,
	}, cfg.Published)
	w.running.Go(w.closeUnused)
	return w, nil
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
func (w *Workspaces) SetRoots(roots []string) {
	w.mu.Lock()
	before, started := w.roots, w.started
	w.declared, w.roots, w.started = slices.Clone(roots), canonical(roots), true
	now := w.roots
	w.surveys.Clear()
	w.locations.Clear()
	w.closeViews(func(root string, v *openView) bool { return w.rootFor(root, v.location) != root })
	w.mu.Unlock()
	for _, root := range now {
		if started && !slices.Contains(before, root) {
			if _, err := w.View(root); err != nil {
				w.cfg.Log.Warn("a root is not indexed", "root", root, "cause", err)
			}
		}
	}
}

// View returns the view of the checkout around dir. It does not wait for the index.
func (w *Workspaces) View(dir string) (*graph.View, error) {
	if dir == "" {
		return nil, protocol.Refuse(protocol.NoWorkspace, "no workspace is known; pass workspace, the absolute path of a project's folder")
	}
	folder, err := filepath.EvalSymlinks(dir)
	if err != nil || !w.IsOpen(folder) { // finding a path's stored spelling may read every folder above it
		folder, err = registry.Canonical(dir)
	}
	if err != nil {
		return nil, protocol.Refuse(protocol.NoWorkspace, "the workspace cannot be opened: %v; pass workspace, the absolute path of a project's folder", err)
	}
	if w.isHomeOrRoot(folder) {
		return nil, protocol.Refuse(protocol.NoWorkspace, "%s is not a project, and is not indexed; pass workspace, the absolute path of a project's folder", folder)
	}
	location := registry.Around(folder, w.cfg.Home)

	w.mu.Lock()
	defer w.mu.Unlock()
	root := w.rootFor(folder, location)
	if root == "" {
		w.roots = canonical(w.declared) // one may have come into being since
		root = w.rootFor(folder, location)
	}
	switch {
	case w.views == nil:
		return nil, protocol.Refuse(protocol.NoOwner, "the owner is stopping; ask again")
	case root == "" || slices.ContainsFunc(w.cfg.Private, func(private string) bool { return registry.Within(root, private) && location.GitDir == "" }):
		return nil, protocol.Refuse(protocol.Forbidden, "%s is outside the declared roots and their worktrees; declare it with `roost ingest %s`", folder, location.Root)
	case location.GitDir == "":
		location = registry.Location{Root: root, Main: root}
	}
	v := w.views[root]
	if v == nil || v.location != location {
		// Worktrees may come and go faster than closeUnused runs, and each view holds one of the
		// user's few inotify instances.
		w.closeViews(func(open string, v *openView) bool { return open == root || isUnused(open, v) })
		v = &openView{location: location, View: w.pool.NewView(files.Config{Root: root, Location: location, Scratch: w.cfg.scratch(), Private: w.cfg.Private, Watch: w.cfg.Watch})}
		w.views[root] = v
	}
	v.used = time.Now()
	return v.View, nil
}

// Opening reports whether the checkout at root is being read for the first time. It opens no view.
func (w *Workspaces) Opening(root string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.views[root] != nil && w.views[root].Opening()
}

func (w *Workspaces) isHomeOrRoot(dir string) bool {
	return dir == w.cfg.Home || dir == filepath.Dir(dir)
}

// rootFor returns the root of the view that shows dir, or "" if none may. That is
// dir's checkout if it is declared, and otherwise the nearest declared folder.
func (w *Workspaces) rootFor(dir string, location registry.Location) string {
	nearest := ""
	for _, root := range w.roots {
		if location.GitDir != "" && (registry.Within(location.Root, root) || registry.Within(location.Main, root)) {
			return location.Root
		}
		if registry.Within(dir, root) && len(root) > len(nearest) {
			nearest = root
		}
	}
	// A bare repository has no main checkout, so any of its worktrees stands for it.
	if location.GitDir != location.CommonDir && location.Main == location.CommonDir && slices.ContainsFunc(w.roots, func(root string) bool {
		sibling, ok := registry.Checkout(root)
		return ok && sibling.CommonDir == location.CommonDir
	}) {
		return location.Root
	}
	if nearest != "" && w.isHomeOrRoot(nearest) {
		return dir
	}
	return nearest
}

func (w *Workspaces) closeViews(unwanted func(root string, v *openView) bool) {
	for root, v := range w.views {
		if unwanted(root, v) {
			delete(w.views, root)
			w.running.Go(v.Close)
		}
	}
}

func (w *Workspaces) closeUnused() {
	tick := time.NewTicker(closeUnusedEvery)
	defer tick.Stop()
	for {
		select {
		case <-w.stop:
			return
		case <-tick.C:
		}
		w.mu.Lock()
		w.closeViews(isUnused)
		w.mu.Unlock()
	}
}

func isUnused(root string, v *openView) bool {
	_, err := os.Stat(root)
	return err != nil || time.Since(v.used) > maxUnused
}

// Close stops all work and saves the cache.
func (w *Workspaces) Close() error {
	w.mu.Lock()
	w.closeViews(func(string, *openView) bool { return true })
	w.views = nil
	w.mu.Unlock()
	close(w.stop)
	w.running.Wait()
	w.History.Close()
	return errors.Join(w.pool.Close(), w.cache.Close())
}
