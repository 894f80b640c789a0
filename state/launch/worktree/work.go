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
	checkout, unfiltered, err := w.open(ctx)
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
	return workSince(ctx, checkout, unfiltered, fork)
}

// WorkSince returns how any checkout differs from one of its earlier commits.
func WorkSince(ctx context.Context, checkout registry.Location, commit string) (protocol.Work, error) {
	unfiltered, err := git.WithoutFilters(ctx, checkout)
	if err != nil {
		return protocol.Work{}, err
	}
	return workSince(ctx, checkout, unfiltered, commit)
}

func workSince(ctx context.Context, checkout registry.Location, unfiltered []string, commit string) (work protocol.Work, err error) {
	// Unlike diff, status leaves the index alone, which the agent's own git may want.
	status, err := git.Run(ctx, checkout, checkout.Root, append(unfiltered, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")...)
	if err != nil {
		return work, err
	}
	var files []string
	for _, entry := range fields(status) {
		files = append(files, entry[min(len(entry), len("XY ")):])
	}
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	work.Uncommitted = len(files)

	history := git.History{Location: checkout, Dir: checkout.Root}
	ids, err := run(ctx, checkout, "rev-list", "--no-merges", "--topo-order", "HEAD", "--not", commit, "--")
	if err == nil && ids != "" {
		var committed string
		if committed, err = git.Run(ctx, checkout, checkout.Root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", commit, "HEAD", "--"); err != nil {
			return work, err
		}
		files = slices.Compact(slices.Sorted(slices.Values(append(files, fields(committed)...))))
	}
	work.Changed, work.ChangedTotal = files[:min(len(files), mostFiles)], len(files)
	if err != nil {
		return work, err
	}
	all := strings.Fields(ids)
	commits, err := history.Commits(ctx, all[:min(len(all), mostCommits)])
	for _, c := range commits {
		work.Commits = append(work.Commits, protocol.Commit{Hash: c.Hash, Date: c.Date, Author: c.Author, Subject: c.Subject})
	}
	work.CommitsTotal = len(all)
	return work, err
}

// fields splits the output of a git command with -z.
func fields(out string) []string { return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }) }
