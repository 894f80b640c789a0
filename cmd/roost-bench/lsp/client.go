// Package lsp is the client through which language servers are asked about a checkout.
//
// It plays an editor that has no settings and accepts whatever a server proposes. A Client
// is safe for concurrent use.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// Object is JSON whose shape belongs to the protocol.
type Object = map[string]any

// A Position counts lines from 0, and characters in UTF-16 code units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// After returns the position on a line, counted from 1, that follows the text before.
func After(line int, before string) Position {
	return Position{line - 1, len(utf16.Encode([]rune(before)))}
}

// A Range ends before End.
type Range struct{ Start, End Position }

// A Location is a position in a file. Only a path outside the checkout is absolute.
type Location struct {
	Path string
	Position
}

func (l Location) String() string { return fmt.Sprintf("%s:%d:%d", l.Path, l.Line+1, l.Character+1) }

// A Client is one initialised connection.
type Client struct {
	conn *jsonrpc2.Conn
	root string

	mu sync.Mutex
	// working has the tokens of the work that the server has begun and not ended.
	working map[string]bool
	heard   time.Time
}

// Start launches a server on the sandbox's checkout. The session ends with ctx.
func Start(ctx context.Context, sandbox work.Sandbox, server process.Command, options Object) (*Client, error) {
	stream, err := server.Start(ctx, sandbox.Stderr)
	if err != nil {
		return nil, err
	}
	c := &Client{root: sandbox.Checkout, working: map[string]bool{}}
	// A broken stream is reported by the call that it fails.
	quiet := jsonrpc2.SetLogger(log.New(io.Discard, "", 0))
	c.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(stream, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(c.handle), quiet)
	err = c.conn.Call(ctx, "initialize", Object{
		"rootUri":               c.uri("."),
		"workspaceFolders":      []Object{{"uri": c.uri("."), "name": "src"}},
		"initializationOptions": options,
		"capabilities": Object{
			"window":       Object{"workDoneProgress": true},
			"textDocument": Object{"documentSymbol": Object{"hierarchicalDocumentSymbolSupport": true}},
		},
	}, nil)
	if err != nil {
		return nil, fmt.Errorf("initialize: %w", err)
	}
	return c, c.conn.Notify(ctx, "initialized", Object{})
}

func (c *Client) handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	var params struct {
		Token json.RawMessage
		Value struct{ Kind string }
		Items []struct{}
	}
	if request.Params != nil {
		_ = json.Unmarshal(*request.Params, &params) // other methods have other shapes
	}
	switch request.Method {
	case "workspace/configuration":
		return params.Items, nil
	case "$/progress":
		c.mu.Lock()
		defer c.mu.Unlock()
		c.working[string(params.Token)], c.heard = true, time.Now()
		if params.Value.Kind == "end" {
			delete(c.working, string(params.Token))
		}
	}
	return nil, nil
}

// Settle returns once the server has reported no work, such as indexing, for a while.
func (c *Client) Settle(ctx context.Context, quiet time.Duration) error {
	start := time.Now()
	return process.Poll(ctx, func() (bool, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		return len(c.working) == 0 && min(time.Since(start), time.Since(c.heard)) >= quiet, nil
	})
}

// Open opens a file, and returns the function that closes it.
func (c *Client) Open(ctx context.Context, path, language, text string) (func() error, error) {
	document := Object{"uri": c.uri(path), "languageId": language, "version": 1, "text": text}
	shut := func() error { return c.conn.Notify(ctx, "textDocument/didClose", c.document(path)) }
	return shut, c.conn.Notify(ctx, "textDocument/didOpen", Object{"textDocument": document})
}

// A Symbol is a row of a file's outline.
type Symbol struct {
	Name, Detail          string
	Kind                  Kind
	Range, SelectionRange Range
	Children              []Symbol
}

// A Kind is a sort of symbol.
type Kind int

// The kinds that calls concern.
const (
	Class       Kind = 5
	Method      Kind = 6
	Field       Kind = 8
	Constructor Kind = 9
	Function    Kind = 12
	Variable    Kind = 13
)

// ask makes a request, and makes it again if the server's own state changed under it.
func (c *Client) ask(ctx context.Context, method string, params, result any) error {
	const contentModified, tries = -32801, 20
	for try := 1; ; try++ {
		err := c.conn.Call(ctx, method, params, result)
		if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != contentModified || try == tries {
			return err
		}
	}
}

// Outline returns the symbols of an open file.
func (c *Client) Outline(ctx context.Context, path string) (symbols []Symbol, err error) {
	err = c.ask(ctx, "textDocument/documentSymbol", c.document(path), &symbols)
	return symbols, err
}

// Locate asks for the "definition", "implementation" or "references" of the name at a location.
func (c *Client) Locate(ctx context.Context, what string, at Location) ([]Location, error) {
	params := c.document(at.Path)
	params["position"] = at.Position
	if what == "references" {
		params["context"] = Object{"includeDeclaration": false}
	}
	var raw json.RawMessage
	if err := c.ask(ctx, "textDocument/"+what, params, &raw); err != nil {
		return nil, fmt.Errorf("%s at %s: %w", what, at, err)
	}
	if !strings.HasPrefix(string(raw), "[") { // one location, or null
		raw = json.RawMessage("[" + string(raw) + "]")
	}
	var answers []struct {
		URI   string
		Range Range
	}
	if err := json.Unmarshal(raw, &answers); err != nil {
		return nil, err
	}
	var locations []Location
	for _, answer := range answers {
		if uri, err := url.Parse(answer.URI); err == nil && answer.URI != "" {
			locations = append(locations, Location{strings.TrimPrefix(uri.Path, c.root+"/"), answer.Range.Start})
		}
	}
	return locations, nil
}

func (c *Client) document(path string) Object {
	return Object{"textDocument": Object{"uri": c.uri(path)}}
}

func (c *Client) uri(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(c.root, path)}).String()
}
