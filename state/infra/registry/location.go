package registry

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Location is the checkout around a folder. All its paths are canonical.
type Location struct {
	// Root is the nearest folder at or above it that has a .git, or else the
	// folder itself.
	Root string
	// Main is the main repository when Root is a linked worktree, and Root
	// otherwise. For a worktree of a bare repository it is the bare repository.
	Main string
	// GitDir holds the checkout's own index, and CommonDir what its worktrees
	// share. Both are empty without git.
	GitDir, CommonDir string
}

// Locate finds the checkout around dir by reading .git files; it never runs git.
// A repository at home, the canonical home folder, or at / claims no folder below
// it, since people keep their dotfiles there and not their projects.
func Locate(dir, home string) (Location, error) {
	dir, err := Canonical(dir)
	if err != nil {
		return Location{}, err
	}
	return Around(dir, home), nil
}

// Around is [Locate] for a folder whose path is already canonical.
func Around(dir, home string) Location {
	for at := dir; at != home && at != filepath.Dir(at); at = filepath.Dir(at) {
		if loc, ok := Checkout(at); ok {
			return loc
		}
	}
	return Location{Root: dir, Main: dir}
}

// Checkout returns the checkout whose root is exactly the canonical folder root.
func Checkout(root string) (Location, bool) {
	dotGit := filepath.Join(root, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return Location{}, false
	}
	if info.IsDir() {
		if !HasHead(dotGit) {
			return Location{}, false
		}
		return Location{Root: root, Main: root, GitDir: dotGit, CommonDir: dotGit}, true
	}
	gitDir, ok := pointer(dotGit, "gitdir:")
	if !ok {
		return Location{}, false
	}
	loc := Location{Root: root, Main: root, GitDir: gitDir, CommonDir: gitDir}
	if common, ok := pointer(filepath.Join(gitDir, "commondir"), ""); ok {
		loc.CommonDir = common
	} else if parent := filepath.Dir(gitDir); filepath.Base(parent) == "worktrees" && filepath.Base(filepath.Dir(parent)) == ".git" {
		loc.CommonDir = filepath.Dir(parent)
	}
	if loc.CommonDir != gitDir {
		loc.Main = loc.CommonDir
		if filepath.Base(loc.Main) == ".git" {
			loc.Main = filepath.Dir(loc.Main)
		}
	}
	return loc, true
}

// HasHead reports whether a folder has a HEAD, without which git does not take it for a repository.
func HasHead(gitDir string) bool {
	_, err := os.Lstat(filepath.Join(gitDir, "HEAD"))
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// GitFile returns the trimmed text of one of git's own small files, or "".
func GitFile(file string) string {
	const longest = 8 << 10
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return ""
	}
	data, _ := os.ReadFile(file) // a file that has just gone says nothing
	return strings.TrimSpace(string(data))
}

// pointer reads one of git's files that hold a prefix and a path, which may be
// relative to the file's folder.
func pointer(file, prefix string) (string, bool) {
	path, ok := strings.CutPrefix(GitFile(file), prefix)
	if path = strings.TrimSpace(path); !ok || path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	if canonical, err := Canonical(path); err == nil {
		return canonical, true
	}
	return filepath.Clean(path), true
}
