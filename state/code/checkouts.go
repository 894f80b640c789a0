package code

import (
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// Locate returns the checkout that [Workspaces.View] would show for dir, if any,
// without starting to index it. Its Dir is the view's root.
func (l *Workspaces) Locate(dir string) (git.History, bool) {
	folder, err := registry.Canonical(dir)
	if dir == "" || err != nil || l.tooWide(folder) {
		return git.History{}, false
	}
	place := registry.Around(folder, l.cfg.Home)
	l.mu.Lock()
	root := l.rootFor(folder, place)
	l.mu.Unlock()
	if place.GitDir == "" {
		place = registry.Location{Root: root, Main: root}
	}
	return git.History{Location: place, Dir: root}, root != ""
}

// Changed receives a value after the code of any checkout has changed. It is for one receiver.
func (l *Workspaces) Changed() <-chan struct{} { return l.pool.Changed() }

// OpenViews counts the checkouts whose graphs are in memory.
func (l *Workspaces) OpenViews() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.views)
}
