package files

import "slices"

// Stamps remember some files that no watcher follows, as they were or as absent.
// They are taken before the files are read.
type Stamps []stampedFile

// Stamp returns the stamps of the files at paths.
func Stamp(paths ...string) Stamps {
	stamps := make(Stamps, len(paths))
	for i, path := range paths {
		stamps[i] = stampFile(path)
	}
	return stamps
}

// Outdated reports whether any of the files may have changed, or none was stamped.
func (s Stamps) Outdated() bool { return s == nil || slices.ContainsFunc(s, stampedFile.changed) }
