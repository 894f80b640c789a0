package container

import (
	"path/filepath"
	"slices"

	"github.com/roost/roost/state/infra/registry"
)

// gitMounts lets git work in a checkout, but keeps its configuration and hooks as they
// are. What is a mount point cannot be swapped for something else either.
//
// An earlier run may have written the checkout's .git, so nothing is mounted on its
// word alone: no symbolic link, and no repository that does not own up to the checkout.
func gitMounts(place registry.Location) []mount {
	dotGit := filepath.Join(place.Root, ".git")
	var mounts []mount
	add := func(writable bool, elements ...string) {
		path := filepath.Join(elements...)
		mounts = append(mounts, mount{path, path, writable})
	}
	switch {
	case place.GitDir == dotGit:
	case ownsUp(place, dotGit):
		add(false, dotGit)
		add(true, place.GitDir)
		add(false, place.GitDir, "commondir")
	default:
		return nil
	}
	add(true, place.CommonDir)
	add(false, place.CommonDir, "config")
	add(false, place.CommonDir, "hooks")
	return slices.DeleteFunc(mounts, func(m mount) bool {
		source, _ := registry.Canonical(m.source)
		return source != m.source
	})
}

// ownsUp reports whether a repository lists the checkout among its worktrees.
func ownsUp(place registry.Location, dotGit string) bool {
	if filepath.Dir(place.GitDir) != filepath.Join(place.CommonDir, "worktrees") {
		return false
	}
	back := registry.GitFile(filepath.Join(place.GitDir, "gitdir"))
	return back == dotGit || filepath.Join(place.GitDir, back) == dotGit
}
