package dependency

import (
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
)

// goModules are GOROOT and the module cache. A package is one folder, and declares all its names itself.
type goModules struct{}

func (goModules) locate(s *graph.Snapshot, from *graph.File, _ *installed, name string) (found []*installed) {
	file := name[:strings.IndexAny(name+"#", "#:")]
	importPaths := cuts(name, strings.LastIndexByte(name, '/')+1)
	if path.Ext(file) == ".go" {
		importPaths = []string{path.Dir(file)}
	}
	for _, importPath := range importPaths {
		if folder, version := s.Installed(from, importPath); folder != "" {
			found = append(found, &installed{
				Package: protocol.Package{Name: importPath, Version: version, Folder: folder},
				spelt:   importPath, root: folder, prefix: importPath, top: ".", flat: true,
				choose: func(paths []string) []string {
					return slices.DeleteFunc(withSuffix(paths, ".go"), func(path string) bool { return strings.HasSuffix(path, "_test.go") })
				},
			})
		}
	}
	return found
}

func (goModules) uses(*installed, string) (string, []string) { return "", nil }
