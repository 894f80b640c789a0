package web

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"

	"github.com/roost/roost/server/mcpserver"
)

// A bookmark is where the page last was. The browser cannot keep it, since the next owner
// has another port, and so another origin.
type bookmark struct {
	// Workspace is that of the session's link.
	Workspace string            `json:"workspace"`
	View      string            `json:"view"`
	Params    map[string]string `json:"params"`
}

func (p *Page) saveBookmark(out http.ResponseWriter, r *http.Request) {
	var b bookmark
	if !read(out, r, &b) {
		return
	}
	if s, _ := p.byCookie(r); p.cfg.Bookmark != "" {
		b.Workspace = s.workspace
		data, _ := json.Marshal(b)                    // strings always encode
		_ = os.WriteFile(p.cfg.Bookmark, data, 0o600) // without it the next page starts at the first view
	}
	reply(out, http.StatusOK, mcpserver.Outcome{})
}

// start returns the address at which a session begins, with its key. An owner's first one goes
// on where the page was, if its link was asked for in the same workspace.
func (p *Page) start(s session, first bool) string {
	var b bookmark
	if data, err := os.ReadFile(p.cfg.Bookmark); err != nil || !first || json.Unmarshal(data, &b) != nil || b.Workspace != s.workspace {
		b = bookmark{}
	}
	params := url.Values{"in": {s.workspace}}
	for name, value := range b.Params {
		params.Set(name, value)
	}
	params.Set("key", s.key)
	return root + "#/" + url.PathEscape(b.View) + "?" + params.Encode()
}
