package folders

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
)

// strays returns the files of a snapshot that an agent's record has never held, at their
// path or beside it.
func (sy *Syncer) strays(ctx context.Context, uid string, disk snapshot) (strays []string, err error) {
	for batch := range batches(inOrder(disk.files), disk) {
		err := sy.cfg.Store.View(ctx, notes.FileZones(uid), func(r store.Reader) error {
			for _, name := range batch {
				if held, err := everHeld(r, uid, name, disk.files[name]); err != nil {
					return err
				} else if !held {
					strays = append(strays, name)
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return strays, nil
}

func everHeld(r store.Reader, uid, name string, f file) (bool, error) {
	for _, at := range []string{name, conflictPath(name, f.digest)} {
		if _, texts, err := notes.FileHistory(r, uid, notes.FileID(uid, at)); err != nil || slices.Contains(texts, f.content) {
			return err == nil, err
		}
	}
	return false, nil
}

// takeOwnership records that a folder's files are its sole claimant's. Strays from a time when it
// was shared are moved out. Those from before the first claim may be a person's, so it returns
// hasStrays until they are adopted or removed.
func (s *syncRun) takeOwnership(ctx context.Context, f folder) error {
	disk, err := s.tree.read()
	if err = errors.Join(err, disk.fault); err != nil {
		return err
	}
	if f.Files == unvetted { // what cannot be adopted must not keep the folder from being synced
		s.skipSecrets(ctx, disk, anyFile)
	}
	strays, err := s.strays(ctx, s.agent.UID, disk)
	switch {
	case err != nil:
		return err
	case len(strays) > 0 && f.Files == unvetted:
		return hasStrays
	case len(strays) > 0:
		if err := s.moveOut(ctx, f, disk, strays); err != nil {
			return err
		}
	}
	for _, name := range strays {
		delete(disk.files, name)
	}
	// What is left are versions of the record's, so a newer one may replace them.
	return s.commit(ctx, func(tx store.Tx) (err error) {
		if f, _, err = store.GetJSON[folder](tx, claimsZone, s.key); err == nil {
			f.Files = own
			err = errors.Join(save(tx, f), forgetSyncs(tx, s.key))
		}
		for name, kept := range disk.files {
			if err == nil {
				err = s.putSyncState(tx, name, kept)
			}
		}
		return err
	})
}

// moveOut moves strays to a folder of roost's, and offers that to all who might have
// written them. It copies before it deletes, since that may be another file system.
func (s *syncRun) moveOut(ctx context.Context, from folder, disk snapshot, strays []string) error {
	// The name follows from the files, so that a second attempt continues the first.
	dir := filepath.Join(s.cfg.RoostHome, "memory", "aside", fmt.Sprintf("%.8s-%.16s", s.key, disk.digest()))
	if err := os.MkdirAll(dir, privateDir); err != nil {
		return err
	}
	dir, err := registry.Canonical(dir)
	if err != nil {
		return err
	}
	err = s.edit(ctx, newFolder(dir), func(_ store.Tx, aside *folder) error {
		aside.SetAsideFrom = from.Dir
		maps.Copy(aside.Known, from.Known)
		return nil
	})
	if err != nil {
		return err
	}
	aside, err := s.openTree(dir)
	if err != nil {
		return err
	}
	defer aside.Close()
	var copies, deletions []swap
	for _, name := range strays {
		stray := disk.files[name]
		if _, copied := aside.hasDigest(name, stray.digest); !copied {
			copies = append(copies, swap{path: name, next: stray})
		}
		deletions = append(deletions, swap{path: name, seen: stray.digest})
	}
	if err := aside.changeAll(copies); err != nil {
		return err
	}
	if err := s.tree.changeAll(deletions); err != nil {
		return err
	}
	s.setAside = len(strays)
	return nil
}

func (t tree) changeAll(swaps []swap) error {
	failed, err := t.change(swaps)
	for name, fault := range failed {
		return fmt.Errorf("%q cannot be set aside: %w", name, fault)
	}
	return err
}
