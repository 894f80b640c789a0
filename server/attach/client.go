package attach

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/polled"
	"github.com/roost/roost/state/infra/registry"
)

// errDelivered marks a failure that came after the owner may have got the call.
var errDelivered = errors.New("the connection broke")

// An ownerClient is one running owner, as seen by one caller.
//
// It speaks HTTP on connections of its own, since net/http's Transport would hand each
// request through two more goroutines, which costs more than a quick tool does.
type ownerClient struct {
	entry registry.Entry // zero behind a socket
	route route
	// headers are the lines that every request has, prepared once.
	headers string

	life context.Context //nolint:containedctx // ends the registration when the peer is closed
	end  context.CancelFunc

	buffers sentBuffers

	mu   sync.Mutex
	idle []*conn
}

type conn struct {
	io.Writer
	io.Closer
	in *bufio.Reader
}

// A route is where to dial.
type route struct{ network, address string }

func dialOwner(ctx context.Context, entry registry.Entry, route route, headers string) (*ownerClient, error) {
	o := &ownerClient{entry: entry, route: route, headers: headers, buffers: newSentBuffers()}
	first, err := o.dial(ctx)
	if err != nil {
		return nil, err
	}
	o.life, o.end = context.WithCancel(context.Background())
	o.idle = append(o.idle, first)
	return o, nil
}

func (o *ownerClient) url() string { return cmp.Or(o.entry.BaseURL(), o.route.address) }

func (o *ownerClient) dial(ctx context.Context) (*conn, error) {
	dialer := net.Dialer{KeepAlive: -1}
	c, err := dialer.DialContext(ctx, o.route.network, o.route.address)
	if err != nil && o.route.network == "unix" {
		return nil, protocol.Refuse(protocol.NoOwner, "no owner answers at the socket in %s (%v); it lasts only as long as its run", protocol.SocketVariable, err)
	}
	if err != nil {
		return nil, protocol.Refuse(protocol.NoOwner, "no owner answers at %s (%v); see `roost instances`, or start one with `roost --serve`", o.url(), err)
	}
	stream := polled.Stream(c.(polled.Source)) // as TCP and Unix connections are
	return &conn{stream, c, bufio.NewReader(stream)}, nil
}

func (o *ownerClient) take(ctx context.Context) (*conn, error) {
	o.mu.Lock()
	if last := len(o.idle) - 1; last >= 0 {
		defer o.mu.Unlock()
		c := o.idle[last]
		o.idle = o.idle[:last]
		return c, nil
	}
	o.mu.Unlock()
	return o.dial(ctx)
}

func (o *ownerClient) keep(c *conn) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.life.Err() != nil {
		return false
	}
	o.idle = append(o.idle, c)
	return true
}

// close ends the registration and the idle connections. Calls in progress go on.
func (o *ownerClient) close() {
	o.end()
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, c := range o.idle {
		_ = c.Close()
	}
	o.idle = nil
}

// A request is one POST to the owner, which has one reply.
type request struct {
	// name is what to call it in a refusal.
	name, path, headers string
	body                []byte
	// once marks a write that must not arrive twice.
	once bool
	// codeOnly marks a call to which it does not matter where the owner keeps its records.
	codeOnly bool
}

// post carries one call. Closing the connection is what cancels it at the owner.
func (o *ownerClient) post(ctx context.Context, call request, notify func([]byte)) ([]byte, error) {
	c, err := o.take(ctx)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = c.Close() })
	reply, reusable, err := o.exchange(c, call, notify)
	if !stop() || !reusable || !o.keep(c) {
		_ = c.Close()
	}
	return reply, err
}

