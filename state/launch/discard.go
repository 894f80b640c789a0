package launch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/worktree"
)

// Discard stops the runs in a worktree that roost made, and removes it and its branch. Without force
// it changes nothing if a run is in a turn, or if work would be lost. With force that work is kept in a commit.
func (rs *Runs) Discard(ctx context.Context, checkout registry.Location, force bool) (result protocol.Discarded, err error) {
	w, made := worktree.Find(checkout)
	if !made {
		return result, protocol.Refuse(protocol.BadArgument, "roost did not make %s, and removes only what it made; use `git worktree remove`", checkout.Root)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stepTimeout)
	defer cancel()
	runs := slices.DeleteFunc(rs.List(), func(run protocol.ListedRun) bool { return !registry.Within(run.Workspace, w.Dir) })
	if !force {
		if i := slices.IndexFunc(runs, func(run protocol.ListedRun) bool { return run.State == protocol.Running }); i >= 0 {
			return result, protocol.Refuse(protocol.Conflict, "the run %s is at work in %s; wait for it, or discard with force", runs[i].ID, w.Dir)
		}
		if err := w.CheckDiscard(ctx); err != nil {
			return result, err
		}
	}
	for _, run := range runs {
		if _, err := rs.Stop(run.ID); err != nil {
			return result, err
		}
	}
	rs.worktrees.Lock()
	defer rs.worktrees.Unlock()
	result = protocol.Discarded{Removed: true, Workspace: w.Dir, Branch: w.Branch}
	if _, err := os.Stat(w.Dir); errors.Is(err, fs.ErrNotExist) {
		return result, nil // it went with its run
	}
	result.Commit, result.Ref, err = w.Discard(ctx, force)
	return result, err
}
