package folders

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"
)

// workDir is in a memory folder only while that is being changed, or after a crash:
//
//	drafts/NAME       a text on its way in
//	held/DIGEST/PATH  a file on its way out, which is expected to have that digest
const (
	workDir   = ".roost-sync"
	draftsDir = workDir + "/drafts"
	heldDir   = workDir + "/held"
)

// A swap replaces the file at a path, if that is still what was seen.
type swap struct {
	path string
	seen digest
	// next is the zero file for a deletion.
	next  file
	draft string
}

// errOvertaken says that a program wrote to a file in the instant of its swap.
var errOvertaken = errors.New("it was written to in that very instant")

// stage writes the drafts of some swaps to the disk. It does so in parallel, since a
// file system flushes many files at once in about the time of one.
func (t tree) stage(swaps []swap) error {
	if err := t.MkdirAll(draftsDir, privateDir); err != nil {
		return err
	}
	var writers errgroup.Group
	writers.SetLimit(16)
	for i := range swaps {
		if s := &swaps[i]; s.next.digest != "" {
			s.draft = path.Join(draftsDir, rand.Text())
			writers.Go(func() (err error) {
				s.next.created, err = t.create(s.draft, s.next.content)
				return err
			})
		}
	}
	return writers.Wait()
}

func (t tree) create(name, content string) (created creationID, err error) {
	opened, err := t.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
	if err != nil {
		return "", err
	}
	if info, err := opened.Stat(); err == nil {
		created = creationIDOf(opened, info)
	}
	_, err = opened.WriteString(content)
	return created, errors.Join(err, opened.Sync(), opened.Close())
}

// apply carries out a staged swap. A reader finds the old file, no file or the new one,
// and never a part. Whatever it returns, [tree.finishSwaps] must follow.
func (t tree) apply(s swap) error {
	t.testHook("before moving aside")
	if s.seen != "" {
		held := path.Join(heldDir, string(s.seen), s.path)
		if err := t.MkdirAll(path.Dir(held), privateDir); err != nil {
			return err
		}
		if err := t.Rename(s.path, held); err != nil {
			return overtakenIf(err, fs.ErrNotExist)
		}
		t.testHook("after moving aside")
		info, unchanged := t.hasDigest(held, s.seen)
		if !unchanged {
			return cmp.Or(t.restoreHeld(held), errOvertaken)
		}
		if s.draft == "" {
			return t.remove(held, s.path)
		}
		_ = t.Chmod(s.draft, info.Mode().Perm()) // some file systems have no modes
	}
	if err := t.moveIfFree(s.draft, s.path); err != nil {
		return overtakenIf(err, fs.ErrExist)
	}
	t.testHook("after placing")
	return nil
}

func overtakenIf(err, sign error) error {
	if errors.Is(err, sign) {
		return errOvertaken
	}
	return err
}

// hasDigest reports whether a file has the digest that it was seen with.
func (t tree) hasDigest(name string, seen digest) (fs.FileInfo, bool) {
	info, err := t.Lstat(name)
	if err != nil || checkStorable(info) != nil {
		return nil, false
	}
	now, err := t.readFile(name)
	return info, err == nil && now.digest == seen
}

// remove deletes a held file, and the subfolders that it leaves empty.
func (t tree) remove(held, name string) error {
	err := t.Remove(held)
	for dir := path.Dir(name); dir != "." && t.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return err
}

// moveIfFree moves a file to a path, and fails with [fs.ErrExist] if that is taken.
func (t tree) moveIfFree(from, to string) error {
	if err := t.MkdirAll(path.Dir(to), privateDir); err != nil {
		return err
	}
	if err := t.Link(from, to); err == nil {
		return t.Remove(from)
	}
	// Where there are no hard links, a look and a rename are the next best thing.
	if _, err := t.Lstat(to); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, fs.ErrExist)
	}
	return t.Rename(from, to)
}

// restoreHeld puts a held file back. If its path has been taken, it is dropped where it is
// still the text that was seen, and else kept beside the newcomer.
func (t tree) restoreHeld(held string) error {
	seen, name, _ := strings.Cut(strings.TrimPrefix(held, heldDir+"/"), "/")
	if _, err := t.Lstat(cmp.Or(name, ".")); errors.Is(err, fs.ErrNotExist) && t.moveIfFree(held, name) == nil {
		return nil
	}
	if _, unchanged := t.hasDigest(held, digest(seen)); unchanged {
		return t.Remove(held)
	}
	unique := digestOf(rand.Text())
	if t.moveIfFree(held, conflictPath(name, unique)) == nil {
		return nil
	}
	return t.moveIfFree(held, conflictPath(path.Base(held), unique)) // its subfolder has become a file
}

// finishSwaps ends the swaps that were begun, by this process or by one that crashed.
func (t tree) finishSwaps() error {
	info, err := t.Lstat(workDir)
	if err != nil {
		return absentIsFine(err)
	}
	if !info.IsDir() {
		return errors.New("it holds a " + workDir + " that is not roost's")
	}
	err = fs.WalkDir(t.FS(), workDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasPrefix(name, heldDir+"/") {
			return err
		}
		return t.restoreHeld(name)
	})
	if err != nil {
		return err
	}
	return t.RemoveAll(workDir)
}

// change carries out swaps, and returns the error of each that failed, by path. What it has done
// is on the disk when it returns.
func (t tree) change(swaps []swap) (failed map[string]error, err error) {
	if err := t.stage(swaps); err != nil {
		return nil, errors.Join(err, t.finishSwaps())
	}
	failed = map[string]error{}
	dirs := map[string]bool{".": true}
	for _, s := range swaps {
		if err := t.apply(s); err != nil {
			failed[s.path] = err
		}
		dirs[path.Dir(s.path)] = true
	}
	for dir := range dirs {
		if opened, err := t.Open(dir); err == nil {
			_ = opened.Sync() // not every file system can
			_ = opened.Close()
		}
	}
	return failed, t.finishSwaps()
}
