package python

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/python/ir"
)

// A lookup asks where a module is. Its Name is a module in its Folder, or "" for the folder
// itself. In a Search it is a dotted name as a file there would import it, and with a File
// it is a name in that module.
type lookup = infer.Lookup

type locationKind uint8

const (
	absent        locationKind = iota // not in the checkout
	plain                             // a module in a file
	regular                           // a folder with an __init__ file
	namespace                         // a folder without one
	ambiguousRoot                     // in several projects, none nearer than another
)

// A location is the file or the folder that an import names.
type location struct {
	kind    locationKind
	file    *lang.File
	surface uint64 // of file's IR
	// name is what file calls the export that an [infer.Origin] asked about.
	name string
	// guessed says that nothing shows the location to be on the importer's path.
	guessed bool
	// stubbed says that a .pyi file stands beside file, and may declare more.
	stubbed bool
	// inside is the lookup that leads to a package's modules.
	inside lookup
}

// Fingerprint implements [infer.LookupResult].
func (p location) Fingerprint() uint64 {
	seed := p.surface + uint64(p.kind)<<1
	if p.guessed {
		seed++
	}
	if p.stubbed {
		seed = ^seed
	}
	if p.file == nil {
		return seed
	}
	return xxh3.HashStringSeed(p.file.Path, xxh3.HashStringSeed(p.name, seed))
}

// child returns the lookup for a module of the package at p.
func (p location) child(name string) lookup {
	q := p.inside
	if q.Search {
		name = q.Name + "." + name
	}
	q.Name = name
	return q
}

// A locator finds modules in a tree, knowing nothing of sys.path but the layout.
type locator struct {
	tree      lang.Tree
	locations infer.Memo[lookup, location]
	paths     infer.Memo[string, []string] // by folder
	ownName   infer.Memo[string, bool]
	sources   func() sourceRoots

	wildcards infer.Wildcards
	origins   infer.Origins
}

func newLocator(tree lang.Tree) *locator {
	l := &locator{tree: tree}
	l.sources = sync.OnceValue(l.survey)
	l.wildcards.Parts, l.origins.Next = l.scopeParts, l.nextExport
	return l
}

func (l *locator) find(q lookup) location {
	return l.locations.Get(q, func(q lookup) location {
		if q.Search {
			return l.search(q)
		}
		if q.File != "" {
			return l.export(l.tree.File(q.Folder+q.File), q.Name)
		}
		return l.probe(q.Folder + q.Name)
	})
}

func (l *locator) source(stem string) *lang.File {
	for _, extension := range [...]string{".py", ".pyi"} {
		if f := l.tree.File(stem + extension); f != nil && f.Facts != nil {
			return f
		}
	}
	return nil
}

func (l *locator) isPackage(folder string) bool { return l.source(folder+"__init__") != nil }

// probe returns the module at a path without its extension, or at a folder.
func (l *locator) probe(stem string) location {
	folder := stem
	if stem != "" && !strings.HasSuffix(stem, "/") {
		folder += "/"
	}
	p := location{kind: regular, file: l.source(folder + "__init__"), inside: lookup{Folder: folder}}
	if p.file == nil && folder != stem {
		if f := l.source(stem); f != nil {
			p = location{kind: plain, file: f}
		}
	}
	if p.file != nil {
		p.surface, p.stubbed = ir.Open(p.file.Facts.Private).Surface, l.tree.File(p.file.Path+"i") != nil
		return p
	}
	files := l.tree.Files()
	i := sort.Search(len(files), func(i int) bool { return files[i].Path >= folder })
	if i < len(files) && strings.HasPrefix(files[i].Path, folder) {
		return location{kind: namespace, inside: p.inside}
	}
	return location{}
}

// search finds the module of an absolute import. It tries the folders that the importer's own
// position puts on the path, and then the checkout's other projects.
func (l *locator) search(q lookup) location {
	top, _, dotted := strings.Cut(q.Name, ".")
	stem := strings.ReplaceAll(q.Name, ".", "/")
	standard := isStandard(top)
	var portion location
	try := func(root string) (location, bool) {
		p := l.find(lookup{Folder: root, Name: stem})
		if p.kind == namespace && !standard {
			portion = location{kind: namespace, inside: q}
		}
		return p, p.file != nil
	}
	for _, root := range l.paths.Get(q.Folder, l.importPath) {
		if standard && l.withinPackage(root) {
			continue
		}
		if p, ok := try(root); ok {
			return p
		}
	}
	if standard {
		return location{}
	}
	if !dotted && l.isPackage("") && l.ownName.Get(top, l.namesRoot) {
		return l.find(lookup{})
	}
	roots := l.sources()
	if p := nearest(q.Folder, roots.projects, try); p.kind != absent {
		return p
	}
	if portion.kind != absent {
		return portion
	}
	p := nearest(q.Folder, roots.holders[top], try)
	p.guessed = p.kind != absent
	return p
}

