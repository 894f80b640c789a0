package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/tools"
)

// An Outcome is a tool's result or refusal in the form that MCP carries.
type Outcome struct {
	Text string
	// Structured is the JSON form. A refusal always has one.
	Structured json.RawMessage
	Refused    bool
}

// Shape turns what a tool returned into an outcome in the caller's format.
func Shape(result tools.Result, err error, format protocol.Format) Outcome {
	if err != nil {
		return Refusal(err)
	}
	if len(result.News) > 0 {
		// impact has listed its overlaps already.
		lines := strings.Split(strings.TrimSuffix(result.Text, "\n"), "\n")
		unsaid := slices.DeleteFunc(slices.Clone(result.News), func(news string) bool { return slices.Contains(lines, news) })
		result.Text = strings.Join(append(lines, unsaid...), "\n")
	}
	if format != protocol.JSON && format != protocol.Both {
		return Outcome{Text: result.Text}
	}
	structured := bytes.TrimSpace(encode(result.Value))
	if len(result.News) > 0 {
		// Every result is an object with some member.
		structured = fmt.Appendf(structured[:len(structured)-1], `,"news":%s}`, bytes.TrimSpace(encode(result.News)))
	}
	if format == protocol.JSON {
		result.Text = string(structured)
	}
	return Outcome{Text: result.Text, Structured: structured}
}

// Refusal returns the outcome of a call that failed.
func Refusal(err error) Outcome {
	refusal := protocol.AsRefusal(err)
	lines := []string{refusal.Error()}
	for _, candidate := range refusal.Candidates {
		if !strings.Contains(refusal.Message, candidate) {
			lines = append(lines, candidate)
		}
	}
	return Outcome{Text: strings.Join(lines, "\n"), Structured: bytes.TrimSpace(encode(refusal)), Refused: true}
}

// Result returns the outcome for mcp-go to send.
func (o Outcome) Result() *mcp.CallToolResult {
	result := mcp.NewToolResultText(o.Text)
	result.RawStructuredContent, result.IsError = o.Structured, o.Refused
	return result
}

// A reply is the answer to a call. mcp-go's type for it goes through a map and
// scans its own output again, which costs several times as much.
type reply struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  struct {
		Content    []content         `json:"content,omitempty"`
		Structured json.RawMessage   `json:"structuredContent,omitempty"`
		IsError    bool              `json:"isError,omitempty"`
		Type       mcp.ResultType    `json:"resultType,omitempty"`
		Meta       *resultMeta       `json:"_meta,omitempty"`
		Requests   mcp.InputRequests `json:"inputRequests,omitempty"`

		Resources  []mcp.Resource         `json:"resources,omitzero"`
		Next       mcp.Cursor             `json:"nextCursor,omitempty"`
		Contents   []mcp.ResourceContents `json:"contents,omitempty"`
		TTL        *int                   `json:"ttlMs,omitempty"`
		CacheScope mcp.CacheScope         `json:"cacheScope,omitempty"`
	} `json:"result"`
	Error *mcp.JSONRPCErrorDetails `json:"error,omitempty"`
}

type content struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type resultMeta struct {
	Server mcp.Implementation `json:"io.modelcontextprotocol/serverInfo"`
}

func (h Handler) replyTo(call Call) *reply {
	r := &reply{JSONRPC: mcp.JSONRPC_VERSION, ID: call.ID}
	if call.modern() {
		r.Result.Type = mcp.ResultTypeComplete
		r.Result.Meta = &resultMeta{mcp.Implementation{Name: serverName, Version: h.Version}}
	}
	return r
}

// Reply returns the message that answers a call.
func (h Handler) Reply(call Call, outcome Outcome) []byte {
	if call.AsksForResources() {
		return h.resourceReply(call, outcome)
	}
	r := h.replyTo(call)
	r.Result.Content = []content{{Type: mcp.ContentTypeText, Text: outcome.Text}}
	r.Result.Structured, r.Result.IsError = outcome.Structured, outcome.Refused
	return encode(r)
}

// Forbids reports whether a reply is the refusal forbidden, without the cost of parsing
// it. Text cannot be mistaken for one, since its quotes are escaped.
func Forbids(reply []byte) bool {
	return bytes.Contains(reply, []byte(`"structuredContent":{"code":"`+protocol.Forbidden+`"`))
}

// ReadReply is the inverse of [Handler.Reply].
func ReadReply(message []byte) (Outcome, error) {
	var r reply
	if err := json.Unmarshal(message, &r); err != nil {
		return Outcome{}, fmt.Errorf("read the owner's reply: %w", err)
	}
	if r.Error != nil {
		return Outcome{}, fmt.Errorf("the owner rejected the call: %s", r.Error.Message)
	}
	outcome := Outcome{Structured: r.Result.Structured, Refused: r.Result.IsError}
	for _, part := range r.Result.Content {
		outcome.Text += part.Text
	}
	return outcome, nil
}

// encode returns value as one line of JSON, with its newline. Source code is full of
// <, > and &, which it leaves readable.
func encode(value any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only roost's own plain types, and JSON that has been parsed, come here
	}
	return line.Bytes()
}
