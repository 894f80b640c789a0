package owner

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"net/http"

	"github.com/mark3labs/mcp-go/server"

	"github.com/roost/roost/server/mcpserver"
)

// withBatches answers batches, which mcp-go does not take, and leaves the rest to next.
// Their calls run one after another, and report no progress.
func withBatches(mcpServer *server.MCPServer, next http.Handler) http.Handler {
	return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		// The header came after that revision, so MCP takes a request without it to be of it.
		if r.Method != http.MethodPost || cmp.Or(r.Header.Get(server.HeaderKeyProtocolVersion), mcpserver.BatchRevision) != mcpserver.BatchRevision {
			next.ServeHTTP(out, r)
			return
		}
		const opening = 64
		body := bufio.NewReaderSize(r.Body, opening)
		r.Body = io.NopCloser(body)
		if start, _ := body.Peek(opening); !mcpserver.IsBatch(start) {
			next.ServeHTTP(out, r)
			return
		}
		raw, err := io.ReadAll(http.MaxBytesReader(out, r.Body, mcpserver.LargestMessage))
		if err != nil {
			writeJSON(out, http.StatusRequestEntityTooLarge, mcpserver.Oversized(nil).Reply())
			return
		}
		mcpserver.AnswerBatch(raw, func(message []byte, reply func([]byte)) {
			var encoded []byte
			if response := mcpServer.HandleMessage(r.Context(), message); response != nil {
				encoded, _ = json.Marshal(response) // mcp-go's own types always encode
			}
			reply(encoded)
		}, func(replies []byte) {
			if replies == nil {
				out.WriteHeader(http.StatusAccepted)
			} else {
				writeJSON(out, http.StatusOK, replies)
			}
		})
	})
}
