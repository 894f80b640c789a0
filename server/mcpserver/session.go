package mcpserver

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// A Backend runs the calls of a session. Its dir is the canonical folder that the
// client works in, or the home folder or / when it has no workspace.
type Backend interface {
	// Prepare says that calls from dirs are likely, above all from the first, and those from
	// earlier folders no longer are. It must not wait.
	Prepare(dirs []string)
	// Answer returns the reply to a call, a line of JSON, and passes the notifications
	// before it to notify. An error becomes a refusal.
	Answer(ctx context.Context, dir string, call Call, notify func([]byte)) ([]byte, error)
}

// A Client is the far end of a session.
type Client struct {
	In  io.Reader
	Out io.Writer
	// Gone is called once In has ended, and returns a channel that is closed when
	// nobody reads Out any more.
	Gone func() <-chan struct{}

	// Dir is the canonical folder that the client works in, unless it offers roots.
	// With Fixed, it is so whatever the client offers.
	Dir   string
	Fixed bool
	// Home is the user's canonical home folder.
	Home string
}

type session struct {
	handler   Handler
	client    Client
	backend   Backend
	server    *server.MCPServer
	workspace *workspace
	// name is what the client called itself when it opened, and revision the one of MCP
	// that it asked for. Only the reading goroutine uses them.
	name, revision string
	// end stops the session, for the reason given.
	end context.CancelCauseFunc

	writing sync.Mutex
	// calls are owed a reply even after the input has ended.
	calls sync.WaitGroup

	mu      sync.Mutex
	running map[string]context.CancelFunc // by request id
}

// Serve speaks MCP with one client, a line to a message. It returns when the input
// has ended and every call has its reply, when the client is gone, or when ctx ends.
func (h Handler) Serve(ctx context.Context, client Client, backend Backend) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := &session{handler: h, client: client, backend: backend, server: h.Server(), end: end, running: map[string]context.CancelFunc{}}
	s.workspace = newWorkspace(client, backend.Prepare, s.send)

	// A read cannot be interrupted, so after ctx ends this goroutine lasts until the
	// input does, or the process.
	go func() {
		err := s.read(ctx)
		s.workspace.giveUp()
		go func() { s.calls.Wait(); end(err) }()
		select {
		case <-client.Gone():
			end(err)
		case <-ctx.Done():
		}
	}()
	<-ctx.Done()
	if err := context.Cause(ctx); errors.Is(err, errInput) {
		return err
	}
	return nil
}

var errInput = errors.New("read from the client")

func (s *session) read(ctx context.Context) error {
	in := bufio.NewReader(s.client.In)
	for ctx.Err() == nil {
		line, oversized, err := readLine(in)
		switch {
		case oversized != nil:
			s.send(oversized.Reply())
		case s.revision == BatchRevision && IsBatch(line):
			AnswerBatch(line, func(message []byte, reply func([]byte)) { s.route(ctx, message, reply) }, s.send)
		case len(line) > 0:
			s.route(ctx, line, s.send)
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("%w: %w", errInput, err)
		}
	}
	return nil
}

// route calls reply once, with nil for a message that gets none.
func (s *session) route(ctx context.Context, line []byte, reply func([]byte)) {
	message, fault := Parse(line)
	switch {
	case fault != nil:
		reply(fault.Reply())
	case message.Method == "":
		s.workspace.answered(message) // roost asks a client for nothing but its roots
		reply(nil)
	case message.ID == nil:
		s.notified(message)
		reply(nil)
	case message.Method == mcp.MethodToolsCall, message.AsksForResources():
		s.call(ctx, message, reply)
	default:
		// Nothing that mcp-go answers here has to wait for anything.
		if response := s.server.HandleMessage(ctx, message.Raw); response != nil {
			reply(encode(response))
		} else {
			reply(nil)
		}
		if message.Method == mcp.MethodInitialize {
			s.revision = message.Params.Revision
		}
		s.name = cmp.Or(message.Params.ClientInfo.Name, message.Params.Meta.ClientInfo.Name, s.name)
		s.workspace.opened(message)
	}
}

func (s *session) notified(message *Message) {
	switch message.Method {
	case mcp.MethodNotificationInitialized, mcp.MethodNotificationRootsListChanged:
		s.workspace.ask()
	case mcp.MethodNotificationCancelled:
		s.mu.Lock()
		defer s.mu.Unlock()
		if cancel, ok := s.running[string(message.Params.RequestID)]; ok {
			cancel()
		}
	}
}

func (s *session) call(ctx context.Context, message *Message, reply func([]byte)) {
	call, fault := s.handler.Call(message)
	if fault != nil {
		reply(fault.Reply())
		return
	}
	call.Client = cmp.Or(call.Client, s.name)
	if s.workspace.needsInput(call) {
		reply(s.handler.askForRoots(call))
		return
	}
	ctx, finish, ok := s.begin(ctx, message)
	if !ok {
		reply(duplicateID(message.ID).Reply())
		return
	}
	s.calls.Go(func() {
		answer, err := s.backend.Answer(ctx, s.workspace.of(call), call, s.send)
		cancelled := ctx.Err() != nil
		finish() // before the reply, after which the client may use the id again
		if cancelled {
			answer = nil
		} else if err != nil {
			answer = s.handler.Reply(call, Refusal(err))
		}
		reply(answer)
	})
}

func duplicateID(id json.RawMessage) *Fault {
	return fault(id, mcp.INVALID_REQUEST, "a request with this id is still running")
}

// begin makes a request one that the client can cancel, unless its id is taken.
func (s *session) begin(ctx context.Context, message *Message) (_ context.Context, finish func(), ok bool) {
	id := string(message.ID)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[id] != nil {
		return nil, nil, false
	}
	ctx, cancel := context.WithCancel(ctx)
	s.running[id] = cancel
	return ctx, func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, id)
	}, true
}

// send does nothing with nil.
func (s *session) send(line []byte) {
	if line == nil {
		return
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if _, err := s.client.Out.Write(line); err != nil {
		s.end(nil) // the client is gone, and there is nobody to tell
	}
}
