package graph

import (
	"fmt"
	"path"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// importersOf gathers the imports of the module that holds a symbol.
func (w *walk) importersOf(of Symbol) {
	module := w.Module(of.File)
	if w.imported[module] {
		return
	}
	if w.imported == nil {
		w.imported = map[string]bool{}
	}
	w.imported[module] = true
	for _, site := range w.Importers()[module] {
		w.Edges = append(w.Edges, Edge{Position: site, Of: of})
	}
}

// Module returns the folder or file that an import of a source file names.
func (s *Snapshot) Module(f *File) string { return s.TreeOf(f).Module(f) }

// Qualifier returns the name of a source file's package or module.
func (s *Snapshot) Qualifier(f *File) string {
	return s.TreeOf(f).Qualifier(f)
}

// SameModule reports whether a file at other would be in the module of source file f.
func (s *Snapshot) SameModule(f *File, other string) bool {
	return path.Ext(other) == path.Ext(f.Path) && view.Ask(s.TreeOf(f), f, func(r lang.Resolver) bool {
		return r.Module(&f.File) == r.Module(&lang.File{Path: other})
	})
}

// Importers returns the imports of a source file's module. The caller must not
// change them.
func (s *Snapshot) Importers(f *File) []Position {
	t := s.TreeOf(f)
	return t.Importers()[t.Module(f)]
}

// Imported counts the imports of a file's module.
func (s *Snapshot) Imported(f *File) int {
	if f.Facts == nil {
		return 0
	}
	return len(s.Importers(f))
}

// FindModule is [Snapshot.Find] for importers, which also takes a package or module
// by its folder or by the name that imports use. It returns one of its files.
func (s *Snapshot) FindModule(name string) (Symbol, error) {
	folder := strings.TrimSuffix(strings.TrimPrefix(name, "./"), "/")
	var exact, tails []*File
	seen := map[string]bool{}
	for t := range s.Trees() {
		for _, f := range t.Entries() {
			if f.Facts == nil {
				continue
			}
			module := t.Module(f)
			qualifier := t.Qualifier(f)
			end, whole := endsWith(qualifier, name)
			// A file that is named as its folder stands for it, as __init__.py does.
			isFolder := path.Dir(f.Path) == folder && lastName(qualifier) == path.Base(folder)
			switch {
			case seen[module]:
			case module == folder || whole || isFolder:
				exact, seen[module] = append(exact, f), true
			case end:
				tails, seen[module] = append(tails, f), true
			}
		}
	}
	if len(exact) == 0 {
		symbol, err := s.Find(name)
		if err != nil && len(tails) == 0 && protocol.AsRefusal(err).Code == protocol.NotFound {
			err = notFound(fmt.Sprintf("%.200q is no file, package or definition of this checkout; the imports of a dependency are found by a text search", name), protocol.AsRefusal(err).Candidates)
		}
		if err == nil || len(tails) == 0 {
			return symbol, err
		}
		exact = tails
	}
	if len(exact) > 1 {
		paths := firstPaths(exact, func(*File) bool { return true })
		return Symbol{}, ambiguous(name, paths, "\n"+strings.Join(paths, "\n"), len(exact))
	}
	return Symbol{File: exact[0]}, nil
}
