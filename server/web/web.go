// Package web is the page that `roost ui` opens: its files, and the routes through which
// it calls tools, decides pending requests and hears of changes.
//
// The page has no logic of its own. Its files hold no data and are open to anyone; all
// else needs a session, which only a link from [Page.Link] starts. A session has two
// halves. The cookie is out of a script's reach, but a browser sends it to every port of
// the host. The key stays with the page's origin, port included, and comes in a header,
// which no other site can set. Neither is any use alone, and no token stands in for them.
//
// The transport checks Host and Origin before a request comes here. A [Page] is safe for
// concurrent use, and no goroutine of its outlasts a request.
package web

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"strings"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

// root is the start of every path of the page, and the path of its cookie.
const root = "/ui/"

// policy lets the page load and call nothing but its own origin, and leaves its scripts no
// way to turn text into markup or code.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Config is what the page needs of its owner.
type Config struct {
	// Self is the owner, which must have a port.
	Self  protocol.Instance
	Tools []tools.Tool
	// Run runs a tool for the user, as if from a folder, and gives its JSON form.
	Run    func(ctx context.Context, tool tools.Tool, workspace string, arguments json.RawMessage) mcpserver.Outcome
	Decide func(context.Context, protocol.Decision) (protocol.Ruling, error)
	// Admit refuses what is not the host secret as it is now.
	Admit func(secret string) error
	// Follow yields at once and then after each change, until the owner ends.
	Follow func(context.Context, protocol.Topics) iter.Seq[protocol.Topics]
	// Attend keeps the owner from idling out until leave is called.
	Attend func() (leave func())
	Now    func() time.Time
	// Bookmark is the file that keeps the page's address for the next owner, or "" for none.
	Bookmark string
}

// A Page serves one owner's page.
type Page struct {
	cfg      Config
	routes   *http.ServeMux
	sessions sessions
}

// New returns a page with no session.
func New(cfg Config) *Page {
	p := &Page{cfg: cfg, routes: http.NewServeMux()}
	for pattern, handler := range p.Routes() {
		p.routes.HandleFunc(pattern, handler)
	}
	return p
}

// Routes returns the page's handlers, by their patterns for [http.ServeMux].
func (p *Page) Routes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"GET " + root + "{$}":              p.serveDocument,
		"GET " + root + "assets/{file...}": serveAsset,
		"GET " + root + "enter":            p.enter,
		"POST " + root + "tools/{name}":    p.guarded(p.call),
		"POST " + root + "decision":        p.guarded(p.decide),
		"POST " + root + "bookmark":        p.guarded(p.saveBookmark),
		"POST " + root + "changes":         p.guarded(p.follow),
	}
}

// Serves reports whether a path is the page's.
func Serves(path string) bool { return strings.HasPrefix(path+"/", root) }

func (p *Page) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	header := out.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
	p.routes.ServeHTTP(out, r)
}
