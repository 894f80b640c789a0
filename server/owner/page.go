package owner

import (
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/server/web"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/tools"
)

// pageClient is the client's name in a call from the page.
const pageClient = "page"

// newPage needs the owner's port to be known.
func (o *Owner) newPage() *web.Page {
	o.stores.local.Follow(approval.Zone) // for the requests that are filed through another channel
	var bookmark string
	if !o.cfg.ReadOnly {
		bookmark = filepath.Join(o.env.Self.RuntimeRoot, "page.json")
	}
	return web.New(web.Config{
		Self: o.env.Self, Tools: o.cfg.MCP.Tools, Follow: o.Follow, Now: o.cfg.Registry.Now, Bookmark: bookmark,
		Run: func(ctx context.Context, tool tools.Tool, workspace string, arguments json.RawMessage) mcpserver.Outcome {
			caller := protocol.Caller{Workspace: workspace, Trust: protocol.AsUser, Client: pageClient, KeepsNews: true}
			return o.run(ctx, requester{Caller: caller, format: protocol.JSON}, tool, arguments)
		},
		Decide: func(ctx context.Context, decision protocol.Decision) (protocol.Ruling, error) {
			if o.cfg.ReadOnly {
				return protocol.Ruling{}, readOnly("a verdict")
			}
			return o.requests.Decide(ctx, decision)
		},
		Admit: func(secret string) error { return approval.Admit(o.cfg.RoostHome, secret) },
		Attend: func() func() {
			o.clients.enter()
			return o.clients.leave
		},
	})
}

// showPage answers a request for one of the page's paths, which no token opens.
func (rt *router) showPage(out http.ResponseWriter, r *http.Request) {
	if rt.begin(out) {
		defer rt.requests.RUnlock()
		rt.page().ServeHTTP(out, r)
	}
}

// linkToPage answers `roost ui`.
func (rt *router) linkToPage(out http.ResponseWriter, r *http.Request, from requester) {
	if secret, ok := rt.admitHost(out, r, from); ok {
		body, _ := json.Marshal(rt.page().Link(secret, from.Workspace)) // plain data always encodes
		writeJSON(out, http.StatusOK, body)
	}
}
