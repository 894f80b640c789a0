package launch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
)

// Find returns the id of the run that a name stands for: an id, the start of just one, or an
// agent. Of an agent's runs that is the one that is open, or with none open the one that can be
// resumed, or else its only one. If it has runs in the repository whose main checkout is project, only those count.
func (rs *Runs) Find(ctx context.Context, name, project string) (string, error) {
	if _, err := rs.get(name); err == nil {
		return name, nil
	}
	rs.RefreshNames(ctx)
	all := rs.List()
	only := func(runs []protocol.ListedRun, fits func(protocol.ListedRun) bool) []protocol.ListedRun {
		return slices.DeleteFunc(slices.Clone(runs), func(r protocol.ListedRun) bool { return !fits(r) })
	}
	isOpen := func(r protocol.ListedRun) bool { return !r.State.Ended() }
	agent, err := rs.cfg.Agents.Resolve(ctx, name)
	// The name that a run has on record serves for a deleted agent, and while the store is out of reach.
	found := only(all, func(r protocol.ListedRun) bool {
		return r.AgentUID == cmp.Or(agent.UID, name) || err != nil && r.Agent == name
	})
	if here := only(found, func(listed protocol.ListedRun) bool {
		r, err := rs.get(listed.ID)
		return err == nil && r.Project == project
	}); len(here) > 0 && project != "" {
		found = here
	}
	if open := only(found, isOpen); len(open) > 0 {
		found = open
	} else if resumable := only(found, func(r protocol.ListedRun) bool { return r.Resumable }); len(resumable) > 0 {
		found = resumable
	} else if len(found) == 0 && err != nil {
		found = only(all, func(r protocol.ListedRun) bool { return r.HasPrefix(name) || r.HasPrefix(protocol.RunPrefix+name) })
	}

	var refusal *protocol.Refusal
	const most = 20
	switch {
	case len(found) == 1:
		return found[0].ID, nil
	case len(found) > 1:
		var choices []string
		for _, r := range found[:min(len(found), most)] {
			choices = append(choices, fmt.Sprintf("%s (%s, %.40q)", r.ID, r.State, r.Task))
		}
		refusal = protocol.Refuse(protocol.Ambiguous, "%.80q fits %d runs; pass one of these: %s", name, len(found), strings.Join(choices, ", "))
	case err == nil:
		return "", protocol.Refuse(protocol.NotFound, "the agent %s has no run in this channel; agent_launch starts one", agent.Name)
	default:
		refusal, found = unknownRun(name), only(all, isOpen)
	}
	for _, r := range found[:min(len(found), most)] {
		refusal.Candidates = append(refusal.Candidates, r.ID)
	}
	return "", refusal
}

func unknownRun(name string) *protocol.Refusal {
	return protocol.Refuse(protocol.NotFound, "this channel has no run %.80q; pass an agent's name, or a run_id that agent_runs lists", name)
}

// RefreshNames gives each run the name that its agent has now. It does not wait long for the store.
func (rs *Runs) RefreshNames(ctx context.Context) {
	runs := slices.DeleteFunc(rs.all(), func(r *run) bool { return r.AgentUID == "" })
	if len(runs) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	current, _ := rs.cfg.Agents.List(ctx) // without them the last names stand
	names := map[string]string{}
	for _, agent := range current {
		names[agent.UID] = agent.Name
	}
	for _, r := range runs {
		r.rename(names[r.AgentUID])
	}
}

func (r *run) rename(agent string) {
	if agent != "" && agent != r.listed().Agent {
		r.amend(func() { r.Renamed = agent })
	}
}

// followAgent keeps up with an open run's agent, which another channel or host may rename or delete.
func (rs *Runs) followAgent(r *run) {
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	for {
		select {
		case <-r.life.Done():
			return
		case <-tick.C:
			agent, err := rs.cfg.Agents.Resolve(r.life, r.AgentUID)
			if r.rename(agent.Name); agents.IsNotFound(err) {
				rs.StopAgent(r.AgentUID)
			}
		}
	}
}
