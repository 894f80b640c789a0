package golang

import (
	"cmp"
	"go/version"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/lang"
)

// A planner works out what each file is checked with, and the hash of all that,
// from headers alone. It parses no file of the checkout and checks no types, which
// is what makes it cheap to find that old links still hold.
type planner struct {
	mu sync.Mutex
	*locator
	builds map[buildKey]*build
	mains  map[*module]*module
	// shared has each imported handle once, since most are the same in every build.
	shared map[handleKey]*handle
}

type handleKey struct {
	*selection
	key lang.Hash
}

// A handle is a node of the import graph: a package's files, the handles of what their
// declarations import, and a key that changes when any of those does.
type handle struct {
	*selection
	// surface is the slice that importers see. It is nil for the package of the files
	// that are being resolved.
	surface *slice
	imports map[string]*handle // nil for a missing one
	key     lang.Hash
}

// A plan says how to resolve one file.
type plan struct {
	source *source
	pkg    *handle
	// imports are the file's own, also those that only its bodies use.
	imports map[string]*handle
	// nonDefault is set when the file is not in its package's plain build for the host.
	nonDefault bool
	key        lang.Hash

	// goVersion is that of the language, or "" for the latest that the checker knows. With
	// newLanguage the module asks for a later one.
	goVersion   string
	newLanguage bool
	// These limit what an error proves. ignored is set if no build has the file, and tagged if
	// only one with tags does. oldStd is set if the standard library here is older than the
	// module needs, and standIn if an import means a module's release and got the checkout's copy.
	// For foreign, see [platform.isForeign].
	ignored, tagged, oldStd, standIn, foreign bool
}

func (p *planner) plan(f *lang.File) *plan {
	p.mu.Lock()
	defer p.mu.Unlock()
	folder, src := p.source(f)

	v, b := p.variantOf(folder, src)
	plan := &plan{source: src, pkg: b.root(folder.selection(v)), imports: map[string]*handle{}, nonDefault: v != variant{pkg: v.pkg, platform: hostPlatform()}}
	plan.foreign = v.platform.isForeign()
	needed := folder.module.goVersion()
	plan.ignored, plan.tagged, plan.oldStd = v.ignored != nil, v.platform.flipped != "", p.dependencies.isOlderThan(needed)
	if version.Compare(version.Lang(needed), version.Lang(runtime.Version())) <= 0 {
		plan.goVersion = needed
	} else {
		plan.newLanguage = true
	}
	inputs := newDigest(folder.module.path(), needed)
	inputs.hash(plan.pkg.key)
	for _, spec := range src.header().imports {
		imported := b.locate(b.main, folder, spec.path)
		plan.imports[spec.path] = b.handle(imported)
		inputs.handle(plan.imports[spec.path])
		plan.standIn = plan.standIn || imported != nil && p.standIns[importKey{b.main, folder.module, spec.path}]
	}
	inputs.text(strconv.FormatBool(plan.oldStd), strconv.FormatBool(plan.standIn))
	plan.key = inputs.sum()
	return plan
}

// variantOf returns the package and the build in which a file is checked.
func (p *planner) variantOf(folder *folder, src *source) (variant, *build) {
	v := variant{pkg: src.header().pkg, tests: src.isTest()}
	v.platform, _ = solve(src.constraint())
	if v.platform.flipped = strings.Replace(v.platform.flipped, " ignore ", " ", 1); v.platform.flipped == " " {
		v.platform.flipped = ""
	}
	if !src.in(v.platform) {
		v.ignored = src
	}
	key := buildKey{main: p.mainModule(folder), platform: v.platform}
	if v.tests && strings.HasSuffix(v.pkg, "_test") {
		key.tested = folder
	}
	return v, p.build(key)
}

func (p *planner) build(key buildKey) *build {
	if p.builds[key] == nil {
		p.builds[key] = &build{
			buildKey: key, planner: p,
			handles: map[*folder]*handle{}, roots: map[*selection]*handle{}, acyclic: map[*folder]bool{},
			direct: map[*folder][]*folder{}, reached: map[*folder]map[*folder]bool{},
		}
	}
	return p.builds[key]
}

