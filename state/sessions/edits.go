package sessions

import (
	"os"
	"path/filepath"
	"time"
)

// stampLag is how far a file's time may be behind the clock, since the kernel takes it from a
// coarser one.
const stampLag = 10 * time.Millisecond

// Edits are a session's steps that may have changed files.
type Edits struct {
	// files are those that its tools named.
	files map[string]bool
	// A command names none, so it counts as the author of whatever has changed in root since the
	// step before it. since is zero without a command.
	root  string
	since time.Time
}

func (e *Edits) addFiles(paths []string) {
	if e.files == nil {
		e.files = map[string]bool{}
	}
	for _, path := range paths {
		e.files[path] = true
	}
}

func (e *Edits) addCommand(root string, since time.Time) {
	if e.since.IsZero() {
		e.root, e.since = root, since.Add(-stampLag)
	}
}

// Any reports whether there are edits.
func (e Edits) Any() bool { return e.files != nil || !e.since.IsZero() }

// Touch reports whether the edits changed a file, by its path in the checkout.
func (e Edits) Touch(path string) bool {
	if e.files[path] || e.since.IsZero() || path == "" {
		return e.files[path]
	}
	// The removal of a file shows in the nearest folder that is left.
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Lstat(filepath.Join(e.root, path)); err == nil || path == filepath.Dir(path) {
			return err == nil && info.ModTime().After(e.since)
		}
	}
}
