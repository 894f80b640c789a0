package web

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
)

const (
	// LinkLife is how long a link waits to be opened.
	LinkLife = 2 * time.Minute
	// mostKept bounds the links and the sessions. Of each, the oldest gives way.
	mostKept  = 64
	keyHeader = "X-Roost-Page-Key"
)

// A link is a session that nobody has taken up yet.
type link struct {
	code    string
	expires time.Time
	session session
}

// A session lasts as long as the owner does, and the host secret that it came from.
type session struct{ cookie, key, hostSecret, workspace string }

type sessions struct {
	mu    sync.Mutex
	links []link
	open  []session
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func keep[T any](list []T, newest T) []T { return append(list[max(0, len(list)+1-mostKept):], newest) }

// Link returns a way in for whoever has shown the host secret. The page starts in workspace.
func (p *Page) Link(hostSecret, workspace string) protocol.PageLink {
	l := link{code: rand.Text(), expires: p.cfg.Now().Add(LinkLife), session: session{rand.Text(), rand.Text(), hostSecret, workspace}}
	p.sessions.mu.Lock()
	defer p.sessions.mu.Unlock()
	p.sessions.links = keep(p.sessions.links, l)
	return protocol.PageLink{URL: p.cfg.Self.BaseURL() + root + "enter?link=" + l.code, ExpiresAtMS: l.expires.UnixMilli()}
}

// spend opens the session of a link, which may be the owner's first. Of all who try at once, one gets it.
func (s *sessions) spend(code string, now time.Time) (opened session, first, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.links, func(l link) bool { return same(l.code, code) && now.Before(l.expires) })
	if i < 0 {
		return session{}, false, false
	}
	opened = s.links[i].session
	s.links, s.open = slices.Delete(s.links, i, i+1), keep(s.open, opened)
	return opened, len(s.open) == 1, true
}

func (s *sessions) find(cookie string) (session, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.open, func(open session) bool { return same(open.cookie, cookie) }); i >= 0 {
		return s.open[i], true
	}
	return session{}, false
}

// enter turns a link into a session. The key goes in a fragment, which a browser sends nowhere.
func (p *Page) enter(out http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodHead {
		return // a look at the link must not spend it
	}
	s, first, ok := p.sessions.spend(r.URL.Query().Get("link"), p.cfg.Now())
	if !ok {
		sendDocument(out, http.StatusForbidden)
		return
	}
	http.SetCookie(out, &http.Cookie{Name: p.cookieName(), Value: s.cookie, Path: root, HttpOnly: true, SameSite: http.SameSiteStrictMode})
	out.Header().Set("Location", p.start(s, first))
	out.WriteHeader(http.StatusSeeOther)
}

// cookieName has the port, since the pages of several owners share one jar.
func (p *Page) cookieName() string { return fmt.Sprintf("roost-page-%d", *p.cfg.Self.Port) }

// byCookie looks at every cookie of the name, since any port of the host can set one.
func (p *Page) byCookie(r *http.Request) (session, bool) {
	for _, cookie := range r.CookiesNamed(p.cookieName()) {
		if s, ok := p.sessions.find(cookie.Value); ok {
			return s, p.cfg.Admit(s.hostSecret) == nil
		}
	}
	return session{}, false
}

// admits reports whether a request has both halves of a session, and is not known to come
// from another origin.
func (p *Page) admits(r *http.Request) bool {
	s, ok := p.byCookie(r)
	site := r.Header.Get("Sec-Fetch-Site")
	return ok && same(s.key, r.Header.Get(keyHeader)) && (site == "" || site == "same-origin")
}

func (p *Page) guarded(serve http.HandlerFunc) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		if !p.admits(r) {
			refuse(out, http.StatusForbidden, protocol.Refuse(protocol.Forbidden, "only the person at the host may use the page, and this request has no session with this owner; run `roost ui` for a new link"))
			return
		}
		defer p.cfg.Attend()()
		serve(out, r)
	}
}
