package peers

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/merge"
	"github.com/roost/roost/state/infra/git"
)

// A verdict is what the merge of two sides came to.
type verdict struct {
	// overlaps are its conflicts and breaks. They are the same for both sides, and name neither.
	overlaps []overlap
	// fault says why it could not be tried.
	fault string
}

// A merging is one scan's work on merges. It tries only those that could fail and that no earlier scan has.
type merging struct {
	*project
	quarantine git.Quarantine
	// used has the pairs of this scan, whose verdicts are kept for the next.
	used map[[2]*survey]bool
}

// addMerges adds to each worktree's overlaps its conflicts and breaks, with the base branch and with each other
// worktree. They come first. The caller holds p.scanning.
func (p *project) addMerges(ctx context.Context, now projectState) error {
	m := &merging{project: p, used: map[[2]*survey]bool{}}
	defer m.quarantine.Close()
	found := make([][]overlap, len(now))
	add := func(i int, with *footprint, v verdict) {
		for _, o := range v.overlaps {
			found[i] = append(found[i], with.in(o))
		}
		now[i].unjudged = cmp.Or(now[i].unjudged, v.fault)
	}
	withLanded := make([]verdict, len(now))
	for i, s := range now {
		if s.landed != nil {
			withLanded[i] = m.verdict(ctx, s.footprint, s.landed.footprint)
			add(i, s.landed.footprint, withLanded[i])
		}
	}
	for i, a := range now {
		for j, b := range now[:i] {
			v := m.verdict(ctx, a.footprint, b.footprint)
			// The one that forked later brings landed work along, which is not its own.
			v.overlaps = slices.DeleteFunc(slices.Clone(v.overlaps), func(o overlap) bool {
				ownDoing := o.kind == protocol.Conflicts && a.survey.changes(o.path) && b.survey.changes(o.path)
				return !ownDoing && (withLanded[i].has(o) || withLanded[j].has(o))
			})
			add(i, b.footprint, v)
			add(j, a.footprint, v)
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for i := range now {
		now[i].overlaps = append(found[i], now[i].overlaps...)
	}
	for pair := range p.verdicts {
		if !m.used[pair] {
			delete(p.verdicts, pair)
		}
	}
	return nil
}

// has reports whether a verdict has a conflict in the same file, or the same break.
func (v verdict) has(o overlap) bool {
	return slices.ContainsFunc(v.overlaps, func(own overlap) bool {
		return own.kind == o.kind && own.path == o.path && (o.kind == protocol.Conflicts || own.user == o.user && own.message == o.message)
	})
}

// mergeable reports whether a footprint is of a whole checkout of this clone, whose files are known.
func (f *footprint) mergeable() bool {
	w := f.worktree
	return w == nil || !w.isForeign() && w.project.linked && f.problem == "" && f.base.Commit != "" && !f.vacant
}

// verdict returns that of two sides. The first is a worktree.
func (m *merging) verdict(ctx context.Context, a, b *footprint) verdict {
	if !a.mergeable() || !b.mergeable() || ctx.Err() != nil {
		return verdict{}
	}
	// One that seems to change nothing goes first, since then the other needs no survey.
	order := []*footprint{a, b}
	slices.SortStableFunc(order, func(a, b *footprint) int { return len(a.ids) - len(b.ids) })
	for _, f := range order {
		if v, err := f.surveyed(ctx); err != nil || len(v.paths) == 0 {
			return failed(err)
		}
	}
	pair := [2]*survey{a.survey, b.survey}
	v, known := m.verdicts[pair]
	if m.used[pair] = true; known {
		return v
	}
	if a.survey.touches(b.survey) {
		m.tracker.cfg.Log.Debug("trying a merge", "of", b.branch, "into", a.branch)
		report, err := a.worktree.tryMerge(ctx, &m.quarantine, merge.Side{State: a.survey.state}, merge.Side{State: b.survey.state}, (*merge.Trial).Check)
		if v = failed(err); err == nil {
			v.overlaps = overlapsOf(report)
		}
	}
	if ctx.Err() == nil {
		m.verdicts[pair] = v
	}
	return v
}

func failed(err error) verdict {
	if err == nil {
		return verdict{}
	}
	return verdict{fault: "a merge could not be tried: " + protocol.AsRefusal(err).Message}
}

// tryMerge merges a side into the worktree's own, and has the result judged.
func (w *worktree) tryMerge(ctx context.Context, q *git.Quarantine, ours, theirs merge.Side, judge func(*merge.Trial, context.Context) (*check.Report, error)) (report *check.Report, err error) {
	err = w.query(ctx, func(s *graph.Snapshot) error {
		trial, err := merge.Try(ctx, q, s, ours, theirs)
		if err == nil {
			report, err = judge(trial, ctx)
		}
		return err
	})
	return report, err
}

// overlapsOf returns one for each place of a merge's report. It has no lines, which would make news of every edit above them.
func overlapsOf(report *check.Report) (found []overlap) {
	seen := map[overlap]bool{}
	for _, p := range report.Problems {
		o := overlap{kind: protocol.Conflicts, path: p.Path, id: cmp.Or(p.ID, p.Path)}
		if p.Kind != protocol.ConflictProblem {
			o.kind, o.id, o.user = protocol.Breaks, cmp.Or(p.Cause, o.id), o.id
		}
		if !seen[o] {
			if seen[o] = true; o.kind == protocol.Breaks {
				o.message = p.Message
			}
			found = append(found, o)
		}
	}
	return found
}

// Merge returns what is wrong with the merge of the overview's own worktree and another, or else a revision.
func (ov Overview) Merge(ctx context.Context, with string) (*check.Report, error) {
	own := ov.own
	if own.history.GitDir == "" {
		return nil, protocol.Refuse(protocol.BadArgument, "%s is not a git checkout, so it has nothing to merge with", own.history.Dir)
	}
	var ours, theirs *git.State
	var both errgroup.Group
	both.Go(func() (err error) { ours, err = own.now(ctx); return err })
	both.Go(func() (err error) { theirs, err = ov.side(ctx, with); return err })
	if err := both.Wait(); err != nil {
		return nil, err
	}
	var q git.Quarantine
	defer q.Close()
	return own.tryMerge(ctx, &q, merge.Side{State: ours, Name: ov.name(own)}, merge.Side{State: theirs, Name: with}, (*merge.Trial).Check)
}

// side returns the state of the worktree that a name fits, or else that of a revision.
func (ov Overview) side(ctx context.Context, name string) (*git.State, error) {
	other, err := ov.find(name)
	main := ov.state.of(ov.own).base.Main
	isBase := name == main.Name || name == main.Latest.Name
	switch {
	case isBase && (err != nil || ov.state.of(other).branch != name): // whatever folder has that name
	case err == nil && other != ov.own:
		return other.now(ctx)
	case err == nil:
		return nil, protocol.Refuse(protocol.BadArgument, "%.100q is this very worktree; give another's name from peers, or a branch", name)
	case len(ov.resolveName(name)) > 0, ov.hidden != nil: // any revision might be another organization's work
		return nil, err
	}
	commit, unresolved := ov.own.history.Resolve(ctx, "with", name)
	if unresolved != nil && protocol.AsRefusal(unresolved).Code == protocol.NotFound {
		return nil, protocol.Refuse(protocol.NotFound, "no worktree, branch or commit is called %.100q; peers lists the worktrees", name)
	}
	return ov.own.history.At(commit), unresolved
}

// now returns the worktree's state, as git finds it at this moment.
func (w *worktree) now(ctx context.Context) (*git.State, error) {
	at, err := w.currentPosition(ctx, w.project.mainlineNow())
	if err != nil {
		return nil, err
	}
	return w.history.Now(ctx, at.base.Heads)
}
