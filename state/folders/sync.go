package folders

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/notes"
)

// A syncRun is one sync of one folder, under its lock.
type syncRun struct {
	*Syncer
	agent    protocol.Agent
	dir, key string
	tree     tree
	// mayRefill is unset while the agent runs in the same folder as at the last sync. Whatever
	// is missing then was deleted on purpose, even if that is everything.
	mayRefill bool
	report
}

// A report is what the user should be told of a sync.
type report struct {
	// skipped says why each path was left alone.
	skipped map[string]string
	// setAside counts the files that were moved out.
	setAside int
}

// sync brings a folder and an agent's record into step. First it stores the pending claims, and
// those of the given claimants. For a shared folder it returns a [notExclusive].
func (sy *Syncer) sync(ctx context.Context, uid, dir string, claimants ...string) (report, error) {
	s := &syncRun{Syncer: sy, dir: dir, key: keyOf(dir), report: report{skipped: map[string]string{}}}
	unlock, err := sy.lockDir(s.key).lock(ctx)
	if err != nil {
		return report{}, err
	}
	defer unlock()
	if err := s.recordPendingClaims(ctx, claimants); err != nil {
		return report{}, err
	}
	if s.agent, err = sy.cfg.Agents.Resolve(ctx, uid); agents.IsNotFound(err) {
		return report{}, notClaimed
	} else if err != nil {
		return report{}, err
	}
	err = s.run(ctx)
	return s.report, err
}

func (s *syncRun) recordPendingClaims(ctx context.Context, claimants []string) error {
	p := s.lockDir(s.key)
	pending, err := p.agents(pendingPrefix)
	if claimants = append(pending, claimants...); err != nil || len(claimants) == 0 {
		return err
	}
	s.testHook("before claiming")
	err = s.claim(ctx, s.dir, claimants)
	for i := 0; err == nil && i < len(pending); i++ {
		err = p.removePending(pending[i])
	}
	return err
}

func (s *syncRun) run(ctx context.Context) error {
	f, err := s.exclusive(ctx, s.agent.UID, s.key)
	if err != nil {
		return err
	}
	_, missing := os.Lstat(s.dir)
	if err := os.MkdirAll(s.dir, privateDir); err != nil {
		return err
	}
	if s.tree, err = s.openTree(s.dir); err != nil {
		return err
	}
	defer s.tree.Close()
	created := s.tree.creationID()
	s.mayRefill = missing != nil || f.Created != "" && f.Created != created || !s.lockDir(s.key).watched(s.agent.UID)
	if err = s.tree.finishSwaps(); err == nil && f.Files != own {
		err = s.takeOwnership(ctx, f)
	}
	// A conflict takes a second pass, and a write in the instant of a swap a third.
	// Whatever still moves after that is left to the next sync.
	const mostPasses = 4
	for pass, changed := 0, true; err == nil && changed && pass < mostPasses; pass++ {
		changed, err = s.pass(ctx)
	}
	if err != nil || f.Created == created {
		return err
	}
	return s.edit(ctx, f, func(_ store.Tx, f *folder) error {
		f.Created = created
		return nil
	})
}

// pass compares each file in the folder and in the record with its last sync, and carries each
// change to the other side.
func (s *syncRun) pass(ctx context.Context) (changed bool, err error) {
	disk, err := s.tree.read()
	if err != nil {
		return false, err
	}
	s.skipped = disk.skipped
	record, err := s.record(ctx)
	if err != nil {
		return false, err
	}
	synced, err := s.lastSync(ctx, disk, record)
	if err == nil {
		err = s.lockDir(s.key).endLaunch()
	}
	if err != nil {
		return false, err
	}
	s.skipSecrets(ctx, disk, func(name string, f file) bool {
		return f.digest != synced[name].digest && f.digest != record[name].digest
	})

	paths := make(map[string]bool, len(synced))
	for name := range synced {
		paths[name] = true
	}
	for _, side := range []map[string]file{disk.files, record} {
		for name := range side {
			paths[name] = true
		}
	}
	var captures []string
	var deletions, writes []swap
	for _, name := range inOrder(paths) {
		inFolder, inRecord, last := disk.files[name].digest, record[name].digest, synced[name].digest
		switch {
		case disk.blocks(name):
		case inFolder == last && inRecord == last:
			if disk.files[name].created != synced[name].created {
				captures = append(captures, name) // only its sync state changes
			}
		case inFolder == last && inRecord == "":
			deletions = append(deletions, swap{path: name, seen: inFolder})
		case inFolder == last, inFolder == "" && inRecord != "" && inRecord != last:
			writes = append(writes, swap{path: name, seen: inFolder, next: record[name]})
		default:
			captures = append(captures, name)
		}
	}
	err = s.inBatches(ctx, captures, disk, func(ftx notes.FileTx, name string) error {
		return s.capture(ftx, name, disk.files[name], synced[name].digest)
	})
	if err != nil {
		return false, err
	}
	// Deletions go first, since one may free the path of a subfolder for a file.
	changed, err = s.deliver(ctx, append(deletions, writes...))
	return changed || len(captures) > 0, err
}

