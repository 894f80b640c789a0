package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/gitcopy"
)

// release undoes a launch whose processes have ended. If the token cannot be revoked,
// the run stays unreleased for another attempt.
func (rs *Runs) release(r *run) error {
	r.releasing.Lock()
	defer r.releasing.Unlock()
	if r.succeeded {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), stepTimeout)
	defer cancel()
	if err := rs.revoke(ctx, r); err != nil {
		return err
	}
	rs.removeWorktree(ctx, r) // also for one that was released before, as its work may have been merged since
	if r.ended() {
		r.persist()
	}
	return nil
}

// revoke takes from a run all but its worktree. The caller holds r.releasing.
func (rs *Runs) revoke(ctx context.Context, r *run) error {
	if r.released.Load() {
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
	r.released.Store(true)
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
	if !r.hasWorktree() {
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
	if r.Folder == "" {
		return
	}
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
