package files

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/roost/roost/state/infra/registry"
)

const dotGit = ".git"

// A folder is what the last scan saw in one directory.
type folder struct {
	parent *folder
	path   string // relative to the root; empty for the root
	// closed folders are ignored or hold another repository, so that only their
	// tracked files count.
	closed     bool
	git, roost rules
	folders    map[string]*folder
	files      map[string]stamp
}

func newFolder(parent *folder, path string) *folder {
	return &folder{parent: parent, path: path, folders: map[string]*folder{}, files: map[string]stamp{}}
}

// find returns the known folder at a relative path below f, or nil.
func (f *folder) find(rel string) *folder {
	for name := range strings.SplitSeq(rel, "/") {
		if f != nil && name != "" {
			f = f.folders[name]
		}
	}
	return f
}

// A scan brings the folders up to date, and gathers the differences.
type scan struct {
	*Checkout
	settings *settings
	// touched paths had an event, and count as changed whatever their stamp says.
	touched map[string]bool
	listed  map[*folder]bool
	changes Changes
}

// visitTouched compares with the disk only the paths that had events.
func (s *scan) visitTouched() {
	// A moved folder keeps its watch under the old name, and the system allows one
	// watch per folder. So every suspect watch goes before any is made again.
	var paths []string
	for rel := range s.touched {
		if name := path.Base(rel); name == gitIgnore || name == roostIgnore || name == dotGit {
			rel = parentOf(rel)
		}
		if f := s.top.find(rel); f != nil {
			s.unwatch(f)
		}
		paths = append(paths, rel)
	}
	slices.Sort(paths)
	for _, rel := range slices.Compact(paths) {
		if rel == "" {
			s.list(s.top)
		} else if parent := s.top.find(parentOf(rel)); parent != nil && !s.listed[parent] {
			s.visit(parent, path.Base(rel))
		}
	}
}

func parentOf(rel string) string {
	dir, _ := path.Split(rel)
	return strings.TrimSuffix(dir, "/")
}

// list compares a folder and everything below it with the disk. It watches before
// it reads, so that nothing can slip in between.
func (s *scan) list(f *folder) {
	s.listed[f] = true
	dir := s.abs(f.path)
	s.watcher.add(dir)
	names, err := readNames(dir)
	if err != nil && f.parent != nil {
		// It stands in the index as a file that cannot be read, and is reported so.
		s.touch(f.parent, path.Base(f.path), stamp{})
	}
	has := func(name string) bool { _, ok := slices.BinarySearch(names, name); return ok }

	f.git, f.roost = nil, nil
	if has(gitIgnore) {
		f.git = readRules(path.Join(dir, gitIgnore), s.settings.ignoreCase)
	}
	if has(roostIgnore) {
		f.roost = readRules(path.Join(dir, roostIgnore), s.settings.ignoreCase)
	}
	if f.parent != nil && has(dotGit) {
		_, nested := registry.Checkout(dir)
		f.closed = f.closed || nested
	}
	for name := range f.files {
		if !has(name) {
			s.dropFile(f, name)
		}
	}
	for name := range f.folders {
		if !has(name) {
			s.dropFolder(f, name)
		}
	}
	for _, name := range names {
		s.visit(f, name)
	}
}

func readNames(dir string) ([]string, error) {
	d, err := os.OpenFile(dir, os.O_RDONLY|openFlags, 0)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	names, err := d.Readdirnames(-1)
	slices.Sort(names)
	return names, err
}

// visit compares one entry of a folder with the disk.
func (s *scan) visit(f *folder, name string) {
	rel := path.Join(f.path, name)
	abs := s.abs(rel)
	info, err := os.Lstat(abs)
	if err != nil || name == dotGit || slices.Contains(s.cfg.Private, abs) || s.hidden(f, rel, info.IsDir()) {
		s.dropFile(f, name)
		s.dropFolder(f, name)
		return
	}
	ignored := f.closed || s.ignored(f, rel, info.IsDir())
	if !info.IsDir() {
		s.dropFolder(f, name)
		now := stampOf(info)
		if ignored && !s.settings.tracks(rel) {
			s.dropFile(f, name)
		} else if s.touched[rel] || !f.files[name].matches(now) {
			s.touch(f, name, now)
		}
		return
	}
	s.dropFile(f, name)
	if ignored && !s.settings.tracksBelow(rel) {
		s.dropFolder(f, name)
		return
	}
	if f.folders[name] == nil {
		f.folders[name] = newFolder(f, rel)
	}
	f.folders[name].closed = ignored
	s.list(f.folders[name])
}

// ignored applies git's rules, of which the nearest file that has a match decides.
func (s *scan) ignored(f *folder, rel string, isDir bool) bool {
	if ignore, decided := f.decide(rel, isDir, func(f *folder) rules { return f.git }); decided {
		return ignore
	}
	return s.settings.ignores(rel, isDir)
}

// hidden applies the rules of .roostignore files, which cover tracked files too.
func (s *scan) hidden(f *folder, rel string, isDir bool) bool {
	ignore, _ := f.decide(rel, isDir, func(f *folder) rules { return f.roost })
	return ignore
}

func (f *folder) decide(rel string, isDir bool, of func(*folder) rules) (ignore, decided bool) {
	for ; f != nil && !decided; f = f.parent {
		ignore, decided = of(f).match(strings.TrimPrefix(rel[len(f.path):], "/"), isDir)
	}
	return ignore, decided
}

func (s *scan) touch(f *folder, name string, now stamp) {
	f.files[name] = now.settled()
	s.changes.Touched = append(s.changes.Touched, path.Join(f.path, name))
}

func (s *scan) dropFile(f *folder, name string) {
	if _, ok := f.files[name]; ok {
		delete(f.files, name)
		s.changes.Removed = append(s.changes.Removed, path.Join(f.path, name))
	}
}

func (s *scan) dropFolder(parent *folder, name string) {
	f := parent.folders[name]
	if f == nil {
		return
	}
	delete(parent.folders, name)
	s.watcher.remove(s.abs(f.path))
	for name := range f.files {
		s.dropFile(f, name)
	}
	for name := range f.folders {
		s.dropFolder(f, name)
	}
}

func (s *scan) unwatch(f *folder) {
	s.watcher.remove(s.abs(f.path))
	for _, child := range f.folders {
		s.unwatch(child)
	}
}
