package install

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// An undoRecord is what it takes to undo the edits of one file. It holds no copy of the
// file, which may have secrets.
type undoRecord struct {
	// Original is the digest of the text before the first splice.
	Original   string   `json:"original"`
	Splices    []splice `json:"splices"`
	Created    bool     `json:"created,omitempty"`
	HadEntry   bool     `json:"had_entry,omitempty"`
	HadServers bool     `json:"had_servers,omitempty"`
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// begin notes how a file stands before its first edit.
func (r *undoRecord) begin(d part, action Action) {
	if len(r.Splices) > 0 {
		return
	}
	r.Original, r.HadEntry, r.HadServers = digest(d.source()), d.installed(), d.hasTable()
	if action == Unchanged {
		r.Splices = []splice{{}} // the entry was there first, so undoing this run must leave it
	}
}

// apply makes a splice, and keeps it.
func (r *undoRecord) apply(s splice, text string) string {
	r.Splices = append(r.Splices, s)
	return s.apply(text)
}

// takeOut returns a file's text without roost's part, or with the one that it had before.
func (r *undoRecord) takeOut(d part) (string, Action, error) {
	if !d.installed() {
		return d.source(), Unchanged, nil
	}
	undone, ok := r.undo(d.source())
	if ok && r.HadEntry && d.sameBesidesEntry(undone) {
		return undone, Restored, nil
	}
	text, err := d.without(len(r.Splices) > 0 && !r.HadServers)
	// After other edits the commas may have moved, so undoing is trusted only for the spacing.
	if ok && (digest(undone) == r.Original || squeeze(undone) == squeeze(text) && d.sameBesidesEntry(undone)) {
		return undone, Removed, nil
	}
	return text, Removed, err
}

// undo takes the splices back, if each is where it was put or else in just one place.
func (r undoRecord) undo(text string) (_ string, ok bool) {
	for _, s := range slices.Backward(r.Splices) {
		if s.At < 0 || s.At > len(text) || !strings.HasPrefix(text[s.At:], s.New) {
			if strings.Count(text, s.New) != 1 {
				return "", false
			}
			s.At = strings.Index(text, s.New)
		}
		text = splice{s.At, s.New, s.Old}.apply(text)
	}
	return text, len(r.Splices) > 0
}

// A journal is all that installing has changed and made. It lasts only while it has a record.
type journal struct {
	Files map[string]undoRecord `json:"files"`
	// Folders were made by an install, each after its parent.
	Folders []string `json:"folders"`

	path string
	// lock is nil for a journal that is only read.
	lock *flock.Flock
}

func openJournal(ctx context.Context, roostHome string, readOnly bool) (*journal, error) {
	j := &journal{Files: map[string]undoRecord{}, path: filepath.Join(roostHome, "installs.json")}
	if !readOnly {
		if err := j.makeFolder(roostHome, 0o700); err != nil {
			return nil, fmt.Errorf("make roost's home folder: %w", err)
		}
		j.lock = flock.New(roostHome, flock.SetFlag(os.O_RDONLY))
		if _, err := j.lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
			return nil, fmt.Errorf("lock %s: %w", roostHome, err)
		}
	}
	// Without its record an entry is still removed, so a journal that is lost stops nothing.
	var kept journal
	if data, err := os.ReadFile(j.path); err == nil && json.Unmarshal(data, &kept) == nil {
		maps.Copy(j.Files, kept.Files)
		j.Folders = append(j.Folders, kept.Folders...)
	}
	return j, nil
}

func (j *journal) put(path string, r undoRecord) {
	if j.Files[path] = r; len(r.Splices) == 0 {
		delete(j.Files, path)
	}
}

func (j *journal) makeFolder(dir string, mode fs.FileMode) error {
	if exists(dir) {
		return nil
	}
	if err := j.makeFolder(filepath.Dir(dir), mode); err != nil {
		return err
	}
	j.Folders = append(j.Folders, dir)
	return os.MkdirAll(dir, mode)
}

func (j *journal) save() error {
	if len(j.Files) == 0 {
		if err := os.Remove(j.path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, _ := json.MarshalIndent(j, "", "  ") // plain data always encodes
	if old, _ := os.ReadFile(j.path); slices.Equal(old, data) {
		return nil
	}
	return renameio.WriteFile(j.path, data, 0o600, renameio.WithTempDir(filepath.Dir(j.path)))
}

// close removes the folders that were made and are empty again, and releases the lock.
func (j *journal) close() error {
	if j.lock == nil {
		return nil
	}
	defer j.lock.Close()
	err := j.save() // first, since roost's home may be among them
	for i, dir := range slices.Backward(j.Folders) {
		if info, err := os.Lstat(dir); err != nil || info.IsDir() && os.Remove(dir) == nil {
			j.Folders = slices.Delete(j.Folders, i, i+1)
		}
	}
	return errors.Join(err, j.save())
}
