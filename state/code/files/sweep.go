package files

import (
	"os"
	"path"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// maxSweepers is the most goroutines that one sweep uses.
const maxSweepers = 8

// sweep adds to touched the paths that are not as the last scan left them, as if each had had an
// event. It is cheaper than listing the folders again: it runs in parallel, matches no ignore rule,
// looks up each file from its open folder, and reads only the folders whose stamps have changed.
// What is left is one system call for each file, which nothing can spare, since a write in place
// changes no other stamp.
func (s *scan) sweep() {
	folders := []*folder{s.top}
	for i := 0; i < len(folders); i++ {
		for _, child := range folders[i].folders {
			folders = append(folders, child)
		}
	}
	found := make([][]string, len(folders))
	var next atomic.Int64
	var sweepers sync.WaitGroup
	for range min(len(folders), runtime.GOMAXPROCS(0), maxSweepers) {
		sweepers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(folders); i = int(next.Add(1)) - 1 {
				found[i] = s.differences(folders[i])
			}
		})
	}
	sweepers.Wait()
	if s.touched == nil {
		s.touched = map[string]bool{}
	}
	for _, rel := range slices.Concat(found...) {
		s.touched[rel] = true
	}
}

// differences returns the entries of a folder that have changed, or the folder itself if it must be listed again.
func (s *scan) differences(f *folder) (changed []string) {
	dir := s.abs(f.path)
	s.source.add(dir)
	fd, err := unix.Open(dir, lookupOnly|unix.O_DIRECTORY|unix.O_CLOEXEC|openFlags, 0)
	if err != nil {
		return []string{f.path}
	}
	defer unix.Close(fd)
	if slices.ContainsFunc(f.ruleFiles, stampedFile.changed) || f.hasGitDir && f.isRepository != isRepository(dir) {
		return []string{f.path}
	}
	if now := stampAt(fd, "."); !f.stamp.matches(now) {
		// It must have settled before the names are read, or a later change could leave it as it is.
		now = now.settled()
		if changed, err = f.otherEntries(dir); err != nil {
			return []string{f.path}
		}
		if f.stamp = (stamp{}); changed == nil && stampsFolders(dir) {
			f.stamp = now
		}
	}
	for name, before := range f.files {
		if !before.matches(stampAt(fd, name)) {
			changed = append(changed, path.Join(f.path, name))
		}
	}
	return changed
}

// otherEntries returns the paths in a folder that are new or gone, or have become or ceased to be folders.
func (f *folder) otherEntries(dir string) (changed []string, _ error) {
	d, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|openFlags, 0)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	entries, err := d.ReadDir(-1)
	if err != nil {
		return nil, err
	}
	known := 0
	for _, entry := range entries {
		name, same := entry.Name(), false
		if _, ok := f.files[name]; ok {
			known, same = known+1, true // its stamp will tell
		} else if f.folders[name] != nil {
			known, same = known+1, entry.IsDir()
		} else if wasDir, ok := f.leftOut[name]; ok {
			known, same = known+1, wasDir == entry.IsDir()
		}
		if !same {
			changed = append(changed, path.Join(f.path, name))
		}
	}
	if known != len(f.files)+len(f.folders)+len(f.leftOut) { // some may have gone
		present := make(map[string]bool, len(entries))
		for _, entry := range entries {
			present[entry.Name()] = true
		}
		for _, name := range f.names() {
			if !present[name] {
				changed = append(changed, path.Join(f.path, name))
			}
		}
	}
	return changed, nil
}

// stampAt is [stampOf] for an entry of an open folder.
func stampAt(dir int, name string) stamp {
	var sys unix.Stat_t
	if unix.Fstatat(dir, name, &sys, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return stamp{}
	}
	return stamp{sys.Size, sys.Mtim.Nano(), sys.Ctim.Nano(), sys.Ino}
}