// mainModule returns the module in whose build a folder is checked. A vendored
// module's own go.mod, where it was copied too, does not count. The modules of a
// go.work share one build, which is that of the first.
func (p *planner) mainModule(f *folder) *module {
	m := f.module
	if outer, _, vendored := strings.Cut(f.id, "/vendor/"); vendored {
		m = p.layout().moduleOf(path.Clean(outer))
	}
	if p.mains[m] == nil {
		p.mains[m] = p.layout().workFileOf(m).members[0]
	}
	return p.mains[m]
}

func (d *digest) handle(r *handle) {
	if r == nil {
		d.text("missing")
	} else {
		d.hash(r.key)
	}
}

type buildKey struct {
	main     *module
	platform platform
	// tested is the package that is imported with its own tests, as it is by an
	// external test and by everything which that imports.
	tested *folder
}

// A build is one main module on one platform, within which an import path has one meaning.
type build struct {
	buildKey
	*planner
	handles map[*folder]*handle
	roots   map[*selection]*handle
	acyclic map[*folder]bool
	// These remember [build.directImports] and [build.importsAtAll].
	direct  map[*folder][]*folder
	reached map[*folder]map[*folder]bool
}

func (b *build) importable(f *folder) *selection {
	return f.selection(variant{platform: b.platform, tests: f == b.tested})
}

// root returns the handle of a package whose own files are being resolved.
func (b *build) root(s *selection) *handle {
	if b.roots[s] == nil {
		b.roots[s] = b.assemble(&handle{selection: s}, s.digest, s.imports, func(*folder) bool { return true })
	}
	return b.roots[s]
}

// handle returns the handle of an imported folder, or nil if it has no package here.
func (b *build) handle(f *folder) *handle {
	if f == nil {
		return nil
	}
	r, ok := b.handles[f]
	if ok {
		return r
	}
	if s := b.importable(f); len(s.sources) > 0 {
		surface := b.surfaces.of(s)
		// Within an import cycle only imports of a later id are followed, which breaks it
		// the same way wherever it was entered.
		r = b.assemble(&handle{selection: s, surface: surface}, surface.digest, surface.imports, func(to *folder) bool {
			return b.isAcyclic(to) || f.id < to.id || !b.reaches(to, f, map[*folder]bool{})
		})
		same := handleKey{s, r.key}
		r = cmp.Or(b.shared[same], r)
		b.handles[f], b.shared[same] = r, r
	}
	return r
}

// assemble sets a handle's imports and its key. An import that follow rejects counts as missing.
func (b *build) assemble(r *handle, own lang.Hash, imports []string, follow func(*folder) bool) *handle {
	r.imports = make(map[string]*handle, len(imports))
	inputs := newDigest()
	inputs.hash(own)
	for _, importPath := range imports {
		var imported *handle
		if f := b.locate(b.main, r.folder, importPath); f != nil && follow(f) {
			imported = b.handle(f)
		}
		r.imports[importPath] = imported
		inputs.handle(imported)
	}
	r.key = inputs.sum()
	return r
}

// anyImport reports whether test holds for a folder that f's surface imports.
func (b *build) anyImport(f *folder, test func(*folder) bool) bool {
	return slices.ContainsFunc(b.surfaces.of(b.importable(f)).imports, func(importPath string) bool {
		imported := b.locate(b.main, f, importPath)
		return imported != nil && test(imported)
	})
}

func (b *build) isAcyclic(f *folder) bool {
	if _, ok := b.acyclic[f]; !ok {
		b.acyclic[f] = false // which is the answer if the search comes back here
		b.acyclic[f] = !b.anyImport(f, func(imported *folder) bool { return !b.isAcyclic(imported) })
	}
	return b.acyclic[f]
}

func (b *build) reaches(from, to *folder, seen map[*folder]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return b.anyImport(from, func(imported *folder) bool { return b.reaches(imported, to, seen) })
}
