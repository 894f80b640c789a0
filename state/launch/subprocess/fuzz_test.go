package subprocess

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/driver"
)

// Until a program has announced a thread, each other line is an event as it stands.
func FuzzLines(f *testing.F) {
	f.Add("a banner\xff\n" + `{"type": "thread.started", "thread_id": "t"}` + "\r\n" + `{"type": "item.completed", "item": {"type": "command_execution", "status": "failed"}}`)
	f.Add(`{"type": "turn.failed", "error": "no"}` + "\nnull")
	f.Fuzz(func(t *testing.T, output string) {
		var events []string
		s := session{job: driver.Job{Remember: func(string) {}, Emit: func(_ protocol.EventKind, text string) { events = append(events, text) }}}
		for line := range strings.SplitSeq(output, "\n") {
			events = nil
			if s.read([]byte(line)); len(events) > 1 || (s.thread == "" || !json.Valid([]byte(line))) && !slices.Equal(events, []string{line}) {
				t.Errorf("%q gave the events %q", line, events)
			}
		}
	})
}
