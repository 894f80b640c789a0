package org

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/org/service"
)

func TestOnlyListedRoutesWithinTheRunsLimitsAreSent(t *testing.T) {
	s := withScout(t)
	s.launch("scout")
	for call, want := range map[string]string{
		"PUT /repos/o/r/pulls/1/merge":            "authority merge", // the definition has it, and the vars do not
		"DELETE /repos/o/r":                       "no such route",
		"GET /repos/o/r/hooks":                    "no such route",
		"GET /user/keys":                          "no such route",
		"GET /repos/o/r/contents/../hooks":        "plain",
		"GET /repos/o/r/contents/%2e%2e%2fhooks":  "plain",
		"GET /repos/o/r/contents/%252e%252e/keys": "plain",
		"GET " + s.hub.URL + "/repos/o/r":         "plain",
		"GET " + s.hub.URL[5:] + "/repos/o/r":     "plain",
		"GET /repos/o/r?Sudo=root":                "Sudo",
		"GET /repos/o/r?access_token=x":           "access_token",
	} {
		method, path, _ := strings.Cut(call, " ")
		s.refused(errorOf(s.ask("scout", method, path)), protocol.Forbidden, want)
	}
	s.refused(errorOf(s.Call(s.Context(), callerOf("scout"), Call{Service: "forgejo", Method: "GET", Path: "/repos/o/r"})), protocol.Forbidden, "no credential")
	for _, call := range [][2]string{{"get", "repos/o/r/pulls/"}, {"GET", "/repos/o/r/contents/a b%3F.md?ref=x/y"}, {"POST", "/repos/o/r/issues/1/comments"}} {
		reply, err := s.ask("scout", call[0], call[1])
		s.must(err)
		s.equal(reply.Status, http.StatusOK)
	}
	s.expectRepoCalls("GET /repos/o/r/pulls", "GET /repos/o/r/contents/a%20b%3F.md?ref=x%2Fy", "POST /repos/o/r/issues/1/comments")
}

func TestACallNeedsThisIncarnationOfALiveRun(t *testing.T) {
	s := withScout(t)
	get := Call{Service: "github", Method: "GET", Path: "/repos/o/r"}
	ended := s.launch("scout")
	stranger := callerOf("scout")
	stranger.Agent.UID = "another"
	s.refused(errorOf(s.Call(s.Context(), stranger, get)), protocol.Forbidden)
	s.refused(errorOf(s.Call(s.Context(), protocol.Caller{Run: "run_1"}, get)), protocol.Forbidden)
	close(ended)
	s.refused(errorOf(s.Call(s.Context(), callerOf("scout"), get)), protocol.Forbidden, "has ended")

	s.launch("scout")
	s.boot()
	s.refused(errorOf(s.Call(s.Context(), callerOf("scout"), get)), protocol.Forbidden, "earlier owner")
	s.launch("scout")
	s.bind("scout", "github")
	s.refused(errorOf(s.Call(s.Context(), callerOf("scout"), get)), protocol.CredentialRevoked)
	s.expectRepoCalls()
}

func TestAResultIsWithheldAfterARevocation(t *testing.T) {
	s := withScout(t)
	s.launch("scout")
	s.answer("/repos/o/r", func(out http.ResponseWriter, _ *http.Request) {
		_, err := s.Revoke(s.Context(), Slot{"acme", "scout", "github"})
		fmt.Fprint(out, rejected, err)
	})
	reply, err := s.ask("scout", "GET", "/repos/o/r")
	s.refused(err, protocol.CredentialRevoked, "may have taken effect")
	s.equal(reply, protocol.ServiceReply{})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	s := withScout(t)
	s.launch("scout")
	s.answer("/repos/o/r", http.RedirectHandler("/repos/o/moved", http.StatusMovedPermanently).ServeHTTP)
	s.refused(errorOf(s.ask("scout", "GET", "/repos/o/r")), protocol.ServiceUnavailable, "redirect")
	s.expectRepoCalls("GET /repos/o/r")
}

func TestRepliesAreBoundedAndScrubbed(t *testing.T) {
	s := withScout(t)
	s.launch("scout")
	encoded := base64.StdEncoding.EncodeToString([]byte("x" + token))
	for _, body := range []string{token, encoded, strings.Repeat(token, 10_000), strings.Repeat(" ", service.LongestReply-20) + token + strings.Repeat(" ", 1<<20)} {
		s.answer("/repos/o/r", func(out http.ResponseWriter, _ *http.Request) { fmt.Fprint(out, body) })
		reply, err := s.ask("scout", "GET", "/repos/o/r")
		s.must(err)
		s.equal(reply.Truncated, len(body) > service.LongestReply)
		if len(reply.Body) > service.LongestReply || strings.Contains(reply.Body, token[:4]) || strings.Contains(reply.Body, encoded[8:16]) {
			t.Errorf("got %d bytes: %.200s", len(reply.Body), strings.TrimSpace(reply.Body))
		}
	}
}

