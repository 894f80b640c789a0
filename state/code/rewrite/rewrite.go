// Package rewrite changes several files of a checkout, so that all of them change or none.
//
// Each new text is first written beside its file, and a journal that has both texts is made
// durable before that. The drafts then replace the files, one atomic step each. If that fails
// or the process dies, the journal puts back each file that nobody has changed since.
//
// Nothing outside the checkout is written, whatever links it has. One [Journal] serves all the
// owners of a user, and its lock makes them take turns.
package rewrite

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/roost/roost/protocol"
)

// A Change gives the file at Path other bytes, and moves it to NewPath if that differs.
// Paths are relative to the checkout.
type Change struct {
	Path, NewPath string
	Old, New      []byte
}

// A Journal is the path of the file that records the rewrite under way.
type Journal string

// A batch is what a journal holds.
type batch struct {
	Root    string
	Changes []Change
	// Mark makes the names of the drafts unique.
	Mark string
}

// Apply makes all the changes or none. It refuses with [protocol.Conflict] if a file does not
// have its Old bytes, or if a new path is taken.
func (j Journal) Apply(ctx context.Context, checkout string, changes []Change) error {
	return j.locked(ctx, func() error {
		if err := j.undo(); err != nil {
			return err
		}
		root, err := os.OpenRoot(checkout)
		if err != nil {
			return err
		}
		defer root.Close()
		b := batch{checkout, changes, strings.ToLower(rand.Text()[:8])}
		if err := j.begin(b); err != nil {
			return err
		}
		for _, step := range b.steps(root) {
			if err := step(); err != nil {
				return errors.Join(err, j.undo())
			}
		}
		return os.Remove(string(j))
	})
}

// Recover undoes a rewrite whose process died. It costs one look at the disk if there is none.
func (j Journal) Recover(ctx context.Context) error {
	if _, err := os.Lstat(string(j)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return j.locked(ctx, j.undo)
}

func (j Journal) locked(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(string(j)), 0o700); err != nil {
		return err
	}
	lock := flock.New(string(j) + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

func (j Journal) begin(b batch) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(b); err != nil {
		return err
	}
	return renameio.WriteFile(string(j), encoded.Bytes(), 0o600, renameio.WithTempDir(filepath.Dir(string(j))))
}

// steps returns the work in order. All that is slow or likely to fail comes before the first file changes.
func (b batch) steps(root *os.Root) (steps []func() error) {
	for _, c := range b.Changes {
		steps = append(steps, func() error {
			if err := c.check(root); err != nil {
				return err
			}
			return b.writeDraft(root, c.Path, c.New)
		})
	}
	for _, c := range b.Changes {
		steps = append(steps, func() error {
			if err := c.check(root); err != nil {
				return err
			}
			return root.Rename(b.draft(c.Path), c.Path)
		})
		if c.NewPath != c.Path {
			steps = append(steps, func() error { return root.Rename(c.Path, c.NewPath) })
		}
	}
	return steps
}

// check refuses a change whose files are not as it expects.
func (c Change) check(root *os.Root) error {
	if !has(root, c.Path, c.Old) {
		return Changed(c.Path)
	}
	if !isFree(root, c.NewPath, c.Path) {
		return protocol.Refuse(protocol.Conflict, "%s exists, so %s cannot become it, and nothing was written", c.NewPath, c.Path)
	}
	return nil
}

// Changed is the refusal for a file that is no longer as it was read.
func Changed(file string) error {
	return protocol.Refuse(protocol.Conflict, "%s changed meanwhile, so nothing was written; ask again", file)
}

// has reports whether a path is a regular file with some bytes.
func has(root *os.Root, file string, content []byte) bool {
	if info, err := root.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(content)) {
		return false
	}
	found, err := root.ReadFile(file)
	return err == nil && bytes.Equal(found, content)
}

// isFree reports whether a file can be moved to a path. Where case is ignored, the two may be one.
func isFree(root *os.Root, to, from string) bool {
	taken, err := root.Lstat(to)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	own, err := root.Lstat(from)
	return err == nil && strings.EqualFold(to, from) && os.SameFile(taken, own)
}

func (b batch) draft(file string) string {
	return path.Join(path.Dir(file), ".roost-"+b.Mark+"-"+path.Base(file)+"~")
}

// writeDraft writes what is to replace a file, with that file's mode and owner.
func (b batch) writeDraft(root *os.Root, file string, content []byte) error {
	info, err := root.Lstat(file)
	if err != nil {
		return err
	}
	draft, err := root.OpenFile(b.draft(file), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = draft.Chown(int(stat.Uid), int(stat.Gid)) // few may give a file away, and then it is the writer's
	}
	_, err = draft.Write(content)
	return errors.Join(err, draft.Chmod(info.Mode()), draft.Sync(), draft.Close())
}

// undo takes back what the journal records, unless all of it was done. It may itself be cut short and run again.
func (j Journal) undo() error {
	encoded, err := os.ReadFile(string(j))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var b batch
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&b); err != nil {
		return errors.Join(err, os.Remove(string(j)))
	}
	root, err := os.OpenRoot(b.Root)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Remove(string(j))
	} else if err != nil {
		return err
	}
	defer root.Close()
	if slices.ContainsFunc(b.Changes, func(c Change) bool { return !has(root, c.NewPath, c.New) }) {
		for _, c := range b.Changes {
			err = errors.Join(err, b.restore(root, c))
		}
	}
	if err != nil {
		return err
	}
	return os.Remove(string(j))
}

func (b batch) restore(root *os.Root, c Change) error {
	if _, err := root.Lstat(b.draft(c.Path)); err == nil {
		if err := root.Remove(b.draft(c.Path)); err != nil {
			return err
		}
	}
	if c.NewPath != c.Path && has(root, c.NewPath, c.New) && isFree(root, c.Path, c.NewPath) {
		if err := root.Rename(c.NewPath, c.Path); err != nil {
			return err
		}
	}
	if bytes.Equal(c.Old, c.New) || !has(root, c.Path, c.New) {
		return nil
	}
	if err := b.writeDraft(root, c.Path, c.Old); err != nil {
		return err
	}
	return root.Rename(b.draft(c.Path), c.Path)
}
