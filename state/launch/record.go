package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/gitcopy"
	"github.com/roost/roost/state/launch/worktree"
)

// orphanLimit is the age past which a headless run that lost its owner is released
// without anyone asking.
const orphanLimit = 24 * time.Hour

// folderPrefix begins the name of each run's folder.
const folderPrefix = "roost-"

// A record is what it takes to release a run. It is on disk while the run is open, and
// holds no token.
type record struct {
	ID       string    `json:"run_id"`
	Started  time.Time `json:"started"`
	Agent    string    `json:"agent,omitempty"`
	AgentUID string    `json:"agent_uid,omitempty"`
	Provider string    `json:"provider"`
	instance

	Workspace string             `json:"workspace"`
	Worktree  *worktree.Worktree `json:"worktree,omitempty"`
	// Project is the main checkout of the repository that it works in.
	Project string `json:"project,omitempty"`
	// Editable is the checkout that it works in, if it may edit that.
	Editable string `json:"editable,omitempty"`
	// Folder holds the files that were made for the program.
	Folder string `json:"folder"`
	// Memory is the program's memory folder, if it has one.
	Memory string `json:"memory,omitempty"`
	// PID is the `roost run` that the run lasts as long as, or 0 for a headless one.
	PID int64 `json:"pid,omitempty"`
	// Events are what a headless run had said when its owner ended, after Dropped others.
	Events  []protocol.Event `json:"events,omitempty"`
	Dropped int              `json:"dropped,omitempty"`
}

func (r record) inTerminal() bool { return r.PID != 0 }

func (r record) scope() Scope {
	return Scope{RunID: r.ID, AgentUID: r.AgentUID, Workspace: r.Workspace, Project: r.Project, Tools: r.Tools, Editable: r.Editable}
}

func (rs *Runs) recordsDir() string { return filepath.Join(rs.cfg.Self.RuntimeRoot, "runs") }

func (rs *Runs) recordFile(id string) string { return filepath.Join(rs.recordsDir(), id+".json") }

