package peers

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/git"
)

// A worktree is one checkout of a project.
type worktree struct {
	project *project
	history git.History
	// machine is set for a worktree of another clone, of which there is only a report.
	machine Machine
	// unmerged follows its changes since the main branch, and sinceOther those since any other
	// commit, so that asking for one does not drop the cache of the other.
	unmerged, sinceOther *changes.Tracker
	// lost is set when the last refresh failed, or found the folder empty.
	lost atomic.Bool

	view atomic.Pointer[graph.View]

	// The project's scanning semaphore guards last, and the set that it was made of.
	last    *footprint
	lastSet *changes.Set

	refsMu   sync.Mutex
	refs     files.Stamps
	mainline int
	position position

	// The tracker's lock guards the rest.
	watched  bool
	overlaps []overlap
	// reported has, for each address, the current overlaps that it has been given.
	reported map[address]map[overlap]bool
}

// A position is a worktree's branch, and the commit where that left the main branch.
type position struct {
	branch string
	base   git.Base
	// lacks are the commits of that branch that it does not have.
	lacks span
	// commits are its unmerged ones, latest first. They are known only in a team.
	commits []string
}

func newWorktree(p *project, history git.History) *worktree {
	return &worktree{
		project: p, history: history, reported: map[address]map[overlap]bool{},
		unmerged: changes.NewTracker(history, &p.baselines), sinceOther: changes.NewTracker(history, &p.baselines),
	}
}

func (w *worktree) isForeign() bool { return w.machine.ID != "" }

// folder returns where the worktree is, in a form that no folder of this clone has.
func (w *worktree) folder() string {
	if w.isForeign() {
		return w.machine.Name + ":" + w.history.Dir
	}
	return w.history.Dir
}

// currentPosition returns the worktree's position. It runs git only after a ref has changed.
func (w *worktree) currentPosition(ctx context.Context, mainline int) (now position, err error) {
	w.refsMu.Lock()
	defer w.refsMu.Unlock()
	if w.mainline == mainline && !w.refs.Outdated() {
		return w.position, nil
	}
	refs := files.Stamp(w.history.OwnRefs()...)
	if now.branch, err = w.history.Branch(ctx); err != nil {
		return now, err
	}
	if now.base, err = w.history.Fork(ctx); err == nil {
		now.lacks, err = w.lacking(ctx, now.base)
	}
	if err == nil && w.project.teamLink != nil && now.hasCommits() {
		now.commits, err = w.history.Unmerged(ctx, now.base)
	}
	if err == nil {
		w.position, w.refs, w.mainline = now, refs, mainline
	}
	return now, err
}

// refresh returns the worktree's footprint, which is the last one if nothing has changed.
func (w *worktree) refresh(ctx context.Context, mainline int) *footprint {
	now, set, err := position{}, &changes.Set{}, error(nil)
	if w.history.GitDir != "" {
		if now, err = w.currentPosition(ctx, mainline); err == nil {
			set, err = w.since(ctx, w.unmerged, now.base.Commit)
		}
	}
	if err != nil {
		w.lost.Store(true)
		return &footprint{worktree: w, position: now, set: &changes.Set{}, problem: protocol.AsRefusal(err).Message}
	}
	if last := w.last; last != nil && w.lastSet == set && last.branch == now.branch && last.lacks == now.lacks && slices.Equal(last.base.Heads, now.base.Heads) {
		return last
	}
	f := newFootprint(w, now, set)
	if w.lost.Load() || now.base.Commit != "" && w.history.Unfilled() {
		f = newFootprint(w, now, &changes.Set{})
		f.vacant = true
	} else if now.isBehind() {
		f = w.againstLanded(ctx, f)
	}
	if ctx.Err() == nil {
		w.last, w.lastSet = f, set
	}
	return f
}

