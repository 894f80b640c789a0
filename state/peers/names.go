package peers

import (
	"context"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code/changes"
	"github.com/roost/roost/state/infra/git"
)

// Names is [Tracker.Overview] for a call that only names a worktree. It has no changes and no
// overlaps, so it indexes nothing and waits for no scan.
func (t *Tracker) Names(ctx context.Context, dir string) (Overview, error) {
	own, err := t.locate(dir)
	if err != nil {
		return Overview{}, err
	}
	p, roots := own.project, []string{own.history.Dir}
	if p.linked {
		listed, _ := p.shared.Worktrees()
		roots = append(roots, listed...)
	}
	var now projectState
	mainline := p.mainlineNow()
	for _, w := range p.worktreesAt(roots) {
		var at position
		if w.history.GitDir != "" {
			at, _ = w.currentPosition(ctx, mainline) // it can still be named by its folder
		}
		now = append(now, worktreeState{footprint: newFootprint(w, at, &changes.Set{})})
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.overview(own, append(now, p.reported()...)), ctx.Err()
}

// Worktrees returns all those of this clone that the caller may see.
func (ov Overview) Worktrees() (list []protocol.Worktree) {
	for _, s := range ov.state {
		if w := s.worktree; !w.isForeign() && !ov.hidden[w] {
			_, launched := git.Launched(w.history.Location)
			list = append(list, protocol.Worktree{Name: ov.name(w), Workspace: w.folder(), Branch: s.branch, You: w == ov.own, Launched: launched})
		}
	}
	return list
}

// reported returns the foreign worktrees as their latest reports name them.
func (p *project) reported() (states projectState) {
	if p.teamLink == nil {
		return nil
	}
	for _, r := range p.teamLink.live(p.tracker.cfg.Now()) {
		f := newFootprint(p.foreignWorktree(r), position{branch: r.Branch}, &changes.Set{})
		if f.report = r; r.Machine.ID != p.tracker.cfg.Team.Machine.ID || p.worktrees[r.Dir] == nil {
			states = append(states, worktreeState{footprint: f})
		}
	}
	return states
}

// find returns the one worktree of this clone that a name fits.
func (ov Overview) find(name string) (*worktree, error) {
	switch found := ov.resolveName(name); {
	case len(found) == 0:
		return nil, protocol.Refuse(protocol.NotFound, "no worktree is called %.100q; peers lists them", name)
	case len(found) > 1:
		return nil, ambiguous(name, found)
	case found[0].isForeign():
		return nil, protocol.Refuse(protocol.NotFound, "%.100q is in another clone, on %s, and roost shares no source, so a merge with it cannot be judged or made here; "+
			"peers compares the definitions that it changes, and once its branch is pushed and fetched you can name that", name, found[0].machine.Name)
	default:
		return found[0], nil
	}
}
