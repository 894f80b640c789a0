package peers

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/infra/git"
)

const (
	// scanInterval is the least time between scans that nobody asked for.
	scanInterval = 100 * time.Millisecond
	// maxParallel bounds the worktrees that are looked at together, and so the git processes.
	maxParallel = 32
)

// A project is the worktrees of one repository.
type project struct {
	tracker *Tracker
	// shared is any of its checkouts, for what they have in common.
	shared    git.History
	linked    bool // it can have other worktrees
	baselines changes.Baselines
	mail      *mailbox
	// name is what its team calls it. Without a team it is "", and teamLink is nil.
	name     string
	teamLink *teamLink

	// scanning is held for a scan, and guards the next four fields.
	scanning   *semaphore.Weighted
	listed     files.Stamps
	members    []*worktree
	mergeBases map[string]string // by two worktrees' heads
	verdicts   map[[2]*survey]verdict

	landedMu   sync.Mutex
	landedWork map[span]*landedWork

	refsMu   sync.Mutex
	refs     files.Stamps
	mainline int // counts the changes of refs
	// looked are the refs and the worktrees as [Tracker.Poll] last found them.
	looked files.Stamps

	// The tracker's lock guards the rest.
	worktrees map[string]*worktree // by root
	state     projectState
	used      time.Time
	// refsAsked is when a call last had the refs looked at.
	refsAsked time.Time
}

// A projectState is the result of one scan, with an entry for each worktree. It never changes.
type projectState []worktreeState

// A worktreeState is what a worktree changes, and where that collides with others.
type worktreeState struct {
	*footprint
	overlaps []overlap
	// unjudged says why some of those may be missing.
	unjudged string
	// since has its changes since each commit that it shares with a foreign worktree.
	since map[string]*changes.Set
}

func (p projectState) of(w *worktree) worktreeState {
	if i := slices.IndexFunc(p, func(s worktreeState) bool { return s.worktree == w }); i >= 0 {
		return p[i]
	}
	return worktreeState{}
}

func newProject(t *Tracker, key, name string, history git.History) *project {
	p := &project{
		tracker: t, shared: history, linked: key == history.CommonDir, name: name, mail: t.newMailbox(key, name, history),
		scanning: semaphore.NewWeighted(1), mergeBases: map[string]string{}, worktrees: map[string]*worktree{},
		verdicts: map[[2]*survey]verdict{}, landedWork: map[span]*landedWork{},
	}
	if t.cfg.Team != nil {
		p.teamLink = t.newTeamLink(name, key)
	}
	return p
}

// worktree returns the one for a checkout. The caller holds the tracker's lock.
func (p *project) worktree(history git.History) *worktree {
	w := p.worktrees[history.Dir]
	if w == nil || w.history != history {
		w = newWorktree(p, history)
		p.worktrees[history.Dir] = w
	}
	return w
}

// listWorktrees brings the members up to date: git's worktrees, and any that a caller is in.
func (p *project) listWorktrees() {
	t := p.tracker
	t.mu.Lock()
	known := maps.Clone(p.worktrees)
	t.mu.Unlock()
	if len(known) == len(p.members) && !p.listed.Outdated() &&
		!slices.ContainsFunc(p.members, func(w *worktree) bool { return known[w.history.Dir] != w || w.lost.Load() }) {
		return
	}
	roots := slices.Collect(maps.Keys(known))
	if p.listed = (files.Stamps{}); p.linked {
		p.listed = files.Stamp(p.shared.WorktreeList())
		listed, whole := p.shared.Worktrees()
		if roots = append(roots, listed...); !whole {
			p.listed = nil // one is being made, or may come back
		}
	}
	members := p.worktreesAt(roots)
	t.mu.Lock()
	defer t.mu.Unlock()
	p.members = members
	for root, w := range known {
		if p.worktrees[root] == w && !slices.Contains(p.members, w) {
			delete(p.worktrees, root)
			clear(t.byFolder)
		}
	}
}

// worktreesAt returns the project's worktrees at those of some roots that have one, sorted.
func (p *project) worktreesAt(roots []string) (found []*worktree) {
	t := p.tracker
	for _, root := range sortedSet(roots) {
		if h, ok := t.cfg.Code.Locate(root); ok && h.Dir == root && h.CommonDir == p.shared.CommonDir {
			t.mu.Lock()
			found = append(found, p.worktree(h))
			t.mu.Unlock()
		}
	}
	return found
}

