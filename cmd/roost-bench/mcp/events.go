package mcp

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
)

// ConnectSSE is [Connect] for a server that speaks MCP's older transport over HTTP, with
// server-sent events. The session ends with ctx.
func ConnectSSE(ctx context.Context, address, root string) (*Client, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", address, response.Status)
	}
	stream := &eventStream{events: bufio.NewReader(response.Body)}
	// The first event says where to post.
	if err := stream.next(); err != nil {
		return nil, err
	}
	endpoint, err := request.URL.Parse(string(bytes.TrimSpace(stream.unread)))
	if err != nil {
		return nil, err
	}
	stream.endpoint, stream.unread = endpoint.String(), nil
	return Connect(stream, root)
}

// An eventStream reads as one line for each event, and posts each write as one message.
type eventStream struct {
	events   *bufio.Reader
	endpoint string
	unread   []byte
}

// next reads up to the next event's data.
func (s *eventStream) next() error {
	for {
		line, err := s.events.ReadBytes('\n')
		if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok || err != nil {
			s.unread = data
			return err
		}
	}
}

func (s *eventStream) Read(to []byte) (int, error) {
	if len(s.unread) == 0 {
		if err := s.next(); err != nil {
			return 0, err
		}
	}
	n := copy(to, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *eventStream) Write(message []byte) (int, error) {
	response, err := http.Post(s.endpoint, "application/json", bytes.NewReader(message)) //nolint:noctx // the server answers before it does the work
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusAccepted {
		return 0, fmt.Errorf("%s: %s: %s", s.endpoint, response.Status, body)
	}
	return len(message), nil
}
