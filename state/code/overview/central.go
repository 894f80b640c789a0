package overview

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
)

const (
	// perFile keeps one file from filling the list of central definitions.
	perFile = 2
	// Only the definitions of the most imported files are weighed. Each is looked for in all
	// the files, so mostPairs bounds the product of the two counts.
	mostPairs = 5000 * 5000
)

// A ranked definition has the weight of the files that seem to use it.
type ranked struct {
	graph.Symbol
	weight int
}

// rankCentral returns the top-level types and functions that other files use, the most
// used first. A file counts if it can see the definition's module and has its name.
func rankCentral(ctx context.Context, s *graph.Snapshot, files []*graph.File) ([]ranked, error) {
	moduleSize := map[string]int{}
	for _, f := range files {
		moduleSize[s.Module(f)]++
	}
	files = mostImported(s, files)
	byFile := make([][]ranked, len(files))
	err := graph.Parallel(ctx, len(files), func() func(int) error {
		var last *graph.File
		var importers map[*graph.File]bool
		return func(i int) error {
			f := files[i]
			if last == nil || !s.SameModule(last, f.Path) {
				last, importers = f, importersOf(s, f)
			}
			// No other file can see into most of those of a large C project.
			if seen := len(importers) > 0 || moduleSize[s.Module(f)] > 1 || isAutoloaded(f); seen && !s.Foreign(f) {
				byFile[i] = rankFile(s, f, importers)
			}
			return nil
		}
	})
	all := slices.Concat(byFile...)
	slices.SortStableFunc(all, func(a, b ranked) int { return b.weight - a.weight })
	return all, err
}

// isAutoloaded holds for Ruby, where a file uses another's class without requiring it.
func isAutoloaded(f *graph.File) bool { return strings.HasSuffix(f.Path, ".rb") }

// mostImported returns as many of files as mostPairs allows, in their order.
func mostImported(s *graph.Snapshot, files []*graph.File) []*graph.File {
	if len(files)*len(files) <= mostPairs {
		return files
	}
	order, imports := make([]int, len(files)), make([]int, len(files))
	for i, f := range files {
		order[i], imports[i] = i, s.Imported(f)
	}
	slices.SortStableFunc(order, func(a, b int) int { return imports[b] - imports[a] })
	var kept []*graph.File
	for _, i := range slices.Sorted(slices.Values(order[:mostPairs/len(files)])) {
		kept = append(kept, files[i])
	}
	return kept
}

func rankFile(s *graph.Snapshot, f *graph.File, importers map[*graph.File]bool) []ranked {
	// Use from another module says more than use by a neighbour.
	const byImporter, byNeighbour = 4, 1
	var found []ranked
	dir, _ := path.Split(f.Path)
	for i, def := range f.Facts.Defs {
		if def.Qualified != def.Name || def.Kind != lang.Function && !def.Kind.IsType() || def.Name == "init" || def.Name == "main" {
			continue
		}
		if def.Name == path.Base(dir) { // most who have that name mean the package
			continue
		}
		r := ranked{Symbol: graph.Symbol{File: f, Def: &f.Facts.Defs[i]}}
		for _, user := range s.Mentioning(f.Path, def.Name) {
			switch {
			case user == f || user.Secondary():
			case importers[user], def.Kind.IsType() && isAutoloaded(f) && isAutoloaded(user):
				r.weight += byImporter
			case strings.HasPrefix(user.Path, dir) && s.SameModule(user, f.Path):
				r.weight += byNeighbour
			}
		}
		if r.weight > 0 {
			// The files with a name like Close are shared among all that are called so.
			r.weight = r.weight * 100 / max(1, len(slices.Collect(s.Defining(def.Name))))
			found = append(found, r)
		}
	}
	return found
}

// importersOf returns the files that import f's module, directly or through the file
// that stands for a folder, as __init__.py does.
func importersOf(s *graph.Snapshot, f *graph.File) map[*graph.File]bool {
	importers := map[*graph.File]bool{}
	for _, site := range s.Importers(f) {
		importers[site.File] = true
		dir := path.Dir(site.File.Path)
		if strings.HasPrefix(f.Path, dir+"/") && s.Qualifier(site.File) == strings.ReplaceAll(dir, "/", ".") {
			for _, further := range s.Importers(site.File) {
				importers[further.File] = true
			}
		}
	}
	return importers
}

func describeCentral(s *graph.Snapshot, central []ranked) ([]protocol.Hit, error) {
	hits := []protocol.Hit{}
	shown := map[*graph.File]int{}
	for _, r := range central {
		if shown[r.File]++; shown[r.File] > perFile || len(hits) == maxCentral {
			continue
		}
		hit, err := s.Hit(r.File, int(r.Def.At))
		if err != nil {
			return nil, err
		}
		hits = append(hits, hit)
	}
	return hits, nil
}