// record returns the agent's files that a folder can hold.
func (s *syncRun) record(ctx context.Context) (map[string]file, error) {
	files, err := s.cfg.Notes.Files(ctx, s.agent.UID)
	record := make(map[string]file, len(files))
	for _, f := range files {
		if admissible(f.Path) {
			record[f.Path] = fileOf(f.Content)
		} else {
			s.skipped[f.Path] = inadmissible
		}
	}
	return record, err
}

// capture writes a change in the folder to the record. It reads the record again, since that may
// have changed before the transaction began.
func (s *syncRun) capture(ftx notes.FileTx, name string, inFolder file, last digest) error {
	inRecord, err := recorded(ftx, name)
	untouched := inRecord.digest == last
	switch {
	case err != nil, inRecord.digest == inFolder.digest:
	case inFolder.digest == "" && untouched:
		err = ftx.Remove(name)
	case inFolder.digest != "":
		if err = ftx.Put(name, inFolder.content); err == nil && !untouched && inRecord.digest != "" {
			err = keepBeside(ftx, name, inRecord)
		}
	}
	if err != nil {
		return err
	}
	return s.putSyncState(ftx.Tx, name, inFolder)
}

// deliver changes the folder, and reports whether that has to be looked at again.
func (s *syncRun) deliver(ctx context.Context, swaps []swap) (changed bool, err error) {
	for batch := range slices.Chunk(swaps, batchFiles) {
		if err := s.lockDir(s.key).checkSole(s.agent.UID); err != nil {
			return false, err
		}
		failed, err := s.tree.change(batch)
		if err != nil {
			return false, err
		}
		if len(failed) < len(batch) {
			changed, err = true, s.commit(ctx, func(tx store.Tx) (err error) {
				for i := 0; err == nil && i < len(batch); i++ {
					if failed[batch[i].path] == nil {
						err = s.putSyncState(tx, batch[i].path, batch[i].next)
					}
				}
				return err
			})
		}
		if err != nil {
			return false, err
		}
		for name, fault := range failed {
			s.skipped[name] = fmt.Sprint("it cannot be written: ", fault)
			changed = changed || errors.Is(fault, errOvertaken)
		}
	}
	return changed, nil
}

// commit is a transaction that holds only if the folder is still the agent's alone. Since
// it comes after the folder was read, no other agent can have written what was read.
func (s *syncRun) commit(ctx context.Context, write func(store.Tx) error) error {
	s.testHook("before committing")
	if _, err := s.exclusive(ctx, s.agent.UID, s.key); err != nil {
		return err
	}
	err := s.cfg.Store.Update(ctx, append(notes.FileZones(s.agent.UID), claimsZone, syncedZone), func(tx store.Tx) error {
		// Deleting an agent takes no folder's lock.
		if f, _, err := store.GetJSON[folder](tx, claimsZone, s.key); err != nil {
			return err
		} else if !f.heldBy(s.agent.UID) {
			return notClaimed
		}
		return write(tx)
	})
	s.testHook("after committing")
	return err
}

// inBatches commits a change to the record for each of some files.
func (s *syncRun) inBatches(ctx context.Context, names []string, disk snapshot, write func(notes.FileTx, string) error) error {
	return s.writeRecord(s.agent, names, disk, write, func(batch func(store.Tx) error) error { return s.commit(ctx, batch) })
}

// writeRecord calls write for each of some files, in as many transactions as they need.
func (sy *Syncer) writeRecord(agent protocol.Agent, names []string, disk snapshot, write func(notes.FileTx, string) error, transact func(func(store.Tx) error) error) error {
	for batch := range batches(names, disk) {
		err := transact(func(tx store.Tx) error {
			ftx := notes.FileTx{Tx: tx, Agent: agent.UID, Author: agent.Name, Now: sy.cfg.Now()}
			err := ftx.Prefetch(batch)
			for i := 0; err == nil && i < len(batch); i++ {
				err = write(ftx, batch[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A transaction ends at these sizes, so that others get their turn.
const (
	batchFiles = 250
	batchBytes = 4 << 20
)

func batches(names []string, disk snapshot) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		first, size := 0, 0
		for i, name := range names {
			size += len(disk.files[name].content)
			if i+1 == len(names) || i+1-first == batchFiles || size >= batchBytes {
				if !yield(names[first : i+1]) {
					return
				}
				first, size = i+1, 0
			}
		}
	}
}
