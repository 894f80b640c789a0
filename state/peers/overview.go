package peers

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

// An Overview is a project's worktrees at one moment, with who is in each, as seen from
// one of them. It never changes.
type Overview struct {
	own     *worktree
	state   projectState
	clients map[*worktree][]Client // agents first, then by name
	// runs are this channel's in any project, newest first.
	runs    []protocol.ListedRun
	tenants map[*worktree]tenant
	// hidden are the worktrees of other organizations than the caller's. See [Tracker.For].
	hidden map[*worktree]bool
	// machine is this one, in a team.
	machine Machine
	// landings is nil unless it comes from [Overview.WithLandings].
	landings map[*worktree]*protocol.Landing
}

// Overview scans the project around a folder, and so has every write and commit made before now.
func (t *Tracker) Overview(ctx context.Context, dir string) (Overview, error) {
	w, err := t.locate(dir)
	if err != nil {
		return Overview{}, err
	}
	now, err := w.project.scan(ctx, false)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.overview(w, now), err
}

// Alone reports whether the project around a folder is sure to have no other worktree. Unlike
// [Tracker.Overview], it compares no file with git's, and waits for no scan that does.
func (t *Tracker) Alone(dir string) bool {
	w, err := t.locate(dir)
	if err != nil || w.project.teamLink != nil {
		return false
	}
	t.mu.Lock()
	roots := slices.Collect(maps.Keys(w.project.worktrees))
	t.mu.Unlock()
	if w.project.linked {
		listed, _ := w.project.shared.Worktrees() // one that is still being made has no changes yet
		roots = append(roots, listed...)
	}
	return len(w.project.worktreesAt(roots)) == 1
}

// overview adds the connected clients to a scan's result. The caller holds t.mu.
func (t *Tracker) overview(own *worktree, now projectState) Overview {
	ov := Overview{own: own, state: now, clients: map[*worktree][]Client{}}
	if t.cfg.Team != nil {
		ov.machine = t.cfg.Team.Machine
	}
	for _, s := range now {
		if s.report != nil {
			ov.clients[s.worktree] = slices.Clone(s.report.Clients)
		}
	}
	for _, c := range t.clients {
		if c.worktree == nil {
			continue
		}
		// A worktree may have been made again since a client joined it.
		if w := own.project.worktrees[c.worktree.history.Dir]; w != nil {
			ov.clients[w] = append(ov.clients[w], c.Client)
		}
	}
	for _, clients := range ov.clients {
		slices.SortFunc(clients, func(a, b Client) int {
			return cmp.Or(len(b.Agent.UID)-len(a.Agent.UID), cmp.Compare(a.name(), b.name()))
		})
	}
	if t.cfg.Runs != nil {
		ov.runs = t.cfg.Runs()
	}
	return ov.withTenants(wall{})
}

// Anonymous returns the overview without who is connected.
func (ov Overview) Anonymous() Overview {
	ov.clients, ov.runs, ov.tenants = nil, nil, nil
	return ov
}

// name returns what a worktree is called: its tenant, or else its label.
func (ov Overview) name(w *worktree) string {
	if name := ov.tenants[w].name; name != "" {
		return name
	}
	return ov.label(w)
}

// label returns a worktree's branch, or else as much of its folder as tells it apart.
func (ov Overview) label(w *worktree) string {
	if w.isForeign() {
		return ov.teamLabel(w)
	}
	if s := ov.state.of(w); s.footprint != nil && s.branch != "" {
		return s.branch
	}
	if base := filepath.Base(w.history.Dir); len(ov.resolveName(base)) == 1 && ov.resolveName(base)[0] == w {
		return base
	}
	return w.history.Dir
}

// teamLabel returns what a worktree is called on any machine: BRANCH@MACHINE, or else
// MACHINE:FOLDER.
func (ov Overview) teamLabel(w *worktree) string {
	if s := ov.state.of(w); s.footprint != nil && s.branch != "" {
		if name := s.branch + "@" + ov.machineOf(w).Name; len(ov.resolveName(name)) == 1 {
			return name
		}
	}
	return ov.machineOf(w).Name + ":" + w.history.Dir
}

func (ov Overview) machineOf(w *worktree) Machine { return cmp.Or(w.machine, ov.machine) }

