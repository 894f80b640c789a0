package graph

import (
	"context"
	"slices"

	"github.com/roost/roost/state/code/lang"
)

// Problems returns, for each of some files of code, all that its language has to say
// against it, of any proof, in the order of the file.
func (s *Snapshot) Problems(ctx context.Context, files []*File) ([][]lang.Problem, error) {
	problems := make([][]lang.Problem, len(files))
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
		for i, f := range own {
			problems[asked[i]] = lang.SortProblems(slices.Concat(f.Facts.Problems, links[i].Problems))
		}
	}
	return problems, nil
}
