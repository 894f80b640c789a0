package main

import (
	"net/http"
	"testing"

	"github.com/roost/roost/protocol"
)

func TestThePageFollowsARunOfClaudeCode(t *testing.T) {
	r := newProgramCase(t, "claude", realClaude())
	page := r.scene().page
	page.visit("run", "id", r.launch(fields{"agent": "ada"}))
	page.focus("textarea", "")
	page.press("Who calls Callee?")
	page.pressCtrlEnter()
	page.shows("[data-kind=prompt]", "turn 1", "Who calls Callee?")
	page.shows("[data-kind=tool]", "trace")
	page.shows("[data-kind=result]", "a.go:5")
	page.shows("[data-kind=message]", modelsLastWords)
	page.shows("h1", "idle")
	page.look("real-run")
}

func TestThePageFollowsAnOrganizationOnGitea(t *testing.T) {
	m := newMachine(t)
	g := newGitea(m)
	g.token("scout", "read:repository", "read:user")
	m.definePuppet(nil)
	m.configure("roles/builder", fields{
		"roleVersion": 1, "provider": "mine", "models": []string{"large"}, "tools": []string{"edit", "shell", "web", "search"}, "services": fields{"gitea": []string{"read:repository"}},
	})
	m.configure("agents", fields{"agentsVersion": 1, "agents": fields{"scout": fields{"definition": "builder"}}})
	m.configure("orgs/acme", fields{"orgVersion": 1, "services": fields{"gitea": fields{"origin": g.origin}}})
	s := newScene(m)
	page, scout := s.page, fields{"org": "acme", "instance": "scout"}

	s.tool("credential_bind", fields{"org": "acme", "instance": "scout", "service": "gitea", "file": m.home + "/scout"}, new(any))
	page.visit("requests")
	page.choose(".request button", "Approve")
	page.choose("dialog button", "Approve")
	page.shows("main", "Nothing is waiting")
	s.launchClient = s.reboot()
	s.launch(scout)
	page.open(s.link())
	page.visit("agents")
	page.choose(".list a", "scout@acme")
	page.shows(".facts", "builder", "large", "edit, shell, network", "shell, web")
	page.look("instance")
	page.visit("orgs")
	page.shows(".list", "Bound to gitea")
	page.shows(".badge.good", "instance")

	if status := g.api("DELETE", "/users/ada/tokens/scout", nil, new(any)); status != http.StatusNoContent {
		t.Fatalf("deleting the token gave %d", status)
	}
	s.refuses("agent_launch", jsonOf(scout), protocol.CredentialInvalid)
	page.reload()
	page.shows(".list", "its proof failed at its last launch")
	page.counts(".badge.good", 0)
	page.look("failed-proof")
}
