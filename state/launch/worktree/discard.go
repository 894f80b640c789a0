package worktree

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// discardedRefs keep the work of the worktrees that were removed by force.
const discardedRefs = "refs/roost/discarded/"

// Find returns the worktree at a checkout, if roost made it. Its Origin is the repository's main checkout.
func Find(checkout registry.Location) (w Worktree, made bool) {
	launch, made := git.Launched(checkout)
	origin := registry.Location{Root: checkout.Main, Main: checkout.Main, GitDir: checkout.CommonDir, CommonDir: checkout.CommonDir}
	return Worktree{Dir: checkout.Root, Branch: launch.Branch, Origin: origin, Base: launch.Base, From: launch.From}, made
}

// CheckDiscard refuses if [Worktree.Discard] would without force.
func (w Worktree) CheckDiscard(ctx context.Context) error {
	_, err := w.toDiscard(ctx, false)
	return err
}

// toDiscard returns the worktree's work, or refuses if that would be lost.
func (w Worktree) toDiscard(ctx context.Context, force bool) (contents, error) {
	found, err := w.inspect(ctx)
	if err != nil {
		return found, err
	}
	if found = found.withoutOutput(); found.submodule != "" {
		return found, protocol.Refuse(protocol.Conflict, "work would be lost with %s: %v; no commit can keep that, so push it, or move or delete the folder", w.Dir, found.loss())
	}
	if loss := found.loss(); loss != nil && !force {
		return found, protocol.Refuse(protocol.Conflict, "work would be lost with %s: %v; discard with force keeps that in a commit", w.Dir, loss)
	}
	return found, nil
}

// Discard deletes the worktree and its branch. If it holds work, that needs force, and is first
// saved in a commit, which a ref keeps.
func (w Worktree) Discard(ctx context.Context, force bool) (commit, ref string, _ error) {
	found, err := w.toDiscard(ctx, force)
	if err == nil && found.loss() != nil {
		if commit, err = found.save(ctx); err == nil {
			ref = discardedRefs + commit[:12]
			_, err = run(ctx, w.Origin, "update-ref", ref, commit)
		}
	}
	if err != nil {
		return "", "", err
	}
	if _, err = run(ctx, w.Origin, append(found.unfiltered, "worktree", "remove", "--force", w.Dir)...); err == nil && found.hasBranch {
		_, err = run(ctx, w.Origin, "branch", "-D", w.Branch)
	}
	return commit, ref, err
}

// save returns a commit that has all of the work.
func (found contents) save(ctx context.Context) (string, error) {
	paths := slices.Concat(found.Uncommitted, found.ignored, found.overlooked)
	if i := slices.IndexFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") }); i >= 0 {
		return "", protocol.Refuse(protocol.Conflict, "%s holds another repository, %q, which no commit can keep; move or delete that first", found.Root, paths[i])
	}
	state := *found.State
	for _, commit := range found.unmerged {
		if !slices.Contains(state.Heads, commit) {
			state.Heads = append(slices.Clip(state.Heads), commit)
		}
	}
	if len(paths) == 0 && len(state.Heads) == 1 {
		return state.Heads[0], nil
	}
	keep := func() (string, error) {
		return state.Commit(ctx, os.TempDir(), paths, found.overlooked, "Keep the work of a discarded worktree")
	}
	commit, err := keep()
	if err != nil || len(found.Staged) == 0 {
		return commit, err
	}
	// A file may be staged in another version than it has on the disk. An index with conflicts makes no commit.
	if staged, err := found.Commit(ctx, os.TempDir(), nil, nil, "Keep the index of a discarded worktree"); err == nil {
		later, err := found.Diff(ctx, staged, commit)
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(later, func(e git.Edit) bool { return slices.Contains(found.Staged, e.Path) }) {
			state.Heads = append(slices.Clip(state.Heads), staged)
			return keep()
		}
	}
	return commit, nil
}
