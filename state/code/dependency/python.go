package dependency

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/registry"
)

// A virtualEnvironment is a folder of any name that has pyvenv.cfg, beside the code or above it in the checkout.
type virtualEnvironment struct{}

func (virtualEnvironment) locate(s *graph.Snapshot, from *graph.File, _ *installed, name string) []*installed {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '/' })
	for folder := filepath.Join(s.Root(), path.Dir(from.Path)); len(parts) > 0 && registry.Within(folder, s.Root()); folder = filepath.Dir(folder) {
		entries, _ := os.ReadDir(folder) // one that cannot be read has no environment
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				continue
			}
			if p := inEnvironment(filepath.Join(folder, entry.Name()), parts); p != nil {
				return []*installed{p}
			}
		}
	}
	return nil
}

// inEnvironment returns the package or the module that a name starts with, or nil. A namespace
// is shared by several distributions, so the package is then the folder within it.
func inEnvironment(environment string, parts []string) *installed {
	if _, err := os.Stat(filepath.Join(environment, "pyvenv.cfg")); err != nil {
		return nil
	}
	root, err := os.OpenRoot(environment)
	if err != nil {
		return nil
	}
	defer root.Close()
	sites, _ := fs.Glob(root.FS(), "lib/*/site-packages") // the pattern is valid
	for _, site := range sites {
		for n := 1; n <= len(parts); n++ {
			stem := path.Join(parts[:n]...)
			for _, marker := range []string{"/__init__.py", "/__init__.pyi", ".py", ".pyi"} {
				if _, err := root.Stat(path.Join(site, stem+marker)); err != nil {
					continue
				}
				p := &installed{
					spelt: strings.Join(parts[:n], "."), root: filepath.Join(environment, site), top: stem,
					choose: func(paths []string) []string { return withSuffix(paths, ".py", ".pyi") },
				}
				if marker[0] == '.' {
					p.top += marker
				}
				p.Package = distribution(root, site, stem+marker)
				p.Folder = filepath.Join(p.root, path.Dir(stem+marker))
				return p
			}
		}
	}
	return nil
}

// distribution returns the name and the version of the one whose record has a file.
func distribution(environment *os.Root, site, file string) protocol.Package {
	records, _ := fs.Glob(environment.FS(), site+"/*.dist-info/RECORD")
	for _, record := range records {
		if info, err := environment.Lstat(record); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if text, _ := environment.ReadFile(record); bytes.HasPrefix(text, []byte(file+",")) || bytes.Contains(text, []byte("\n"+file+",")) {
			name, version, _ := strings.Cut(strings.TrimSuffix(path.Base(path.Dir(record)), ".dist-info"), "-")
			return protocol.Package{Name: name, Version: version}
		}
	}
	return protocol.Package{Name: firstPart(file)}
}

func (virtualEnvironment) uses(p *installed, name string) (string, []string) {
	return "__use__.py", []string{"import " + p.spelt + "\n" + name}
}
