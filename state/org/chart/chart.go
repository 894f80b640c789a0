// Package chart works out who may work where in an organization, from its file as it is
// now and the snapshot of its copies. It knows nothing of bindings or services.
//
// An instance is an agent of one organization. Its own instances are in its file. A copy is
// an instance that was made, when the owner started, from a root agent (one in agents.json) or
// from an agent that a project defines. A project's union is all the instances that may work in it.
//
// A copy is kept as it was declared, and takes the same path to its limits as an
// organization's own instance, so none can skip a check. No refusal holds a path or the
// value of a var.
//
// A [File] and a [Snapshot] are immutable. A [Chart] serves one goroutine for one call,
// in which it reads each role and judges each project once.
package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/role"
)

// Sources is the files that a [Chart] is computed from.
type Sources struct {
	Org      string
	File     *File
	Roots    Roots
	Snapshot *Snapshot
	// RolesDir holds the user's definitions, and Home is what ~ stands for.
	RolesDir, Home string
}

// A Chart answers questions about an organization as its files are at one moment.
type Chart struct {
	Sources
	roles map[string]loaded
	// faults has what is wrong with each project's entries, or "".
	faults map[string]string
}

type loaded struct {
	role role.Role
	err  error
}

// New returns the chart of the sources.
func New(s Sources) *Chart {
	return &Chart{Sources: s, roles: map[string]loaded{}, faults: map[string]string{}}
}

// A Member is an instance that has passed the checks.
type Member struct {
	Instance string
	Role     role.Role
	// Own is set for an organization's own instance, which alone has Credentials.
	Own         bool
	Credentials map[string]Credential
	// DefinedIn is the project that defines it, and WorksIn the one that it was resolved
	// for. Either may be "".
	DefinedIn, WorksIn string
}

// Member returns an instance as it is before any project narrows it.
func (c *Chart) Member(name string) (Member, error) {
	if own, ok := c.File.Roles[name]; ok {
		r, err := c.check(name, own.agent)
		return Member{Instance: name, Role: r, Own: true, Credentials: own.Credentials}, err
	}
	if claims := c.claims(name); len(claims) > 1 {
		return Member{}, c.refuseCopy(name, collision(claims))
	}
	if !c.Snapshot.Has(name) {
		return Member{}, c.absent(name)
	}
	copied := c.Snapshot.copies[name][0]
	if copied.project != "" {
		if reason := cmp.Or(c.drift(copied), c.fault(copied.project)); reason != "" {
			return Member{}, protocol.Refuse(protocol.ProjectRefused, "%s can't launch in %s: %s", name, c.Org, reason)
		}
	}
	r, err := c.check(name, copied.agent)
	return Member{Instance: name, Role: r, DefinedIn: copied.project}, err
}

// check is the one way from a declaration to a role.
func (c *Chart) check(name string, a agent) (role.Role, error) {
	if a.Definition == role.Assistant {
		return role.Role{}, c.refuseCopy(name, "an assistant is shown, but never copied or launched")
	}
	definition, ok := c.roles[a.Definition]
	if !ok {
		definition.role, definition.err = role.Load(c.RolesDir, a.Definition)
		c.roles[a.Definition] = definition
	}
	r, err := definition.role, definition.err
	if err == nil {
		r, err = r.Apply(a.Vars)
	}
	if err != nil {
		return role.Role{}, c.refuseCopy(name, err.Error())
	}
	return r, nil
}

func (c *Chart) refuseCopy(name, reason string) error {
	return protocol.Refuse(protocol.CopyRefused, "%s can't launch in %s: %s", name, c.Org, reason)
}

// claims returns the agents that wanted a name at boot or want it now: root first, then by project.
func (c *Chart) claims(name string) []claim {
	claims := slices.Concat(c.Snapshot.copies[name], c.File.defined[name])
	claims = slices.DeleteFunc(claims, func(c claim) bool { return c.Definition == role.Assistant })
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.project, b.project) })
	return slices.CompactFunc(claims, func(a, b claim) bool { return a.project == b.project })
}

func collision(claims []claim) string {
	var claimants []string
	for _, c := range claims {
		if c.project == "" {
			claimants = append(claimants, "the root agent "+c.name)
		} else {
			claimants = append(claimants, fmt.Sprintf("project %s's agent %s", c.project, c.name))
		}
	}
	return "its name is claimed by " + strings.Join(claimants, " and by ") + "; rename one, and restart roost"
}

// absent returns the refusal for a name that is no instance and no copy.
func (c *Chart) absent(name string) error {
	declared := c.File.defined[name]
	root, isRoot := c.Roots.Agents[name]
	if isRoot && slices.Contains(root.ExcludeOrgs, c.Org) {
		if len(declared) == 0 {
			return protocol.Refuse(protocol.NotFound, "%s has no instance %s, since that agent's excludeOrgs names it", c.Org, name)
		}
	} else if isRoot {
		declared = []claim{{root.agent, name, ""}}
	}
	switch {
	case len(declared) == 0:
		refusal := protocol.Refuse(protocol.NotFound, "%s has no instance %s; org_view shows those that it has, and a new root agent needs `roost restart`", c.Org, name)
		for _, near := range c.names() {
			if strings.HasPrefix(near, name+".") {
				refusal.Candidates = append(refusal.Candidates, near)
			}
		}
		return refusal
	case declared[0].Definition == role.Assistant:
		_, err := c.check(name, declared[0].agent)
		return err
	default:
		return protocol.Refuse(protocol.RestartRequired, "%s had no copy in %s when roost started; `roost restart` makes one", name, c.Org)
	}
}

// drift says how a project's copy differs from the entry that is there now, or "".
func (c *Chart) drift(copied claim) string {
	p, exists := c.File.Projects[copied.project]
	var change string
	switch now := p.Agents[copied.name]; {
	case !exists:
		change = "is gone"
	case !now.defines() || now.Definition != copied.Definition:
		change = fmt.Sprintf("no longer defines %s as %s", copied.name, copied.Definition)
	case !role.SameVars(now.Vars, copied.Vars):
		change = "changed the vars of " + copied.name
	default:
		return ""
	}
	return fmt.Sprintf("project %s %s; a restart applies the change", copied.project, change)
}
