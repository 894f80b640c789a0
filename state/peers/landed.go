package peers

import (
	"context"
	"maps"
	"slices"

	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/merge"
	"github.com/roost/roost/state/infra/git"
)

// landedWork is what the base branch has gained since some worktrees left it. It is compared with them as
// another worktree would be, but has none. It never changes.
type landedWork struct {
	*footprint
	// hashes has the content of each file that it changes, which is zero for one that is gone.
	hashes map[string]lang.Hash
}

// A span is the commits of the base branch after the first, up to the second.
type span struct {
	fork string
	tip  git.Tip
}

// isBehind reports whether the base branch has commits that the worktree lacks.
func (p position) isBehind() bool { return p.lacks != span{} }

// lacking returns the commits of the base branch that a worktree does not have, if any.
func (w *worktree) lacking(ctx context.Context, base git.Base) (span, error) {
	tip := base.Main.Latest
	if tip.Commit == "" || tip.Commit == base.Commit || w.history.Dir != w.history.Root {
		return span{}, nil
	}
	fork, err := w.history.MergeBase(ctx, []string{tip.Commit}, base.Heads)
	if fork == "" || fork == tip.Commit {
		return span{}, err
	}
	return span{fork, tip}, err
}

// landed returns the work that a worktree lacks. The first to ask lends its snapshot, s, to make that of the branch.
func (p *project) landed(ctx context.Context, w *worktree, at position, s *graph.Snapshot) (*landedWork, error) {
	p.landedMu.Lock()
	defer p.landedMu.Unlock()
	if known := p.landedWork[at.lacks]; known != nil {
		return known, nil
	}
	var q git.Quarantine
	defer q.Close()
	fork, tip := at.lacks.fork, at.lacks.tip
	state, err := w.history.Now(ctx, at.base.Heads)
	if err != nil {
		return nil, err
	}
	if s, err = merge.Overlay(ctx, &q, s, state, tip.Commit); err != nil {
		return nil, err
	}
	tracker, err := changes.NewCommitTracker(ctx, w.history, &p.baselines, tip.Commit)
	if err != nil {
		return nil, err
	}
	set, err := tracker.Since(ctx, s, fork)
	if err != nil {
		return nil, err
	}
	work := &landedWork{newFootprint(nil, position{branch: tip.Name}, set), map[string]lang.Hash{}}
	if work.survey, err = newSurvey(ctx, w.history.At(tip.Commit), s, tracker, fork); err != nil {
		return nil, err
	}
	for _, path := range work.survey.paths {
		work.hashes[path] = hashAt(s, path)
	}
	p.landedWork[at.lacks] = work
	return work, nil
}

func hashAt(s *graph.Snapshot, path string) lang.Hash {
	if f := s.File(path); f != nil {
		return f.Hash
	}
	return lang.Hash{}
}

// forgetLanded drops the work that none of some worktrees lacks.
func (p *project) forgetLanded(footprints []*footprint) {
	p.landedMu.Lock()
	defer p.landedMu.Unlock()
	maps.DeleteFunc(p.landedWork, func(commits span, _ *landedWork) bool {
		return !slices.ContainsFunc(footprints, func(f *footprint) bool { return f.lacks == commits })
	})
}

// against returns a worktree's footprint, of which s is the snapshot, with its overlaps with the landed work. It
// leaves out the changes that have landed too, as a squash or a cherry-pick makes them.
func (l *landedWork) against(f *footprint, s *graph.Snapshot) *footprint {
	rest := *f.set
	rest.Changes = slices.DeleteFunc(slices.Clone(rest.Changes), func(c changes.Change) bool {
		if c.Qualified == "" {
			hash, changed := l.hashes[c.Path]
			return changed && hash == hashAt(s, c.Path)
		}
		landed, changed := l.changed[c.BaseID()]
		return changed && c.SameCode(landed)
	})
	rest.Uses = slices.DeleteFunc(slices.Clone(rest.Uses), func(use changes.Use) bool { return slices.Contains(l.users[use.Target], use.User) })
	rest.Claims = slices.DeleteFunc(slices.Clone(rest.Claims), func(claim changes.Claim) bool { return l.claimed[claim.Name] == claim.ID })
	own := newFootprint(f.worktree, f.position, &rest)
	own.landed = l
	own.withLanded, _ = overlaps(f, l.footprint)
	own.withLanded = slices.DeleteFunc(own.withLanded, func(o overlap) bool { return l.hasSame(f, o) })
	return own
}

// hasSame reports whether the use in an overlap is the landed work's own, so that the worktree has only a copy.
func (l *landedWork) hasSame(f *footprint, o overlap) bool {
	return o.user != "" && slices.Contains(l.users[o.id], o.user) && slices.Contains(f.users[o.id], o.user)
}