// scan returns a state that has every write and commit made before now. With lazily, as in the
// background, it returns nil as soon as it finds that no watched worktree can have an overlap,
// unless a team needs the changes.
func (p *project) scan(ctx context.Context, lazily bool) (projectState, error) {
	if err := p.scanning.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer p.scanning.Release(1)
	p.listWorktrees()
	if lazily && p.teamLink == nil && !p.mayOverlap(ctx) {
		return p.publish(nil), ctx.Err()
	}
	footprints := append(p.refresh(ctx, p.members), p.foreign()...)
	p.tracker.mu.Lock()
	last := p.state
	p.tracker.mu.Unlock()
	if ctx.Err() != nil || slices.EqualFunc(last, footprints, func(s worktreeState, f *footprint) bool { return s.footprint == f }) {
		return last, ctx.Err()
	}
	// Half of a checkout or a rebase would make news of overlaps that never were.
	if lazily && slices.ContainsFunc(p.members, func(w *worktree) bool { return w.history.Busy() }) {
		p.tracker.scanDue.Raise()
		return last, nil
	}
	now, err := p.findOverlaps(ctx, footprints)
	if err != nil {
		return nil, err
	}
	return p.publish(now), nil
}

// mayOverlap spares the indexing of other worktrees while no listener changes anything.
func (p *project) mayOverlap(ctx context.Context) bool {
	p.tracker.mu.Lock()
	watched := slices.DeleteFunc(slices.Clone(p.members), func(w *worktree) bool { return !w.watched })
	p.tracker.mu.Unlock()
	if len(p.members) == 1 && len(watched) == 1 && p.linked {
		if at, _ := watched[0].currentPosition(ctx, p.mainlineNow()); !at.isBehind() {
			return false
		}
	} else if len(p.members) < 2 {
		return false
	}
	return slices.ContainsFunc(p.refresh(ctx, watched), func(f *footprint) bool {
		if len(f.ids) > 0 || !f.mergeable() {
			return len(f.ids) > 0
		}
		v, err := f.surveyed(ctx) // a comment can conflict too
		return err == nil && len(v.paths) > 0
	})
}

// refresh returns the worktrees' footprints. It waits for their views to catch up in parallel.
func (p *project) refresh(ctx context.Context, worktrees []*worktree) []*footprint {
	mainline := p.mainlineNow()
	footprints := make([]*footprint, len(worktrees))
	var group errgroup.Group
	group.SetLimit(maxParallel)
	for i, w := range worktrees {
		group.Go(func() error {
			footprints[i] = w.refresh(ctx, mainline)
			return nil
		})
	}
	_ = group.Wait() // a footprint has its own fault
	return footprints
}

func (p *project) publish(now projectState) projectState {
	p.tracker.mu.Lock()
	defer p.tracker.mu.Unlock()
	if p.state = now; p.teamLink != nil {
		p.tracker.peersChanged()
	}
	for _, w := range p.worktrees {
		w.setOverlaps(now.of(w).overlaps)
	}
	return now
}

// mergeBase returns the last commit that two worktrees share. The caller holds p.scanning.
func (p *project) mergeBase(ctx context.Context, a, b *footprint) (commit string, err error) {
	const remembered = 1024
	key := strings.Join(slices.Concat(a.base.Heads, []string{"/"}, b.base.Heads), " ")
	commit, ok := p.mergeBases[key]
	if ok {
		return commit, nil
	}
	if commit, err = a.worktree.history.MergeBase(ctx, a.base.Heads, b.base.Heads); err != nil {
		return "", err
	}
	if len(p.mergeBases) >= remembered {
		clear(p.mergeBases)
	}
	p.mergeBases[key] = commit
	return commit, nil
}

// watch scans the active projects after code has changed anywhere.
func (t *Tracker) watch(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-t.cfg.Code.Changed():
		case <-t.scanDue:
		case <-t.refsDue:
			if !t.refsMoved() {
				continue
			}
		case <-ctx.Done():
			return
		}
		for _, p := range t.active() {
			if _, err := p.scan(ctx, true); err != nil && ctx.Err() == nil {
				t.cfg.Log.Warn("overlaps are not known", "project", p.shared.Main, "cause", err)
			}
		}
		select {
		case <-time.After(scanInterval):
		case <-ctx.Done():
		}
	}
}
