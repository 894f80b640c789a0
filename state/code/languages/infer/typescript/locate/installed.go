package locate

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/roost/roost/state/code/engine/infer"
	"github.com/roost/roost/state/code/lang"
)

const (
	modulesFolder = "node_modules/"
	// installedMark starts the name in a lookup of a library's declarations. No specifier is spelt so.
	installedMark = "installed "
	// maxDeclarations bounds the size of a library's file that is read.
	maxDeclarations = 2 << 20
)

// Installed returns the lookup of the declaration file of the library that a specifier
// means in the file at a path.
func Installed(importer, specifier string) infer.Lookup {
	return infer.Lookup{Folder: infer.Parent(importer), Name: installedMark + specifier, Search: true}
}

// IsInstalled reports whether a path is one of an [Installation]. Those start with a slash,
// which stands for the checkout's root, so that none is also a file of the tree.
func IsInstalled(file string) bool { return strings.HasPrefix(file, "/") }

// PackageOf returns the name of the package that has an installed file.
func PackageOf(file string) string {
	name, _ := splitPackage(file[strings.LastIndex(file, modulesFolder)+len(modulesFolder):])
	return strings.TrimPrefix(name, "@types/")
}

// Described returns the namespace under which the resolver has its own description of a
// library, which serves in place of the installed one, or "".
func Described(specifier string) string {
	switch top, _, _ := strings.Cut(specifier, "/"); top {
	case "react", "React", "preact":
		return "react"
	case "mobx-react", "mobx-react-lite":
		return "mobx"
	case "vue", "pinia", "zustand", "svelte":
		return top
	}
	return ""
}

// installed looks for a library's declarations in each node_modules above a folder: among
// the package's own files, and then in its package under @types.
func (l *Locator) installed(folder, specifier string) []*lang.File {
	if l.installation == nil || Described(specifier) != "" || strings.Contains(specifier, ":") {
		return nil
	}
	name, subpath := splitPackage(specifier)
	types := "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
	for ; ; folder = infer.Parent(folder) {
		// A package manager installs beside a manifest, so no other folder needs to be watched.
		if IsInstalled(folder) || folder == "" || l.tree.File(folder+manifestName) != nil {
			for _, candidate := range []string{name, types} {
				if root := l.installation.packageIn(folder, candidate); root != "" {
					if files := l.installation.locator.entry(root, subpath); files != nil {
						return files
					}
				}
			}
		}
		if folder == "" || folder == "/" {
			return nil
		}
	}
}

// Installations keeps what has been read from each checkout's node_modules, for as long as a
// resolver has it. So an edit reads none of it again.
type Installations struct {
	// Extract reads a declaration file.
	Extract func(src []byte) (*lang.Facts, error)

	mu     sync.Mutex
	byRoot map[string]weak.Pointer[Installation]
}

// At returns what is installed in the checkout at root. It reads nothing until it is asked.
func (all *Installations) At(root string, documents *Documents) *Installation {
	all.mu.Lock()
	defer all.mu.Unlock()
	if in := all.byRoot[root].Value(); in != nil && !in.Expired() {
		return in
	}
	if all.byRoot == nil {
		all.byRoot = map[string]weak.Pointer[Installation]{}
	}
	maps.DeleteFunc(all.byRoot, func(_ string, in weak.Pointer[Installation]) bool { return in.Value() == nil })
	in := &Installation{root: root, extract: all.Extract, stamps: map[string]stamp{}, checked: time.Now()}
	in.locator = New(installedTree{Installation: in}, documents, in)
	all.byRoot[root] = weak.Make(in)
	return in
}

// An Installation is the manifests and declaration files in one checkout's node_modules, as they
// were when each was first read. It follows no link out of the checkout, and is safe for concurrent use.
type Installation struct {
	root    string
	extract func(src []byte) (*lang.Facts, error)
	locator *Locator
	// files and packages have a function that reads it once for each path.
	files, packages sync.Map

	mu sync.Mutex
	// stamps are those of each node_modules and each package's manifest that was looked for.
	stamps  map[string]stamp
	checked time.Time
	expired bool
}

// A stamp changes when a file or a folder does. That of a missing one is zero.
type stamp struct{ modified, size int64 }

func (in *Installation) stampOf(name string) stamp {
	info, err := os.Stat(filepath.Join(in.root, name))
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

// watch makes a change to a file or a folder expire the installation, and reports whether it exists.
func (in *Installation) watch(name string) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if _, ok := in.stamps[name]; !ok {
		in.stamps[name] = in.stampOf(name)
	}
	return in.stamps[name] != stamp{}
}

// Expired reports whether a package has been installed, updated or removed. It looks at most once a second.
func (in *Installation) Expired() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.expired && time.Since(in.checked) > time.Second {
		in.checked = time.Now()
		for name, was := range in.stamps {
			in.expired = in.expired || in.stampOf(name) != was
		}
	}
	return in.expired
}

func once[T any](results *sync.Map, key string, compute func() T) T {
	get, _ := results.LoadOrStore(key, sync.OnceValue(compute))
	return get.(func() T)()
}

// packageIn returns the folder of a package in a folder's node_modules, or "". It resolves
// links, since pnpm keeps a package's dependencies beside its real folder.
func (in *Installation) packageIn(folder, name string) string {
	modules := path.Join("/", folder, modulesFolder)
	link := path.Join(modules, name)
	return once(&in.packages, link, func() string {
		if !IsInstalled(folder) && !in.watch(modules) {
			return ""
		}
		in.watch(path.Join(link, manifestName))
		root, err := filepath.EvalSymlinks(in.root)
		if err != nil {
			return ""
		}
		target, err := filepath.EvalSymlinks(filepath.Join(root, link))
		inside, ok := strings.CutPrefix(filepath.ToSlash(target)+"/", filepath.ToSlash(root)+"/")
		if err != nil || !ok || !strings.Contains(inside, modulesFolder) {
			return ""
		}
		return "/" + inside
	})
}

// An installedFile is a manifest with its text, or a declaration file with its facts.
type installedFile struct {
	*lang.File
	text []byte
}

func (in *Installation) file(name string) installedFile {
	_, extension := Split(name)
	isManifest := path.Base(name) == manifestName
	if !IsInstalled(name) || !strings.Contains(name, modulesFolder) || !isManifest && !strings.HasPrefix(extension, ".d.") {
		return installedFile{}
	}
	return once(&in.files, name, func() installedFile {
		text, ok := in.read(name[1:])
		if !ok {
			return installedFile{}
		}
		f := &lang.File{Path: name, Hash: xxh3.Hash128(text)}
		if isManifest {
			return installedFile{f, text}
		}
		var err error
		if f.Facts, err = in.extract(text); err != nil {
			return installedFile{}
		}
		return installedFile{File: f}
	})
}

// read returns a regular file of a modest size. Any other counts as missing, which leaves its library unknown.
func (in *Installation) read(name string) ([]byte, bool) {
	root, err := os.OpenRoot(in.root)
	if err != nil {
		return nil, false
	}
	defer root.Close()
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxDeclarations {
		return nil, false
	}
	text, err := fs.ReadFile(root.FS(), name)
	return text, err == nil
}

// An installedTree is an installation as a [Locator] reads it: by path, and never as a whole.
type installedTree struct {
	lang.Tree
	*Installation
}

func (t installedTree) File(name string) *lang.File       { return t.file(name).File }
func (t installedTree) Read(f *lang.File) ([]byte, error) { return t.file(f.Path).text, nil }
func (installedTree) Files() []*lang.File                 { return nil }
func (installedTree) Mentioning(string) []*lang.File      { return nil }
