package org

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/org/chart"
)

const (
	token = "ghp_theSecretOfTheTests0123456789"
	// rejected is the value of every bad var.
	rejected = "hunter2"
)

// A fixture is a roost home with the organization acme, and a stand-in for GitHub that
// answers as its documentation says. It has two definitions, plain and hub.
type fixture struct {
	*testing.T
	*Gate
	home     string
	requests *approval.Requests
	boots    int
	// ahead is how far the clock is.
	ahead atomic.Int64

	hub *httptest.Server
	mu  sync.Mutex
	// intercept answers a request in the stand-in's place, if it returns true.
	intercept func(http.ResponseWriter, *http.Request) bool
	repoCalls []string
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	home, _ := registry.Canonical(t.TempDir())
	s := &fixture{T: t, home: home}
	s.hub = httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(s.hub.Close)
	const common = `"roleVersion": 1, "provider": "codex", "models": ["small", "large"], "tools": ["read", "grep", "search"], "authority": ["comment", "merge"]`
	s.write("roles/plain.json", "{"+common+"}")
	s.write("roles/hub.json", "{"+common+`, "services": {"github": ["repo"]}}`)
	s.write("token", token+"\r\n")
	s.acme("")
	return s
}

func (s *fixture) serve(out http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	intercept := s.intercept
	if r.URL.Path != "/user" {
		s.repoCalls = append(s.repoCalls, r.Method+" "+r.RequestURI)
	}
	s.mu.Unlock()
	switch {
	case intercept != nil && intercept(out, r):
	case r.Header.Get("Authorization") != "Bearer "+token:
		http.Error(out, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
	default:
		out.Header().Set("X-OAuth-Scopes", "repo, user")
		fmt.Fprint(out, `{"login": "octocat"}`)
	}
}

// answer has the stand-in answer one path with a handler.
func (s *fixture) answer(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = func(out http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == path {
			handler(out, r)
		}
		return r.URL.Path == path
	}
}

func (s *fixture) expectRepoCalls(want ...string) {
	s.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.equal(s.repoCalls, want)
}

// write expands $HOME and $HUB.
func (s *fixture) write(name, text string) {
	path := filepath.Join(s.home, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(strings.NewReplacer("$HOME", s.home, "$HUB", s.hub.URL).Replace(text)), 0o600))
}

func (s *fixture) agents(members string) {
	s.write("agents.json", `{"agentsVersion": 1, "agents": {`+members+`}}`)
}

func (s *fixture) org(id, members string) {
	s.write("orgs/"+id+".json", `{"orgVersion": 1, "services": {"github": {"origin": "$HUB"}, "forgejo": {"origin": "$HUB"}, "vikunja": {"origin": "$HUB"}}, `+members+`}`)
}

func (s *fixture) acme(members string) { s.org("acme", members) }

// boot replaces the gate, as a restart does.
func (s *fixture) boot() {
	if s.Gate != nil {
		s.Close()
	}
	s.boots++
	now := func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }
	shared := bolt.New(filepath.Join(s.home, "store.db"))
	s.requests = approval.New(shared, now)
	s.Gate = Open(Config{
		RoostHome: s.home, Home: s.home, Store: shared, Requests: s.requests, Now: now, Log: slog.New(slog.DiscardHandler),
		Self: protocol.Instance{ID: fmt.Sprint("inst_", s.boots), RuntimeRoot: "runtime"},
	})
	s.Cleanup(s.Close)
}

func (s *fixture) request(instance, service, rotateBy string) (protocol.Request, error) {
	return s.RequestBinding(s.Context(), "", BindRequest{Slot{"acme", instance, service}, "~/token", rotateBy})
}

func (s *fixture) approve(req protocol.Request) error {
	return errorOf(s.requests.Decide(s.Context(), protocol.Decision{Verdict: protocol.Approve, ID: req.ID, Digest: req.Digest}))
}

func (s *fixture) bind(instance, service string) {
	s.Helper()
	req, err := s.request(instance, service, "2099-01-01")
	s.must(err)
	s.must(s.approve(req))
}

// withScout returns a fixture where the root agent scout is bound and promoted.
func withScout(t *testing.T) *fixture {
	s := newFixture(t)
	s.agents(`"scout": {"definition": "hub", "vars": {"limits.authority": ["comment"]}}`)
	s.acme(`"projects": {"web": {"root": "$HOME"}}`)
	s.boot()
	s.bind("scout", "github")
	s.boot()
	s.resolved("scout", "")
	return s
}

func ask(instance, project string) InstanceRef {
	return InstanceRef{"acme", instance, chart.Workplace{Project: project}}
}

func (s *fixture) resolved(instance, project string) protocol.Resolution {
	s.Helper()
	resolution, err := s.Resolve(s.Context(), ask(instance, project))
	s.must(err)
	return resolution
}

func (s *fixture) view(org string) protocol.OrgView {
	s.Helper()
	view, err := s.View(s.Context(), org)
	s.must(err)
	s.expectNoSecret(view)
	return view
}

// refuses checks that resolving and launching are refused alike.
func (s *fixture) refuses(a InstanceRef, code protocol.Code, parts ...string) {
	s.Helper()
	s.refused(errorOf(s.Resolve(s.Context(), a)), code, parts...)
	s.refused(errorOf(s.Prepare(s.Context(), a)), code, parts...)
}

func (s *fixture) prepare(instance string) *Ticket {
	s.Helper()
	ticket, err := s.Prepare(s.Context(), ask(instance, "web"))
	s.must(err)
	return ticket
}

func callerOf(instance string) protocol.Caller {
	return protocol.Caller{Agent: protocol.Agent{UID: "uid", Name: protocol.InstanceName("acme", instance)}, Run: "run_1"}
}

// launch takes run_1 through the gate. It lasts until ended is closed.
func (s *fixture) launch(instance string) (ended chan struct{}) {
	s.Helper()
	ticket, ended := s.prepare(instance), make(chan struct{})
	s.must(ticket.Admit(s.Context(), "run_1"))
	s.must(ticket.Bind(s.Context(), Run{"run_1", "uid", ended}))
	return ended
}

func (s *fixture) ask(instance, method, path string) (protocol.ServiceReply, error) {
	return s.Call(s.Context(), callerOf(instance), Call{Service: "github", Method: method, Path: path})
}

func (s *fixture) revoke(service string) protocol.Revocation {
	s.Helper()
	revocation, err := s.Revoke(s.Context(), Slot{"acme", "scout", service})
	s.must(err)
	return revocation
}

func (s *fixture) secrets() []string {
	files, _ := filepath.Glob(filepath.Join(s.home, "secrets", "*"))
	return files
}

func errorOf[T any](_ T, err error) error { return err }

func (s *fixture) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *fixture) equal(got, want any) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Errorf("got %+v, want %+v", got, want)
	}
}

func (s *fixture) refused(err error, code protocol.Code, parts ...string) {
	s.Helper()
	if err == nil || protocol.AsRefusal(err).Code != code {
		s.Fatalf("got %v, want %s", err, code)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			s.Errorf("%q does not mention %q", err, part)
		}
	}
	s.expectNoSecret(err.Error())
}

// expectNoSecret is applied to every refusal, view and log that a test sees.
func (s *fixture) expectNoSecret(shown any) {
	s.Helper()
	text, _ := json.Marshal(shown)
	for _, private := range []string{token, rejected, s.home} {
		if strings.Contains(string(text), private) {
			s.Errorf("%s shows %s", text, private)
		}
	}
}