// againstLanded is [landedWork.against] for a footprint that is behind the base branch.
func (w *worktree) againstLanded(ctx context.Context, f *footprint) *footprint {
	if len(f.ids) == 0 {
		if v, err := f.surveyed(ctx); err == nil && len(v.paths) == 0 {
			return f
		}
	}
	own := f
	err := w.query(ctx, func(s *graph.Snapshot) error {
		landed, err := w.project.landed(ctx, w, f.position, s)
		if err == nil {
			own = landed.against(f, s)
		}
		return err
	})
	own.survey, own.unjudged = f.survey, failed(err).fault
	return own
}

// query is [graph.View.Query] on the worktree's view.
func (w *worktree) query(ctx context.Context, ask func(*graph.Snapshot) error) (err error) {
	view := w.view.Load()
	if view == nil || view.Closed() {
		if view, err = w.project.tracker.cfg.Code.View(w.history.Dir); err != nil {
			return err
		}
		w.view.Store(view)
	}
	return view.Query(ctx, ask)
}

func (w *worktree) since(ctx context.Context, tracker *changes.Tracker, commit string) (set *changes.Set, err error) {
	err = w.query(ctx, func(s *graph.Snapshot) error {
		// A folder that was deleted without git's knowing does not remove every definition.
		if w.lost.Store(len(s.Files()) == 0); w.lost.Load() {
			commit = ""
		}
		set, err = tracker.Since(ctx, s, commit)
		return err
	})
	return set, err
}

// Changes returns how a snapshot of the checkout at root differs from where it left a
// revision, or with none the main branch.
func (t *Tracker) Changes(ctx context.Context, root string, s *graph.Snapshot, revision string) (*changes.Set, git.Base, error) {
	tracker, base, err := t.baseOf(ctx, root, revision)
	if err != nil {
		return nil, base, err
	}
	set, err := tracker.Since(ctx, s, base.Commit)
	return set, base, err
}

// Pair is [Tracker.Changes] for a caller that needs a snapshot of the base too.
func (t *Tracker) Pair(ctx context.Context, root string, s *graph.Snapshot, revision string) (*changes.Pair, git.Base, error) {
	tracker, base, err := t.baseOf(ctx, root, revision)
	if err != nil {
		return nil, base, err
	}
	pair, err := tracker.Pair(ctx, s, base.Commit)
	return pair, base, err
}

// Position returns the branch of the checkout at root, and the commit at which it left its base. The commit is ""
// for the base branch while the repository has no other worktree, and both are if git cannot tell.
func (t *Tracker) Position(ctx context.Context, root string) (branch, fork string) {
	w := t.worktreeOf(root)
	if w == nil || w.history.GitDir == "" {
		return "", ""
	}
	at, _ := w.currentPosition(ctx, w.project.mainlineNow())
	if _, err := os.Stat(w.history.WorktreeList()); err != nil && at.branch == at.base.Main.Name {
		return at.branch, ""
	}
	return at.branch, at.base.Commit
}

// State returns the checkout at root as git sees it now, and its base.
func (t *Tracker) State(ctx context.Context, root string) (*git.State, git.Base, error) {
	w, err := t.locate(root)
	if err != nil {
		return nil, git.Base{}, err
	}
	_, base, err := t.baseOf(ctx, root, "")
	if err != nil {
		return nil, base, err
	} else if base.Commit == "" {
		return nil, base, protocol.Refuse(protocol.NotFound, "%s has no commit to compare with yet", root)
	}
	state, err := w.history.Now(ctx, base.Heads)
	return state, base, err
}

// baseOf returns the base that a revision stands for, and the tracker of the changes since.
func (t *Tracker) baseOf(ctx context.Context, root, revision string) (*changes.Tracker, git.Base, error) {
	w, err := t.locate(root)
	if err != nil {
		return nil, git.Base{}, err
	}
	if w.history.GitDir == "" {
		return nil, git.Base{}, protocol.Refuse(protocol.BadArgument, "%s is not a git checkout, so it has no base to compare with; pass symbol to impact, to see what depends on that", root)
	}
	if revision != "" {
		base, err := w.history.Named(ctx, revision)
		return w.sinceOther, base, err
	}
	now, err := w.currentPosition(ctx, w.project.mainlineNow())
	return w.unmerged, now.base, err
}
