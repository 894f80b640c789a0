package launch

import (
	"fmt"
	"strings"

	"github.com/roost/roost/protocol"
)

// The bounds of a transcript. What a tool took and gave matters less than what the
// agent said.
const (
	mostEvents     = 4096
	mostEventBytes = 1 << 20
	longestEvent   = 32 << 10
	longestToolUse = 2 << 10
)

// A transcript keeps the newest events of a run. It is not safe for concurrent use.
type transcript struct {
	// token is the secret to blank out, or "". It is set before the run is listed.
	token          string
	events         []protocol.Event
	bytes, dropped int
}

func (t *transcript) add(kind protocol.EventKind, text string) {
	limit := longestEvent
	if kind == protocol.EventTool || kind == protocol.EventResult {
		limit = longestToolUse
	}
	if text = t.redact(text); len(text) > limit {
		kept := limit - len("… (16777216 bytes more)") // so that an event is never cut twice
		text = fmt.Sprintf("%s… (%d bytes more)", text[:kept], len(text)-kept)
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	t.events = append(t.events, protocol.Event{Seq: t.dropped + len(t.events) + 1, Kind: kind, Text: text})
	t.bytes += len(text)
	for len(t.events) > mostEvents || t.bytes > mostEventBytes {
		t.bytes -= len(t.events[0].Text)
		t.events[0] = protocol.Event{}
		t.events = t.events[1:]
		t.dropped++
	}
}

func (t *transcript) redact(text string) string {
	if t.token == "" {
		return text
	}
	return strings.ReplaceAll(text, t.token, "[token]")
}

// kept returns a copy of the events, and the number that came before them.
func (t *transcript) kept() (events []protocol.Event, dropped int) {
	return append([]protocol.Event{}, t.events...), t.dropped
}
