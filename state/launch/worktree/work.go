package worktree

import (
	"context"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// The most commits and files that a [protocol.Work] names.
const (
	mostCommits = 20
	mostFiles   = 100
)

// Work returns what the worktree has that the branch which it came from lacks.
func (w Worktree) Work(ctx context.Context) (protocol.Work, error) {
	checkout, _, err := w.open(ctx)
	if err != nil {
		return protocol.Work{}, err
	}
	fork := w.Base
	if w.From != "" {
		// That branch may have been merged in since, or be gone.
		if shared, err := run(ctx, checkout, "merge-base", "HEAD", w.Base, w.From); err == nil {
			fork = shared
		}
	}
	return WorkSince(ctx, checkout, fork)
}

// WorkSince returns how any checkout differs from one of its earlier commits.
func WorkSince(ctx context.Context, checkout registry.Location, commit string) (work protocol.Work, err error) {
	history := git.History{Location: checkout, Dir: checkout.Root}
	state, err := history.Now(ctx, nil)
	if err != nil {
		return work, err
	}
	files := state.Uncommitted
	work.Uncommitted = len(files)
	work.Commits, work.CommitsTotal, err = CommitsSince(ctx, checkout, commit)
	if err == nil && work.CommitsTotal > 0 {
		var committed []git.Edit
		committed, err = history.Diff(ctx, commit, "HEAD")
		files = slices.Compact(slices.Sorted(slices.Values(append(files, git.Paths(committed)...))))
	}
	work.Changed, work.ChangedTotal = files[:min(len(files), mostFiles)], len(files)
	return work, err
}

// CommitsSince returns the latest of a checkout's commits after an earlier one, and how many there are. Merges are left out.
func CommitsSince(ctx context.Context, checkout registry.Location, commit string) (latest []protocol.Commit, total int, err error) {
	ids, err := run(ctx, checkout, "rev-list", "--no-merges", "--topo-order", "HEAD", "--not", commit, "--")
	if err != nil {
		return nil, 0, err
	}
	all := strings.Fields(ids)
	commits, err := git.History{Location: checkout, Dir: checkout.Root}.Commits(ctx, all[:min(len(all), mostCommits)])
	for _, c := range commits {
		latest = append(latest, protocol.Commit{Hash: c.Hash, Date: c.Date, Author: c.Author, Subject: c.Subject})
	}
	return latest, len(all), err
}
