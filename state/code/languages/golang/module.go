package golang

import (
	"bytes"
	"errors"
	"go/version"
	"iter"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/roost/roost/state/code/lang"
)

const (
	goMod  = "go.mod"
	goWork = "go.work"
)

// A module is a go.mod file and where it is.
type module struct {
	dir  string // in the checkout, or absolute
	file func() *modfile.File
}

func newModule(dir string, read func() []byte) *module {
	return &module{dir, sync.OnceValue(func() *modfile.File { return parseLeniently(modfile.Parse, read()) })}
}

func (m *module) path() string {
	if m == nil || m.file().Module == nil {
		return ""
	}
	return m.file().Module.Mod.Path
}

// goVersion returns the module's go line, as in "go1.22", or "".
func (m *module) goVersion() string {
	if m == nil || m.file().Go == nil {
		return ""
	}
	return "go" + m.file().Go.Version
}

// listsAllNeeds reports whether every module that this one imports from must be in its go.mod.
// One that is replaced by a folder outside the checkout is in it too.
func (m *module) listsAllNeeds() bool { return version.Compare(m.goVersion(), "go1.17") >= 0 }

// importPath returns the path by which a directory of the module is imported.
func (m *module) importPath(dir string) string {
	if m == nil {
		return strings.TrimSuffix(dir, ".")
	}
	rel := dir
	if m.dir != "." {
		rel = "." + dir[len(m.dir):]
	}
	if _, vendored, ok := strings.Cut("/"+rel, "/vendor/"); ok {
		return vendored
	}
	if m.path() == "std" {
		return path.Clean(rel)
	}
	return path.Join(m.path(), rel)
}

// parseLeniently parses a go.mod or go.work without the lines that it cannot read,
// such as a newer directive or the markers of a merge conflict.
func parseLeniently[F any](parse func(string, []byte, modfile.VersionFixer) (*F, error), data []byte) *F {
	lines := bytes.Split(data, []byte{'\n'})
	for range 20 {
		file, err := parse("", bytes.Join(lines, []byte{'\n'}), func(_, version string) (string, error) { return version, nil })
		if err == nil {
			return file
		}
		faults, _ := errors.AsType[modfile.ErrorList](err)
		for _, fault := range faults {
			if i := fault.Pos.Line - 1; i >= 0 && i < len(lines) {
				lines[i] = nil
			}
		}
		if len(faults) == 1 && strings.Contains(faults[0].Err.Error(), "unterminated block") {
			lines = append(lines, []byte(")"))
		}
	}
	return new(F)
}

// A layout is a checkout's modules and workspaces.
type layout struct {
	tree    lang.Tree
	modules map[string]*module // by directory
	ordered []*module          // by directory
	byPath  func() map[string][]*module
	works   memo[*lang.File, *workFile]
}

// A workFile is a go.work, and the modules of the checkout that it uses.
type workFile struct {
	dir          string
	members      []*module
	uses         map[*module]bool
	replacements []*modfile.Replace
}

func newLayout(tree lang.Tree) *layout {
	l := &layout{tree: tree, modules: map[string]*module{}}
	for _, f := range tree.Files() {
		if f.Facts == nil && path.Base(f.Path) == goMod {
			m := newModule(path.Dir(f.Path), func() []byte { return l.read(f) })
			l.modules[m.dir], l.ordered = m, append(l.ordered, m)
		}
	}
	l.byPath = sync.OnceValue(func() map[string][]*module {
		byPath := map[string][]*module{}
		for _, m := range l.ordered {
			byPath[m.path()] = append(byPath[m.path()], m)
		}
		return byPath
	})
	return l
}

func (l *layout) read(config *lang.File) []byte {
	data, _ := l.tree.Read(config)
	return data
}

// upward yields a directory of the checkout and each one above it.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." {
			dir = path.Dir(dir)
		}
	}
}

func (l *layout) moduleOf(dir string) *module {
	for dir := range upward(dir) {
		if m := l.modules[dir]; m != nil {
			return m
		}
	}
	return nil
}

// A provider is where the packages of one module path come from: a directory of
// the checkout, or else a version in the module cache.
type provider struct {
	dir     string
	version gomodule.Version
}

// A workspace is the module graph as seen from one main module.
type workspace struct {
	providers map[string]provider // by module path
	vendor    string
	// std is the checkout's own copy of the standard library, if it has one.
	std *module
}

func (l *layout) workspace(main *module) *workspace {
	w := &workspace{providers: map[string]provider{}}
	work := l.workFileOf(main)
	for _, m := range l.byPath()["std"] {
		if work.uses[m] || w.std == nil && !strings.Contains(m.dir, "testdata") {
			w.std = m
		}
	}
	if main == nil {
		return w
	}
	w.vendor = path.Join(work.dir, "vendor")
	for _, m := range work.members {
		for _, required := range m.file().Require {
			if semver.Compare(required.Mod.Version, w.providers[required.Mod.Path].version.Version) >= 0 {
				w.providers[required.Mod.Path] = provider{version: required.Mod}
			}
		}
	}
	required := maps.Clone(w.providers)
	replace := func(dir string, replacements []*modfile.Replace) {
		for _, r := range replacements {
			if r.Old.Version != "" && r.Old != required[r.Old.Path].version {
				continue
			}
			if r.New.Version != "" {
				w.providers[r.Old.Path] = provider{version: r.New}
			} else if target := path.Join(dir, r.New.Path); filepath.IsLocal(target) && !path.IsAbs(r.New.Path) {
				w.providers[r.Old.Path] = provider{dir: target}
			} // else it is outside the checkout, where nothing is read
		}
	}
	for _, m := range work.members {
		replace(m.dir, m.file().Replace)
	}
	replace(work.dir, work.replacements)
	for _, m := range work.members {
		w.providers[m.path()] = provider{dir: m.dir}
	}
	return w
}

// workFileOf returns the go.work that uses a module, or else one with that module alone.
func (l *layout) workFileOf(m *module) *workFile {
	if m == nil {
		return &workFile{members: []*module{nil}}
	}
	for dir := range upward(m.dir) {
		if f := l.tree.File(path.Join(dir, goWork)); f != nil {
			if work := l.works.get(f, func() *workFile { return l.readWorkFile(f) }); work.uses[m] {
				return work
			}
			break
		}
	}
	return &workFile{dir: m.dir, members: []*module{m}, uses: map[*module]bool{m: true}}
}

func (l *layout) readWorkFile(f *lang.File) *workFile {
	parsed := parseLeniently(modfile.ParseWork, l.read(f))
	work := &workFile{dir: path.Dir(f.Path), uses: map[*module]bool{}, replacements: parsed.Replace}
	for _, use := range parsed.Use {
		if m := l.modules[path.Join(work.dir, use.Path)]; m != nil {
			work.members, work.uses[m] = append(work.members, m), true
		}
	}
	return work
}
