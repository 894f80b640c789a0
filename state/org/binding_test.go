package org

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
)

func TestABindingNeedsApprovalAndARestart(t *testing.T) {
	s := newFixture(t)
	s.agents(`"scout": {"definition": "hub"}, "twin": {"definition": "hub"}`)
	s.org("globex", "")
	s.boot()
	s.refused(errorOf(s.request("ghost", "github", "")), protocol.NotFound)
	s.refused(errorOf(s.request("scout", "forgejo", "")), protocol.BadArgument, "does not need")
	s.refused(errorOf(s.request("scout", "github", "31/12/2099")), protocol.CredentialInvalid, "must be a date")

	req, err := s.request("scout", "github", "")
	s.must(err)
	s.expectNoSecret(req)
	s.refuses(ask("scout", ""), protocol.CredentialUnbound)
	s.write("orgs/acme.json", `{"orgVersion": 1, "services": {"github": {"origin": "$HUB/elsewhere"}}}`)
	s.refused(s.approve(req), protocol.Conflict)
	s.equal(len(s.secrets()), 0)

	s.acme("")
	s.bind("scout", "github")
	s.write("token", "") // roost has its own copy
	s.refuses(ask("scout", ""), protocol.RestartRequired)
	info, err := os.Stat(s.secrets()[0])
	s.must(err)
	s.equal(info.Mode(), os.FileMode(0o600))

	s.boot()
	s.equal(s.resolved("scout", "").Services, map[string][]string{"github": {"repo"}})
	s.equal(s.view("acme").Copies["scout"], protocol.Copy{Name: "scout", Level: "root", Definition: "hub", State: "instance", Bound: []string{"github"}})
	s.refuses(ask("twin", ""), protocol.CredentialUnbound)
	s.refuses(InstanceRef{Org: "globex", Instance: "scout"}, protocol.CredentialUnbound)

	s.agents(`"twin": {"definition": "plain"}`) // the binding is now for an unknown name
	s.boot()
	s.equal(len(s.view("acme").Copies), 1)
	s.resolved("twin", "")
}

func (s *fixture) needs(services string) {
	s.write("roles/hub.json", `{"roleVersion": 1, "provider": "codex", "authority": ["comment"], "services": {`+services+`}}`)
}

func (s *fixture) scopes(header ...string) {
	s.answer("/user", func(out http.ResponseWriter, _ *http.Request) { out.Header()["X-Oauth-Scopes"] = header })
}

func TestOnlyAFullProvenSetPromotes(t *testing.T) {
	for want, spoil := range map[string]func(*fixture){
		"none is bound for forgejo": func(s *fixture) { s.needs(`"github": ["repo"], "forgejo": []`) },
		"one for forgejo besides": func(s *fixture) {
			s.needs(`"github": ["repo"], "forgejo": []`)
			s.bind("scout", "forgejo")
			s.needs(`"github": ["repo"]`)
		},
		"no verifier for vikunja": func(s *fixture) {
			s.needs(`"github": ["repo"], "vikunja": []`)
			s.bind("scout", "vikunja")
		},
		"fewer scopes":         func(s *fixture) { s.needs(`"github": ["repo", "user"]`) },
		"lacks the scope repo": func(s *fixture) { s.scopes("public_repo, gist") },
		"fine-grained":         func(s *fixture) { s.scopes() },
		"cannot be reached":    func(s *fixture) { s.hub.Close() },
	} {
		t.Run(want, func(t *testing.T) {
			s := withScout(t)
			spoil(s)
			s.boot()
			s.refuses(ask("scout", ""), protocol.CredentialUnbound, want)
			s.equal(s.view("acme").Copies["scout"].State, protocol.CopyIsUnbound)
		})
	}
}