func (rs *Runs) save(rec record) error {
	data, err := json.Marshal(rec)
	if err == nil {
		err = os.MkdirAll(rs.recordsDir(), 0o700)
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(rs.recordFile(rec.ID), data, 0o600)
}

// saveEvents leaves a run's events to the next owner.
func (rs *Runs) saveEvents(r *run) {
	rec, view := r.record, r.view()
	rec.Events, rec.Dropped = view.Events, view.Dropped
	if err := rs.save(rec); err != nil {
		rs.cfg.Log.Warn("could not keep the events of a run", "run", r.ID, "error", err)
	}
}

func (rs *Runs) records() (records []record, err error) {
	entries, err := os.ReadDir(rs.recordsDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		id, ok := strings.CutSuffix(entry.Name(), ".json")
		if !ok {
			continue
		}
		var rec record
		data, err := os.ReadFile(rs.recordFile(id))
		if err == nil {
			err = json.Unmarshal(data, &rec)
		}
		// The folder will be deleted, so its name must be that of a run's folder.
		if err != nil || rec.ID != id || !strings.HasPrefix(filepath.Base(rec.Folder), folderPrefix) {
			rs.cfg.Log.Warn("the record of a run is damaged, and is ignored", "file", rs.recordFile(id), "error", err)
			continue
		}
		records = append(records, rec)
	}
	return records, err
}

// adopt takes over a run from an earlier owner.
func (rs *Runs) adopt(rec record) {
	r := rs.newRun(rec)
	rs.followMemory(r)
	supervise := func() { rs.watch(r) }
	if r.inTerminal() {
		rs.metrics.open(r.ID, r.AgentUID)
	} else {
		r.transcript.dropped = rec.Dropped
		for _, event := range rec.Events {
			r.transcript.add(event.Kind, event.Text)
		}
		r.emit(protocol.EventNotice, "the run ended with its owner")
		r.finish(nil)
		supervise = func() {
			r.detachMemory()
			rs.removeFolder(r)
			if rs.cfg.Now().Sub(r.Started) > orphanLimit {
				rs.releaseOrLog(r)
			}
		}
	}
	if err := rs.add(r, supervise); err != nil {
		rs.cfg.Log.Warn("could not take over a run", "run", r.ID, "error", err)
	}
}

// release undoes a launch whose processes have ended. If the token cannot be revoked,
// the run stays on record for another attempt.
func (rs *Runs) release(r *run) error {
	r.releasing.Lock()
	defer r.releasing.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), stepTimeout)
	defer cancel()
	if r.released.Load() {
		rs.removeWorktree(ctx, r) // whose work may have been merged since
		return nil
	}
	rs.metrics.forget(r.ID)
	r.detachMemory()
	rs.removeFolder(r)
	if r.AgentUID != "" {
		err := rs.cfg.Agents.Revoke(ctx, r.AgentUID, r.ID)
		if r.Org != "" {
			err = errors.Join(err, rs.cfg.Orgs.Release(ctx, r.Org, r.Instance, r.ID))
		}
		if err != nil {
			refusal := protocol.AsRefusal(err)
			return protocol.Refuse(refusal.Code, "the run %s has ended, but its token is not revoked, so stop it again later: %s", r.ID, refusal.Message)
		}
	}
	rs.removeWorktree(ctx, r)
	r.released.Store(true)
	if err := os.Remove(rs.recordFile(r.ID)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// removeWorktree removes a run's worktree, or tells the run why it is kept.
func (rs *Runs) removeWorktree(ctx context.Context, r *run) {
	w := r.Worktree
	if w == nil {
		return
	}
	rs.worktrees.Lock()
	defer rs.worktrees.Unlock()
	if _, err := os.Stat(w.Dir); errors.Is(err, fs.ErrNotExist) {
		return
	}
	var err error
	if other := rs.openIn(w.Dir, r); other != nil {
		err = fmt.Errorf("the run %s is at work in it", other.ID)
	} else {
		err = w.Remove(ctx)
	}
	if err != nil {
		r.emit(protocol.EventNotice, fmt.Sprintf("the worktree %s and its branch %s are kept: %v", w.Dir, w.Branch, err))
	}
}

// openIn returns an open run besides own that works within dir, or nil.
func (rs *Runs) openIn(dir string, own *run) *run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for _, r := range rs.byID {
		if r != own && !r.ended() && registry.Within(r.Workspace, dir) {
			return r
		}
	}
	return nil
}

// releaseOrLog releases a run that nobody is waiting for. If the store is busy, it
// goes on trying in the background, since the token is good until then.
func (rs *Runs) releaseOrLog(r *run) {
	err := rs.release(r)
	if err == nil {
		return
	}
	rs.cfg.Log.Warn("could not release a run", "run", r.ID, "error", err)
	r.emit(protocol.EventNotice, protocol.AsRefusal(err).Message)
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.life.Err() != nil {
		return
	}
	rs.tasks.Go(func() {
		for pause := time.Second; !r.released.Load(); pause = min(2*pause, time.Minute) {
			select {
			case <-time.After(pause):
				_ = rs.release(r) // the first failure was reported
			case <-rs.life.Done():
				return
			}
		}
	})
}

// removeFolder removes a run's folder, once a container's commits in it have been saved.
// If they cannot be, it stays, and a notice says where.
func (rs *Runs) removeFolder(r *run) {
	ctx, cancel := context.WithTimeout(context.Background(), stepTimeout)
	defer cancel()
	notices, err := gitcopy.Recover(ctx, r.Folder)
	for _, notice := range notices {
		r.emit(protocol.EventNotice, notice)
	}
	if err != nil {
		r.emit(protocol.EventNotice, fmt.Sprintf("the container's commits did not reach the repository, and are kept in %s: %v", r.Folder, err))
	} else if err := os.RemoveAll(r.Folder); err != nil {
		rs.cfg.Log.Warn("could not remove the folder of a run", "run", r.ID, "error", err)
	}
}
