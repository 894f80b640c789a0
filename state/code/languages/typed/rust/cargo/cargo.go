// Package cargo reads the packages of a checkout from their manifests, as Cargo does:
// which crates each has, and which other packages of the checkout it depends on.
//
// What [Read] returns is immutable.
package cargo

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/roost/roost/state/code/lang"
)

// Manifest is the name of the file that describes a package or a workspace.
const Manifest = "Cargo.toml"

// A Package is one manifest's.
type Package struct {
	Folder string
	// Edition2015 says that the path of a use starts at the root of its crate.
	Edition2015 bool
	// Crates start with Library, if there is one.
	Crates  []*Crate
	Library *Crate
	// Dependencies are by the name that code knows them by. One outside the checkout is nil.
	Dependencies map[string]*Package
}

// A Crate is one target of a package.
type Crate struct {
	// Kind is lib, bin, test, example or bench, as Cargo's options have it, or else "".
	Kind, Name string
	Root       *lang.File
}

type manifest struct {
	Package *struct {
		Name    string
		Edition any // a year, or a table that defers to the workspace
		Build   any // a path, or false
	}
	Workspace                 *needs
	Lib                       target
	Bin, Test, Example, Bench []target
	needs
	Target map[string]needs
	Patch  map[string]map[string]any
}

type target struct{ Name, Path string }

type needs struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

// Read returns the packages of a tree by their folders. A manifest that is not valid
// TOML, as while it is being edited, gives a package with Cargo's usual layout.
func Read(tree lang.Tree) map[string]*Package {
	manifests, sources := map[string]*manifest{}, map[string][]*lang.File{}
	for _, f := range tree.Files() {
		folder := path.Dir(f.Path)
		switch {
		case path.Base(f.Path) == Manifest:
			text, _ := tree.Read(f) // never fails for configuration
			m := &manifest{}
			if toml.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), m) != nil {
				m = &manifest{}
			}
			manifests[folder] = m
		case path.Base(f.Path) == "main.rs":
			sources[path.Dir(folder)] = append(sources[path.Dir(folder)], f)
			fallthrough
		default:
			sources[folder] = append(sources[folder], f)
		}
	}
	packages, mounted := map[string]*Package{}, map[string]*Package{} // by folder, and by name
	for folder, m := range manifests {
		if m.Package != nil || m.Workspace == nil {
			packages[folder] = m.describe(folder, tree, sources)
		}
		if m.Package != nil && lang.IsMounted(folder) {
			mounted[m.Package.Name] = packages[folder]
		}
	}
	for folder, p := range packages {
		root := folder
		for root != "." && (manifests[root] == nil || manifests[root].Workspace == nil) {
			root = path.Dir(root)
		}
		if manifests[root] == nil || manifests[root].Workspace == nil {
			root = folder
		}
		p.depend(manifests[folder], root, manifests[root], packages, mounted)
	}
	return packages
}

// describe returns a package without its dependencies. sources has, for each folder, the
// files that would be crates there: name.rs and name/main.rs.
func (m *manifest) describe(folder string, tree lang.Tree, sources map[string][]*lang.File) *Package {
	p, name, build := &Package{Folder: folder}, path.Base(folder), "build.rs"
	if m.Package != nil {
		script, _ := m.Package.Build.(string)
		name, build = m.Package.Name, cmp.Or(script, build)
		p.Edition2015 = m.Package.Edition == nil || m.Package.Edition == "2015"
	}
	add := func(kind, name, file string) {
		if f := tree.File(path.Join(folder, file)); f != nil && f.Facts != nil {
			p.Crates = append(p.Crates, &Crate{kind, name, f})
		}
	}
	if add("lib", cmp.Or(m.Lib.Name, Identifier(name)), cmp.Or(m.Lib.Path, "src/lib.rs")); len(p.Crates) > 0 {
		p.Library = p.Crates[0]
	}
	for _, sort := range []struct {
		kind, folder string
		listed       []target
	}{{"bin", "src/bin", m.Bin}, {"test", "tests", m.Test}, {"example", "examples", m.Example}, {"bench", "benches", m.Bench}} {
		for _, t := range sort.listed {
			add(sort.kind, t.Name, t.Path)
		}
		usual := path.Join(folder, sort.folder)
		for _, f := range sources[usual] {
			file := f.Path[len(usual)+1:]
			add(sort.kind, strings.TrimSuffix(strings.TrimSuffix(file, "/main.rs"), ".rs"), path.Join(sort.folder, file))
		}
	}
	add("bin", name, "src/main.rs")
	add("", "build", build)
	return p
}

// depend gives p its dependencies. The root of its workspace is in a folder, and has a manifest.
func (p *Package) depend(m *manifest, root string, workspace *manifest, packages, mounted map[string]*Package) {
	p.Dependencies = map[string]*Package{}
	tables := []map[string]any{m.Dependencies, m.Dev, m.Build}
	for _, platform := range slices.Sorted(maps.Keys(m.Target)) {
		tables = append(tables, m.Target[platform].Dependencies, m.Target[platform].Dev, m.Target[platform].Build)
	}
	for _, table := range tables {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			entry, _ := table[key].(map[string]any)
			base := p.Folder
			if entry["workspace"] == true && workspace.Workspace != nil {
				entry, _ = workspace.Workspace.Dependencies[key].(map[string]any)
				base = root
			}
			original, renamed := entry["package"].(string)
			if entry["path"] == nil {
				entry, _ = workspace.Patch["crates-io"][cmp.Or(original, key)].(map[string]any)
				base = root
			}
			var other *Package
			if folder, ok := entry["path"].(string); ok {
				other = packages[path.Join(base, folder)]
			}
			if library := mounted[cmp.Or(original, key)]; other == nil {
				other = library
			}
			name := Identifier(key)
			if other != nil && other.Library != nil && !renamed {
				name = other.Library.Name
			}
			p.Dependencies[name] = cmp.Or(p.Dependencies[name], other)
		}
	}
}

// Identifier returns the name of a package or a target as code writes it.
func Identifier(name string) string { return strings.ReplaceAll(name, "-", "_") }
