package launch

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
)

const (
	// A run that has been released is kept while it is among the mostEnded that ended last, for
	// at most endedLimit. One whose worktree still exists is kept regardless.
	mostEnded  = 64
	endedLimit = 30 * 24 * time.Hour
	// orphanLimit is the age past which a headless run that lost its owner is released
	// without anyone asking.
	orphanLimit = 24 * time.Hour
)

// A storedRun is the content of a run's file. Its events are in another beside it.
type storedRun struct {
	record
	progress
	Released bool `json:"released,omitempty"`
}

func (rs *Runs) recordsDir() string { return filepath.Join(rs.cfg.Self.RuntimeRoot, "runs") }

func (rs *Runs) recordFile(id string) string { return filepath.Join(rs.recordsDir(), id+".json") }

// save writes the run's file, unless that would not change it.
func (r *run) save() error {
	r.saving.Lock()
	defer r.saving.Unlock()
	if r.file == "" {
		return nil
	}
	r.mu.Lock()
	data, err := json.Marshal(storedRun{r.record, r.progress, r.released.Load()})
	r.mu.Unlock()
	if err != nil || bytes.Equal(data, r.saved) {
		return err
	}
	if err = writePrivate(r.file, data); err == nil {
		r.saved = data
	}
	return err
}

// persist is [run.save] for a change that goes ahead even if the next owner cannot be told.
func (r *run) persist() {
	if err := r.save(); err != nil {
		r.transcript.warn(err)
	}
}

// retire keeps the run from writing its file again, and returns its last progress.
func (r *run) retire() progress {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.file = ""
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.progress
}

// forget deletes what is on disk of a run that has been released.
func (rs *Runs) forget(r *run) {
	r.retire()
	for _, file := range []string{r.transcript.file, rs.recordFile(r.ID)} {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			rs.cfg.Log.Warn("could not delete the record of a run", "run", r.ID, "error", err)
		}
	}
}

// prune forgets the ended runs that are past the limits.
func (rs *Runs) prune() {
	ended := slices.DeleteFunc(rs.all(), func(r *run) bool { return !r.released.Load() || !r.ended() })
	slices.SortFunc(ended, func(a, b *run) int { return b.endedAt().Compare(a.endedAt()) })
	for i, r := range ended {
		if i < mostEnded && rs.cfg.Now().Sub(r.endedAt()) < endedLimit || r.hasWorktree() || !r.held.TryLock() {
			continue
		}
		rs.mu.Lock()
		listed := rs.byID[r.ID] == r
		if listed {
			delete(rs.byID, r.ID)
		}
		rs.mu.Unlock()
		if listed {
			rs.forget(r)
		}
		r.held.Unlock()
	}
}

func (rs *Runs) records() (records []storedRun, err error) {
	entries, err := os.ReadDir(rs.recordsDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		id, ok := strings.CutSuffix(entry.Name(), ".json")
		if !ok {
			continue
		}
		var rec storedRun
		data, err := os.ReadFile(rs.recordFile(id))
		if err == nil {
			err = json.Unmarshal(data, &rec)
		}
		// The folder will be deleted, so its name must be that of a run's folder.
		if err != nil || rec.ID != id || rec.Folder != "" && !strings.HasPrefix(filepath.Base(rec.Folder), folderPrefix) {
			rs.cfg.Log.Warn("the record of a run is damaged, and is ignored", "file", rs.recordFile(id), "error", err)
			continue
		}
		records = append(records, rec)
	}
	return records, err
}

// adopt takes over a run from an earlier owner.
func (rs *Runs) adopt(stored storedRun) {
	r := rs.newRun(stored.record)
	r.progress = stored.progress
	r.released.Store(stored.Released)
	if r.Final == "" && (!r.inTerminal() || stored.Released) {
		r.interrupt()
	}
	if stored.Released {
		rs.shelve(r)
		return
	}
	rs.followMemory(r)
	supervise := func() { rs.watch(r) }
	if r.Final == "" {
		rs.metrics.open(r.ID, r.AgentUID)
	} else {
		r.stop(nil)
		supervise = func() {
			r.detachMemory()
			rs.removeFolder(r)
			if !stored.Interrupted && stored.Final != "" || rs.cfg.Now().Sub(r.launched()) > orphanLimit {
				rs.releaseOrLog(r)
			}
		}
	}
	if err := rs.add(r, supervise); err != nil {
		rs.cfg.Log.Warn("could not take over a run", "run", r.ID, "error", err)
	}
}

// interrupt ends a run whose owner is ending, or has.
func (r *run) interrupt() {
	r.emit(protocol.EventNotice, "the run ended with its owner")
	r.update(func() { r.Interrupted = true })
	r.finish(nil)
}

// shelve lists a run that has ended, and has no goroutine.
func (rs *Runs) shelve(r *run) {
	r.stop(nil)
	close(r.done)
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.byID[r.ID] = r
}
