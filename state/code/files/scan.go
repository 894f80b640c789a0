package files

import (
	"fmt"
	"maps"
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
	// trackedOnly is set if the folder is ignored or holds another repository, so that only
	// its tracked files count.
	trackedOnly bool
	git, roost  rules
	// hasGitDir is set if it has a .git of its own, which is watched.
	hasGitDir, isRepository bool
	// ruleFiles are its ignore files, which may themselves be left out.
	ruleFiles Stamps
	// leftOut has the entries that are neither in folders nor in files, and whether each is a folder.
	leftOut map[string]bool
	folders map[string]*folder
	files   map[string]stamp
	// stamp is the folder's own, from a sweep that found it to have just these entries.
	stamp stamp
}

func newFolder(parent *folder, path string) *folder {
	return &folder{parent: parent, path: path, folders: map[string]*folder{}, files: map[string]stamp{}}
}

// names returns all the entries that it had.
func (f *folder) names() []string {
	return slices.AppendSeq(slices.AppendSeq(slices.Collect(maps.Keys(f.files)), maps.Keys(f.folders)), maps.Keys(f.leftOut))
}

func (f *folder) leaveOut(name string, isDir bool) {
	if f.leftOut == nil {
		f.leftOut = map[string]bool{}
	}
	f.leftOut[name] = isDir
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
	// names has the folders that were read to check a spelling. It is nil if events need no such check.
	names   map[*folder][]string
	changes Changes
	// err is the last transient error. What it kept from being read is left for the next scan.
	err error
}

// visitTouched compares with the disk only the paths that had events.
func (s *scan) visitTouched() {
	// A moved folder keeps its watch under the old name, and the system allows one
	// watch per folder. So every suspect watch goes before any is made again.
	var paths []string
	for rel := range s.touched {
		if strings.HasSuffix(rel, "/.git/HEAD") {
			rel = parentOf(rel)
		}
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
			if name := path.Base(rel); s.isAbsent(parent, name) {
				s.drop(parent, name)
			} else {
				s.visit(parent, name)
			}
		}
	}
}

// isAbsent reports whether a folder is known to have no entry spelled so. Where the file system
// folds case or accents, the old name of a renamed file still leads to it.
func (s *scan) isAbsent(f *folder, name string) bool {
	if s.names == nil {
		return false
	}
	if s.names[f] == nil {
		names, err := readNames(s.abs(f.path))
		if err != nil {
			return false
		}
		s.names[f] = names
	}
	_, found := slices.BinarySearch(s.names[f], name)
	return !found
}

func parentOf(rel string) string {
	dir, _ := path.Split(rel)
	return strings.TrimSuffix(dir, "/")
}

// list compares a folder and everything below it with the disk. It watches before
// it reads, so that nothing can slip in between.
func (s *scan) list(f *folder) {
	s.listed[f] = true
	s.source.add(s.abs(f.path))
	names, err := s.readFolder(f, s.settings)
	has := func(name string) bool { _, ok := slices.BinarySearch(names, name); return ok }
	if f.hasGitDir = f.parent != nil && has(dotGit); f.hasGitDir {
		// It becomes a repository, or ceases to be one, with no event in the folder itself.
		s.source.add(s.abs(path.Join(f.path, dotGit)))
		f.isRepository = isRepository(s.abs(f.path))
		f.trackedOnly = f.trackedOnly || f.isRepository
	}
	if Transient(err) {
		s.retry(f.path, err)
		return
	} else if err != nil && f.parent != nil {
		// It stands in the index as a file that cannot be read, and is reported so.
		s.touch(f.parent, path.Base(f.path), stamp{})
	}
	for _, name := range f.names() {
		if !has(name) {
			s.drop(f, name)
		}
	}
	for _, name := range names {
		s.visit(f, name)
	}
}

