package peers

import (
	"cmp"
	"context"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
)

// A footprint is what one worktree changes, arranged for finding overlaps. It never changes,
// but for what is found on demand.
type footprint struct {
	// worktree is nil for [landedWork].
	worktree *worktree
	position
	// problem says why its changes are not known.
	problem string
	// vacant is set if the worktree's files are not there, or not yet.
	vacant bool
	// landed is the base branch's work that it lacks, if any, and withLanded its overlaps with
	// that. unjudged says why they are not known.
	landed     *landedWork
	withLanded []overlap
	unjudged   string
	// These are nil until they are asked for, under the project's scanning semaphore.
	survey       *survey
	problemCount *int
	// report is what it was made of, if its worktree is foreign.
	report *report

	set *changes.Set
	// ids are those of all its changes, definitions first.
	ids []string
	// changed has its definitions by their id at the base.
	changed map[string]changes.Change
	// users has, for a definition's id at the base, those with a new or changed use of it.
	users map[string][]string
	// claimed has the id of each of its claims, by name.
	claimed map[string]string
}

func newFootprint(w *worktree, at position, set *changes.Set) *footprint {
	f := &footprint{worktree: w, position: at, set: set, changed: map[string]changes.Change{}, users: map[string][]string{}, claimed: map[string]string{}}
	var files []string
	movedFrom := map[string]string{}
	for _, c := range set.Changes {
		if c.Qualified == "" {
			files = append(files, c.ID())
			continue
		}
		f.ids, f.changed[c.BaseID()], movedFrom[c.ID()] = append(f.ids, c.ID()), c, c.BaseID()
	}
	f.ids = append(f.ids, files...)
	for _, use := range set.Uses {
		target := cmp.Or(movedFrom[use.Target], use.Target)
		f.users[target] = append(f.users[target], use.User)
	}
	for _, claim := range set.Claims {
		f.claimed[claim.Name] = claim.ID
	}
	return f
}

// removed returns the ids of what the worktree no longer has.
func (f *footprint) removed() (ids []string) {
	for _, c := range f.set.Changes {
		if c.Kind == protocol.Removed && c.Qualified != "" {
			ids = append(ids, c.ID())
		}
	}
	return append(ids, f.set.Deleted...)
}

// An overlap is a collision with another worktree, as one of the two sees it.
type overlap struct {
	// with is nil for the base branch, which branch then names.
	with     *worktree
	branch   string
	kind     protocol.OverlapKind
	id, user string
	change   protocol.ChangeKind
	// path is the file in which a merge fails, and message what check says of a break.
	path, message string
}

// in returns an overlap with the footprint as its other side.
func (f *footprint) in(o overlap) overlap {
	if o.with = f.worktree; o.with == nil {
		o.branch = f.branch
	}
	return o
}

// overlaps returns the collisions between two footprints, as each sees them.
func overlaps(a, b *footprint) (ofA, ofB []overlap) {
	add := func(o overlap, asB protocol.OverlapKind) {
		ofA = append(ofA, b.in(o))
		o.kind = asB
		ofB = append(ofB, a.in(o))
	}
	if len(a.changed) == 0 && len(a.users) == 0 || len(b.changed) == 0 && len(b.users) == 0 {
		return nil, nil
	}
	for _, c := range a.set.Changes {
		if other, ok := b.changed[c.BaseID()]; ok && !c.SameCode(other) {
			add(overlap{kind: protocol.BothChange, id: c.BaseID()}, protocol.BothChange)
		}
		for _, user := range b.brokenBy(c) {
			add(overlap{kind: protocol.TheyUse, id: c.BaseID(), user: user, change: c.Kind}, protocol.WeUse)
		}
	}
	for _, c := range b.set.Changes {
		for _, user := range a.brokenBy(c) {
			add(overlap{kind: protocol.WeUse, id: c.BaseID(), user: user, change: c.Kind}, protocol.TheyUse)
		}
	}
	// One name in two files merges cleanly, and is then declared twice even if the code
	// is the same. Each side is told where the other has it.
	for _, claim := range a.set.Claims {
		if id, ok := b.claimed[claim.Name]; ok && id != claim.ID {
			ofA = append(ofA, b.in(overlap{kind: protocol.BothChange, id: id}))
			ofB = append(ofB, a.in(overlap{kind: protocol.BothChange, id: claim.ID}))
		}
	}
	return ofA, ofB
}

