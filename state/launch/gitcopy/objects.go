package gitcopy

import (
	"compress/zlib"
	"context"
	"crypto/sha1" //nolint:gosec // git names objects by it
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// Alternates returns the object folders of other repositories that this one borrows from, as
// after `git clone --reference`. A container must see them where they are.
func (c *Copy) Alternates(ctx context.Context) (folders []string) {
	out, _ := c.git(ctx, "-c", "core.quotePath=false", "count-objects", "--verbose") // git inside then names what it lacks
	for line := range strings.Lines(out) {
		// Git takes any folder for one, and an earlier run may have written the list.
		if folder, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "alternate: "); ok && filepath.Base(folder) == "objects" {
			if _, err := os.Stat(filepath.Join(folder, "pack")); err == nil {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// importObjects adds the copy's objects to the repository, and replaces none. One that is
// damaged is left out, and git then refuses a ref to it.
func (c *Copy) importObjects(ctx context.Context, inside *os.Root) error {
	loose, _ := fs.Glob(inside.FS(), "objects/[0-9a-f][0-9a-f]/[0-9a-f]*") // the pattern is sound
	packs, _ := fs.Glob(inside.FS(), "objects/pack/pack-*.pack")
	for _, name := range append(loose, packs...) {
		present, packed := strings.CutSuffix(filepath.Join(c.Checkout.CommonDir, name), ".pack")
		if packed {
			present += ".idx"
		}
		if _, err := os.Lstat(present); err == nil {
			continue
		}
		if err := c.importObject(ctx, inside, name, packed); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) importObject(ctx context.Context, inside *os.Root, name string, packed bool) error {
	source, err := openRegular(inside.OpenFile, name)
	if err != nil {
		return nil //nolint:nilerr // it is no object
	}
	defer source.Close()
	target := filepath.Join(c.Checkout.CommonDir, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Join(c.Checkout.CommonDir, "objects")), renameio.WithPermissions(0o444))
	if err != nil {
		return err
	}
	defer pending.Cleanup() //nolint:errcheck // git removes what is left
	if _, err := io.Copy(pending, source); err != nil {
		return err
	}
	if !packed {
		if !hasID(io.NewSectionReader(pending, 0, 1<<62), path.Base(path.Dir(name))+path.Base(name)) {
			return nil
		}
		return pending.CloseAtomicallyReplace()
	}
	// Git ignores a pack until it has an index, and makes that from the content alone.
	if err := pending.CloseAtomicallyReplace(); err != nil {
		return err
	}
	if _, err := c.git(ctx, "index-pack", target); err != nil {
		return errors.Join(ctx.Err(), os.Remove(target))
	}
	return nil
}

// hasID reports whether a loose object's content has that hash.
func hasID(object io.Reader, id string) bool {
	hash := sha256.New()
	if len(id) == 2*sha1.Size {
		hash = sha1.New() //nolint:gosec // as above
	}
	content, err := zlib.NewReader(object)
	if err == nil {
		_, err = io.Copy(hash, content)
	}
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == id
}
