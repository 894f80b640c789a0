package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// largest is far more than ~/.claude.json grows to, which also holds that client's history.
const largest = 64 << 20

// A file is a configuration file as it was read.
type file struct {
	// target is its path with every symlink followed.
	target string
	// info is nil if there is no file yet.
	info      fs.FileInfo
	bom, text string
}

func (f file) exists() bool { return f.info != nil }

func readFile(path string) (f file, err error) {
	if f.target, err = follow(path); err != nil {
		return f, err
	}
	info, err := os.Stat(f.target)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	if !info.Mode().IsRegular() || info.Size() > largest {
		return f, fmt.Errorf("it is not a regular file of at most %d MiB", largest>>20)
	}
	data, err := os.ReadFile(f.target)
	f.info, f.text = info, strings.TrimPrefix(string(data), byteOrderMark)
	f.bom = string(data[:len(data)-len(f.text)])
	return f, err
}

// follow is [filepath.EvalSymlinks] for a path whose end need not exist.
func follow(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	dir, err := follow(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	link, err := os.Readlink(path)
	if err != nil {
		return path, nil // it is no link, only absent
	}
	if !filepath.IsAbs(link) {
		link = filepath.Join(dir, link)
	}
	if link == path {
		return "", errors.New("it is a link that leads nowhere")
	}
	return follow(link)
}

var errChanged = errors.New("another program has just changed it; run this again")

func (f file) unchanged() error {
	now, err := readFile(f.target)
	if err == nil && now.bom+now.text != f.bom+f.text {
		return errChanged
	}
	return err
}

func (f file) remove() error {
	if err := f.unchanged(); err != nil {
		return err
	}
	return os.Remove(f.target)
}

// write replaces the file whole or not at all. The mode is for a new one.
func (f file) write(text string, mode fs.FileMode) error {
	data := []byte(f.bom + text)
	if f.exists() && hardLinked(f.info) { // a new file would part it from its other names
		if err := f.unchanged(); err != nil {
			return err
		}
		return f.overwrite(data)
	}
	draft, err := renameio.NewPendingFile(f.target, renameio.WithTempDir(filepath.Dir(f.target)), renameio.WithPermissions(mode), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer draft.Cleanup() //nolint:errcheck // it matters only after another error
	if f.exists() {
		err = keepOwner(draft.File, f.info)
	}
	if err == nil {
		_, err = draft.Write(data)
	}
	if err := errors.Join(err, f.unchanged()); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}

// overwrite writes in place. It makes the file long enough first, so that on a full disk it fails
// before any of the old text is lost.
func (f file) overwrite(data []byte) error {
	out, err := os.OpenFile(f.target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer out.Close()
	old := len(f.bom) + len(f.text)
	if _, err := out.WriteAt(data[min(old, len(data)):], int64(old)); err != nil {
		return errors.Join(err, out.Truncate(int64(old)))
	}
	if _, err := out.WriteAt(data, 0); err != nil {
		return err
	}
	return errors.Join(out.Truncate(int64(len(data))), out.Sync())
}