func TestEveryLaunchProvesAgain(t *testing.T) {
	for want, c := range map[string]struct {
		code  protocol.Code
		spoil func(*fixture)
	}{
		"cannot be reached": {protocol.ServiceUnavailable, func(s *fixture) { s.hub.Close() }},
		"none is bound":     {protocol.CredentialUnbound, func(s *fixture) { s.needs(`"github": ["repo"], "forgejo": []`) }},
		"lacks the scope":   {protocol.CredentialInvalid, func(s *fixture) { s.scopes("") }},
		"is missing":        {protocol.CredentialInvalid, func(s *fixture) { s.must(os.Remove(s.secrets()[0])) }},
		"was replaced":      {protocol.CredentialInvalid, func(s *fixture) { s.must(os.WriteFile(s.secrets()[0], []byte("another-token"), 0o600)) }},
		"past its rotateBy": {protocol.CredentialInvalid, func(s *fixture) { s.ahead.Store(int64(100 * 365 * 24 * time.Hour)) }},
		"rejects the secret": {protocol.CredentialInvalid, func(s *fixture) {
			s.answer("/user", func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusUnauthorized) })
		}},
		"which was approved": {protocol.CredentialInvalid, func(s *fixture) {
			s.write("orgs/acme.json", `{"orgVersion": 1, "services": {"github": {"origin": "$HUB/elsewhere"}}}`)
		}},
	} {
		t.Run(want, func(t *testing.T) {
			s := withScout(t)
			c.spoil(s)
			s.refused(errorOf(s.Prepare(s.Context(), ask("scout", ""))), c.code, "scout can't launch in acme", want)
			s.expectRepoCalls()
		})
	}
}

func TestASilentServiceHoldsUpOnlyItsOwnCopy(t *testing.T) {
	s := withScout(t)
	s.agents(`"scout": {"definition": "hub"}, "lander": {"definition": "plain"}`)
	s.answer("/user", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	start := time.Now()
	s.boot()
	s.launch("lander")
	s.equal(s.view("acme").Copies["scout"].State, protocol.CopyIsUnbound)
	if waited := time.Since(start); waited >= proofLimit {
		t.Errorf("the others waited %v", waited)
	}
	s.refuses(ask("scout", ""), protocol.CredentialUnbound, "did not answer in time")
}

func TestAnOutageAtBootNeedsNoRestart(t *testing.T) {
	for name, await := range map[string]func(*fixture){
		"a launch": func(s *fixture) { s.launch("scout") },
		"time": func(s *fixture) {
			for start := time.Now(); s.view("acme").Copies["scout"].State != protocol.CopyIsInstance; time.Sleep(20 * time.Millisecond) {
				if time.Since(start) > time.Minute {
					s.Fatal("the copy stays unbound")
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withScout(t)
			s.answer("/user", func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusServiceUnavailable) })
			s.boot()
			s.refuses(ask("scout", ""), protocol.CredentialUnbound, "503", "keeps trying")
			s.scopes("repo")
			await(s)
			s.resolved("scout", "")
		})
	}
}

func TestAMissingRoleIsReported(t *testing.T) {
	s := newFixture(t)
	s.boot()
	s.acme(`"roles": {"own": {"definition": "typo"}}, "projects": {"web": {"agents": {"new": {"definition": "typo"}}}}`)
	const why = " can't launch in acme: there is no definition typo; add roles/typo.json"
	s.equal(s.view("acme").Faults, []string{"new.web" + why, "own" + why})
}

func TestTheViewShowsAProofThatFailedAtTheLastLaunch(t *testing.T) {
	s := withScout(t)
	s.answer("/user", func(out http.ResponseWriter, _ *http.Request) { out.WriteHeader(http.StatusUnauthorized) })
	s.refused(errorOf(s.Prepare(s.Context(), ask("scout", ""))), protocol.CredentialInvalid)
	if scout := s.view("acme").Copies["scout"]; scout.State != protocol.CopyIsUnbound || !strings.Contains(scout.Reason, "its last launch") {
		t.Errorf("after a rejection it is %+v", scout)
	}
	s.answer("/elsewhere", nil)
	s.prepare("scout")
	s.equal(s.view("acme").Copies["scout"].State, protocol.CopyIsInstance)
}
