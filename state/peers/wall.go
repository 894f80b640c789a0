package peers

import (
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// hiddenName is all that an instance is told of another organization's worktree.
const hiddenName = "another worktree"

// A wall keeps an organization's instance from the agents, worktrees and messages of other
// organizations. The zero wall, which any other caller has, hides nothing.
type wall struct {
	org string
	// runs tell who was launched where. Where a client says that it works proves nothing.
	runs []protocol.ListedRun
}

func (t *Tracker) wallOf(org string) wall {
	if org == "" || t.cfg.Runs == nil {
		return wall{org: org}
	}
	return wall{org, t.cfg.Runs()}
}

// hidesAgent reports whether a name is that of another organization's instance.
func (wl wall) hidesAgent(name string) bool {
	org := protocol.OrgOf(name)
	return wl.org != "" && org != "" && org != wl.org
}

// hides reports whether a worktree is another organization's. One that roost made counts as
// such unless it is known not to be, since worktrees outlast the list of runs. reported are
// the clients of a foreign worktree, whose runs are not known here.
func (wl wall) hides(w *worktree, reported []Client) bool {
	if wl.org == "" || !w.isForeign() && w.history.Root == w.history.Main {
		return false
	}
	var agents []string
	for _, c := range reported {
		agents = append(agents, c.Agent.Name)
	}
	for _, run := range wl.runs {
		if !w.isForeign() && registry.Within(run.Workspace, w.history.Dir) {
			agents = append(agents, run.Agent)
		}
	}
	if slices.ContainsFunc(agents, func(name string) bool { return protocol.OrgOf(name) == wl.org }) {
		return false
	}
	return slices.ContainsFunc(agents, wl.hidesAgent) || agents == nil && strings.Contains(w.history.Dir, git.RunWorktrees)
}

// CheckVisible refuses an organization's instance a folder in another organization's worktree.
func (t *Tracker) CheckVisible(org, dir string) error {
	if w := t.worktreeOf(dir); w != nil && t.wallOf(org).hides(w, nil) {
		return protocol.OtherOrg{Refusal: protocol.Refuse(protocol.Forbidden, "that worktree is not this organization's; peers lists those that it may use")}
	}
	return nil
}

// For returns the overview as an organization's instances may see it, or with "" as it is.
func (t *Tracker) For(org string, whole Overview) Overview { return whole.behind(t.wallOf(org)) }

func (ov Overview) behind(wl wall) Overview {
	if wl.org == "" {
		return ov
	}
	all := ov.clients
	ov.clients, ov.hidden = map[*worktree][]Client{}, map[*worktree]bool{}
	for _, s := range ov.state {
		var reported []Client
		if s.report != nil {
			reported = s.report.Clients
		}
		if w := s.worktree; w != ov.own && wl.hides(w, reported) {
			ov.hidden[w] = true
		} else {
			ov.clients[w] = slices.DeleteFunc(slices.Clone(all[w]), func(c Client) bool { return wl.hidesAgent(c.Agent.Name) })
		}
	}
	return ov.withTenants(wl)
}

// hiddenPeer tells only which definitions a worktree changes that the base has too. The
// names and paths of what it adds are its organization's.
func hiddenPeer(s worktreeState) protocol.Peer {
	peer := protocol.Peer{Name: hiddenName, Clients: []string{}, Changing: []string{}, Overlaps: []protocol.Overlap{}}
	for _, c := range s.set.Changes {
		if c.Qualified != "" && c.Kind != protocol.Added {
			peer.Changing = append(peer.Changing, c.BaseID())
		}
	}
	peer.ChangingTotal = len(peer.Changing)
	return peer
}

// hiddenOverlap describes an overlap with a hidden worktree by what the caller has too.
func (ov Overview) hiddenOverlap(o overlap) protocol.Overlap {
	described := protocol.Overlap{ID: o.id, Kind: o.kind, With: hiddenName, User: o.user, Change: o.change}
	if o.kind == protocol.TheyUse {
		described.User = "its code"
	}
	var own footprint
	if f := ov.state.of(ov.own).footprint; f != nil {
		own = footprint{ids: f.ids, changed: f.changed, users: f.users}
	}
	if o.kind == protocol.BothChange && own.changed[o.id].Qualified == "" {
		described.ID = o.id[strings.LastIndexByte(o.id, '#')+1:] // one name in two files, and this is theirs
	}
	if o.kind.FailsMerge() {
		for _, id := range []*string{&described.ID, &described.User} {
			if *id != "" && own.users[*id] == nil && !slices.ContainsFunc(own.ids, func(changed string) bool { return changed == *id || strings.HasPrefix(changed, *id+"#") }) {
				*id = "its code"
			}
		}
	}
	return described
}
