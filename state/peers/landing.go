package peers

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/check"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/merge"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// WithLandings returns the overview with whether each worktree could land.
func (ov Overview) WithLandings(ctx context.Context) (Overview, error) {
	p := ov.own.project
	if err := p.scanning.Acquire(ctx, 1); err != nil {
		return ov, err
	}
	defer p.scanning.Release(1)
	ov.landings = map[*worktree]*protocol.Landing{}
	for _, s := range ov.state {
		if main := s.base.Main.Name; s.mergeable() && !ov.hidden[s.worktree] && main != "" && s.branch != main {
			ov.landings[s.worktree] = ov.landingOf(ctx, s)
		}
	}
	return ov, ctx.Err()
}

// Landings yields the folder of each worktree, with its landing or nil.
func (ov Overview) Landings() iter.Seq2[string, *protocol.Landing] {
	return func(yield func(string, *protocol.Landing) bool) {
		for _, s := range ov.state {
			if !yield(s.worktree.folder(), ov.landings[s.worktree]) {
				return
			}
		}
	}
}

// landingOf returns nil for a worktree that has nothing to land or to clear up.
func (ov Overview) landingOf(ctx context.Context, s worktreeState) *protocol.Landing {
	l := &protocol.Landing{Into: s.base.Main.Name}
	v, err := s.surveyed(ctx)
	if err != nil {
		l.Obstacles = []string{failed(err).fault}
		return l
	}
	if len(v.paths) == 0 {
		inUse := slices.ContainsFunc(ov.runs, func(run protocol.ListedRun) bool { return !run.State.Ended() && s.worktree.has(run) })
		if _, l.Merged = git.Launched(s.worktree.history.Location); !l.Merged || inUse {
			return nil
		}
		return l
	}
	l.Obstacles = s.worktree.unready(v.state, ov.runs)
	conflicts, breaks := 0, 0
	for _, o := range ov.describe(s.overlaps) {
		switch {
		case o.Kind.FailsMerge() && !o.Landed:
			l.InWayOf = append(l.InWayOf, o.With)
		case o.Kind == protocol.Conflicts:
			conflicts++
		case o.Kind == protocol.Breaks:
			breaks++
		}
	}
	l.InWayOf = sortedSet(l.InWayOf)
	if conflicts > 0 {
		l.Obstacles = append(l.Obstacles, "it conflicts with "+s.base.Main.Latest.Name)
	}
	if breaks > 0 {
		l.Obstacles = append(l.Obstacles, "it would bring new problems when merged with "+s.base.Main.Latest.Name)
	}
	if len(l.Obstacles) == 0 {
		if problems, err := s.ownProblems(ctx); err != nil {
			l.Obstacles = []string{failed(err).fault}
		} else if problems > 0 {
			l.Obstacles = []string{"it would bring new problems, which check lists"}
		} else {
			l.Obstacles = ov.unreceptive(ctx, l.Into, v)
		}
	}
	l.Ready = len(l.Obstacles) == 0
	return l
}

// unreceptive returns what keeps the checkout of a branch from taking the changes of a survey.
func (ov Overview) unreceptive(ctx context.Context, branch string, incoming *survey) []string {
	target, found := ov.checkoutOf(branch)
	if !found {
		return []string{"no worktree has " + branch + " checked out"}
	} else if ov.hidden[target.worktree] || !target.mergeable() {
		return nil
	}
	v, err := target.surveyed(ctx)
	if err != nil {
		return []string{failed(err).fault}
	}
	if changed, err := v.state.ChangedOf(ctx, incoming.paths); err != nil {
		return []string{failed(err).fault}
	} else if len(changed) > 0 {
		return []string{"the checkout of " + branch + " has uncommitted work in " + changed[0] + ", which the merge changes"}
	}
	return nil
}

// checkoutOf returns the worktree of this clone that is on a branch.
func (ov Overview) checkoutOf(branch string) (_ worktreeState, found bool) {
	for _, s := range ov.state {
		if !s.worktree.isForeign() && s.branch == branch && s.base.Heads != nil {
			return s, true
		}
	}
	return worktreeState{}, false
}

// ownProblems counts those that a worktree has by itself, and that landed work does not mend.
func (f *footprint) ownProblems(ctx context.Context) (int, error) {
	if f.problemCount != nil {
		return *f.problemCount, nil
	}
	w := f.worktree
	var report *check.Report
	err := w.query(ctx, func(s *graph.Snapshot) error {
		pair, err := w.unmerged.Pair(ctx, s, f.base.Commit)
		if err == nil {
			report, err = check.Compare(ctx, pair)
		}
		return err
	})
	if err == nil && len(report.Problems) > 0 && f.isBehind() {
		report, err = w.brings(ctx, f.survey.state, f.branch, f.lacks.tip)
	}
	if err != nil {
		return 0, err
	}
	f.problemCount = new(len(report.Problems))
	return *f.problemCount, nil
}