// nearest returns the match in the root that shares most of its path with folder.
func nearest(folder string, roots []string, try func(root string) (location, bool)) location {
	var best location
	longest := -1
	for _, root := range roots {
		p, ok := try(root)
		if !ok {
			continue
		}
		shared := root
		for !strings.HasPrefix(folder, shared) {
			shared = infer.Parent(shared)
		}
		if len(shared) > longest {
			best, longest = p, len(shared)
		} else if len(shared) == longest {
			best = location{kind: ambiguousRoot}
		}
	}
	return best
}

// importPath returns where code in folder finds top-level modules, nearest first:
// each folder above it that is no package, and its src. The checkout's root counts
// even if it has an __init__ file, for those are often strays.
func (l *locator) importPath(folder string) []string {
	var roots []string
	for ; ; folder = infer.Parent(folder) {
		if folder == "" || !l.isPackage(folder) {
			roots = append(roots, folder)
			if l.find(lookup{Folder: folder, Name: "src"}).kind != absent {
				roots = append(roots, folder+"src/")
			}
		}
		if folder == "" {
			return roots
		}
	}
}

func (l *locator) withinPackage(folder string) bool {
	for !l.isPackage(folder) {
		if folder == "" {
			return false
		}
		folder = infer.Parent(folder)
	}
	return true
}

// sourceRoots are the folders from which one project may import another.
type sourceRoots struct {
	projects []string            // those that a project file or the name src marks
	holders  map[string][]string // by name, the others that hold a top-level package
}

func marksProject(file string) bool {
	return file == "pyproject.toml" || file == "setup.cfg" || file == "setup.py"
}

func (l *locator) survey() sourceRoots {
	found := sourceRoots{holders: map[string][]string{}}
	var last string
	for _, f := range l.tree.Files() {
		folder := infer.Parent(f.Path)
		switch name := f.Path[len(folder):]; {
		case marksProject(name) && !l.isPackage(folder):
			found.projects = append(found.projects, folder)
		case strings.HasPrefix(name, "__init__.") && folder != "" && !l.withinPackage(infer.Parent(folder)):
			holder := infer.Parent(folder)
			top := folder[len(holder) : len(folder)-1]
			if !slices.Contains(found.holders[top], holder) {
				found.holders[top] = append(found.holders[top], holder)
			}
		}
		if i := strings.Index(folder, "/src/"); i >= 0 && folder[:i+5] != last {
			if last = folder[:i+5]; !l.withinPackage(last) {
				found.projects = append(found.projects, last)
			}
		}
	}
	slices.Sort(found.projects)
	found.projects = slices.Compact(found.projects)
	return found
}

// namesRoot reports whether name is what a checkout that is itself a package is
// imported as. The folder's name is no guide, since a worktree has another. The
// evidence is whether most imports of that name fit the checkout.
func (l *locator) namesRoot(name string) bool {
	const enough = 32
	votes, files := 0, l.tree.Mentioning(name)
	for _, f := range files[:min(len(files), enough)] {
		s := ir.Open(f.Facts.Private)
		for site := range s.Imports() {
			module, member := site.Node, ""
			if s.Op(module) == ir.From {
				module, member = s.Kid(module, 0), s.Text(module)
			}
			top, rest, _ := strings.Cut(s.Text(module), ".")
			if top != name || rest == "" && member == "" {
				continue
			}
			if p := l.probe(strings.ReplaceAll(rest, ".", "/")); p.kind != absent && l.offers(p, member, f) {
				votes++
			} else {
				votes--
			}
		}
	}
	return votes > 0
}

// offers reports whether importer could take member from the module at p.
func (l *locator) offers(p location, member string, importer *lang.File) bool {
	if member == "" || p.kind != plain && l.find(p.child(member)).kind != absent {
		return true
	}
	if p.file == nil || p.file.Path == importer.Path {
		return false
	}
	s := ir.Open(p.file.Facts.Private)
	_, ok := s.Lookup(s.Kid(ir.Root, ir.FileTable), member)
	return ok
}
