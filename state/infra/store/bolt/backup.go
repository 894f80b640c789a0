package bolt

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/roost/roost/protocol"
)

// Backup writes the store, as it is at one moment, to a new file, and returns its size.
// Others wait only while the bytes are copied. The file appears once every record in
// it has been read back.
func (s *Store) Backup(ctx context.Context, path string) (size int64, err error) {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".roost-backup-")
	if err != nil {
		return 0, protocol.Refuse(protocol.BadArgument, "%s cannot be written: %v", path, errors.Unwrap(err))
	}
	defer os.RemoveAll(dir)
	draft, err := os.OpenFile(filepath.Join(dir, "store.db"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer draft.Close()
	err = s.transact(ctx, nil, false, func(t *transaction) (err error) {
		size, err = io.Copy(draft, io.NewSectionReader(t.file, 0, t.tx.Size())) // nobody writes while it is locked
		return err
	})
	if err != nil {
		return 0, err
	}
	if err := errors.Join(draft.Sync(), Check(ctx, draft.Name())); err != nil {
		return 0, s.explain(err)
	}
	// Unlike a rename, a link replaces nothing. Not every file system has them.
	if err = os.Link(draft.Name(), path); errors.Is(err, fs.ErrExist) {
		return 0, protocol.Refuse(protocol.Conflict, "%s exists, and a backup replaces nothing; name a new file", path)
	} else if err != nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return 0, err
	}
	return size, syncFolder(filepath.Dir(path))
}
