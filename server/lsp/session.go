package lsp

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	wire "go.lsp.dev/protocol"

	"github.com/roost/roost/server/attach"
)

// The phases of a session.
const (
	unborn int32 = iota
	serving
	shutDown
)

// drainLimit is how long a shutdown lets the requests before it go on.
const drainLimit = 2 * time.Second

// A session is one editor.
type session struct {
	cfg   Config
	phase atomic.Int32
	// life ends with the shutdown request, or else with the connection.
	life context.Context //nolint:containedctx // outlives the message that starts each goroutine
	end  context.CancelFunc

	// These two are set by initialize, before there is another goroutine to read them.
	conn   *jsonrpc2.Conn
	client client
	// ready is closed once the editor may be sent requests.
	ready     chan struct{}
	announce  func()
	editor    attach.Editor
	publisher *publisher

	requests, connecting sync.WaitGroup
	// running holds the function that cancels each request in progress, by [jsonrpc2.ID].
	running sync.Map

	mu      sync.Mutex
	folders []*folder
	// documents are by the path in the editor's URI.
	documents map[string]*document
}

func newSession(ctx context.Context, cfg Config) *session {
	s := &session{cfg: cfg, ready: make(chan struct{}), documents: map[string]*document{}}
	s.life, s.end = context.WithCancel(ctx)
	s.announce, s.publisher = sync.OnceFunc(func() { close(s.ready) }), newPublisher(s)
	return s
}

// A method answers a request, or takes in a notification.
type method func(ctx context.Context, params []byte) (result any, err error)

func request[P, R any](answer func(context.Context, P) (R, error)) method {
	return func(ctx context.Context, raw []byte) (any, error) {
		var params P
		if err := wire.Unmarshal(raw, &params); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		return answer(ctx, params)
	}
}

func notification[P any](handle func(P)) method {
	return request(func(_ context.Context, params P) (any, error) {
		handle(params)
		return nil, nil
	})
}

func (s *session) requestMethod(name string) method {
	switch name {
	case wire.MethodWorkspaceSymbol:
		return request(s.workspaceSymbols)
	case wire.MethodTextDocumentDocumentSymbol:
		return request(s.documentSymbols)
	case wire.MethodTextDocumentDefinition:
		return request(s.definition)
	case wire.MethodTextDocumentReferences:
		return request(s.references)
	case wire.MethodTextDocumentImplementation:
		return request(s.implementation)
	case wire.MethodTextDocumentPrepareRename:
		return request(s.prepareRename)
	case wire.MethodTextDocumentRename:
		return request(s.rename)
	case wire.MethodTextDocumentHover:
		return request(s.hover)
	case wire.MethodTextDocumentPrepareCallHierarchy:
		return request(s.prepareCalls)
	case wire.MethodCallHierarchyIncomingCalls:
		return request(s.incomingCalls)
	case wire.MethodCallHierarchyOutgoingCalls:
		return request(s.outgoingCalls)
	case wire.MethodTextDocumentCodeLens:
		return request(s.codeLenses)
	case wire.MethodWorkspaceExecuteCommand:
		return request(s.execute)
	}
	return nil
}

func (s *session) notificationMethod(name string) method {
	switch name {
	case wire.MethodTextDocumentDidOpen:
		return notification(s.didOpen)
	case wire.MethodTextDocumentDidChange:
		return notification(s.didChange)
	case wire.MethodTextDocumentDidSave:
		return notification(func(wire.DidSaveTextDocumentParams) { s.publisher.wake() })
	case wire.MethodTextDocumentDidClose:
		return notification(s.didClose)
	case wire.MethodWorkspaceDidChangeWorkspaceFolders:
		return notification(s.didChangeFolders)
	case wire.MethodCancelRequest:
		return notification(s.cancel)
	}
	return nil
}

// Handle implements [jsonrpc2.Handler].
func (s *session) Handle(_ context.Context, conn *jsonrpc2.Conn, r *jsonrpc2.Request) {
	params := []byte("{}")
	if r.Params != nil {
		params = *r.Params
	}
	if r.Notif {
		s.handleNotification(conn, r.Method, params)
		return
	}
	refuse := func(code int64, message string) {
		reply(conn, r.ID, nil, &jsonrpc2.Error{Code: code, Message: message})
	}
	switch phase, answer := s.phase.Load(), s.requestMethod(r.Method); {
	case phase == unborn && r.Method == wire.MethodInitialize:
		s.conn = conn
		result, err := s.initialize(params)
		reply(conn, r.ID, result, err)
	case phase == unborn:
		refuse(codeNotInitialized, "the first request must be initialize")
	case phase == shutDown:
		refuse(jsonrpc2.CodeInvalidRequest, "the server has been shut down, and awaits exit")
	case r.Method == wire.MethodInitialize:
		refuse(jsonrpc2.CodeInvalidRequest, "the server is initialized already")
	case r.Method == wire.MethodShutdown:
		s.shutDown()
		reply(conn, r.ID, nil, nil)
	case answer == nil:
		refuse(jsonrpc2.CodeMethodNotFound, fmt.Sprintf("roost does not answer %.80q", r.Method))
	default:
		s.start(r.ID, answer, params)
	}
}

func (s *session) handleNotification(conn *jsonrpc2.Conn, name string, params []byte) {
	switch handle := s.notificationMethod(name); {
	case name == wire.MethodExit:
		_ = conn.Close() // it fails only if it is closed
	case s.phase.Load() != serving:
	case name == wire.MethodInitialized:
		s.announce()
	case handle != nil:
		if _, err := handle(s.life, params); err != nil {
			s.notify(wire.MethodWindowLogMessage, wire.LogMessageParams{Type: wire.MessageTypeError, Message: fmt.Sprintf("%s was ignored: %v", name, err)})
		}
	}
}

func (s *session) start(id jsonrpc2.ID, answer method, params []byte) {
	ctx, cancel := context.WithCancel(s.life)
	s.running.Store(id, cancel)
	s.requests.Go(func() {
		defer cancel()
		result, err := answer(ctx, params)
		s.running.Delete(id)
		reply(s.conn, id, result, err)
	})
}

func (s *session) cancel(params struct {
	ID jsonrpc2.ID `json:"id"`
}) {
	if cancel, ok := s.running.Load(params.ID); ok {
		cancel.(context.CancelFunc)()
	}
}

// shutDown answers the requests in progress, and then leaves every owner.
func (s *session) shutDown() {
	s.phase.Store(shutDown)
	defer time.AfterFunc(drainLimit, s.end).Stop()
	s.requests.Wait()
	s.connecting.Wait()
	s.end()
}