// resolveName returns the worktrees that a name fits best: by its name in a team, by folder, by
// its tenant, by branch, by the folder's last name, or by the program of a client there. Where one of
// this clone fits a plain name, the foreign ones are not meant.
func (ov Overview) resolveName(name string) []*worktree {
	for _, fits := range []func(worktreeState) bool{
		func(s worktreeState) bool {
			machine := ov.machineOf(s.worktree).Name
			return machine != "" && (name == s.branch+"@"+machine || name == machine+":"+s.worktree.history.Dir)
		},
		func(s worktreeState) bool { return s.worktree.history.Dir == name },
		func(s worktreeState) bool { return ov.tenants[s.worktree].isNamed(name) },
		func(s worktreeState) bool { return s.branch == name },
		func(s worktreeState) bool { return filepath.Base(s.worktree.history.Dir) == name },
		func(s worktreeState) bool { return ov.hasProgram(s.worktree, name) },
	} {
		var found []*worktree
		for _, s := range ov.state {
			if !ov.hidden[s.worktree] && fits(s) {
				found = append(found, s.worktree)
			}
		}
		if own := slices.DeleteFunc(slices.Clone(found), (*worktree).isForeign); len(own) > 0 && !strings.HasSuffix(name, "@"+ov.machine.Name) {
			return own
		} else if found != nil {
			return found
		}
	}
	return nil
}

// hasProgram reports whether a client in a worktree calls itself program.
func (ov Overview) hasProgram(w *worktree, program string) bool {
	return slices.ContainsFunc(ov.clients[w], func(c Client) bool { return c.Program == program })
}

// Peers returns the caller's own worktree, and then each that has a client or unmerged
// changes, those with overlaps first. The caller must not change their Changing.
func (ov Overview) Peers() []protocol.Peer {
	rank := func(s worktreeState) int {
		return slices.Index([]bool{s.worktree == ov.own, len(s.overlaps) > 0, len(ov.clients[s.worktree]) > 0, len(s.ids) > 0 || s.problem != "" || ov.landings[s.worktree] != nil}, true)
	}
	shown := slices.DeleteFunc(slices.Clone(ov.state), func(s worktreeState) bool {
		return rank(s) < 0 || ov.hidden[s.worktree] && hiddenPeer(s).ChangingTotal == 0
	})
	slices.SortStableFunc(shown, func(a, b worktreeState) int { return rank(a) - rank(b) })
	peers := make([]protocol.Peer, len(shown))
	for i, s := range shown {
		if ov.hidden[s.worktree] {
			peers[i] = hiddenPeer(s)
			continue
		}
		peers[i] = protocol.Peer{
			Name: ov.name(s.worktree), Workspace: s.worktree.folder(), Branch: s.branch, Clients: []string{}, You: s.worktree == ov.own,
			Changing: []string{}, ChangingTotal: len(s.ids), Overlaps: ov.describe(s.overlaps), OverlapsTotal: len(s.overlaps), Problem: s.problem,
			Unjudged: s.unjudged, Landing: ov.landings[s.worktree],
		}
		if s.worktree.isForeign() {
			peers[i].Unjudged = "its source is not on this machine, so only definitions are compared, and a merge with it may conflict or break all the same"
		}
		if s.ids != nil {
			peers[i].Changing, peers[i].Removing = s.ids, s.removed()
		}
		for _, c := range ov.clients[s.worktree] {
			peers[i].Clients = append(peers[i].Clients, c.name())
		}
	}
	return peers
}

// Overlaps returns those of the caller's own worktree.
func (ov Overview) Overlaps() []protocol.Overlap { return ov.describe(ov.state.of(ov.own).overlaps) }

// Touching returns the other worktrees' changes to a symbol or to what is in it, and
// their new uses of it: the overlaps that a change to it here could make.
func (ov Overview) Touching(id string) []protocol.Overlap {
	var found []overlap
	for _, state := range ov.state {
		s := state.footprint
		if s.worktree == ov.own && s.landed == nil {
			continue
		} else if s.worktree == ov.own {
			s = s.landed.footprint
		}
		for _, c := range s.set.Changes {
			if c.Kind == protocol.Added && ov.hidden[s.worktree] {
				continue
			}
			if rest, ok := strings.CutPrefix(c.BaseID(), id); ok && (rest == "" || rest[0] == '.' || rest[0] == '#') {
				found = append(found, s.in(overlap{kind: protocol.TheyChange, id: c.BaseID(), change: c.Kind}))
			}
		}
		for _, user := range s.users[id] {
			found = append(found, s.in(overlap{kind: protocol.TheyUse, id: id, user: user}))
		}
	}
	return ov.describe(found)
}

func (ov Overview) describe(overlaps []overlap) []protocol.Overlap {
	described := make([]protocol.Overlap, len(overlaps))
	for i, o := range overlaps {
		if ov.hidden[o.with] {
			described[i] = ov.hiddenOverlap(o)
			continue
		}
		described[i] = protocol.Overlap{ID: o.id, Kind: o.kind, With: o.branch, Landed: o.with == nil, User: o.user, Change: o.change, Message: o.message}
		if o.with != nil {
			described[i].With, described[i].Workspace = ov.name(o.with), o.with.folder()
		}
	}
	return described
}
