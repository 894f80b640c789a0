package owner

import (
	"io"
	"net/http"
	"strconv"

	"github.com/roost/roost/server/mcpserver"
)

// In this file a write fails only when the client is gone. The request's context says
// so too, and is what the handlers watch.

func writeJSON(out http.ResponseWriter, status int, body []byte) {
	out.Header().Set("Content-Type", "application/json")
	out.Header().Set("Content-Length", strconv.Itoa(len(body)))
	out.WriteHeader(status)
	_, _ = out.Write(body)
}

// refuse answers a request that no tool will see.
func refuse(out http.ResponseWriter, status int, err error) {
	if status == http.StatusUnauthorized {
		out.Header().Set("WWW-Authenticate", `Bearer realm="roost"`)
	}
	writeJSON(out, status, append(mcpserver.Refusal(err).Structured, '\n'))
}

// An eventStream is a response of server-sent events.
type eventStream struct{ out http.ResponseWriter }

func openStream(out http.ResponseWriter) *eventStream {
	out.Header().Set("Content-Type", "text/event-stream")
	out.Header().Set("Cache-Control", "no-cache")
	return &eventStream{out}
}

// send sends one event, given as lines that each end in a newline.
func (s *eventStream) send(lines string) {
	_, _ = io.WriteString(s.out, lines+"\n")
	_ = http.NewResponseController(s.out).Flush()
}
