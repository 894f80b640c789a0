package doctor

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/roost/roost/server/install"
	"github.com/roost/roost/state/infra/registry"
)

// setups yields how each client stands, with the command that sets it up again.
func (d Doctor) setups(yield func(s install.Setup, fix string) bool) {
	var inProject []install.Setup
	project := d.Clients
	if project.Project = registry.Around(d.Workspace, d.Home).Root; !registry.TooBroad(project.Project, d.Home) {
		inProject = slices.DeleteFunc(project.Inspect(), func(s install.Setup) bool { return !s.Installed && s.Broken == nil })
	}
	for _, s := range d.Clients.Inspect() {
		matters := s.Installed || s.Broken != nil || !slices.ContainsFunc(inProject, func(p install.Setup) bool { return p.Client == s.Client })
		if matters && !yield(s, d.roost("install", s.Client)) {
			return
		}
	}
	for _, s := range inProject {
		fix := d.roost("install", s.Client, "--project", "--workspace", project.Project)
		if s.Missing == "roost" { // which is all that a project's file can say
			onPath := "export PATH=" + command(filepath.Dir(d.Clients.LastingProgram())) + `:"$PATH"`
			if d.Clients.LastingProgram() == d.Program {
				fix = onPath
			} else {
				fix += " && " + onPath // after install has made its copy
			}
		}
		if !yield(s, fix) {
			return
		}
	}
}

func (d Doctor) clients(context.Context) (findings []Finding) {
	for s, fix := range d.setups {
		findings = append(findings, d.client(s, fix))
	}
	return orElse(findings, "no MCP client was found")
}

func (d Doctor) client(s install.Setup, fix string) Finding {
	switch {
	case s.Broken != nil:
		return problem(d.edit(s.File), "%s: %s: %v", s.Client, s.File, s.Broken)
	case !s.Installed:
		return warning(fix, "%s is here, but %s has no entry for roost", s.Client, s.File)
	case s.Off != "":
		return warning(d.edit(s.File), "%s will not start roost, because of %s in %s", s.Client, s.Off, s.File)
	case s.Missing != "":
		return problem(fix, "%s cannot start %s, which %s names", s.Client, s.Missing, s.File)
	case s.Outdated:
		return warning(fix, "%s starts an older copy of roost than this one", s.Client)
	case s.Unforwarded:
		return warning(fix, "%s may keep variables such as ROOST_AGENT_TOKEN from roost, since %s does not name them", s.Client, s.File)
	}
	return passed("%s has roost in %s", s.Client, s.File)
}
