package web

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/tools"
)

// An answer has a result or a refusal. Either is a request that was served.
type answer struct {
	Result  json.RawMessage `json:"result,omitempty"`
	Refusal json.RawMessage `json:"refusal,omitempty"`
}

// allowed keeps a browser to reading, and to the few writes that the page has a control for.
func allowed(tool tools.Tool) bool {
	return !tool.Writes || slices.Contains([]string{"remember", "forget", "memory_restore", "agent_prompt", "agent_stop", protocol.LandTool, "discard"}, tool.Name)
}

func (p *Page) call(out http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	i := slices.IndexFunc(p.cfg.Tools, func(tool tools.Tool) bool { return tool.Name == name && allowed(tool) })
	if i < 0 {
		refuse(out, http.StatusNotFound, protocol.Refuse(protocol.NotFound, "the page has no tool %.80q; call it from the shell", name))
		return
	}
	var call struct {
		Workspace string          `json:"workspace"`
		Arguments json.RawMessage `json:"arguments"`
	}
	if !read(out, r, &call) {
		return
	}
	if call.Workspace != "" && !filepath.IsAbs(call.Workspace) {
		refuse(out, http.StatusBadRequest, protocol.Refuse(protocol.BadArgument, "the workspace %.200q is not an absolute path", call.Workspace))
		return
	}
	s, _ := p.byCookie(r)
	reply(out, http.StatusOK, p.cfg.Run(r.Context(), p.cfg.Tools[i], cmp.Or(call.Workspace, s.workspace), call.Arguments))
}

func (p *Page) decide(out http.ResponseWriter, r *http.Request) {
	var decision protocol.Decision
	if read(out, r, &decision) {
		ruling, err := p.cfg.Decide(r.Context(), decision)
		reply(out, http.StatusOK, mcpserver.Shape(tools.Result{Value: ruling}, err, protocol.JSON))
	}
}

// heartbeat is the longest silence of a stream. A page that hears nothing for some of these
// knows that its owner is stuck, although the connection is open.
const heartbeat = 2 * time.Second

// follow sends an empty event for each change, after which the page reads what it shows again.
func (p *Page) follow(out http.ResponseWriter, r *http.Request) {
	// The server notices a browser that has left only once the body has been read.
	if !read(out, r, &struct{}{}) {
		return
	}
	out.Header().Set("Content-Type", "text/event-stream")
	var writing sync.Mutex
	write := func(text string) {
		writing.Lock()
		defer writing.Unlock()
		_, _ = io.WriteString(out, text) // a failure also ends the context
		_ = http.NewResponseController(out).Flush()
	}
	var beating sync.WaitGroup
	defer beating.Wait()
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	beating.Go(func() {
		for {
			select {
			case <-time.After(heartbeat):
				write(":\n\n")
			case <-ctx.Done():
				return
			}
		}
	})
	for range p.cfg.Follow(ctx, protocol.AllTopics) {
		if !p.admits(r) {
			return
		}
		write("data: {}\n\n")
	}
}

// read decodes a request's body, or answers why it cannot.
func read(out http.ResponseWriter, r *http.Request, into any) bool {
	body, status, err := mcpserver.ReadBody(out, r, mcpserver.LargestMessage)
	if err != nil {
		refuse(out, status, err)
	} else if err = json.Unmarshal(body, into); err != nil {
		refuse(out, http.StatusBadRequest, protocol.Refuse(protocol.BadArgument, "the body is not what the page sends: %v", err))
	}
	return err == nil
}

func refuse(out http.ResponseWriter, status int, err error) {
	reply(out, status, mcpserver.Refusal(err))
}

func reply(out http.ResponseWriter, status int, outcome mcpserver.Outcome) {
	a := answer{Result: outcome.Structured}
	if outcome.Refused {
		a = answer{Refusal: outcome.Structured}
	}
	body, _ := json.Marshal(a) // both are JSON already
	send(out, status, "application/json", body)
}