// brings returns the conflicts and the problems that a state of the worktree would bring to a branch.
func (w *worktree) brings(ctx context.Context, state *git.State, name string, into git.Tip) (*check.Report, error) {
	var q git.Quarantine
	defer q.Close()
	return w.tryMerge(ctx, &q, merge.Side{State: state, Name: name}, merge.Side{State: w.history.At(into.Commit), Name: into.Name}, (*merge.Trial).Brings)
}

func (w *worktree) has(run protocol.ListedRun) bool {
	return registry.Within(run.Workspace, w.history.Dir)
}

// unready returns what keeps a worktree from landing, whatever its merge would come to.
func (w *worktree) unready(state *git.State, runs []protocol.ListedRun) (obstacles []string) {
	for _, run := range runs {
		// Nobody knows the turns of one in a terminal.
		if run.State == protocol.Running && !run.Terminal && w.has(run) {
			obstacles = append(obstacles, "the run "+run.ID+" is in a turn")
		}
	}
	switch n, operation := len(state.Uncommitted), state.Unfinished(); {
	case operation != "":
		obstacles = append(obstacles, "it has an unfinished "+operation)
	case n == 1:
		obstacles = append(obstacles, "it has uncommitted work in "+state.Uncommitted[0])
	case n > 1:
		obstacles = append(obstacles, fmt.Sprintf("it has uncommitted work in %s and %d more", state.Uncommitted[0], n-1))
	}
	return obstacles
}

// Checkout returns the worktree of this clone that a name fits.
func (ov Overview) Checkout(name string) (git.History, error) {
	w, err := ov.find(name)
	if err != nil {
		return git.History{}, err
	}
	return w.history, nil
}

// PlanLanding checks the merge of a worktree into its base branch, as both are at this moment. The
// report has its conflicts and its new problems, and the plan is good only if there are none.
func (ov Overview) PlanLanding(ctx context.Context, name string) (plan protocol.LandPlan, _ *check.Report, _ error) {
	w, err := ov.find(name)
	if err != nil {
		return plan, nil, err
	}
	refuse := func(code protocol.Code, why string) (protocol.LandPlan, *check.Report, error) {
		return plan, nil, protocol.Refuse(code, "%.100q cannot land: %s", name, why)
	}
	at := ov.state.of(w).position
	plan = protocol.LandPlan{Into: at.base.Main.Name, Branch: at.branch}
	if plan.Into == "" || !w.project.linked {
		return refuse(protocol.NotFound, "it is no whole checkout that shares history with a main branch")
	} else if plan.Into == at.branch {
		return refuse(protocol.BadArgument, "it is on "+plan.Into+" itself; name the worktree whose work is to be merged")
	}
	state, err := w.history.Now(ctx, at.base.Heads)
	if err != nil {
		return plan, nil, err
	}
	if obstacles := w.unready(state, ov.runs); obstacles != nil {
		return refuse(protocol.Conflict, strings.Join(obstacles, "; "))
	} else if !at.hasCommits() {
		return refuse(protocol.Conflict, "it has nothing that "+at.base.Main.Latest.Name+" lacks; discard removes a worktree that roost made")
	}
	target, found := ov.checkoutOf(plan.Into)
	if !found {
		return refuse(protocol.Conflict, "no worktree has "+plan.Into+" checked out, which git needs for a merge; `git switch "+plan.Into+"` in one")
	}
	plan.Checkout, plan.Base, plan.Head = target.worktree.history.Dir, target.base.Heads[0], state.Heads[0]
	report, err := w.brings(ctx, state, name, git.Tip{Name: plan.Into, Commit: plan.Base})
	return plan, report, err
}

// AfterLanding has the news of a landing ready for the next call from each worktree of the project around a
// folder. It returns the names of those that now conflict or break with the branch into.
func (t *Tracker) AfterLanding(ctx context.Context, dir, into string) (blocked []string, _ error) {
	ov, err := t.Names(ctx, dir)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	for _, s := range ov.state {
		s.worktree.watched = true
	}
	t.mu.Unlock()
	ov, err = t.Overview(ctx, dir)
	for _, s := range ov.state {
		if s.base.Main.Name == into && slices.ContainsFunc(s.overlaps, func(o overlap) bool { return o.with == nil && o.kind.FailsMerge() }) {
			blocked = append(blocked, ov.name(s.worktree))
		}
	}
	return blocked, err
}
