package org

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/role"
)

func TestShippedRoles(t *testing.T) {
	s := newFixture(t)
	dir := filepath.Join(s.home, "roles")
	for name, services := range map[string][]string{
		"assistant": nil, "merge-gate": nil, "security-reviewer": nil, "coder": {"gitea"}, "reviewer": {"gitea"}, "research": {"gitea"},
	} {
		r, err := role.Load(dir, name)
		s.must(err)
		s.equal(r.Services(), services)
		s.equal(slices.Contains(r.Tools(), protocol.ServiceCall), services != nil)
	}
	s.write("roles/coder.json", `{"roleVersion": 1, "provider": "mine"}`)
	r, err := role.Load(dir, "coder")
	s.must(err)
	s.equal(r.Definition.Provider, "mine")
	s.equal(r.Tools(), []string{}) // nil would mean no limit
}

func TestRootAgentsAreCopiedIntoEachOrganization(t *testing.T) {
	s := newFixture(t)
	s.agents(`"lander": {"definition": "merge-gate", "vars": {"model": "small"}, "excludeOrgs": ["globex"]},
		"scout": {"definition": "two"}, "pal": {"definition": "assistant"}, "odd": {"definition": "plain", "vars": 7, "excludeOrgs": ["globx"]}`)
	s.write("roles/two.json", `{"roleVersion": 1, "provider": "codex", "services": {"vikunja": [], "github": ["repo"]}}`)
	s.acme(`"roles": {"own": {"definition": "hub", "credentials": {"github": {"file": "~/token"}}}}`)
	s.org("globex", "")
	s.boot()
	view := s.view("acme")
	s.equal(view.Instances, []string{"own"})
	s.equal(view.Assistants, []string{"pal"})
	s.equal(len(view.Faults), 1)
	s.equal(view.Copies, map[string]protocol.Copy{
		"lander": {Name: "lander", Level: "root", Definition: "merge-gate", State: "instance"},
		"scout": {
			Name: "scout", Level: "root", Definition: "two", State: "unbound", Missing: []string{"github", "vikunja"},
			Reason: "scout can't launch in acme: it needs a proven credential for github, vikunja, and roost has no verifier for vikunja",
		},
		"odd": {Name: "odd", Level: "root", Definition: "plain", State: "refused", Reason: `odd can't launch in acme: "vars" must be an object`},
	})
	s.equal(slices.Sorted(maps.Keys(s.view("globex").Copies)), []string{"odd", "scout"})
	s.refuses(ask("scout", ""), protocol.CredentialUnbound, "scout", "github, vikunja") // though own has one
	s.refuses(ask("pal", ""), protocol.CopyRefused, "assistant")
	s.refuses(InstanceRef{Org: "globex", Instance: "lander"}, protocol.NotFound, "excludeOrgs")
	s.refuses(InstanceRef{Org: s.home + "/orgs/acme", Instance: "lander"}, protocol.BadArgument)
}

// A copy that skipped a check would resolve where the own instance beside it is refused.
func TestACopyGetsTheChecksAndLimitsOfAnOwnInstance(t *testing.T) {
	s := newFixture(t)
	for vars, sound := range map[string]bool{
		`{"model": "large", "limits.tools": ["search", "read"], "limits.authority": []}`: true,
		`{}`: true, `{"model": "hunter2"}`: false, `{"model": null}`: false, `{"limits.tools": ["read", "hunter2"]}`: false,
		`{"limits.tools": "hunter2"}`: false, `{"limits.tools": null}`: false, `{"limits.authority": ["hunter2"]}`: false, `{"credentials": "hunter2"}`: false,
	} {
		agent := `{"definition": "plain", "vars": ` + vars + `}`
		s.agents(`"root": ` + agent)
		s.acme(`"roles": {"own": ` + agent + `}, "projects": {"web": {"agents": {"local": ` + agent + `}}}`)
		s.boot()
		for _, name := range []string{"own", "root", "local.web"} {
			if sound {
				s.equal(s.resolved(name, "web"), s.resolved("own", "web"))
			} else {
				s.refuses(ask(name, "web"), protocol.CopyRefused, name+" can't launch in acme: the var ")
			}
		}
		s.equal(s.view("acme").Unions["web"].OK, true)
	}
}

func TestAgentsAreReadOnceAndOrganizationsAsTheyAre(t *testing.T) {
	s := newFixture(t)
	s.agents(`"lander": {"definition": "plain"}`)
	s.boot()
	s.write("agents.json", "{\n  \"agents\": {\"x\": hunter2}}")
	s.equal(s.resolved("lander", "").Model, "small")
	s.org("newer", "")
	s.refuses(InstanceRef{Org: "newer", Instance: "lander"}, protocol.RestartRequired)

	s.acme(`"roles": {"own": {"definition": "plain"}}`)
	s.boot()
	s.refuses(ask("lander", ""), protocol.NotFound, "agents.json", "line 2, column 19")
	s.equal(len(s.view("acme").Faults), 1)
	s.resolved("own", "")
	s.must(os.Remove(filepath.Join(s.home, "agents.json")))
	s.boot()
	s.equal(len(s.view("acme").Faults), 0)
}

