package peers

import (
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// A tenant is whom a worktree is named after.
type tenant struct {
	// agent is "" if there is none, and name is then too. Otherwise name is the agent's, or its
	// run's handle if it has another worktree.
	agent, name string
	// run is zero unless one of this channel's stands for the worktree.
	run protocol.ListedRun
}

// withTenants returns the overview with the tenant of each worktree, as far as a wall shows them.
// That is the first agent that is connected there, or else the agent of [Overview.runIn].
func (ov Overview) withTenants(wl wall) Overview {
	ov.runs = slices.DeleteFunc(slices.Clone(ov.runs), func(run protocol.ListedRun) bool { return wl.hidesAgent(run.Agent) })
	ov.tenants = map[*worktree]tenant{}
	held := map[string]int{}
	for _, s := range ov.state {
		w := s.worktree
		if ov.hidden[w] {
			continue
		}
		found := tenant{run: ov.runIn(w)}
		if clients := ov.clients[w]; len(clients) > 0 && clients[0].Agent.UID != "" {
			found.agent = clients[0].Agent.Name
			if i := slices.IndexFunc(ov.runs, func(run protocol.ListedRun) bool { return run.ID == clients[0].Run }); i >= 0 && found.run.Agent != found.agent {
				found.run = ov.runs[i]
			}
		} else if s.report != nil && !wl.hidesAgent(s.report.Agent) {
			found.agent = s.report.Agent
		} else {
			found.agent = found.run.Agent
		}
		if ov.tenants[w] = found; !w.isForeign() {
			held[found.agent]++
		}
	}
	for w, found := range ov.tenants {
		if found.name = found.agent; found.agent != "" && found.run.Agent == found.agent && held[found.agent] > 1 {
			found.name = found.run.Handle()
		}
		ov.tenants[w] = found
	}
	return ov
}

// runIn returns the run that roost made a worktree for, or else the newest that is open there.
// The main checkout is nobody's.
func (ov Overview) runIn(w *worktree) (found protocol.ListedRun) {
	if w.isForeign() || w.history.Root == w.history.Main {
		return found
	}
	for _, run := range ov.runs {
		switch {
		case !registry.Within(run.Workspace, w.history.Dir):
		case run.Branch != "":
			return run
		case found.ID == "" && !run.State.Ended():
			found = run
		}
	}
	return found
}

// isNamed reports whether a name is the tenant's agent or stands for its run.
func (t tenant) isNamed(name string) bool {
	return t.agent != "" && t.agent == name || t.run.HasPrefix(name)
}
