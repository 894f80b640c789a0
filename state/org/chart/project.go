package chart

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/org/role"
)

// A Workplace is where an instance is to work.
type Workplace struct {
	// Project is the one that the caller named, if any.
	Project string
	// Folders has the canonical workspace, and then its counterpart in the main checkout
	// if it is in a worktree.
	Folders []string
}

// WorkplaceOf returns the workplace of a canonical workspace in a checkout.
func WorkplaceOf(project, workspace string, checkout registry.Location) Workplace {
	at := Workplace{Project: project, Folders: []string{workspace}}
	if checkout.Main != checkout.Root {
		at.Folders = append(at.Folders, checkout.Main+strings.TrimPrefix(workspace, checkout.Root))
	}
	return at
}

// Resolve returns an instance with the limits that it has at a workplace.
func (c *Chart) Resolve(name string, at Workplace) (Member, error) {
	m, err := c.Member(name)
	if err != nil {
		return Member{}, err
	}
	if _, known := c.File.Projects[at.Project]; !known && at.Project != "" {
		return Member{}, protocol.Refuse(protocol.NotFound, "%s has no project %s; org_view shows those that it has", c.Org, at.Project)
	}
	holders := c.holders(at.Folders)
	switch {
	case len(holders) == 0 || slices.Contains(holders, at.Project):
		m.WorksIn = cmp.Or(at.Project, m.DefinedIn)
	case slices.Contains(holders, m.DefinedIn) && at.Project == "":
		m.WorksIn = m.DefinedIn
	case len(holders) == 1 && at.Project == "" || m.DefinedIn != "" && !slices.Contains(holders, m.DefinedIn):
		m.WorksIn = holders[0]
	default:
		return Member{}, protocol.Refuse(protocol.ProjectRefused, "%s can't work there: the workspace belongs to project %s; name that project, or another workspace",
			name, strings.Join(holders, " or "))
	}

	switch {
	case m.DefinedIn != "" && m.WorksIn != m.DefinedIn:
		return Member{}, protocol.Refuse(protocol.ProjectAgentElsewhere, "%s belongs to project %s, and can't work in project %s", name, m.DefinedIn, m.WorksIn)
	case m.DefinedIn != "":
		return m, nil
	case m.WorksIn != "":
		return c.inherit(m)
	default:
		return c.narrowByAll(m)
	}
}

// inherit applies its project's entry to an instance that the project did not define.
func (c *Chart) inherit(m Member) (_ Member, err error) {
	e := c.File.Projects[m.WorksIn].Agents[m.Instance]
	switch fault := c.fault(m.WorksIn); {
	case fault != "":
		return Member{}, refuseIn(m.WorksIn, m.Instance, fault)
	case e.Exclude:
		return Member{}, refuseIn(m.WorksIn, m.Instance, "the project excludes it")
	case !e.defines():
		m.Role, err = m.Role.Apply(e.Vars)
	}
	return m, err
}

// narrowByAll leaves an instance what every project would, so that working outside them
// escapes none.
func (c *Chart) narrowByAll(m Member) (Member, error) {
	base := m.Role
	for id, p := range sorted(c.File.Projects) {
		if e, ok := p.Agents[m.Instance]; ok && !e.defines() {
			narrowed, err := base.Apply(e.Vars)
			if err != nil {
				return Member{}, refuseIn(id, m.Instance, c.fault(id))
			}
			m.Role = m.Role.Within(narrowed.Limits)
		}
	}
	return m, nil
}

func refuseIn(project, name, reason string) error {
	return protocol.Refuse(protocol.ProjectRefused, "%s can't work in project %s: %s", name, project, reason)
}

// fault returns what is wrong with a project's entries, which keeps every instance out of it, or "".
func (c *Chart) fault(project string) string {
	fault, judged := c.faults[project]
	if !judged {
		for name, e := range sorted(c.File.Projects[project].Agents) {
			if reason := c.entryFault(name, e); reason != "" {
				fault = fmt.Sprintf("project %s's entry %s %s", project, name, reason)
				break
			}
		}
		c.faults[project] = fault
	}
	return fault
}

func (c *Chart) entryFault(name string, e entry) string {
	if e.defines() {
		return ""
	}
	inherited, lack := c.inherited(name)
	switch {
	case e.Exclude && (e.Definition != "" || e.Vars != nil):
		return "excludes an agent, so it can have no definition or vars"
	case lack != "":
		return "names no instance or root agent of " + c.Org + lack
	}
	// An agent that fails its own checks is refused for that, and spoils no project.
	if base, err := c.check(name, inherited); err == nil {
		if _, err := base.Apply(e.Vars); err != nil {
			return "is refused: " + err.Error()
		}
	}
	return ""
}

// inherited returns the own instance or the root agent of that name, or else the end of a
// sentence that says why there is none. A root agent counts also while its copy waits for
// a restart, so that an entry for it does not stop the rest of its project until then.
func (c *Chart) inherited(name string) (_ agent, lack string) {
	if own, ok := c.File.Roles[name]; ok {
		return own.agent, ""
	}
	switch root, ok := c.Roots.Agents[name]; {
	case !ok:
		return agent{}, "; take it out, or if the root agent is new, run `roost restart`"
	case slices.Contains(root.ExcludeOrgs, c.Org):
		return agent{}, ", since that agent's excludeOrgs names it; take the entry out"
	case root.Definition == role.Assistant:
		return agent{}, ", since an assistant is never copied; take the entry out"
	default:
		return root.agent, ""
	}
}

// holders returns the projects with the innermost root that holds one of the folders.
func (c *Chart) holders(folders []string) (ids []string) {
	for _, folder := range folders {
		innermost := ""
		for id, p := range sorted(c.File.Projects) {
			root, err := registry.Canonical(registry.Expand(p.Root, c.Home))
			if p.Root == "" || err != nil || !registry.Within(folder, root) || len(root) < len(innermost) {
				continue
			}
			if root != innermost {
				ids, innermost = nil, root
			}
			ids = append(ids, id)
		}
		if len(ids) > 0 {
			break
		}
	}
	return ids
}

// checkRoot refuses a root that would silently hold nothing.
func (p project) checkRoot(text []byte, id string) error {
	if p.Root != "" && !filepath.IsAbs(registry.Expand(p.Root, "/")) {
		return jsonfile.Position(text, fmt.Errorf("the root of project %s must be absolute, or start with ~/", id), "projects", id, "root")
	}
	return nil
}
