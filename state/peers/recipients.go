package peers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

// A recipient is whom one copy of a message is for.
type recipient struct {
	// name is how the sender is told of it.
	name string
	// These are those of [Message].
	to               address
	machine, program string
	// run is zero, or the one run that would take the copy.
	run protocol.ListedRun
}

// A projectRun is a run, with the worktree in which it gets its news.
type projectRun struct {
	protocol.ListedRun
	worktree *worktree
}

// projectRuns returns the runs that work in the overview's project and have not ended for good.
// It must be called without the tracker's lock.
func (ov Overview) projectRuns() (runs []projectRun) {
	p := ov.own.project
	for _, run := range ov.runs {
		if run.State.Ended() && !run.Resumable {
			continue
		}
		if w := p.tracker.worktreeOf(run.Workspace); w != nil && w.project == p && !ov.hidden[w] {
			runs = append(runs, projectRun{run, w})
		}
	}
	return runs
}

func (ov Overview) toRun(run projectRun) recipient {
	return recipient{name: run.Handle(), to: runAddress(run.ID), machine: ov.machine.ID, run: run.ListedRun}
}

// toWorktree addresses the next caller in a worktree, or with a program the next so named.
func (ov Overview) toWorktree(w *worktree, program string) recipient {
	r := recipient{name: ov.name(w), to: w.address(), machine: ov.machineOf(w).ID, program: program}
	if program != "" {
		r.name = program + " in " + ov.label(w)
	}
	return r
}

// recipients returns those whom a draft names. runs are [Overview.projectRuns].
func (ov Overview) recipients(d Draft, runs []projectRun) ([]recipient, error) {
	if d.Agent.UID != "" {
		return ov.toAgent(d, runs), nil
	}
	// A prefix must not come to mean another run because the first has ended.
	named := slices.DeleteFunc(slices.Clone(ov.runs), func(run protocol.ListedRun) bool { return !run.HasPrefix(d.To) })
	if len(named) > 1 {
		return nil, protocol.Refuse(protocol.Ambiguous, "%.100q fits %d runs; pass more of the id", d.To, len(named))
	}
	if i := slices.IndexFunc(runs, func(run projectRun) bool { return run.HasPrefix(d.To) }); i >= 0 {
		return []recipient{ov.toRun(runs[i])}, nil
	}
	found := ov.resolveName(d.To)
	switch {
	case len(found) == 1 && ov.hasProgram(found[0], d.To):
		return []recipient{ov.toWorktree(found[0], d.To)}, nil
	case len(found) == 1:
		r := ov.toWorktree(found[0], "")
		if run := ov.runIn(found[0]); run.Branch != "" {
			r.run = run
		}
		return []recipient{r}, nil
	case len(found) > 1:
		return nil, ambiguous(d.To, found)
	case len(named) == 1:
		return nil, protocol.Refuse(protocol.NotFound, "the run %.100q has ended, or works in another project; peers lists who is in this one", d.To)
	case slices.Contains([]string{"everyone", "all", "*"}, d.To):
		if all := ov.toEveryone(d.From, runs); all != nil {
			return all, nil
		}
		return nil, protocol.Refuse(protocol.NotFound, "this project has no other worktree, run or client")
	}
	names := ov.connectedNames()
	if names == nil {
		return nil, protocol.Refuse(protocol.NotFound, "no agent, run or worktree is called %.100q, and nobody is connected to this project; peers lists its worktrees", d.To)
	}
	refusal := protocol.Refuse(protocol.NotFound, "no agent, run or worktree is called %.100q; connected now: %s", d.To, strings.Join(names, ", "))
	refusal.Candidates = names
	return nil, refusal
}

// ambiguous is the refusal of a name that fits several worktrees.
func ambiguous(name string, found []*worktree) *protocol.Refusal {
	var folders []string
	for _, w := range found {
		folders = append(folders, w.folder())
	}
	refusal := protocol.Refuse(protocol.Ambiguous, "%.100q fits %d worktrees; pass one of these: %s", name, len(found), strings.Join(folders, ", "))
	refusal.Candidates = folders
	return refusal
}

// toAgent gives each of an agent's open runs a copy if it has several, since nothing tells which is
// meant. Otherwise the message waits for the agent, and so for its next run if need be.
func (ov Overview) toAgent(d Draft, runs []projectRun) (each []recipient) {
	open := openRunsOf(d.Agent.UID, runs)
	if len(open) < 2 {
		r := recipient{name: d.Agent.Name, to: agentAddress(d.Agent.UID)}
		if len(open) == 1 {
			r.run = open[0].ListedRun
		}
		return []recipient{r}
	}
	for _, run := range open {
		if run.ID != d.From.Run {
			each = append(each, ov.toRun(run))
		}
	}
	return each
}

func openRunsOf(uid string, runs []projectRun) []projectRun {
	return slices.DeleteFunc(slices.Clone(runs), func(run projectRun) bool { return run.AgentUID != uid || run.State.Ended() })
}

// toEveryone returns each open run, each other client, and each worktree that has neither, but
// not the sender.
func (ov Overview) toEveryone(from Client, runs []projectRun) (all []recipient) {
	served, isRun := map[*worktree]bool{ov.own: true}, map[string]bool{}
	for _, run := range runs {
		if !run.State.Ended() {
			served[run.worktree], isRun[run.ID] = true, true
			if run.ID != from.Run {
				all = append(all, ov.toRun(run))
			}
		}
	}
	for _, s := range ov.state {
		w := s.worktree
		for _, c := range ov.clients[w] {
			served[w] = served[w] || !c.Editor
			r := ov.toWorktree(w, c.Program)
			if c.Agent.UID != "" {
				r = recipient{name: c.Agent.Name, to: agentAddress(c.Agent.UID), machine: r.machine}
			}
			isSender := c.ID != "" && c.ID == from.ID || !w.isForeign() && c.Agent.UID != "" && c.Agent.UID == from.Agent.UID
			if !c.Editor && !isRun[c.Run] && !isSender && !slices.ContainsFunc(all, r.isSame) {
				all = append(all, r)
			}
		}
		if !served[w] && !ov.hidden[w] {
			all = append(all, ov.toWorktree(w, ""))
		}
	}
	return all
}

func (r recipient) isSame(other recipient) bool {
	return r.to == other.to && r.machine == other.machine && r.program == other.program
}

// connectedNames returns the names under which the first few connected clients can be reached.
func (ov Overview) connectedNames() []string {
	const most = 50
	var names []string
	for w, clients := range ov.clients {
		for _, c := range clients {
			names = append(names, cmp.Or(c.Agent.Name, ov.label(w)))
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return names[:min(len(names), most)]
}
