package graph

import (
	"context"
	"slices"

	"github.com/roost/roost/state/code/graph/view"
	"github.com/roost/roost/state/code/lang"
)

// LinksOf returns the links of each of some files of code, which it resolves together.
func (s *Snapshot) LinksOf(ctx context.Context, files []*File) ([]*lang.Links, error) {
	all := make([]*lang.Links, len(files))
	for t := range s.Trees() {
		var own []*lang.File
		var asked []int
		for i, f := range files {
			if s.TreeOf(f) == t {
				own, asked = append(own, &f.File), append(asked, i)
			}
		}
		links, err := t.Links(ctx, own)
		if err != nil {
			return nil, err
		}
		for i := range own {
			all[asked[i]] = links[i]
		}
	}
	return all, nil
}

// Problems returns, for each of some files of code, all that its language has to say
// against it, of any proof, in the order of the file.
func (s *Snapshot) Problems(ctx context.Context, files []*File) ([][]lang.Problem, error) {
	links, err := s.LinksOf(ctx, files)
	if err != nil {
		return nil, err
	}
	problems := make([][]lang.Problem, len(files))
	for i, f := range files {
		ofLayout := view.Ask(s.TreeOf(f), f, func(r lang.Resolver) []lang.Problem {
			if layout, ok := r.(lang.Layout); ok {
				return layout.LayoutProblems(&f.File)
			}
			return nil
		})
		problems[i] = lang.SortProblems(slices.Concat(f.Facts.Problems, links[i].Problems, ofLayout))
	}
	return problems, nil
}

// HasLayout reports whether a file's language has rules on how files and packages are put together.
func (s *Snapshot) HasLayout(f *File) bool {
	return view.Ask(s.TreeOf(f), f, func(r lang.Resolver) bool {
		_, has := r.(lang.Layout)
		return has
	})
}

// Naming returns the names by which a definition may be used, and the files of its language that have one.
func (s *Snapshot) Naming(of Symbol) (files []*File, names []string) {
	t := s.TreeOf(of.File)
	positions, names := filesAndSpellings(t, of)
	for _, position := range positions {
		files = append(files, t.Entries()[position])
	}
	return files, names
}
