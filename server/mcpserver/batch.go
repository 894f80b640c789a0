package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// BatchRevision is the one revision of MCP in which a server must take batches.
const BatchRevision = mcp.ProtocolVersion20250326

// largestBatch bounds the replies that are held back for one.
const largestBatch = 128

// IsBatch reports whether raw, or its start, is a list of messages.
func IsBatch(raw []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(raw), []byte("[")) }

// AnswerBatch passes each message of a batch to answer, in order. That must call its
// reply once, at any time, with nil for a message that gets none. The last to do so
// calls done, with all the replies as one line, or with nil if there are none.
func AnswerBatch(raw []byte, answer func(message []byte, reply func([]byte)), done func([]byte)) {
	messages, fault := splitBatch(raw)
	if fault != nil {
		done(fault.Reply())
		return
	}
	var (
		mu      sync.Mutex
		replies [][]byte
		left    = len(messages)
	)
	gather := func(reply []byte) {
		mu.Lock()
		defer mu.Unlock()
		if reply != nil {
			replies = append(replies, bytes.TrimSpace(reply))
		}
		if left--; left == 0 && replies == nil {
			done(nil)
		} else if left == 0 {
			done(fmt.Appendf(nil, "[%s]\n", bytes.Join(replies, []byte(","))))
		}
	}
	for _, message := range messages {
		answer(message, gather)
	}
}

// splitBatch stops at the limit, so that a long list of tiny messages costs no memory.
func splitBatch(raw []byte) ([]json.RawMessage, *Fault) {
	var messages [largestBatch + 1]json.RawMessage
	if err := json.Unmarshal(raw, &messages); err != nil {
		return nil, fault(nil, mcp.PARSE_ERROR, "the batch is not JSON: %v", err)
	}
	for n, message := range messages {
		if message == nil && n > 0 {
			return messages[:n], nil
		} else if message == nil {
			break
		}
	}
	return nil, fault(nil, mcp.INVALID_REQUEST, "a batch must have 1 to %d messages", largestBatch)
}
