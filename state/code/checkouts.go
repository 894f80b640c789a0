package code

import (
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// Locate returns the checkout that [Workspaces.View] would show for dir, if any,
// without starting to index it. Its Dir is the view's root.
func (w *Workspaces) Locate(dir string) (git.History, bool) {
	folder, err := registry.Canonical(dir)
	if dir == "" || err != nil || w.isHomeOrRoot(folder) {
		return git.History{}, false
	}
	location := registry.Around(folder, w.cfg.Home)
	w.mu.Lock()
	root := w.rootFor(folder, location)
	w.mu.Unlock()
	if location.GitDir == "" {
		location = registry.Location{Root: root, Main: root}
	}
	return git.History{Location: location, Dir: root}, root != ""
}

// Changed receives a value after a file of any checkout has changed. It is for one receiver.
func (w *Workspaces) Changed() <-chan struct{} { return w.pool.Changed() }

// OpenViews counts the checkouts whose graphs are in memory.
func (w *Workspaces) OpenViews() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.views)
}