// brokenBy returns the definitions whose new uses another worktree's change may break.
// They are safe if they were written for the signature that both worktrees now have.
func (f *footprint) brokenBy(c changes.Change) []string {
	if !c.Breaks() {
		return nil
	}
	if own, ok := f.changed[c.BaseID()]; ok && own.SameSignature(c) {
		return nil
	}
	return f.users[c.BaseID()]
}

// findOverlaps compares each pair of footprints, and each with the base branch. The caller holds p.scanning.
func (p *project) findOverlaps(ctx context.Context, footprints []*footprint) (projectState, error) {
	now := make(projectState, len(footprints))
	for i, a := range footprints {
		now[i] = worktreeState{footprint: a, overlaps: slices.Clone(a.withLanded), unjudged: a.unjudged}
		for j, b := range footprints[:i] {
			if b.worktree.isForeign() {
				break // these come last, and their overlaps with each other are for their own owners
			}
			var ofA, ofB []overlap
			var err error
			if a.worktree.isForeign() {
				ofA, ofB, err = foreignOverlaps(ctx, a, &now[j])
			} else {
				ofA, ofB, err = p.localOverlaps(ctx, a, b)
			}
			if err != nil {
				return nil, err
			}
			now[i].overlaps, now[j].overlaps = append(now[i].overlaps, ofA...), append(now[j].overlaps, ofB...)
		}
	}
	p.forgetLanded(footprints)
	return now, p.addMerges(ctx, now)
}

// localOverlaps is [overlaps] for two worktrees of this clone. If one branch was made from the
// other, it compares only what each has changed since their last shared commit.
func (p *project) localOverlaps(ctx context.Context, a, b *footprint) (ofA, ofB []overlap, err error) {
	ofA, ofB = overlaps(a, b)
	if ofA == nil || !a.hasCommits() || !b.hasCommits() {
		return ofA, ofB, nil
	}
	shared, err := p.mergeBase(ctx, a, b)
	if err != nil || shared == "" || shared == a.base.Commit || shared == b.base.Commit {
		return ofA, ofB, err
	}
	var own [2]*footprint
	for i, f := range []*footprint{a, b} {
		set, err := f.worktree.since(ctx, f.worktree.sinceOther, shared)
		if err != nil {
			return nil, nil, err
		}
		own[i] = newFootprint(f.worktree, f.position, set)
	}
	ofA, ofB = overlaps(own[0], own[1])
	return ofA, ofB, nil
}

// foreignOverlaps is [project.localOverlaps] for a foreign worktree and one that is here. Only its own
// machine can tell what the first has changed since a shared commit. That machine finds the
// same commit and adds those changes to its report, and until then there is no overlap.
func foreignOverlaps(ctx context.Context, foreign *footprint, own *worktreeState) (ofForeign, ofOwn []overlap, err error) {
	ofForeign, ofOwn = overlaps(foreign, own.footprint)
	shared := latestShared(foreign.commits, own.commits)
	if ofForeign == nil || shared == "" {
		return ofForeign, ofOwn, nil
	}
	if own.since == nil {
		own.since = map[string]*changes.Set{}
	}
	if own.since[shared] == nil {
		if own.since[shared], err = own.worktree.since(ctx, own.worktree.sinceOther, shared); err != nil {
			return nil, nil, err
		}
	}
	theirs := foreign.report.Since[shared]
	ofForeign, ofOwn = overlaps(newFootprint(foreign.worktree, foreign.position, &theirs), newFootprint(own.worktree, own.position, own.since[shared]))
	return ofForeign, ofOwn, nil
}

// latestShared gives the same commit, or "", whichever list comes first.
func latestShared(a, b []string) string {
	if slices.Compare(a, b) > 0 {
		a, b = b, a
	}
	if i := slices.IndexFunc(a, func(commit string) bool { return slices.Contains(b, commit) }); i >= 0 {
		return a[i]
	}
	return ""
}

// hasCommits reports whether some of the changes are committed.
func (p position) hasCommits() bool {
	return slices.ContainsFunc(p.base.Heads, func(head string) bool { return head != p.base.Commit })
}