func (o *ownerClient) exchange(c *conn, call request, notify func([]byte)) (reply []byte, reusable bool, err error) {
	message := fmt.Appendf(make([]byte, 0, 128+len(o.headers)+len(call.headers)+len(call.body)),
		"POST %s HTTP/1.1\r\n%s%sContent-Type: application/json\r\nContent-Length: %d\r\n", call.path, o.headers, call.headers, len(call.body))
	if call.once {
		// Such a write waits for 100 Continue before it is sent. Otherwise every write
		// that met a connection to a dead owner would count as one that may have run.
		if _, err := c.roundTrip(append(message, "Expect: 100-continue\r\n\r\n"...), http.StatusContinue); err != nil { //nolint:bodyclose // it has no body
			return nil, false, err
		}
		message = call.body
	} else {
		message = append(append(message, "\r\n"...), call.body...)
	}

	response, err := c.roundTrip(message, http.StatusOK) //nolint:bodyclose // it is read to its end, or the connection is closed
	if _, turnedAway := errors.AsType[*protocol.Refusal](err); turnedAway {
		return nil, false, err
	}
	if err == nil {
		reply, err = readReply(response, notify)
	}
	if err != nil {
		return nil, false, fmt.Errorf("%w: %w", errDelivered, err)
	}
	return reply, !response.Close, nil
}

// roundTrip sends a message and reads the head of a response. Another status than want
// gives the owner's refusal, if that is what the body is.
func (c *conn) roundTrip(message []byte, want int) (*http.Response, error) {
	if _, err := c.Write(message); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.in, nil)
	if err != nil || response.StatusCode == want {
		return response, err
	}
	var refusal protocol.Refusal
	if json.NewDecoder(io.LimitReader(response.Body, 4<<10)).Decode(&refusal) == nil && refusal.Code != "" {
		return nil, &refusal
	}
	return nil, fmt.Errorf("%w %s", errStatus, response.Status)
}

var errStatus = errors.New("it answered")

// readReply reads a response to its end. In a stream of events the reply is the one
// message that is not a notification.
func readReply(response *http.Response, notify func([]byte)) (reply []byte, err error) {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		body := bytes.NewBuffer(make([]byte, 0, min(max(response.ContentLength, 0), mcpserver.LargestMessage)+bytes.MinRead))
		_, err := body.ReadFrom(response.Body)
		return append(bytes.TrimSpace(body.Bytes()), '\n'), err
	}
	for in := bufio.NewReader(response.Body); ; {
		line, err := in.ReadBytes('\n')
		if errors.Is(err, io.EOF) && reply != nil {
			return reply, nil
		} else if err != nil {
			return nil, err
		}
		if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
			if message, fault := mcpserver.Parse(data); fault == nil && message.ID == nil {
				notify(data)
			} else {
				reply = data
			}
		}
	}
}

// An ending is why a registration is over.
type ending int

const (
	broken      ending = iota // the owner or the peer has ended
	withdrawn                 // the owner gave up a root, which may be ours
	unsupported               // the owner takes calls, but no registration
)

// register holds the event stream open, which keeps the owner from its idle exit. With an
// observer, the registration is an editor's.
func (o *ownerClient) register(ctx context.Context, observer Observer) ending {
	allowBuffers := sync.OnceFunc(func() { <-o.buffers.turn })
	defer allowBuffers()
	// It ends in the same moment as the ownerClient, so a call made with it never seeks another.
	registration, over := context.WithCancel(o.life)
	defer over()
	headers := o.headers
	if observer != nil {
		headers += headerLines([][2]string{{protocol.EditorHeader, "1"}})
	}
	c, err := o.dial(ctx)
	if err != nil {
		return broken
	}
	hangUp := func() { _ = c.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	defer context.AfterFunc(o.life, hangUp)()

	response, err := c.roundTrip(fmt.Appendf(nil, "GET %s HTTP/1.1\r\n%s\r\n", protocol.EventsPath, headers), http.StatusOK) //nolint:bodyclose // the connection is closed instead
	if errors.Is(err, errStatus) {
		return unsupported
	} else if err != nil {
		return broken
	}
	if allowBuffers(); observer != nil {
		observer.Registered(registration)
	}
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		switch event := lines.Text(); {
		case event == protocol.WithdrawnEvent:
			return withdrawn
		case event == protocol.ChangedEvent && observer != nil:
			observer.Changed()
		}
	}
	return broken
}
