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

// The router answers HTTP requests, whether they came by the port or by a run's socket.
type router struct {
	owner  *Owner
	routes map[route]handler
	// streamable serves, by their trust level, the MCP clients that come without a bridge. Most
	// owners have none.
	streamable map[protocol.Trust]func() http.Handler
	page       func() *web.Page
	requests   sync.RWMutex // held, shared, by each request in progress
}

func newRouter(o *Owner) *router {
	rt := &router{owner: o, page: sync.OnceValue(o.newPage), streamable: map[protocol.Trust]func() http.Handler{}}
	rt.routes = rt.newRoutes()
	for _, trust := range []protocol.Trust{protocol.AsUser, protocol.AsAgent, protocol.AsUnproven, protocol.AsAnonymous} {
		rt.streamable[trust] = sync.OnceValue(func() http.Handler { return o.streamableHandler(trust) })
	}
	return rt
}

// close returns when no request is in progress, and turns away all later ones.
func (rt *router) close() { rt.requests.Lock() }

// begin takes a share of requests, or answers that the owner is ending.
func (rt *router) begin(out http.ResponseWriter) bool {
	open := rt.requests.TryRLock()
	if !open {
		refuse(out, http.StatusServiceUnavailable, protocol.Refuse(protocol.NoOwner, "this owner is ending; find the next with `roost discover`"))
	}
	return open
}

// serve answers a request whose sender is who identify says.
func (rt *router) serve(out http.ResponseWriter, r *http.Request, identify func(context.Context, *requester) error) {
	if !rt.begin(out) {
		return
	}
	defer rt.requests.RUnlock()
	from, err := parseRequester(r.Header, rt.owner.cfg.Format)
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
	rt.owner.clients.enter()
	defer rt.owner.clients.leave()
	rt.route(out, r, from)
}

// A handler answers a requester who has been identified.
type handler func(http.ResponseWriter, *http.Request, requester)

// A route is a path and its method, which is "" where the handler decides.
type route struct{ method, path string }

func (rt *router) newRoutes() map[route]handler {
	return map[route]handler{
		{"", protocol.MCPPath}:                      rt.mcp,
		{http.MethodGet, protocol.EventsPath}:       rt.register,
		{http.MethodGet, protocol.MetricsPath}:      userOnly(func(out http.ResponseWriter, r *http.Request, _ requester) { rt.metrics(out, r) }),
		{http.MethodPost, protocol.TerminalPath}:    userOnly(rt.terminal),
		{http.MethodPost, protocol.BufferPath}:      rt.buffer,
		{http.MethodPost, protocol.BufferClosePath}: rt.buffer,
		{http.MethodPost, protocol.ConfirmPath}:     rt.confirm,
		{http.MethodPost, protocol.PageLinkPath}:    rt.linkToPage,
	}
}

func (rt *router) route(out http.ResponseWriter, r *http.Request, from requester) {
	for _, method := range []string{"", r.Method} {
		if handle := rt.routes[route{method, r.URL.Path}]; handle != nil {
			handle(out, r, from)
			return
		}
	}
	refuse(out, http.StatusNotFound, protocol.Refuse(protocol.NotFound, "nothing is served at %.80q; MCP is at %s", r.URL.Path, protocol.MCPPath))
}

func userOnly(handle handler) handler {
	return func(out http.ResponseWriter, r *http.Request, from requester) {
		if from.Trust != protocol.AsUser {
			refuse(out, http.StatusForbidden, protocol.Refuse(protocol.Forbidden, "only the user's own client may start an agent or read the metrics, and this process was launched as an agent; ask the user"))
			return
		}
		handle(out, r, from)
	}
}

func (rt *router) mcp(out http.ResponseWriter, r *http.Request, from requester) {
	switch {
	case r.Method == http.MethodPost && r.Header.Get(protocol.BridgeHeader) != "":
		rt.relayed(out, r, from)
	case r.ContentLength > mcpserver.LargestMessage: // which mcp-go would first read up to the limit
		writeJSON(out, http.StatusRequestEntityTooLarge, mcpserver.Oversized(nil).Reply())
	default:
		rt.streamable[from.Trust]().ServeHTTP(out, r.WithContext(context.WithValue(r.Context(), requesterKey{}, from)))
	}
}

// relayed answers a tools/call from a bridge. The bridge has done the rest of MCP, so
// this needs no session, and parses the message once.
func (rt *router) relayed(out http.ResponseWriter, r *http.Request, from requester) {
	call, fault := rt.readCall(r, from)
	if fault != nil {
		writeJSON(out, http.StatusOK, fault.Reply())
		return
	}
	var stream *eventStream
	reply := rt.owner.answer(r.Context(), from, call, func(notification []byte) {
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

func (rt *router) readCall(r *http.Request, from requester) (mcpserver.Call, *mcpserver.Fault) {
	if r.ContentLength < 0 || r.ContentLength > mcpserver.LargestMessage+int64(len("\r\n")) {
		return mcpserver.Call{}, mcpserver.Oversized(nil)
	}
	body := make([]byte, r.ContentLength)
	n, _ := io.ReadFull(r.Body, body) // a body that was cut short does not parse
	message, fault := mcpserver.Parse(body[:n])
	if fault != nil {
		return mcpserver.Call{}, fault
	}
	return rt.owner.mcpHandler(from.Trust).Call(message)
}

// register holds a bridge's event stream open, which counts it as a client.
func (rt *router) register(out http.ResponseWriter, r *http.Request, from requester) {
	var changed <-chan struct{}
	if from.editor = r.Header.Get(protocol.EditorHeader) != "" && from.Trust == protocol.AsUser && from.ClientID != ""; from.editor {
		var leave func()
		changed, leave = rt.owner.admitEditor(r.Context(), from)
		defer leave()
	}
	defer rt.owner.join(from)()
	withdrawal := rt.owner.clients.nextWithdrawal()
	stream := openStream(out)
	stream.send(": registered\n")
	if from.Workspace != "" {
		rt.owner.warm(from.Workspace)
	}
	for {
		select {
		case <-withdrawal:
			withdrawal = rt.owner.clients.nextWithdrawal()
			stream.send(protocol.WithdrawnEvent + "\ndata: {}\n")
		case _, open := <-changed:
			if !open {
				return
			}
			stream.send(protocol.ChangedEvent + "\ndata: {}\n")
		case <-r.Context().Done():
			return
		case <-rt.owner.life.Done():
			return
		}
	}
}
