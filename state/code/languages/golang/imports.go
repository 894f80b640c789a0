package golang

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"

	"github.com/roost/roost/state/code/lang"
)

// A locator finds the folder that an import means, as the go command would. It is
// guarded by the planner's lock.
type locator struct {
	*resolver
	workspaces map[*module]*workspace
	located    map[importKey]*folder
	outside    map[[2]string]*folder // by directory and import path
	cached     map[gomodule.Version]*module
	goroot     *module
	// standIns are the imports of a release that is not here, which got the checkout's own copy.
	standIns map[importKey]bool
}

type importKey struct {
	main, importer *module
	path           string
}

func newLocator(r *resolver) *locator {
	return &locator{
		resolver: r, workspaces: map[*module]*workspace{}, located: map[importKey]*folder{}, standIns: map[importKey]bool{},
		outside: map[[2]string]*folder{}, cached: map[gomodule.Version]*module{},
		goroot: &module{r.dependencies.Std, func() *modfile.File { return new(modfile.File) }},
	}
}

// locate returns the folder of an import in a build of main, or nil.
func (l *locator) locate(main *module, importer *folder, importPath string) *folder {
	if strings.HasPrefix(importPath, ".") && importer.inTree() {
		return l.folder(path.Join(importer.id, importPath))
	}
	if !filepath.IsLocal(importPath) || importPath == "C" {
		return nil
	}
	key := importKey{main, importer.module, importPath}
	f, ok := l.located[key]
	if !ok {
		f = l.find(key)
		l.located[key] = f
	}
	if f == nil && main == nil && importer.inTree() {
		return l.inGOPATH(importer, importPath)
	}
	return f
}

func (l *locator) find(key importKey) *folder {
	w := l.workspaces[key.main]
	if w == nil {
		w = l.layout().workspace(key.main)
		l.workspaces[key.main] = w
	}
	first, _, _ := strings.Cut(key.path, "/")
	if !strings.Contains(first, ".") && first != "cmd" {
		if f := l.inStd(w, key.path); f != nil {
			return f
		}
	} else if key.importer == l.goroot || key.importer != nil && key.importer == w.std {
		return l.inStd(w, "vendor/"+key.path)
	}
	if f := l.inOtherModule(key.path, true); f != nil {
		return f
	}
	if w.vendor != "" && !l.provides(w, key.path) {
		if f := l.folder(path.Join(w.vendor, key.path)); f != nil {
			return f
		}
	}
	for modulePath := range upward(key.path) {
		if p, ok := w.providers[modulePath]; ok {
			if f := l.from(p, modulePath, key.path); f != nil {
				return f
			}
		}
	}
	// Before Go 1.17 a go.mod did not list what its dependencies need.
	if key.importer != nil && key.importer != key.main {
		for _, required := range key.importer.file().Require {
			if _, listed := w.providers[required.Mod.Path]; !listed && within(key.path, required.Mod.Path) {
				if f := l.from(provider{version: required.Mod}, required.Mod.Path, key.path); f != nil {
					return f
				}
			}
		}
	}
	// Another module of the checkout stands in for a version of it that is not here.
	f := l.inOtherModule(key.path, false)
	l.standIns[key] = f != nil
	return f
}

// inOtherModule looks for a package in the tree's modules that are mounted, or in those that are not.
func (l *locator) inOtherModule(importPath string, mounted bool) *folder {
	for modulePath := range upward(importPath) {
		for _, m := range l.layout().byPath()[modulePath] {
			if lang.IsMounted(m.dir) != mounted {
				continue
			}
			if f := l.from(provider{dir: m.dir}, modulePath, importPath); f != nil {
				return f
			}
		}
	}
	return nil
}

func within(importPath, modulePath string) bool {
	return strings.HasPrefix(importPath+"/", modulePath+"/")
}

// provides reports whether a package's source is in the checkout, so that a vendored
// copy of it is only a copy.
func (l *locator) provides(w *workspace, importPath string) bool {
	for modulePath := range upward(importPath) {
		if p, ok := w.providers[modulePath]; ok {
			return p.dir != ""
		}
	}
	return false
}

func (l *locator) inStd(w *workspace, rel string) *folder {
	if w.std != nil {
		if f := l.folder(path.Join(w.std.dir, rel)); f != nil {
			return f
		}
	}
	if l.goroot.dir == "" {
		return nil
	}
	return l.external(l.goroot, rel, rel)
}

func (l *locator) from(p provider, modulePath, importPath string) *folder {
	rel := importPath[len(modulePath):]
	if p.dir != "" {
		return l.folder(path.Join(p.dir, rel))
	}
	m, ok := l.cached[p.version]
	if !ok {
		if dir, present := l.dependencies.moduleDir(p.version); present {
			m = newModule(dir, func() []byte { return l.dependencies.read(filepath.Join(dir, goMod)) })
		} else if dir != "" {
			l.missingInputs.add(p.version)
		}
		l.cached[p.version] = m
	}
	if m == nil {
		return nil
	}
	return l.external(m, rel, importPath)
}

func (l *locator) external(m *module, rel, importPath string) *folder {
	dir := filepath.Join(m.dir, rel)
	f, ok := l.outside[[2]string{dir, importPath}]
	if !ok {
		if sources := l.dependencies.sources(dir); len(sources) > 0 {
			f = &folder{id: importPath, module: m, sources: sources}
		}
		l.outside[[2]string{dir, importPath}] = f
	}
	return f
}

// inGOPATH finds an import of code that has no go.mod, under a vendor or src folder.
func (l *locator) inGOPATH(importer *folder, importPath string) *folder {
	for dir := range upward(path.Clean(importer.id)) {
		for _, root := range []string{"vendor", "src"} {
			if f := l.folder(path.Join(dir, root, importPath)); f != nil {
				return f
			}
		}
	}
	return nil
}

// missingInputs tracks what a resolver wanted and could not have: modules that are not in
// the module cache, and files that could not be read.
type missingInputs struct {
	in *dependencies
	// failures is the count of failed reads when the resolver was made.
	failures int64

	mu       sync.Mutex
	versions []gomodule.Version
	checked  time.Time
	arrived  bool
}

func (a *missingInputs) add(version gomodule.Version) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.versions = append(a.versions, version)
}

func (r *resolver) Expiry() func() bool { return r.missingInputs.expired }

// expired reports whether a missing dependency has been downloaded, or a read has failed
// that may succeed now. It looks at the module cache at most once a second.
func (a *missingInputs) expired() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.versions) > 0 && !a.arrived && time.Since(a.checked) > time.Second {
		a.checked = time.Now()
		a.arrived = slices.ContainsFunc(a.versions, func(v gomodule.Version) bool {
			_, present := a.in.moduleDir(v)
			return present
		})
	}
	return a.arrived || a.in.failures.Load() != a.failures
}

// Installed implements [lang.Installing].
func (r *resolver) Installed(f *lang.File, importPath string) (dir, version string) {
	importer, _ := r.source(f)
	p := r.planner()
	p.mu.Lock()
	defer p.mu.Unlock()
	found := p.locate(p.mainModule(importer), importer, importPath)
	for key, folder := range p.outside {
		if found != nil && folder == found {
			dir = key[0]
		}
	}
	if dir != "" && found.module == p.goroot {
		return dir, r.dependencies.standardVersion()
	}
	for release, m := range p.cached {
		if dir != "" && m == found.module {
			version = release.Version
		}
	}
	return dir, version
}
