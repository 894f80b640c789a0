package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/roost/roost/tools"
)

// A Message is as much of a JSON-RPC message as it takes to route it.
type Message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  mcp.MCPMethod   `json:"method"`
	Result  json.RawMessage `json:"result"`
	Error   json.RawMessage `json:"error"`
	Params  struct {
		Name           string                     `json:"name"`
		Arguments      json.RawMessage            `json:"arguments"`
		URI            string                     `json:"uri"`
		Cursor         string                     `json:"cursor"`
		InputResponses map[string]json.RawMessage `json:"inputResponses"`
		RequestID      json.RawMessage            `json:"requestId"`
		Revision       string                     `json:"protocolVersion"`
		Capabilities   capabilities               `json:"capabilities"`
		ClientInfo     clientInfo                 `json:"clientInfo"`
		Meta           struct {
			KeepsNews     bool            `json:"roost/onlooker"`
			ProgressToken json.RawMessage `json:"progressToken"`
			Version       string          `json:"io.modelcontextprotocol/protocolVersion"`
			Capabilities  capabilities    `json:"io.modelcontextprotocol/clientCapabilities"`
			ClientInfo    clientInfo      `json:"io.modelcontextprotocol/clientInfo"`
		} `json:"_meta"`
	} `json:"params"`

	// Raw is the whole message as it came.
	Raw []byte `json:"-"`
	// typeError is a member of the wrong type, which matters only to some methods.
	typeError *json.UnmarshalTypeError
}

type capabilities struct {
	Roots *struct{} `json:"roots"`
}

type clientInfo struct {
	Name string `json:"name"`
}

// A Call is a request to run a tool that exists.
type Call struct {
	*Message
	Tool tools.Tool
	// Client is what the sender calls itself, if it has said.
	Client string
}

// A Fault is a breach of the protocol, as opposed to a tool's refusal.
type Fault struct {
	id     json.RawMessage
	detail mcp.JSONRPCErrorDetails
}

func fault(id json.RawMessage, code int, format string, args ...any) *Fault {
	return &Fault{id, mcp.JSONRPCErrorDetails{Code: code, Message: fmt.Sprintf(format, args...)}}
}

// Oversized is the fault of a message over [LargestMessage]. Its id may be nil.
func Oversized(id json.RawMessage) *Fault {
	return fault(id, mcp.INVALID_REQUEST, "too-large: a message may have at most %d bytes", LargestMessage)
}

// Reply returns the JSON-RPC error to send.
func (f *Fault) Reply() []byte {
	return encode(struct {
		JSONRPC string                  `json:"jsonrpc"`
		ID      json.RawMessage         `json:"id"`
		Error   mcp.JSONRPCErrorDetails `json:"error"`
	}{mcp.JSONRPC_VERSION, f.id, f.detail})
}

// Parse reads one message. It keeps raw.
func Parse(raw []byte) (*Message, *Fault) {
	message := &Message{Raw: raw}
	err := json.Unmarshal(raw, message)
	message.typeError, _ = errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err != nil && message.typeError == nil:
		return nil, fault(nil, mcp.PARSE_ERROR, "the message is not JSON: %v", err)
	case err != nil && message.typeError.Field == "":
		return nil, fault(nil, mcp.INVALID_REQUEST, "a message must be one JSON object, not %s", message.typeError.Value)
	case message.ID != nil && !strings.ContainsRune(`"-0123456789`, rune(message.ID[0])) && message.Method != "":
		return nil, fault(nil, mcp.INVALID_REQUEST, "a request's id must be a string or a number")
	case message.JSONRPC != mcp.JSONRPC_VERSION:
		return nil, fault(message.ID, mcp.INVALID_REQUEST, `a message needs "jsonrpc": "2.0"`)
	case message.Method == "" && message.Result == nil && message.Error == nil:
		return nil, fault(message.ID, mcp.INVALID_REQUEST, "a request needs a method, which is a string")
	}
	return message, nil
}

// modern reports whether the message follows the stateless revisions of MCP.
func (m *Message) modern() bool { return mcp.IsModernProtocol(m.Params.Meta.Version) }

// Call checks a tools/call, or a request for resources, and finds its tool.
func (h Handler) Call(m *Message) (Call, *Fault) {
	if m.typeError != nil {
		return Call{}, fault(m.ID, mcp.INVALID_PARAMS, "%s of a %s cannot be %s", m.typeError.Field, m.Method, m.typeError.Value)
	}
	if version := m.Params.Meta.Version; m.modern() && !mcp.IsValidProtocolVersion(version) {
		return Call{}, &Fault{m.ID, mcp.UnsupportedProtocolVersionError{Version: version, Supported: mcp.ValidProtocolVersions}.JSONRPCError().Error}
	}
	if m.AsksForResources() {
		if fault := m.browse(); fault != nil {
			return Call{}, fault
		}
	}
	tool, ok := h.Tool(m.Params.Name)
	if !ok {
		var names []string
		for _, tool := range h.Tools {
			if tool.Admits(h.Trust) {
				names = append(names, tool.Name)
			}
		}
		return Call{}, fault(m.ID, mcp.INVALID_PARAMS, "unknown tool %.80q; the tools are %s", m.Params.Name, strings.Join(names, ", "))
	}
	return Call{m, tool, m.Params.Meta.ClientInfo.Name}, nil
}

// A MetaKey is a member of a call's _meta.
type MetaKey string

// The keys that roost sends.
const (
	// ForProgress asks for progress notifications.
	ForProgress MetaKey = "progressToken"
	// KeepNews marks a call whose result nobody reads, such as one for shell completion. Pending
	// messages and overlaps are then kept for a later call.
	KeepNews MetaKey = "roost/onlooker"
)

// NewCall makes the call that a client would send.
func NewCall(tool tools.Tool, arguments json.RawMessage, keys ...MetaKey) Call {
	meta := map[MetaKey]any{}
	for _, key := range keys {
		if meta[key] = true; key == ForProgress {
			meta[key] = 1
		}
	}
	message, _ := Parse(encode(mcp.JSONRPCRequest{ // what was just encoded parses
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(1), Request: mcp.Request{Method: string(mcp.MethodToolsCall)},
		Params: struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments,omitempty"`
			Meta      map[MetaKey]any `json:"_meta,omitempty"`
		}{tool.Name, arguments, meta},
	}))
	return Call{Message: message, Tool: tool}
}
