package history

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/git"
)

// OfFolder returns up to limit commits that changed any file under a folder, newest first.
func OfFolder(ctx context.Context, view *graph.View, dir string, limit int) (protocol.CommitLog, error) {
	log := protocol.CommitLog{Commits: []protocol.Commit{}}
	repo, tip, err := headOf(ctx, view)
	if tip == "" {
		return log, err
	}
	commits, err := repo.LatestUnder(ctx, tip, dir, limit+1)
	if err != nil {
		return log, err
	}
	for _, c := range commits {
		log.Commits = append(log.Commits, rowOf(c))
	}
	return firstOf(ctx, repo, log, limit)
}

// headOf returns a view's repository and its commit, which is "" if there is none.
func headOf(ctx context.Context, view *graph.View) (git.History, string, error) {
	repo := repository(view)
	if repo.GitDir == "" {
		return repo, "", protocol.Refuse(protocol.BadArgument, "%s is not in a git repository, so it has no history", view.Root())
	}
	tip, err := repo.Head(ctx)
	return repo, tip, err
}

func rowOf(c git.Commit) protocol.Commit {
	return protocol.Commit{Hash: c.Hash, Date: c.Date, Author: c.Author, Subject: c.Subject}
}

// firstOf cuts a log to limit commits, and says whether there are or may be older ones.
func firstOf(ctx context.Context, repo git.History, log protocol.CommitLog, limit int) (protocol.CommitLog, error) {
	if log.More = len(log.Commits) > limit; log.More {
		log.Commits = log.Commits[:limit]
		return log, nil
	}
	shallow, err := repo.Shallow(ctx)
	log.Partial = log.Partial || shallow
	return log, err
}
