package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// A toolUse is a call that a model makes. Only OpenAI's API has namespaces.
type toolUse struct {
	namespace, name string
	arguments       fields
	// input replaces the arguments for a tool of OpenAI's API that takes free text.
	input string
}

// A model is a scripted one on loopback, with the APIs of OpenAI, Anthropic and Google.
// It makes the calls that it is given, one per request, and then says "All done.".
// At a call with no name it refuses every request, retries included.
type model struct {
	*httptest.Server
	mu     sync.Mutex
	script []toolUse
	// heard is every request that offered tools, with its path.
	heard []string
}

const modelsLastWords, modelsRefusal = "All done.", "Not today."

func newModel(t testing.TB) *model {
	m := &model{}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *model) will(uses ...toolUse) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = uses
}

func (m *model) lastHeard() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Join(m.heard[max(0, len(m.heard)-1):], "")
}

// next returns the call to make, if any, and a new id. Requests without tools are for
// titles and such.
func (m *model) next(r *http.Request) (use *toolUse, id string) {
	body, _ := io.ReadAll(r.Body)
	var request struct{ Tools []json.RawMessage }
	_ = json.Unmarshal(body, &request)
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(request.Tools) > 0 {
		m.heard = append(m.heard, r.URL.Path+" "+string(body))
		if len(m.script) > 0 {
			if use = &m.script[0]; use.name != "" {
				m.script = m.script[1:]
			}
		}
	}
	return use, fmt.Sprint("id_", len(m.heard))
}

func (m *model) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	var answer func(*toolUse, string) []fields
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/responses"):
		answer = openAIEvents
	case strings.HasSuffix(path, "/messages"):
		answer = anthropicEvents
	case strings.HasSuffix(path, ":streamGenerateContent"):
		answer = googleEvents
	default:
		http.NotFound(out, r)
		return
	}
	use, id := m.next(r)
	if use != nil && use.name == "" {
		http.Error(out, jsonOf(fields{"type": "error", "error": fields{"type": "invalid_request_error", "message": modelsRefusal}}), http.StatusBadRequest)
		return
	}
	out.Header().Set("Content-Type", "text/event-stream")
	for _, event := range answer(use, id) {
		if kind, named := event["type"]; named {
			fmt.Fprintf(out, "event: %s\n", kind)
		}
		fmt.Fprintf(out, "data: %s\n\n", jsonOf(event))
	}
}

func openAIEvents(use *toolUse, id string) []fields {
	item := fields{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []fields{{"type": "output_text", "text": modelsLastWords}}}
	if use != nil {
		item = fields{"type": "function_call", "call_id": id, "name": use.name, "arguments": jsonOf(use.arguments)}
		if use.namespace != "" {
			item["namespace"] = use.namespace
		}
		if use.input != "" {
			item = fields{"type": "custom_tool_call", "call_id": id, "name": use.name, "input": use.input}
		}
	}
	return []fields{
		{"type": "response.created", "response": fields{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": fields{"id": id}},
	}
}

func anthropicEvents(use *toolUse, id string) []fields {
	block, delta, reason := fields{"type": "text", "text": ""}, fields{"type": "text_delta", "text": modelsLastWords}, "end_turn"
	if use != nil {
		block = fields{"type": "tool_use", "id": "toolu_" + id, "name": use.name, "input": fields{}}
		delta, reason = fields{"type": "input_json_delta", "partial_json": jsonOf(use.arguments)}, "tool_use"
	}
	usage := fields{"input_tokens": 1, "output_tokens": 1}
	return []fields{
		{"type": "message_start", "message": fields{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": fields{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func googleEvents(use *toolUse, _ string) []fields {
	part := fields{"text": modelsLastWords}
	if use != nil {
		part = fields{"functionCall": fields{"name": use.name, "args": use.arguments}}
	}
	return []fields{{"candidates": []fields{{"content": fields{"role": "model", "parts": []fields{part}}, "finishReason": "STOP"}}}}
}
