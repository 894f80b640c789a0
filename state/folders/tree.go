package folders

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/state/secret"
)

// Past these sizes a folder is taken for something else than memory.
const (
	mostEntries = 10_000
	mostBytes   = 128 << 20
	longestPath = 900
)

// indexFile is what a program reads first, and where a conflict is linked.
const indexFile = "MEMORY.md"

// A tree is a memory folder on disk. Nothing outside it can be reached through it.
type tree struct {
	*os.Root
	testHook func(step string)
}

// openTree refuses a canonical path that has become a symlink since it was claimed.
func (sy *Syncer) openTree(dir string) (tree, error) {
	now, err := registry.Canonical(dir)
	if err != nil {
		return tree{}, err
	}
	if now != dir {
		return tree{}, fmt.Errorf("it has become a link to %q", now)
	}
	root, err := os.OpenRoot(dir)
	return tree{root, sy.testHook}, err
}

func (t tree) creationID() creationID {
	opened, err := t.Open(".")
	if err != nil {
		return ""
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return ""
	}
	return creationIDOf(opened, info)
}

// A file is a text with its digest. The zero file is one that does not exist.
type file struct {
	content string
	digest  digest
	// created is known only of one that is on the disk.
	created creationID
}

func fileOf(content string) file { return file{content: content, digest: digestOf(content)} }

// A snapshot is what a folder held when it was read.
type snapshot struct {
	files map[string]file
	// skipped says why each path is left alone, with all that lies under it.
	skipped map[string]string
	// fault is that of a file or subfolder that could not be read, if there is one.
	fault error
}

// blocks reports whether name, or a folder above it, is left alone.
func (s snapshot) blocks(name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if _, skipped := s.skipped[name]; skipped {
			return true
		}
	}
	return false
}

// digest stands for the paths and texts of all its files.
func (s snapshot) digest() digest {
	var all strings.Builder
	for _, name := range inOrder(s.files) {
		fmt.Fprintf(&all, "%q %s\n", name, s.files[name].digest)
	}
	return digestOf(all.String())
}

// inOrder sorts paths, with the index first, since the others may add links to it.
func inOrder[V any](byPath map[string]V) []string {
	names := slices.Sorted(maps.Keys(byPath))
	if i, found := slices.BinarySearch(names, indexFile); found {
		return slices.Concat([]string{indexFile}, names[:i], names[i+1:])
	}
	return names
}

// firstSkipped returns the first ten skipped paths, with their reasons.
func firstSkipped(reasons map[string]string) (skipped []protocol.Skipped) {
	const most = 10
	for _, name := range inOrder(reasons)[:min(most, len(reasons))] {
		skipped = append(skipped, protocol.Skipped{Path: name, Reason: reasons[name]})
	}
	return skipped
}

// ignored reports whether a name belongs to some tool, and is no memory.
func ignored(name string) bool {
	return name == workDir || name == ".DS_Store" || strings.EqualFold(name, ".git")
}

// admissible reports whether a path can be both in the record and in a folder.
func admissible(name string) bool {
	return fs.ValidPath(name) && name != "." && len(name) <= longestPath && !slices.ContainsFunc(strings.Split(name, "/"), ignored)
}

const inadmissible = "its path is too long, is not UTF-8, or is reserved"

// walk visits each entry that is no folder, and each folder that cannot be read. It follows no symlink.
func (t tree) walk(visit func(name string, info fs.FileInfo, fault error) error) error {
	entries := 0
	return fs.WalkDir(t.FS(), ".", func(name string, entry fs.DirEntry, fault error) error {
		switch entries++; {
		case name == ".":
			return fault
		case entries > mostEntries:
			return fmt.Errorf("it has over %d files, which is too many for memory", mostEntries)
		case ignored(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case ignored(entry.Name()), entry.IsDir() && fault == nil:
			return nil
		}
		info, err := entry.Info()
		return visit(name, info, cmp.Or(fault, err))
	})
}

// read takes a snapshot. It hashes every file each time, so it trusts no timestamp.
func (t tree) read() (snapshot, error) {
	s, size := snapshot{files: map[string]file{}, skipped: map[string]string{}}, 0
	err := t.walk(func(name string, info fs.FileInfo, fault error) error {
		var f file
		switch {
		case !admissible(name):
			fault = notStorable(inadmissible)
		case fault == nil:
			if fault = checkStorable(info); fault == nil {
				f, fault = t.readFile(name)
			}
		}
		if fault == nil {
			s.files[name] = f
		} else if !errors.Is(fault, fs.ErrNotExist) {
			s.skipped[name] = fault.Error()
			if _, expected := errors.AsType[notStorable](fault); !expected {
				s.fault = fault
			}
		}
		if size += len(f.content); size > mostBytes {
			return fmt.Errorf("it holds over %d MiB, which is too much for memory", mostBytes>>20)
		}
		return nil
	})
	return s, err
}

// A notStorable is why a file cannot be a note.
type notStorable string

func (u notStorable) Error() string { return string(u) }

const oversized notStorable = "it is over 1 MiB"

func checkStorable(info fs.FileInfo) error {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return notStorable("it is a symlink")
	case !info.Mode().IsRegular():
		return notStorable("it is not a regular file")
	case info.Size() > notes.LargestFile:
		return oversized
	}
	return nil
}

// readFile reads a file that may have become a pipe, or grown, since it was looked at.
func (t tree) readFile(name string) (file, error) {
	opened, err := t.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return file{}, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err == nil {
		err = checkStorable(info)
	}
	if err != nil {
		return file{}, err
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if n, err := content.ReadFrom(io.LimitReader(opened, notes.LargestFile+1)); err != nil {
		return file{}, err
	} else if n > notes.LargestFile {
		return file{}, oversized
	}
	f := fileOf(content.String())
	f.created = creationIDOf(opened, info)
	return f, nil
}

// readFolder takes a snapshot of a folder, and changes nothing. One that is missing is empty.
func (sy *Syncer) readFolder(ctx context.Context, dir string) (snapshot, error) {
	t, err := sy.openTree(dir)
	if err != nil {
		return snapshot{}, absentIsFine(err)
	}
	defer t.Close()
	disk, err := t.read()
	sy.skipSecrets(ctx, disk, anyFile)
	return disk, err
}

// skipSecrets moves those of the chosen files that hold a secret to disk.skipped, so that
// they stay in the folder and never reach the record.
func (sy *Syncer) skipSecrets(ctx context.Context, disk snapshot, chosen func(name string, f file) bool) {
	scanner := sy.cfg.Secrets.Scanner()
	for name, f := range disk.files {
		if !chosen(name, f) {
			continue
		}
		if found, ok := errors.AsType[secret.Found](scanner.Check(ctx, "it", f.content)); ok {
			disk.skipped[name] = found.Reason()
			delete(disk.files, name)
		}
	}
}

func anyFile(string, file) bool { return true }
