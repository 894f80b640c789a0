package org

import (
	"path/filepath"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/org/chart"
)

// projects gives acme an own instance, the project web with these entries, and api inside it.
func (s *fixture) projects(web string) {
	s.write("web/api/file", "")
	s.acme(`"roles": {"own": {"definition": "plain", "vars": {"limits.tools": ["read", "grep"]}}}, "projects": {
		"web": {"root": "~/web", "agents": {` + web + `}},
		"api": {"root": "$HOME/web/api/", "agents": {"own": {"vars": {"limits.authority": ["merge"]}}}}}`)
}

func (s *fixture) in(instance, project, folder string) InstanceRef {
	return InstanceRef{"acme", instance, chart.Workplace{Project: project, Folders: []string{filepath.Join(s.home, folder)}}}
}

func TestEntriesDefineNarrowAndExclude(t *testing.T) {
	s := newFixture(t)
	s.agents(`"lander": {"definition": "plain"}, "other": {"definition": "plain"}`)
	s.projects(`"audit": {"definition": "plain"}, "other": {"exclude": true},
		"own": {"vars": {"limits.tools": ["read"]}}, "lander": {"vars": {"limits.tools": [], "model": "large"}}`)
	s.boot()
	view := s.view("acme")
	s.equal(view.Copies["audit.web"], protocol.Copy{Name: "audit", Level: "project", Project: "web", Definition: "plain", State: "instance"})
	s.equal(view.Unions, map[string]protocol.Union{
		"web": {OK: true, Agents: []string{"audit.web", "lander", "own"}}, "api": {OK: true, Agents: []string{"lander", "other", "own"}},
	})
	s.equal(s.resolved("lander", "web").Limits.Tools, []string{})
	s.equal(s.resolved("lander", "web").Model, "large")

	tree := filepath.Join(s.home, "tree")
	inWeb := protocol.Limits{Tools: []string{"read"}, Authority: []string{"comment", "merge"}}
	for _, c := range []struct {
		InstanceRef
		want protocol.Limits
	}{
		{ask("own", "web"), inWeb},
		{s.in("own", "", "web/docs"), inWeb},
		{InstanceRef{"acme", "own", chart.WorkplaceOf("", tree, registry.Location{Root: tree, Main: filepath.Join(s.home, "web")})}, inWeb},
		{s.in("own", "", "web/api"), protocol.Limits{Tools: []string{"grep", "read"}, Authority: []string{"merge"}}},
		{s.in("own", "", "website"), protocol.Limits{Tools: []string{"read"}, Authority: []string{"merge"}}},
	} {
		got, err := s.Resolve(s.Context(), c.InstanceRef)
		s.must(err)
		s.equal(got.Limits, c.want)
	}
	s.refuses(s.in("own", "api", "web"), protocol.ProjectRefused, "belongs to project web")
	s.refuses(s.in("other", "", "web"), protocol.ProjectRefused, "project web", "excludes")
	s.refuses(ask("audit.web", "api"), protocol.ProjectAgentElsewhere)
	s.refuses(s.in("audit.web", "web", "web/api"), protocol.ProjectAgentElsewhere)
	s.refuses(ask("own", "wbe"), protocol.NotFound)
}

func TestABadEntryRefusesItsProjectAlone(t *testing.T) {
	s := newFixture(t)
	s.projects(`"audit": {"definition": "plain"}`)
	s.boot() // with no root agents
	for name, entry := range map[string]string{
		"ghost": `{"exclude": true}`, "phantom": `{"vars": {}}`,
		"own": `{"vars": {"limits.tools": ["search"]}}`, // the definition has it, but own does not
	} {
		s.projects(`"audit": {"definition": "plain"}, "` + name + `": ` + entry)
		s.refuses(ask("audit.web", ""), protocol.ProjectRefused, "project web's entry "+name)
		s.refuses(ask("own", "web"), protocol.ProjectRefused, "own can't work in project web: ", "entry "+name)
		s.resolved("own", "api")
		unions := s.view("acme").Unions
		s.equal([]bool{unions["web"].OK, unions["api"].OK}, []bool{false, true})
	}
}

func TestAProjectChangedAfterBoot(t *testing.T) {
	s := newFixture(t)
	s.projects(`"audit": {"definition": "plain", "vars": {"model": "large", "limits.tools": []}}`)
	s.boot()
	for entries, want := range map[string]string{
		``:                                 "no longer defines audit as plain",
		`"audit": {"definition": "hub"}`:   "no longer defines audit as plain",
		`"audit": {"definition": "plain"}`: "changed the vars",
	} {
		s.projects(entries)
		s.refuses(ask("audit.web", ""), protocol.ProjectRefused, want, "a restart applies")
	}
	s.acme("")
	s.refuses(ask("audit.web", "web"), protocol.ProjectRefused, "project web is gone", "a restart applies")

	s.projects(`"late": {"definition": "plain"}, "audit": {"vars": {"limits.tools": [ ], "model": "large"}, "definition": "plain"}`)
	s.resolved("audit.web", "web")
	s.refuses(ask("late.web", "web"), protocol.RestartRequired)
	s.equal(s.view("acme").Unions["web"].Agents, []string{"audit.web", "late.web", "own"})
}

func TestReorderingALimitChangesNoVar(t *testing.T) {
	s := newFixture(t)
	limit := func(tools string) {
		s.projects(`"audit": {"definition": "plain", "vars": {"limits.tools": [` + tools + `]}}`)
	}
	limit(`"read", "grep"`)
	s.boot()
	limit(`"grep", "read", "grep"`)
	s.equal(s.resolved("audit.web", "web").Limits.Tools, []string{"grep", "read"})
	limit(`"grep", "search"`)
	s.refuses(ask("audit.web", "web"), protocol.ProjectRefused, "changed the vars")
}

func TestAnEntryForARootAgentThatHasNoCopy(t *testing.T) {
	s := newFixture(t)
	s.agents(`"lander": {"definition": "plain"}, "pal": {"definition": "assistant"}, "away": {"definition": "plain", "excludeOrgs": ["newer"]}`)
	s.boot()
	own := InstanceRef{"newer", "own", chart.Workplace{Project: "web"}}
	enter := func(entry string) {
		s.org("newer", `"roles": {"own": {"definition": "plain"}}, "projects": {"web": {"agents": {`+entry+`}}}`)
	}
	enter(`"lander": {"vars": {"limits.tools": ["read"]}}`)
	s.must(errorOf(s.Resolve(s.Context(), own)))
	s.refuses(InstanceRef{"newer", "lander", own.Workplace}, protocol.RestartRequired)
	for entry, want := range map[string]string{
		`"lander": {"vars": {"limits.tools": ["shell"]}}`: "widens",
		`"pal": {"exclude": true}`:                        "an assistant is never copied",
		`"away": {"exclude": true}`:                       "excludeOrgs",
		`"ghost": {"exclude": true}`:                      "roost restart",
	} {
		enter(entry)
		s.refuses(own, protocol.ProjectRefused, want)
	}
}
