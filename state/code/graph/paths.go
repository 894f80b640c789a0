package graph

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// Relative returns a caller's path as a clean one relative to the checkout.
func (s *Snapshot) Relative(given string) (string, error) {
	root := s.Root()
	if rel := path.Clean(filepath.ToSlash(given)); filepath.IsLocal(rel) && s.File(rel) != nil && s.File(rel).Unread() == nil {
		return rel, nil
	}
	abs := filepath.Clean(given)
	if !filepath.IsAbs(abs) {
		abs = filepath.Join(root, abs)
	}
	if canonical, err := registry.Canonical(abs); err == nil {
		abs = canonical
	}
	if !registry.Within(abs, root) {
		return "", protocol.Refuse(protocol.Forbidden, "%.200q is outside the workspace %s; give a path inside it, or name another as workspace", given, root)
	}
	rel, err := filepath.Rel(root, abs)
	return filepath.ToSlash(rel), err
}

// Open returns the file at a caller's path, if it has text.
func (s *Snapshot) Open(given string) (*File, error) {
	rel, err := s.Relative(given)
	if err != nil {
		return nil, err
	}
	f := s.File(rel)
	switch {
	case f != nil && f.Unread() == nil:
		return f, nil
	case f != nil:
		return nil, protocol.Refuse(protocol.NotFound, "%s is not indexed: %v", rel, f.Unread())
	case len(s.Under(rel)) > 0:
		return nil, notFound(rel+" is a folder, not a file", firstPaths(s.Under(rel), func(*File) bool { return true }))
	case s.Exists(rel):
		return nil, protocol.Refuse(protocol.NotFound, "%s is not part of the project: it is ignored, or belongs to a nested repository, which can be named as workspace", rel)
	}
	base := path.Base(rel)
	return nil, notFound(fmt.Sprintf("there is no file %.200q", given), firstPaths(s.Files(), func(f *File) bool {
		return strings.EqualFold(path.Base(f.Path), base)
	}))
}

// HasFolder reports whether any file lies under a clean relative path.
func (s *Snapshot) HasFolder(dir string) bool { return len(s.Under(dir)) > 0 }

func firstPaths(files []*File, keep func(*File) bool) []string {
	var paths []string
	for _, f := range files {
		if len(paths) < maxCandidates && keep(f) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}
