// Package mcp is the one MCP client through which every contestant is timed.
//
// It writes a line and reads lines until the reply, on the caller's goroutine, because
// a library's queues and goroutines would add a share of their own to calls that take
// a tenth of a millisecond. A Client serves one call at a time.
package mcp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"time"
)

// Object is JSON whose shape belongs to the server.
type Object = map[string]any

// A Call is a tool's name and its arguments.
type Call struct {
	Tool      string `json:"name"`
	Arguments Object `json:"arguments,omitempty"`
	Meta      Object `json:"_meta,omitempty"`
}

// A Result is a tool's answer.
type Result struct {
	Text       string
	Structured json.RawMessage
	// Refused is set for a tool's error and for a JSON-RPC error alike.
	Refused bool
	// Elapsed runs from the request's first byte to the reply's last.
	Elapsed time.Duration
	tools   []tool
	// instructions are those of the answer to initialize.
	instructions string
}

// A tool is one entry of tools/list.
type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

// A Client is one initialised connection.
type Client struct {
	out    io.Writer
	in     *bufio.Reader
	root   string
	lastID int
	// instructions are what the server wants a model to be told.
	instructions string
}

type outgoing struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  any             `json:"params,omitempty"`
	Result  any             `json:"result,omitempty"`
}

type incoming struct {
	ID     json.RawMessage
	Method string
	Error  *struct{ Message string }
	Result struct {
		Content           []struct{ Text string }
		StructuredContent json.RawMessage
		IsError           bool
		Tools             []tool
		Instructions      string
	}
}

// Connect opens a session on stream, offering the folder root as its one root.
func Connect(stream io.ReadWriter, root string) (*Client, error) {
	c := &Client{out: stream, in: bufio.NewReaderSize(stream, 1<<16), root: root}
	opening, err := c.request("initialize", Object{
		"protocolVersion": "2025-06-18",
		"capabilities":    Object{"roots": Object{}},
		"clientInfo":      Object{"name": "roost-bench", "version": "1"},
	})
	if err != nil {
		return nil, fmt.Errorf("initialize: %w", err)
	}
	if opening.Refused {
		return nil, fmt.Errorf("initialize: %s", opening.Text)
	}
	c.instructions = opening.instructions
	return c, c.send(outgoing{Method: "notifications/initialized"})
}

// Call calls a tool. Only a broken connection is an error; a refusal is a Result.
func (c *Client) Call(call Call) (Result, error) {
	result, err := c.request("tools/call", call)
	if err != nil {
		return result, fmt.Errorf("%s %v: %w", call.Tool, call.Arguments, err)
	}
	return result, nil
}

// Decode calls a tool that must succeed, and stores its structured content in value.
func (c *Client) Decode(call Call, value any) error {
	result, err := c.Call(call)
	if err != nil {
		return err
	}
	if result.Refused {
		return fmt.Errorf("%s %v was refused: %s", call.Tool, call.Arguments, result.Text)
	}
	return json.Unmarshal(result.Structured, value)
}

// Tools returns the names of those that the server lists.
func (c *Client) Tools() (names []string, err error) {
	result, err := c.request("tools/list", Object{})
	if err == nil && len(result.tools) == 0 {
		err = fmt.Errorf("tools/list gave no tool: %s", result.Text)
	}
	for _, tool := range result.tools {
		names = append(names, tool.Name)
	}
	return names, err
}

// Describe returns the server's instructions, and its tools as JSON.
func (c *Client) Describe() (string, error) {
	result, err := c.request("tools/list", Object{})
	if err != nil {
		return "", err
	}
	tools, err := json.Marshal(result.tools)
	return fmt.Sprintf("%s\n\n%s\n", c.instructions, tools), err
}

// ReadReply reads the answer to a call that was made in some other way.
func ReadReply(reply []byte) (Result, error) {
	var m incoming
	if err := json.Unmarshal(reply, &m); err != nil {
		return Result{}, fmt.Errorf("reading %.100q: %w", reply, err)
	}
	return m.result(0), nil
}

func (c *Client) request(method string, params any) (Result, error) {
	c.lastID++
	id := strconv.Itoa(c.lastID)
	start := time.Now()
	if err := c.send(outgoing{ID: json.RawMessage(id), Method: method, Params: params}); err != nil {
		return Result{}, err
	}
	for {
		line, err := c.in.ReadBytes('\n')
		elapsed := time.Since(start)
		if err != nil {
			return Result{}, err
		}
		var m incoming
		if err := json.Unmarshal(line, &m); err != nil {
			return Result{}, fmt.Errorf("reading %.100q: %w", line, err)
		}
		switch {
		case m.Method == "" && string(m.ID) == id:
			return m.result(elapsed), nil
		case m.Method != "" && m.ID != nil:
			if err := c.answer(m); err != nil {
				return Result{}, err
			}
		}
	}
}

// answer replies to the two requests that a server may make of this client, roots/list
// and ping. gopls watches files only under the roots that it is given.
func (c *Client) answer(request incoming) error {
	result := Object{}
	if request.Method == "roots/list" {
		root := url.URL{Scheme: "file", Path: c.root}
		result["roots"] = []Object{{"uri": root.String()}}
	}
	return c.send(outgoing{ID: request.ID, Result: result})
}

func (c *Client) send(m outgoing) error {
	m.Version = "2.0"
	return json.NewEncoder(c.out).Encode(m)
}

func (m incoming) result(elapsed time.Duration) Result {
	if m.Error != nil {
		return Result{Text: m.Error.Message, Refused: true, Elapsed: elapsed}
	}
	r := Result{Structured: m.Result.StructuredContent, Refused: m.Result.IsError, Elapsed: elapsed, tools: m.Result.Tools, instructions: m.Result.Instructions}
	for _, part := range m.Result.Content {
		r.Text += part.Text + "\n"
	}
	return r
}
