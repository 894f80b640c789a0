package org

import (
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/vault"
)

func TestAChangeBetweenStepsRefusesTheLaunch(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*fixture)
		code   protocol.Code
	}{
		"the role": {func(s *fixture) { s.needs(`"github": ["repo"]`) }, protocol.AuthorityChanged},
		"a first entry": {func(s *fixture) {
			s.acme(`"projects": {"web": {"root": "$HOME", "agents": {"other": {"definition": "plain"}}}}`)
		}, protocol.AuthorityChanged},
		"the binding": {func(s *fixture) { s.bind("scout", "github") }, protocol.RestartRequired},
	} {
		for _, admitted := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				s := withScout(t)
				ticket := s.prepare("scout")
				if admitted {
					s.must(ticket.Admit(s.Context(), "run_1"))
				}
				if c.change(s); !admitted {
					s.refused(ticket.Admit(s.Context(), "run_1"), c.code)
				}
				s.refused(ticket.Bind(s.Context(), Run{ID: "run_1", AgentUID: "uid"}), c.code)
				s.refused(errorOf(s.ask("scout", "GET", "/repos/o/r")), protocol.Forbidden)
				s.expectRepoCalls()
			})
		}
	}
}

func TestBindNeedsAdmission(t *testing.T) {
	s := withScout(t)
	s.refused(s.prepare("scout").Bind(s.Context(), Run{ID: "run_1"}), protocol.AuthorityChanged, "not admitted")
}

func TestARevocationIsPendingUntilAnAdmittedLaunchIsResolved(t *testing.T) {
	s := withScout(t)
	first, second := s.prepare("scout"), s.prepare("scout")
	s.must(first.Admit(s.Context(), "run_1"))
	s.equal(s.revoke("github"), protocol.Revocation{State: "pending", Runs: []string{"run_1"}})
	s.equal(len(s.secrets()), 0)
	s.refused(second.Admit(s.Context(), "run_2"), protocol.CredentialRevoked, "pending")
	// The same holds for a revocation that comes between a step's check and its transaction.
	s.refused(s.vault.Admit(s.Context(), second.ref.holder(), vault.Fence{Run: "run_2"}, second.bindings()), protocol.CredentialRevoked)
	s.refused(first.Bind(s.Context(), Run{ID: "run_1"}), protocol.CredentialRevoked)
	req, err := s.request("scout", "github", "")
	s.must(err)
	s.refused(s.approve(req), protocol.CredentialRevoked)

	s.must(s.Release(s.Context(), "acme", "scout", "run_1"))
	s.refuses(ask("scout", ""), protocol.CredentialUnbound)
	s.equal(s.revoke("github").State, protocol.Revoked)
	s.refused(errorOf(s.Revoke(s.Context(), Slot{"acme", "scuot", "github"})), protocol.NotFound)
	s.expectRepoCalls()
}

func TestAFenceOutlivesACrash(t *testing.T) {
	s := withScout(t)
	s.must(s.prepare("scout").Admit(s.Context(), "run_0"))
	s.boot()
	s.refused(s.prepare("scout").Admit(s.Context(), "run_1"), protocol.LaunchFenced, "run_0")
	s.must(s.Release(s.Context(), "acme", "scout", "run_0"))
	s.must(s.prepare("scout").Admit(s.Context(), "run_1"))

	s.boot()
	s.equal(s.revoke("github").State, protocol.RevocationPending)
	s.ahead.Store(int64(2 * vault.FenceLife))
	s.equal(s.revoke("github").State, protocol.Revoked)
}
