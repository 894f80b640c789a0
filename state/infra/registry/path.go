package registry

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// dataVolume is where macOS mounts the volume whose folders, such as Users, also appear in /.
// The links between the two are no symlinks.
const dataVolume = "/System/Volumes/Data"

// Canonical returns the one path of a file: absolute, with every symlink followed, and
// spelled as it is stored. It fails for a path that does not exist.
func Canonical(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return "", err
	}
	abs = spelledAsStored(os.DirFS("/"), abs)
	if short, ok := strings.CutPrefix(abs, dataVolume); ok {
		if info, err := os.Stat(abs); err == nil && sameFile(info, short) {
			return short, nil
		}
	}
	return abs, nil
}

// Resolve is [Canonical] for an absolute path whose end need not exist yet. A link to
// something that is missing still says where that would be.
func Resolve(path string) (string, error) {
	const mostLinks = 40
	missing := ""
	for links := 0; links < mostLinks; {
		canonical, err := Canonical(path)
		if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			return filepath.Join(canonical, missing), err
		}
		target, err := os.Readlink(path)
		if err != nil {
			path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing)
			continue
		}
		parent, err := Canonical(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		if links, path = links+1, target; !filepath.IsAbs(target) {
			path = filepath.Join(parent, target)
		}
	}
	return "", &fs.PathError{Op: "resolve", Path: path, Err: syscall.ELOOP}
}

// Expand replaces a leading ~ in a path from a file, which no shell has seen.
func Expand(path, home string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(home, rest)
	}
	return path
}

// Within reports whether the canonical path is root or lies under it, comparing
// whole components.
func Within(path, root string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(root, string(filepath.Separator)))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}
