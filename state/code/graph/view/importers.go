package view

import (
	"context"

	"github.com/roost/roost/state/code/graph/schedule"
	"github.com/roost/roost/state/code/lang"
)

// A Position is an offset in a file.
type Position struct {
	File *File
	At   int
}

// findImporters returns the import sites of each module of the tree.
func (t *Tree) findImporters() map[string][]Position {
	imports := make([][]lang.Import, len(t.files))
	_ = schedule.Each(context.Background(), len(imports), func(i int) error { // which fails only if this does
		if t.files[i].Facts != nil {
			imports[i] = Ask(t, t.entries[i], func(r lang.Resolver) []lang.Import { return r.Imports(t.files[i]) })
		}
		return nil
	})
	sites := map[string][]Position{}
	for i, f := range t.entries {
		for _, imported := range imports[i] {
			sites[imported.Module] = append(sites[imported.Module], Position{f, int(imported.At)})
		}
	}
	return sites
}
