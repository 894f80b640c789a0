package registry

import (
	"fmt"
	"os"
	"path/filepath"
)

// Folder is [Canonical] for a path that has to be a folder.
func Folder(path string) (string, error) {
	dir, err := Canonical(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", path)
	}
	return dir, nil
}

// TooBroad reports whether a canonical folder is one that clients start in by
// accident, the home folder or /, and so never a workspace.
func TooBroad(dir, home string) bool { return dir == home || dir == filepath.Dir(dir) }

// Repository returns the root to declare for a client that works in loc: the main
// repository, so that its other worktrees come with it. It is "" where there is no
// workspace.
func Repository(loc Location, home string) string {
	if TooBroad(loc.Root, home) {
		return ""
	}
	// A .git file can name any folder, so the main repository must also list this worktree.
	if main, ok := Checkout(loc.Main); ok && !TooBroad(main.Root, home) && filepath.Dir(loc.GitDir) == filepath.Join(main.CommonDir, "worktrees") {
		return main.Root
	}
	return loc.Root
}