func TestAFaultInAFileIsPlaced(t *testing.T) {
	s := newFixture(t)
	s.boot()
	for members, want := range map[string]string{
		"\n\"role\": {}":                                             `line 2, column 1: unknown field "role"`,
		"\n\"roles\": [\"hunter2\"]":                                 `line 2, column 10: "roles" is a list, but must be an object`,
		"\"roles\": {},\n \"roles\": {}":                             `line 2, column 2: "roles" is there twice`,
		`"projects": {"web": {"root": "src"}}`:                       "must be absolute",
		`"projects": {"web": {"agents": {"x": {"exclude": "yes"}}}}`: "must be true or false",
		`"roles": {"a b": {}}`:                                       "letters, digits",
	} {
		s.acme(members)
		s.refuses(ask("own", ""), protocol.BadArgument, "orgs/acme.json", want)
	}
	s.acme(`"roles": {"own": {}}`)
	s.refuses(ask("own", ""), protocol.CopyRefused, `needs a "definition"`)
	s.write("orgs/acme.json", "\uFEFF{\"$schema\": 1, \"orgVersion\": 1, // ours\r\n\"roles\": {\"own\": {\"definition\": \"plain\", \"vars\": {\"_why\": 1,},},},}")
	s.resolved("own", "")
}

func TestAFaultInANameOrAVersionIsPlaced(t *testing.T) {
	s := newFixture(t)
	for text, want := range map[string]string{
		"{\"agentsVersion\": 1,\n\"agents\": {\"a b\": {}}}": "line 2, column 12: the name of the agent",
		"{\n \"agentsVersion\": 2}":                          "line 2, column 2: it needs",
		"\n{\"agents\": {}} // none":                         "line 2, column 1: it needs",
		`{"agentsVersion": 1e999}`:                           `line 1, column 19: "agentsVersion" is out of range`,
	} {
		s.write("agents.json", text)
		s.boot()
		s.refuses(ask("lander", ""), protocol.NotFound, want)
	}
	s.acme("\"projects\": {\"web\": {\n\"root\": \"src\"}}")
	s.refuses(ask("own", ""), protocol.BadArgument, "line 2, column 1: the root of project web")
	s.write("orgs/acme.json", "// nothing yet")
	s.refuses(ask("own", ""), protocol.BadArgument, "line 1, column 1: it needs")
}

func TestAPathGivenAsAKeyIsNotShown(t *testing.T) {
	s := newFixture(t)
	s.boot()
	s.acme(`"roles": {"own": {"definition": "hub", "credentials": {"github": {"~$HOME/token": true}}}}`)
	s.refuses(ask("own", ""), protocol.BadArgument, `unknown field "…/token"`)
	s.acme(`"roles": {"own": {"definition": "plain", "vars": {"~$HOME/token": true}}}`)
	s.refuses(ask("own", ""), protocol.CopyRefused, `the var "…/token"`)
}

func TestAnOwnInstanceThatCannotBeProvenDoesNotResolve(t *testing.T) {
	s := newFixture(t)
	s.boot()
	for service, want := range map[string]string{"vikunja": "no verifier for vikunja", "gitea": "no usable origin for gitea"} {
		s.write("roles/one.json", `{"roleVersion": 1, "provider": "codex", "services": {"`+service+`": []}}`)
		s.acme(`"roles": {"own": {"definition": "one", "credentials": {"` + service + `": {"file": "~/token"}}}}`)
		s.refuses(ask("own", ""), protocol.CredentialUnbound, "own can't launch in acme", want)
	}
}

func TestAnOwnInstanceWins(t *testing.T) {
	s := newFixture(t)
	s.agents(`"lander": {"definition": "hub"}`)
	s.boot()
	s.acme(`"roles": {"lander": {"definition": "plain"}}`)
	for range 2 { // after boot, and at it
		s.equal(s.resolved("lander", "").Definition, "plain")
		s.equal(len(s.view("acme").Copies), 0)
		s.boot()
	}
}

func TestCollidingNames(t *testing.T) {
	s := newFixture(t)
	s.agents(`"audit.web": {"definition": "plain"}`)
	const pair = `"z": {"agents": {"x.y": {"definition": "plain"}}}, "y.z": {"agents": {"x": {"definition": "plain"}}}`
	s.acme(`"projects": {` + pair + `}`)
	s.boot()
	s.refuses(ask("x.y.z", ""), protocol.CopyRefused, "project y.z's agent x", "project z's agent x.y")
	s.equal(s.view("acme").Copies["x.y.z"].Claims, []protocol.Claim{{Name: "x", Project: new("y.z")}, {Name: "x.y", Project: new("z")}})

	s.acme(`"projects": {"web": {"agents": {"audit": {"definition": "plain"}}}}`)
	s.refuses(ask("audit.web", ""), protocol.CopyRefused, "the root agent audit.web", "project web's agent audit")
	s.equal(s.view("acme").Copies["audit.web"].Claims, []protocol.Claim{{Name: "audit.web"}, {Name: "audit", Project: new("web")}})
	s.acme("")
	s.resolved("audit.web", "")
}
