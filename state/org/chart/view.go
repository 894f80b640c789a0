package chart

import (
	"maps"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/role"
)

// View describes the organization. Each copy whose role needs a service is unbound in it.
func (c *Chart) View() protocol.OrgView {
	view := protocol.OrgView{Instances: []string{}, Copies: map[string]protocol.Copy{}, Unions: map[string]protocol.Union{}}
	var inheritable []string
	for _, name := range c.names() {
		m, err := c.Member(name)
		if own, ok := c.File.Roles[name]; ok {
			view.Instances, view.Faults = append(view.Instances, name), c.addFault(view.Faults, name, own.agent)
		} else if c.Snapshot.Has(name) || len(c.claims(name)) > 1 {
			view.Copies[name] = c.describe(name, m, err)
		} else if defined := c.File.defined[name]; len(defined) > 0 {
			view.Faults = c.addFault(view.Faults, name, defined[0].agent)
		}
		if err == nil && m.DefinedIn == "" {
			inheritable = append(inheritable, name)
		}
	}
	for id := range c.File.Projects {
		view.Unions[id] = c.union(id, inheritable)
	}
	view.Assistants = c.assistants()
	return view
}

// addFault adds why an agent fails its checks, if it does.
func (c *Chart) addFault(faults []string, name string, a agent) []string {
	if _, err := c.check(name, a); err != nil && a.Definition != role.Assistant {
		return append(faults, protocol.AsRefusal(err).Message)
	}
	return faults
}

// Faults returns every reason in [Chart.View] for which an agent or a project is refused.
func (c *Chart) Faults() []string {
	view := c.View()
	faults := view.Faults
	for _, described := range sorted(view.Copies) {
		faults = append(faults, described.Reason)
	}
	for _, union := range sorted(view.Unions) {
		faults = append(faults, union.Reason)
	}
	return slices.DeleteFunc(faults, func(reason string) bool { return reason == "" })
}

// names returns every name that an instance has or an agent claims, sorted.
func (c *Chart) names() []string {
	names := slices.Collect(maps.Keys(c.File.Roles))
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(c.Snapshot.copies)), maps.Keys(c.File.defined))
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Chart) describe(name string, m Member, refusal error) protocol.Copy {
	claims := c.claims(name)
	first := claims[0]
	described := protocol.Copy{Name: first.name, Level: protocol.RootLevel, Project: first.project, State: protocol.CopyIsInstance}
	if role.CheckName(first.Definition) == nil {
		described.Definition = first.Definition
	}
	if first.project != "" {
		described.Level = protocol.ProjectLevel
	}
	if refusal != nil {
		described.State, described.Reason = protocol.CopyIsRefused, protocol.AsRefusal(refusal).Message
	} else if described.Missing = m.Role.Services(); len(described.Missing) > 0 {
		described.State = protocol.CopyIsUnbound
	}
	if len(claims) > 1 {
		for _, claimant := range claims {
			listed := protocol.Claim{Name: claimant.name}
			if claimant.project != "" {
				listed.Project = &claimant.project
			}
			described.Claims = append(described.Claims, listed)
		}
	}
	return described
}

func (c *Chart) union(project string, inheritable []string) protocol.Union {
	if fault := c.fault(project); fault != "" {
		return protocol.Union{Reason: fault}
	}
	entries := c.File.Projects[project].Agents
	agents := slices.DeleteFunc(append([]string{}, inheritable...), func(name string) bool { return entries[name].Exclude })
	for name, e := range entries {
		instance := claim{e.agent, name, project}.instance()
		if _, own := c.File.Roles[instance]; own || !e.defines() || len(c.claims(instance)) > 1 {
			continue
		}
		if _, err := c.check(instance, e.agent); err == nil {
			agents = append(agents, instance)
		}
	}
	slices.Sort(agents)
	return protocol.Union{OK: true, Agents: agents}
}

func (c *Chart) assistants() (names []string) {
	for name, root := range c.Roots.Agents {
		if root.Definition == role.Assistant && !slices.Contains(root.ExcludeOrgs, c.Org) {
			names = append(names, name)
		}
	}
	for name, claims := range c.File.defined {
		if claims[0].Definition == role.Assistant {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
