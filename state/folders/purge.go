package folders

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
)

// Purge erases a note. One of an agent's own takes with it the notes that conflicts made
// of its versions, and every copy of them in a folder that the agent has ever used, also
// after that agent was deleted. everywhere is as for [notes.Store.Purge].
func (sy *Syncer) Purge(ctx context.Context, c notes.Caller, id string, everywhere bool) (protocol.Purged, error) {
	purged := protocol.Purged{ID: id}
	if c.Agent != "" && notes.IsID(id) {
		known, err := sy.everUsed(ctx, c.Agent)
		if err != nil {
			return purged, err
		}
		// No sync may come between the files and the record, or it would restore one from
		// the other. Locks are taken in the order of their keys.
		locking, cancel := context.WithTimeout(ctx, syncLimit)
		defer cancel()
		for _, f := range known {
			unlock, err := sy.lockDir(f.Key).lock(locking)
			if err != nil {
				return purged, err
			}
			defer unlock()
		}
		if err := sy.purgeCopies(ctx, c, known, &purged); err != nil {
			return purged, err
		}
	}
	inStore, err := sy.cfg.Notes.Purge(ctx, c, id, everywhere)
	purged.Left = append(purged.Left, inStore.Left...)
	return purged, err
}

// everUsed is [Syncer.known] with the agent's private folder, even if no record names the
// agent there, as none does for one that roost 0.1.0 deleted.
func (sy *Syncer) everUsed(ctx context.Context, uid string) ([]folder, error) {
	known, err := sy.known(ctx, uid)
	dir, absent := registry.Canonical(sy.privateFolder(uid))
	if err != nil || absent != nil {
		return known, err
	}
	at, found := slices.BinarySearchFunc(known, keyOf(dir), func(f folder, key string) int { return cmp.Compare(f.Key, key) })
	if found {
		return known, nil
	}
	private := newFolder(dir)
	private.Known[uid] = true
	return slices.Insert(known, at, private), nil
}

// A fileHistory is all that one note's file has held.
type fileHistory struct {
	id, path string
	texts    []string
}

// fileHistories returns that of a note, and then those that conflicts split off from it.
func fileHistories(r store.Reader, uid, id string) ([]fileHistory, error) {
	name, texts, err := notes.FileHistory(r, uid, id)
	if err != nil || name == "" {
		return nil, err
	}
	all := []fileHistory{{id, name, texts}}
	for i := 0; i < len(all); i++ {
		for _, text := range all[i].texts {
			beside := fileHistory{id: notes.FileID(uid, conflictPath(all[i].path, digestOf(text)))}
			if beside.path, beside.texts, err = notes.FileHistory(r, uid, beside.id); err != nil {
				return nil, err
			}
			if beside.path != "" && !slices.ContainsFunc(all, func(l fileHistory) bool { return l.id == beside.id }) {
				all = append(all, beside)
			}
		}
	}
	return all, nil
}

func (sy *Syncer) purgeCopies(ctx context.Context, c notes.Caller, known []folder, purged *protocol.Purged) error {
	var all []fileHistory
	err := sy.cfg.Store.View(ctx, notes.FileZones(c.Agent), func(r store.Reader) (err error) {
		all, err = fileHistories(r, c.Agent, purged.ID)
		return err
	})
	if err != nil || len(all) == 0 {
		return err
	}
	var forgotten []string
	for _, f := range known {
		for _, l := range all {
			at := filepath.Join(f.Dir, l.path)
			switch err := sy.removeCopy(ctx, c.Agent, f, l); {
			case err == nil:
				purged.Removed = append(purged.Removed, at)
			case !errors.Is(err, fs.ErrNotExist):
				// Its last sync stays on record, so that the next one deletes it if it can.
				purged.Left = append(purged.Left, protocol.Skipped{Path: at, Reason: err.Error()})
				continue
			}
			if f.heldBy(c.Agent) {
				forgotten = append(forgotten, f.Key+"/"+l.path)
			}
		}
	}
	err = sy.cfg.Store.Update(ctx, []store.Zone{syncedZone}, func(tx store.Tx) error { return store.DeleteKeys(tx, syncedZone, forgotten) })
	// The note itself goes last, so that a retry still finds the others through it.
	c.Key = ""
	for i := len(all) - 1; err == nil && i > 0; i-- {
		_, err = sy.cfg.Notes.Purge(ctx, c, all[i].id, false)
	}
	return err
}

// removeCopy deletes a note's file from a folder. Where another could have written that
// file, it does so only if it is one of the note's versions.
func (sy *Syncer) removeCopy(ctx context.Context, uid string, f folder, l fileHistory) error {
	if f.Dir == "" {
		return errors.New("it may be in a folder whose path was not recorded")
	}
	t, err := sy.openTree(f.Dir)
	if err != nil {
		return err
	}
	defer t.Close()
	used := f.Known[uid]
	if used {
		if err := t.finishSwaps(); err != nil {
			return err
		}
	}
	at := filepath.Join(f.Dir, l.path)
	if canonical, err := registry.Canonical(at); err != nil {
		return err
	} else if canonical != at {
		return errors.New("a symlink leads to it")
	}
	found, err := t.readFile(l.path)
	if err != nil {
		return err
	}
	now, shared := sy.exclusive(ctx, uid, f.Key)
	switch isVersion := slices.Contains(l.texts, found.content); {
	case !isVersion && (!used || now.Files == own && !now.claimedBy(uid)):
		return fs.ErrNotExist // a namesake
	case !used:
		return errors.New("roost did not write it")
	case !isVersion && (shared != nil || now.Files != own):
		return errors.New("it is no version of the note, and may be someone else's")
	}
	failed, err := t.change([]swap{{path: l.path, seen: found.digest}})
	return errors.Join(err, failed[l.path])
}
