package rust

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/typed/ir"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/typed/rust/cargo"
	"github.com/roost/roost/state/code/languages/typed/rust/lower"
)

// modules are the files of one tree, each in its place in a crate. They are immutable.
type modules struct {
	tree     lang.Tree
	packages map[string]*cargo.Package
	byPath   map[string]*module
}

// A module is a file. One that several crates include belongs to the first.
type module struct {
	file  *lang.File
	pkg   *cargo.Package
	crate *cargo.Crate
	// parent declares it by a name, within some inline modules.
	parent *module
	inline []string
	name   string
	// folder is where the files of its own modules are.
	folder string
}

func readModules(tree lang.Tree) *modules {
	m := &modules{tree: tree, packages: cargo.Read(tree), byPath: map[string]*module{}}
	for _, folder := range slices.Sorted(maps.Keys(m.packages)) {
		for _, crate := range m.packages[folder].Crates {
			m.add(&module{file: crate.Root, pkg: m.packages[folder], crate: crate, folder: path.Dir(crate.Root.Path)})
		}
	}
	strays := slices.DeleteFunc(slices.Clone(tree.Files()), func(f *lang.File) bool { return f.Facts == nil || m.byPath[f.Path] != nil })
	rank := func(f *lang.File) int { // what may declare a file comes before it
		return 4*strings.Count(f.Path, "/") - slices.Index([]string{"mod.rs", "main.rs", "lib.rs"}, path.Base(f.Path))
	}
	slices.SortStableFunc(strays, func(a, b *lang.File) int { return rank(a) - rank(b) })
	for _, f := range strays {
		m.add(m.adoptOrphan(f))
	}
	return m
}

// add places a module, and those that it declares.
func (m *modules) add(first *module) {
	for queue := []*module{first}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		if m.byPath[parent.file.Path] != nil {
			continue
		}
		m.byPath[parent.file.Path] = parent
		outline := compact.Open(parent.file.Facts.Private)
		for site := range outline.Imports() {
			if d, ok := lower.ParseMod(outline.Text(site.Node)); ok && outline.Op(site.Node) == ir.File {
				if child := m.declared(parent, d); child != nil {
					queue = append(queue, child)
				}
			}
		}
	}
}

// declared returns the module that a mod item of parent loads, or nil.
func (m *modules) declared(parent *module, d lower.Mod) *module {
	folder := path.Join(parent.folder, path.Join(d.Folders...))
	child := &module{pkg: parent.pkg, crate: parent.crate, parent: parent, inline: d.Inline, name: d.Name, folder: path.Join(folder, d.Name)}
	if d.Path == "" {
		child.file = cmp.Or(m.tree.File(child.folder+".rs"), m.tree.File(child.folder+"/mod.rs"))
	} else {
		if len(d.Inline) == 0 {
			folder = path.Dir(parent.file.Path)
		}
		child.file, child.folder = m.tree.File(path.Join(folder, d.Path)), path.Dir(path.Join(folder, d.Path))
	}
	if child.file == nil || child.file.Facts == nil {
		return nil
	}
	return child
}

// adoptOrphan places a file that no crate was seen to declare, as when a macro does: under the
// module that has its folder, or else as a crate of its own.
func (m *modules) adoptOrphan(f *lang.File) *module {
	own := strings.TrimSuffix(strings.TrimSuffix(f.Path, "/mod.rs"), ".rs")
	if name, above := path.Base(own), path.Dir(own); name != "main" && name != "lib" {
		for _, file := range []string{above + ".rs", path.Join(above, "mod.rs"), path.Join(above, "lib.rs"), path.Join(above, "main.rs")} {
			if parent := m.byPath[file]; parent != nil {
				return &module{file: f, pkg: parent.pkg, crate: parent.crate, parent: parent, name: name, folder: own}
			}
		}
	}
	folder := path.Dir(f.Path)
	for folder != "." && m.packages[folder] == nil {
		folder = path.Dir(folder)
	}
	crate := &cargo.Crate{Name: path.Base(own), Root: f}
	return &module{file: f, pkg: cmp.Or(m.packages[folder], &cargo.Package{}), crate: crate, folder: path.Dir(f.Path)}
}

// path returns the names that lead to the module from the root of its crate.
func (m *module) path() []string {
	var names []string
	for ; m.parent != nil; m = m.parent {
		names = slices.Concat(m.inline, []string{m.name}, names)
	}
	return names
}

// Qualifier implements [typed.Locator].
func (m *modules) Qualifier(f *lang.File) string {
	own := m.byPath[f.Path]
	if own == nil {
		return ""
	}
	return strings.Join(append([]string{cargo.Identifier(own.crate.Name)}, own.path()...), ".")
}