// readFolder returns the sorted names in a folder, and reads its ignore files into f. After an
// error f has the rules that it had.
func (c *Checkout) readFolder(f *folder, s *settings) ([]string, error) {
	dir := c.abs(f.path)
	names, err := readNames(dir)
	var stamps Stamps
	read := func(name string) (found rules) {
		if _, ok := slices.BinarySearch(names, name); ok && err == nil {
			stamps = append(stamps, stampFile(path.Join(dir, name)))
			found, err = readRules(path.Join(dir, name), s.ignoreCase)
		}
		return found
	}
	if git, roost := read(gitIgnore), read(roostIgnore); err == nil {
		f.git, f.roost, f.ruleFiles = git, roost, stamps
	}
	return names, err
}

// isRepository reports whether git takes a folder for the root of a checkout. It does not if the
// .git there is empty, or names a folder that is gone.
func isRepository(dir string) bool {
	location, ok := registry.Checkout(dir)
	return ok && registry.HasHead(location.GitDir)
}

// retry leaves a path as the last scan had it, for the next scan to visit.
func (s *scan) retry(rel string, err error) {
	s.err = fmt.Errorf("changes to %s may be missing: %w", s.abs(rel), err)
	s.Suspect(rel)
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
	info, err := os.Lstat(s.abs(rel))
	if Transient(err) {
		s.retry(rel, err)
		return
	}
	if err != nil || s.isPrivate(rel) || f.roostRule(rel, info.IsDir()).ignores() {
		if s.drop(f, name); err == nil {
			f.leaveOut(name, info.IsDir())
		}
		return
	}
	delete(f.leftOut, name)
	ignored := f.trackedOnly || f.gitRule(s.settings, rel, info.IsDir()).ignores()
	if !info.IsDir() {
		s.dropFolder(f, name)
		now := stampOf(info)
		if ignored && !s.settings.tracks(rel) {
			s.dropFile(f, name)
			f.leaveOut(name, false)
		} else if s.touched[rel] || !f.files[name].matches(now) {
			s.touch(f, name, now)
		}
		return
	}
	s.dropFile(f, name)
	if ignored && !s.settings.tracksBelow(rel) {
		s.dropFolder(f, name)
		f.leaveOut(name, true)
		return
	}
	if f.folders[name] == nil {
		f.folders[name] = newFolder(f, rel)
	}
	f.folders[name].trackedOnly = ignored
	s.list(f.folders[name])
}

// gitRule returns the rule of git's that decides a path in f, or nil. The nearest file that has a match decides.
func (f *folder) gitRule(s *settings, rel string, isDir bool) *rule {
	if r := f.nearestRule(rel, isDir, func(f *folder) rules { return f.git }); r != nil {
		return r
	}
	return s.match(rel, isDir)
}

// roostRule is gitRule for .roostignore files, whose rules cover tracked files too.
func (f *folder) roostRule(rel string, isDir bool) *rule {
	return f.nearestRule(rel, isDir, func(f *folder) rules { return f.roost })
}

func (f *folder) nearestRule(rel string, isDir bool, of func(*folder) rules) (r *rule) {
	for ; f != nil && r == nil; f = f.parent {
		r = of(f).match(strings.TrimPrefix(rel[len(f.path):], "/"), isDir)
	}
	return r
}

func (s *scan) touch(f *folder, name string, now stamp) {
	f.files[name] = now.settled()
	s.changes.Touched = append(s.changes.Touched, path.Join(f.path, name))
}

func (s *scan) drop(f *folder, name string) {
	f.stamp = stamp{} // the entry may still be there, if it only could not be read
	s.dropFile(f, name)
	s.dropFolder(f, name)
	delete(f.leftOut, name)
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
	s.removeWatches(f)
	for name := range f.files {
		s.dropFile(f, name)
	}
	for name := range f.folders {
		s.dropFolder(f, name)
	}
}

func (s *scan) unwatch(f *folder) {
	s.removeWatches(f)
	for _, child := range f.folders {
		s.unwatch(child)
	}
}

func (s *scan) removeWatches(f *folder) {
	if s.source.remove(s.abs(f.path)); f.hasGitDir {
		s.source.remove(s.abs(path.Join(f.path, dotGit)))
	}
}