func TestAnOwnInstanceUsesItsCredentials(t *testing.T) {
	s := newFixture(t)
	own := func(credential string) {
		s.acme(`"projects": {"web": {}}, "roles": {"own": {"definition": "hub", "credentials": {` + credential + `}}}`)
	}
	s.boot()
	own("")
	s.refuses(ask("own", ""), protocol.CredentialUnbound, "github")
	own(`"github": {"file": "~/token", "rotateBy": "2001-01-01"}`)
	s.refuses(ask("own", ""), protocol.CredentialInvalid, "past its rotateBy")
	own(`"github": {"file": "$HOME/absent"}`)
	s.refused(errorOf(s.Prepare(s.Context(), ask("own", ""))), protocol.CredentialInvalid, "no such file")

	own(`"github": {"file": "$HOME/token", "rotateBy": "2099-01-01"}`)
	s.launch("own")
	s.must(errorOf(s.ask("own", "PUT", "/repos/o/r/pulls/1/merge")))
	s.write("token", "another-token")
	s.refused(errorOf(s.ask("own", "GET", "/repos/o/r")), protocol.CredentialRevoked, "replaced")
	own("")
	s.refused(errorOf(s.ask("own", "GET", "/repos/o/r")), protocol.CredentialRevoked)
	s.expectRepoCalls("PUT /repos/o/r/pulls/1/merge")
}

func TestOrigins(t *testing.T) {
	for text, want := range map[string]string{
		" https://Git.Example.org/gitea/ ": "https://git.example.org/gitea", "http://[::1]:3000": "http://[::1]:3000",
		"http://git.example.org": "", "git.example.org": "", "https://me:pw@git.example.org": "", "": "",
	} {
		if got, err := service.Origin(text, false); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestTheAuditLog(t *testing.T) {
	s := withScout(t)
	s.launch("scout")
	s.must(errorOf(s.ask("scout", "POST", "/repos/o/"+token+"/issues/1/comments")))
	s.refused(errorOf(s.ask("scout", "GET", s.home)), protocol.Forbidden)
	s.revoke("github")
	failure := protocol.Refuse(protocol.LaunchFailed, "%s/providers.json names /opt/bin/mine", s.home)
	s.refused(s.Refused(s.Context(), InstanceRef{Org: "globex", Instance: s.home}, failure), protocol.LaunchFailed, ": providers.json names mine")

	all, err := s.Audit(s.Context(), "", 0, 100)
	s.must(err)
	s.expectNoSecret(all)
	acme, err := s.Audit(s.Context(), "acme", 1, 100)
	s.must(err)
	var got []string
	for _, entry := range acme.Entries {
		got = append(got, fmt.Sprint(entry.Action, " ", entry.Refusal == nil))
	}
	s.equal(got, []string{"service-call false", "service-call true", "service-send true", "launch true", "promote true", "bind true", "bind-request true"})
	s.equal([]int{all.Total, acme.Total}, []int{9, 8})
}

func TestADamagedStoreRefusesOnlyWhatNeedsIt(t *testing.T) {
	s := newFixture(t)
	s.agents(`"scout": {"definition": "hub"}, "lander": {"definition": "plain"}`)
	s.write("store.db", strings.Repeat("not a store ", 4000))
	s.boot()
	s.resolved("lander", "")
	s.refused(errorOf(s.Resolve(s.Context(), ask("scout", ""))), protocol.StoreUnavailable, "store.db")
}

func TestARefusedNameInAPathIsExplained(t *testing.T) {
	s := withScout(t)
	s.launch("scout")
	s.refused(errorOf(s.ask("scout", "GET", "/repos/o/r/contents/100%25.txt")), protocol.Forbidden, "percent sign")
	s.expectRepoCalls()
}

func TestACopyLosesItsServicesWithItsPlaceInTheOrganization(t *testing.T) {
	for want, spoil := range map[string]func(*fixture){
		"gone or broken":     func(s *fixture) { s.must(os.Remove(s.orgPath("acme"))) },
		"no longer let":      func(s *fixture) { s.acme(`"projects": {"web": {"agents": {"scout": {"exclude": true}}}}`) },
		"which was approved": func(s *fixture) { s.write("orgs/acme.json", `{"orgVersion": 1, "projects": {"web": {}}}`) },
	} {
		t.Run(want, func(t *testing.T) {
			s := withScout(t)
			s.launch("scout")
			spoil(s)
			if _, err := s.ask("scout", "GET", "/repos/o/r"); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v", err)
			}
			s.expectRepoCalls()
		})
	}
}
