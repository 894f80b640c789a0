package owner

import (
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/server/web"
)

// The desk answers HTTP requests, whether they came by the port or by a run's socket.
type desk struct {
	owner  *Owner
	routes map[route]handler
	// plain serves, by their standing, the MCP clients that come without a bridge. Most
	// owners have none.
	plain    map[protocol.Standing]func() http.Handler
	page     func() *web.Page
	requests sync.RWMutex // held, shared, by each request in progress
}

func newDesk(o *Owner) *desk {
	d := &desk{owner: o, page: sync.OnceValue(o.newPage), plain: map[protocol.Standing]func() http.Handler{}}
	d.routes = d.newRoutes()
	for _, standing := range []protocol.Standing{protocol.AsUser, protocol.AsAgent, protocol.AsUnproven, protocol.AsAnonymous} {
		d.plain[standing] = sync.OnceValue(func() http.Handler { return o.plainHandler(standing) })
	}
	return d
}

// close returns when no request is in progress, and turns away all later ones.
func (d *desk) close() { d.requests.Lock() }

// begin takes a share of requests, or answers that the owner is ending.
func (d *desk) begin(out http.ResponseWriter) bool {
	open := d.requests.TryRLock()
	if !open {
		refuse(out, http.StatusServiceUnavailable, protocol.Refuse(protocol.NoOwner, "this owner is ending; find the next with `roost discover`"))
	}
	return open
}

// serve answers a request whose sender is who identify says.
func (d *desk) serve(out http.ResponseWriter, r *http.Request, identify func(context.Context, *visitor) error) {
	if !d.begin(out) {
		return
	}
	defer d.requests.RUnlock()
	from, err := describeVisitor(r.Header, d.owner.cfg.Format)
	if err != nil {
		refuse(out, http.StatusBadRequest, err)
		return
	}
	if err := identify(r.Context(), &from); err != nil {
		status := http.StatusServiceUnavailable
		if protocol.AsRefusal(err).Code == protocol.Forbidden {
			status = http.StatusUnauthorized
		}
		refuse(out, status, err)
		return
	}
	d.owner.presence.enter()
	defer d.owner.presence.leave()
	d.route(out, r, from)
}

// A handler answers a visitor who has been identified.
type handler func(http.ResponseWriter, *http.Request, visitor)

// A route is a path and its method, which is "" where the handler decides.
type route struct{ method, path string }

func (d *desk) newRoutes() map[route]handler {
	return map[route]handler{
		{"", protocol.MCPPath}:                      d.mcp,
		{http.MethodGet, protocol.EventsPath}:       d.register,
		{http.MethodGet, protocol.MetricsPath}:      userOnly(func(out http.ResponseWriter, r *http.Request, _ visitor) { d.metrics(out, r) }),
		{http.MethodPost, protocol.TerminalPath}:    userOnly(d.terminal),
		{http.MethodPost, protocol.BufferPath}:      d.buffer,
		{http.MethodPost, protocol.BufferClosePath}: d.buffer,
		{http.MethodPost, protocol.ConfirmPath}:     d.confirm,
		{http.MethodPost, protocol.PageLinkPath}:    d.linkToPage,
	}
}

func (d *desk) route(out http.ResponseWriter, r *http.Request, from visitor) {
	for _, method := range []string{"", r.Method} {
		if handle := d.routes[route{method, r.URL.Path}]; handle != nil {
			handle(out, r, from)
			return
		}
	}
	refuse(out, http.StatusNotFound, protocol.Refuse(protocol.NotFound, "nothing is served at %.80q; MCP is at %s", r.URL.Path, protocol.MCPPath))
}

func userOnly(handle handler) handler {
	return func(out http.ResponseWriter, r *http.Request, from visitor) {
		if from.Standing != protocol.AsUser {
			refuse(out, http.StatusForbidden, protocol.Refuse(protocol.Forbidden, "only the user's own client may start an agent or read the metrics, and this process was launched as an agent; ask the user"))
			return
		}
		handle(out, r, from)
	}
}

func (d *desk) mcp(out http.ResponseWriter, r *http.Request, from visitor) {
	switch {
	case r.Method == http.MethodPost && r.Header.Get(protocol.BridgeHeader) != "":
		d.relayed(out, r, from)
	case r.ContentLength > mcpserver.LargestMessage: // which mcp-go would first read up to the limit
		writeJSON(out, http.StatusRequestEntityTooLarge, mcpserver.Oversized(nil).Reply())
	default:
		d.plain[from.Standing]().ServeHTTP(out, r.WithContext(context.WithValue(r.Context(), visitorKey{}, from)))
	}
}

// relayed answers a tools/call from a bridge. The bridge has done the rest of MCP, so
// this needs no session, and parses the message once.
func (d *desk) relayed(out http.ResponseWriter, r *http.Request, from visitor) {
	call, fault := d.readCall(r, from)
	if fault != nil {
		writeJSON(out, http.StatusOK, fault.Reply())
		return
	}
	var stream *eventStream
	reply := d.owner.answer(r.Context(), from, call, func(notification []byte) {
		if stream == nil {
			stream = openStream(out)
		}
		stream.send("data: " + string(notification))
	})
	if stream != nil {
		stream.send("data: " + string(reply))
		return
	}
	writeJSON(out, http.StatusOK, reply)
}

func (d *desk) readCall(r *http.Request, from visitor) (mcpserver.Call, *mcpserver.Fault) {
	if r.ContentLength < 0 || r.ContentLength > mcpserver.LargestMessage+int64(len("\r\n")) {
		return mcpserver.Call{}, mcpserver.Oversized(nil)
	}
	body := make([]byte, r.ContentLength)
	n, _ := io.ReadFull(r.Body, body) // a body that was cut short does not parse
	message, fault := mcpserver.Parse(body[:n])
	if fault != nil {
		return mcpserver.Call{}, fault
	}
	return d.owner.face(from.Standing).Call(message)
}

// register holds a bridge's event stream open, which counts it as a client.
func (d *desk) register(out http.ResponseWriter, r *http.Request, from visitor) {
	var changed <-chan struct{}
	if from.editor = r.Header.Get(protocol.EditorHeader) != "" && from.Standing == protocol.AsUser && from.ClientID != ""; from.editor {
		var leave func()
		changed, leave = d.owner.admitEditor(r.Context(), from)
		defer leave()
	}
	defer d.owner.join(from)()
	withdrawal := d.owner.presence.nextWithdrawal()
	stream := openStream(out)
	stream.send(": registered\n")
	if from.Workspace != "" {
		d.owner.warm(from.Workspace)
	}
	for {
		select {
		case <-withdrawal:
			withdrawal = d.owner.presence.nextWithdrawal()
			stream.send(protocol.WithdrawnEvent + "\ndata: {}\n")
		case _, open := <-changed:
			if !open {
				return
			}
			stream.send(protocol.ChangedEvent + "\ndata: {}\n")
		case <-r.Context().Done():
			return
		case <-d.owner.life.Done():
			return
		}
	}
}
