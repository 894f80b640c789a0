package graph

import (
	"context"

	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// RunsOnLoad reports whether loading a file executes one of its sites.
func (s *Snapshot) RunsOnLoad(f *File, site lang.Site) bool {
	runtime := s.runtime(f)
	return runtime != nil && runtime.RunsOnLoad(f.Holder(int(site.At)).Lang(), site)
}

// Exposed is that of [lang.Exposing], for the files of one module. It is nil in other languages.
func (s *Snapshot) Exposed(ctx context.Context, module []*File) (exposed [][]lang.Uses, err error) {
	t := s.TreeOf(module[0])
	if _, ok := t.Resolver().(lang.Exposing); !ok {
		return nil, nil
	}
	files := make([]*lang.File, len(module))
	for i, f := range module {
		files[i] = &f.File
	}
	err = view.Ask(t, module[0], func(r lang.Resolver) (err error) {
		exposed, err = r.(lang.Exposing).Exposed(ctx, files)
		return err
	})
	return exposed, err
}

// EntryFiles is that of [lang.Exporting], for the package that has f and a manifest in folder.
func (s *Snapshot) EntryFiles(f *File, folder string) (files []*File, complete bool) {
	t := s.TreeOf(f)
	complete = view.Ask(t, f, func(r lang.Resolver) bool {
		exporting, ok := r.(lang.Exporting)
		if !ok {
			return false
		}
		entries, complete := exporting.EntryFiles(folder)
		for _, entry := range entries {
			files = append(files, t.Lookup(entry))
		}
		return complete
	})
	return files, complete
}
