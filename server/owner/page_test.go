package owner_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/owner"
	"github.com/roost/roost/server/web"
	"github.com/roost/roost/state/approval"
)

const pageKey = "X-Roost-Page-Key"

// request sends what a browser might, and follows no redirect. A later header replaces an earlier one.
func (s served) request(method, path, body string, headers ...string) answer {
	s.Helper()
	r, err := http.NewRequestWithContext(s.Context(), method, s.Instance().BaseURL()+path, strings.NewReader(body))
	must(s.T, err)
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	must(s.T, err)
	s.Cleanup(func() { _ = response.Body.Close() })
	return answer{response}
}

// link returns the path of a new link to the page.
func (s served) link() string {
	secret, err := approval.Secret(s.cfg.RoostHome)
	must(s.T, err)
	var link protocol.PageLink
	response := s.request(http.MethodPost, protocol.PageLinkPath, "", "Authorization", "Bearer "+s.token, protocol.HostSecretHeader, secret)
	must(s.T, json.NewDecoder(response.Body).Decode(&link))
	return strings.TrimPrefix(link.URL, s.Instance().BaseURL())
}

// enter spends a link, and returns the headers of its session: the cookie, then the key.
func (s served) enter(link string) []string {
	s.Helper()
	response := s.request(http.MethodGet, link, "")
	s.expect(response, http.StatusSeeOther)
	cookie := response.Cookies()[0]
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Path != "/ui/" {
		s.Errorf("the cookie is %s", cookie)
	}
	_, fragment, _ := strings.Cut(response.Header.Get("Location"), "#/?")
	params, err := url.ParseQuery(fragment)
	must(s.T, err)
	return []string{"Cookie", cookie.Name + "=" + cookie.Value, pageKey, params.Get("key")}
}

func TestALinkNeedsTheHostSecretAndWorksOnceAndSoon(t *testing.T) {
	var ahead atomic.Int64
	s := serve(t, func(cfg *owner.Config) {
		cfg.Registry.Now = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	})
	link, late := s.link(), s.link()
	s.expect(s.request(http.MethodPost, protocol.PageLinkPath, "", "Authorization", "Bearer "+s.token), http.StatusForbidden, "host secret")
	s.expect(s.request(http.MethodPost, protocol.PageLinkPath, "", "Authorization", "Bearer "+s.token, protocol.HostSecretHeader, s.token), http.StatusForbidden)
	s.expect(s.request(http.MethodHead, link, ""), http.StatusOK)
	s.enter(link)
	ahead.Store(int64(web.LinkLife))
	for _, path := range []string{link, late, "/ui/enter", "/ui/enter?link=" + s.token} {
		response := s.request(http.MethodGet, path, "")
		if s.expect(response, http.StatusForbidden); len(response.Cookies()) > 0 {
			t.Errorf("%s set a cookie", path)
		}
	}
}

func TestOnlyAWholeSessionFromThePagesOriginIsServed(t *testing.T) {
	s := serve(t, nil)
	session, other := s.enter(s.link()), s.enter(s.link())
	with := func(headers ...string) []string { return append(session[:4:4], headers...) }
	for _, path := range []string{"/ui/tools/status", "/ui/decision", "/ui/changes"} {
		for name, headers := range map[string][]string{
			"nothing":               nil,
			"the cookie":            session[:2],
			"the key":               session[2:],
			"another session's key": with(other[2:]...),
			"the bearer token":      {"Authorization", "Bearer " + s.token, pageKey, s.token},
			"an agent token":        {protocol.AgentTokenHeader, "any"},
			"another origin":        with("Origin", "http://127.0.0.1:1"),
			"another port":          with("Sec-Fetch-Site", "same-site"),
			"another host":          with("Host", "rebound.example.org"),
		} {
			if response := s.request(http.MethodPost, path, `{"verdict": "show"}`, headers...); response.StatusCode != http.StatusForbidden {
				t.Errorf("%s got %s at %s", name, response.Status, path)
			}
		}
	}
	s.expect(s.request(http.MethodGet, "/ui/", "", "Authorization", "Bearer "+s.token), http.StatusForbidden)
	document := s.request(http.MethodGet, "/ui/", "", session[:2]...)
	s.expect(document, http.StatusOK, "main.js")
	for _, rule := range []string{"default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'"} {
		if !strings.Contains(document.Header.Get("Content-Security-Policy"), rule) {
			t.Errorf("the policy lacks %s", rule)
		}
	}

	s.expect(s.request(http.MethodPost, "/ui/tools/status", "{}", session...), http.StatusOK, `"result"`, s.cfg.Workspace)
	s.expect(s.request(http.MethodPost, "/ui/tools/status", `{"workspace": "work"}`, session...), http.StatusBadRequest, "absolute")
	s.expect(s.request(http.MethodPost, "/ui/tools/status", "{", session...), http.StatusBadRequest)
	s.expect(s.request(http.MethodPost, "/ui/tools/agent_launch", "{}", session...), http.StatusNotFound, "shell")
	for _, path := range []string{protocol.MCPPath, protocol.ConfirmPath, protocol.PageLinkPath, protocol.TerminalPath} {
		s.expect(s.request(http.MethodPost, path, "{}", session...), http.StatusUnauthorized)
	}
	must(t, os.Remove(filepath.Join(s.cfg.RoostHome, "host-secret")))
	s.expect(s.request(http.MethodPost, "/ui/tools/status", "{}", session...), http.StatusForbidden, "roost ui")
}

func TestThePageOfAReadOnlyOwnerChangesNothing(t *testing.T) {
	s := serve(t, func(cfg *owner.Config) { cfg.ReadOnly = true })
	session := s.enter(s.link())
	s.expect(s.request(http.MethodPost, "/ui/tools/roots", "{}", session...), http.StatusOK, s.cfg.Workspace)
	s.expect(s.request(http.MethodPost, "/ui/tools/remember", `{"arguments": {"text": "No."}}`, session...), http.StatusOK, "read-only")
	s.expect(s.request(http.MethodPost, "/ui/decision", `{"verdict": "decline", "request_id": "req_1"}`, session...), http.StatusOK, "read-only")
}

func TestAnOpenPageKeepsTheOwnerFromItsIdleExit(t *testing.T) {
	t.Parallel()
	const limit = 2 * time.Second
	s := serve(t, func(cfg *owner.Config) {
		cfg.AutoStarted, cfg.IdleLimit = true, limit
		_, err := approval.Secret(cfg.RoostHome) // now, since it waits for the disk
		must(t, err)
	})
	ended := make(chan error, 1)
	go func() { ended <- s.Wait() }()
	stream := s.request(http.MethodPost, "/ui/changes", "{}", s.enter(s.link())...)
	select {
	case err := <-ended:
		t.Fatalf("the owner ended under an open page: %v", err)
	case <-time.After(limit * 3 / 2):
	}
	must(t, stream.Body.Close())
	if err := <-ended; !strings.Contains(err.Error(), "idle") {
		t.Errorf("the owner ended because %v", err)
	}
}
