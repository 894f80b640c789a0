package mcpserver

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/roost/roost/protocol"
)

// Notes are resources. A request for them is a call of recall in another shape, so it
// reaches just the notes that its sender could recall.
const (
	notesURI     = "roost://notes/"
	notesPerPage = 100
	noteType     = "text/plain"
)

func noteTemplate() mcp.ResourceTemplate {
	return mcp.NewResourceTemplate(notesURI+"{id}", "note", mcp.WithTemplateMIMEType(noteType),
		mcp.WithTemplateDescription("A note, with its author and whether its code has changed since."))
}

// AsksForResources reports whether the message asks for resources.
func (m *Message) AsksForResources() bool {
	return m.Method == mcp.MethodResourcesList || m.Method == mcp.MethodResourcesRead
}

// ResourceFormat returns the form of result from which a request for resources is answered.
func (m *Message) ResourceFormat() protocol.Format {
	if m.Method == mcp.MethodResourcesList {
		return protocol.JSON
	}
	return protocol.Text
}

// browse gives a request for resources the name and the arguments of its call.
func (m *Message) browse() *Fault {
	m.Params.Name = "recall"
	if m.Method == mcp.MethodResourcesRead {
		id, ok := strings.CutPrefix(m.Params.URI, notesURI)
		if !ok || strings.TrimSpace(id) == "" {
			return m.unread(protocol.Refuse(protocol.NotFound, "there is no resource %.80q; a note is at %sID", m.Params.URI, notesURI))
		}
		m.Params.Arguments = encode(map[string]string{"id": id})
		return nil
	}
	// mcp-go takes no cursor but one in base64.
	digits, malformed := base64.StdEncoding.DecodeString(m.Params.Cursor)
	offset, err := strconv.ParseUint(cmp.Or(string(digits), "0"), 10, 31)
	if malformed != nil || err != nil {
		return fault(m.ID, mcp.INVALID_PARAMS, "the cursor %.80q is none that resources/list gave", m.Params.Cursor)
	}
	m.Params.Arguments = fmt.Appendf(nil, `{"limit":%d,"offset":%d}`, notesPerPage, offset)
	return nil
}

// unread is the fault for a resource that was refused.
func (m *Message) unread(refusal *protocol.Refusal) *Fault {
	code := mcp.INTERNAL_ERROR
	switch missing := refusal.Code == protocol.NotFound || refusal.Code == protocol.BadArgument; {
	case missing && !m.modern():
		code = mcp.RESOURCE_NOT_FOUND
	case missing, refusal.Code == protocol.Forbidden:
		code = mcp.INVALID_PARAMS
	}
	f := fault(m.ID, code, "%v", refusal)
	f.detail.Data = map[string]string{"uri": m.Params.URI, "code": string(refusal.Code)}
	return f
}

func (m *Message) contents(outcome Outcome) ([]mcp.ResourceContents, *Fault) {
	if outcome.Refused {
		var refusal protocol.Refusal
		_ = json.Unmarshal(outcome.Structured, &refusal) // Refusal wrote it
		return nil, m.unread(&refusal)
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: m.Params.URI, MIMEType: noteType, Text: outcome.Text}}, nil
}

// resources returns a page of notes. A refusal gives an empty one: clients ask as they
// start, unbidden, and a role without recall or a store that is off is no fault then.
func resources(outcome Outcome) (page []mcp.Resource, next mcp.Cursor) {
	var found protocol.Notes
	_ = json.Unmarshal(outcome.Structured, &found) // a refusal has none of these fields
	page = []mcp.Resource{}
	for _, n := range found.Notes {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(n.Text), "\n")
		page = append(page, mcp.Resource{
			URI: notesURI + n.ID, Name: n.ID, Title: fmt.Sprintf("%.80s", cmp.Or(n.Title, strings.TrimSpace(firstLine))), MIMEType: noteType,
			Description: fmt.Sprintf("%s note, %s, saved %s", n.Scope, n.Freshness, time.UnixMilli(n.SavedAtMS).UTC().Format(time.DateOnly)),
		})
	}
	if shown := found.Offset + len(page); len(page) > 0 && shown < found.Total {
		next = mcp.Cursor(base64.StdEncoding.EncodeToString([]byte(strconv.Itoa(shown))))
	}
	return page, next
}

func (h Handler) resourceReply(call Call, outcome Outcome) []byte {
	r := h.replyTo(call)
	if call.modern() {
		r.Result.TTL, r.Result.CacheScope = new(0), mcp.CacheScopePrivate
	}
	var fault *Fault
	if call.Method == mcp.MethodResourcesList {
		r.Result.Resources, r.Result.Next = resources(outcome)
	} else if r.Result.Contents, fault = call.contents(outcome); fault != nil {
		return fault.Reply()
	}
	return encode(r)
}

// AddNotes has a server from [Handler.Server] answer the requests for resources itself.
func (h Handler) AddNotes(s *server.MCPServer, run func(context.Context, Call) Outcome) {
	s.GetHooks().AddAfterListResources(func(ctx context.Context, _ any, request *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
		m := &Message{Method: mcp.MethodResourcesList}
		m.Params.Cursor, result.Resources = string(request.Params.Cursor), []mcp.Resource{}
		if call, fault := h.Call(m); fault == nil { // a hook cannot fail
			result.Resources, result.NextCursor = resources(run(ctx, call))
		}
	})
	s.AddResourceTemplate(noteTemplate(), func(ctx context.Context, request mcp.ReadResourceRequest) (contents []mcp.ResourceContents, err error) {
		m := &Message{Method: mcp.MethodResourcesRead}
		m.Params.URI, m.Params.Meta.Version = request.Params.URI, server.RequestProtocolVersion(ctx)
		call, fault := h.Call(m)
		if fault == nil {
			contents, fault = call.contents(run(ctx, call))
		}
		if fault != nil {
			return nil, server.NewHandlerError(handlerFault{fault.detail})
		}
		return contents, nil
	})
}

// A handlerFault is a [Fault] in the form that mcp-go passes on.
type handlerFault struct{ detail mcp.JSONRPCErrorDetails }

func (h handlerFault) Error() string { return h.detail.Message }

func (h handlerFault) JSONRPCError() mcp.JSONRPCError { return mcp.JSONRPCError{Error: h.detail} }
