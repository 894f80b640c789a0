// Package locate finds the files that module specifiers and global names mean, by the
// rules of tsc and Node and from the checkout alone, with the declarations in its node_modules. What a package would have built
// is looked for among its sources.
//
// Each answer is a pure function of the tree and its [Installation]. A [Locator] and [Documents] are safe for
// concurrent use.
package locate

import (
	"path"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/languages/infer/typescript/ir"
)

// A Resolution is where a module, a global name or an export is.
type Resolution struct {
	// Files are a module's source and then its declaration file, or all the files that
	// declare a global name, or the one that declares an export.
	Files []*lang.File
	// Name is what that file calls the export. With no file, it is the specifier of a module
	// outside the checkout that may have it.
	Name string
	// Foreign says that a module without files is a library's, and is not merely missing.
	Foreign bool
	// Guessed says that nothing shows the files to be within the importer's reach.
	Guessed bool

	fingerprint uint64
}

// Fingerprint implements [infer.LookupResult].
func (p *Resolution) Fingerprint() uint64 { return p.fingerprint }

// A Locator finds modules, globals and exports in one tree.
type Locator struct {
	tree      lang.Tree
	documents *Documents
	// installation is nil for a tree that is not on disk.
	installation *Installation
	found        infer.Memo[infer.Lookup, *Resolution]
	projects     infer.Memo[string, []project] // by folder
	packages     func() map[string][]string    // folders, by name
	nuxt         infer.Memo[string, []string]  // by folder
	auto         infer.Memo[autoScope, autoImports]
	wildcards    infer.Wildcards
	origins      infer.Origins
}

// New returns the locator of a tree. It does no work until it is asked.
func New(tree lang.Tree, documents *Documents, installation *Installation) *Locator {
	l := &Locator{tree: tree, documents: documents, installation: installation}
	l.packages = sync.OnceValue(l.surveyPackages)
	l.wildcards.Parts, l.origins.Next = l.scopeParts, l.nextExport
	return l
}

// Module returns the lookup of what a specifier means in the file at a path.
func Module(importer, specifier string) infer.Lookup {
	return infer.Lookup{Folder: infer.Parent(importer), Name: specifier}
}

// Global returns the lookup of who declares a global name.
func Global(name string) infer.Lookup { return infer.Lookup{Name: name, Search: true} }

// Find returns the result of a lookup, which it computes once.
func (l *Locator) Find(q infer.Lookup) *Resolution {
	if in := l.installation; in != nil && in.locator != l && IsInstalled(q.Folder) {
		return in.locator.Find(q)
	}
	return l.found.Get(q, func(q infer.Lookup) *Resolution {
		var p Resolution
		switch name, isAuto := strings.CutPrefix(q.Name, autoImportMark); {
		case q.Search && strings.HasPrefix(q.Name, installedMark):
			p.Files = l.installed(q.Folder, q.Name[len(installedMark):])
		case q.Search && isAuto:
			p = l.autoImport(q.Folder, name)
		case q.Search:
			p.Files = l.tree.Mentioning(ir.DeclaresGlobal(q.Name))
		case q.File == "":
			p = l.module(q.Folder, q.Name)
		default:
			if f := l.tree.File(q.Folder + q.File); f != nil && f.Facts != nil {
				p = l.export(f, q.Name)
			}
		}
		if p.fingerprint = xxh3.HashString(p.Name); p.Foreign {
			p.fingerprint++
		} else if p.Guessed {
			p.fingerprint += 2
		}
		for _, f := range p.Files {
			p.fingerprint = xxh3.HashStringSeed(f.Path, 31*p.fingerprint+compact.Open(f.Facts.Private).Surface)
		}
		return &p
	})
}

func isRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

func (l *Locator) module(folder, specifier string) Resolution {
	if isRelative(specifier) {
		if name := path.Base(specifier); name == "." || name == ".." || strings.HasSuffix(specifier, "/") {
			return Resolution{Files: l.folder(path.Join(folder, specifier))}
		}
		return Resolution{Files: l.fileOrFolder(path.Join(folder, specifier))}
	}
	if IsInstalled(folder) {
		files := l.installed(folder, specifier)
		return Resolution{Files: files, Foreign: files == nil}
	}
	files, mapped := l.mapped(folder, specifier)
	if files != nil {
		return Resolution{Files: files}
	}
	if p := l.conventional(folder, specifier); p.Files != nil {
		return p
	}
	if strings.HasPrefix(specifier, "#") {
		return Resolution{Files: l.privateImport(folder, specifier)}
	}
	p := l.workspace(folder, specifier)
	// No package can be named so: these are a bundler's aliases.
	aliased := strings.HasPrefix(specifier, "@/") || strings.IndexAny(specifier, "~$/") == 0
	p.Foreign = p.Foreign && !mapped && !aliased
	return p
}

func (l *Locator) fileOrFolder(target string) []*lang.File {
	if files := l.file(target); files != nil {
		return files
	}
	return l.folder(target)
}

func (l *Locator) folder(target string) []*lang.File {
	if manifest := l.read(path.Join(target, manifestName)); manifest.exists() {
		if files := l.mainEntry(target, manifest); files != nil {
			return files
		}
	}
	return l.file(path.Join(target, "index"))
}

// file returns the module at a path, which may lack its extension or have that of
// its compiled form.
func (l *Locator) file(target string) []*lang.File {
	stem, extension := Split(target)
	sources, declarations := []string{".ts", ".tsx", ".js", ".jsx"}, ".d.ts"
	switch strings.TrimPrefix(extension, ".d") {
	case "":
		sources = append(sources, ".mts", ".mjs", ".cts", ".cjs", ".vue") // as bundlers do
	case ".vue", ".svelte", ".astro":
		if f := l.tree.File(target); f != nil && f.Facts != nil {
			return []*lang.File{f}
		}
		stem = target // as for store.svelte.ts
	case ".mjs", ".mts":
		sources, declarations = []string{".mts", ".mjs"}, ".d.mts"
	case ".cjs", ".cts":
		sources, declarations = []string{".cts", ".cjs"}, ".d.cts"
	case ".jsx", ".tsx":
		sources = []string{".tsx", ".ts", ".jsx", ".js"}
	}
	var files []*lang.File
	for _, candidates := range [][]string{sources, {declarations}} {
		for _, candidate := range candidates {
			if f := l.tree.File(stem + candidate); f != nil && f.Facts != nil {
				files = append(files, f)
				break
			}
		}
	}
	return files
}

// Split parts a path before the extension of a source file, which is "" if it has
// none, and ".d.ts" for a declaration file.
func Split(file string) (stem, extension string) {
	switch extension = path.Ext(file); extension {
	case ".ts", ".mts", ".cts":
		if strings.HasSuffix(file, ".d"+extension) {
			extension = ".d" + extension
		}
	case ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro":
	default:
		extension = ""
	}
	return strings.TrimSuffix(file, extension), extension
}

// IsConfig reports whether a file steers what specifiers mean, by its name alone.
func IsConfig(file string) bool {
	name := path.Base(file)
	return name == manifestName || name == pnpmName || name == "tsconfig.json" || name == "jsconfig.json"
}
