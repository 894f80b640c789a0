package launch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/renameio/v2"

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

// terminalCodes match what sets a terminal's colours or moves its cursor, as programs print it even into a pipe.
var terminalCodes = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\(B)`)

// A transcript keeps the newest events of a run. Each is appended to a file as it comes, so
// an owner that is killed loses none. The file is read when the events are first needed.
type transcript struct {
	// token is the secret to blank out, or "". It is set before the run is listed.
	token string
	// file is "" for a transcript that is only in memory. warn is told if it cannot be written.
	file string
	warn func(error)

	mu             sync.Mutex
	loaded         bool
	events         []protocol.Event
	bytes, dropped int
	// stale is about the size of the dropped events that the file still has.
	stale int
	// behind is set while the file lacks an event.
	behind bool
}

func (t *transcript) add(kind protocol.EventKind, text string) {
	limit := longestEvent
	if kind == protocol.EventTool || kind == protocol.EventResult {
		limit = longestToolUse
	}
	if kind != protocol.EventPrompt {
		text = terminalCodes.ReplaceAllString(text, "")
	}
	text = t.fit(text, limit)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.load()
	t.push(kind, text)
	if t.file == "" {
		return
	}
	write := t.append
	if t.behind || t.stale > mostEventBytes {
		write = t.rewrite
	}
	err := write()
	if err != nil && !t.behind {
		t.warn(err)
	}
	t.behind = err != nil
}

// fit returns a text as it may be kept: without the token, and within a number of bytes.
func (t *transcript) fit(text string, limit int) string {
	if text = t.redact(text); len(text) > limit {
		kept := limit - len("… (16777216 bytes more)") // so that a text is never cut twice
		text = fmt.Sprintf("%s… (%d bytes more)", text[:kept], len(text)-kept)
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func (t *transcript) redact(text string) string {
	if t.token == "" {
		return text
	}
	return strings.ReplaceAll(text, t.token, "[token]")
}

func (t *transcript) push(kind protocol.EventKind, text string) {
	t.events = append(t.events, protocol.Event{Seq: t.dropped + len(t.events) + 1, Kind: kind, Text: text})
	t.bytes += len(text)
	for len(t.events) > mostEvents || t.bytes > mostEventBytes {
		t.bytes -= len(t.events[0].Text)
		t.stale += len(t.events[0].Text) + mostEventBytes/mostEvents
		t.events[0] = protocol.Event{}
		t.events = t.events[1:]
		t.dropped++
	}
}

func (t *transcript) load() {
	if t.loaded || t.file == "" {
		return
	}
	t.loaded = true
	data, _ := os.ReadFile(t.file) // a new run has none
	for line := range bytes.Lines(data) {
		var event protocol.Event
		if json.Unmarshal(line, &event) != nil || event.Seq < 1 {
			continue // the write was cut short
		}
		if t.events == nil {
			t.dropped = event.Seq - 1
		}
		t.push(event.Kind, event.Text)
	}
}

// eventLines starts each event with a line break, so that one that was cut short spoils no other.
func eventLines(events []protocol.Event) (lines []byte) {
	for _, event := range events {
		encoded, _ := json.Marshal(event) // plain data always encodes
		lines = append(append(lines, '\n'), encoded...)
	}
	return lines
}

// append adds the newest event to the file, which it holds open no longer than that.
func (t *transcript) append() error {
	file, err := os.OpenFile(t.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return t.rewrite()
	}
	_, err = file.Write(eventLines(t.events[len(t.events)-1:]))
	return errors.Join(err, file.Close())
}

func (t *transcript) rewrite() error {
	t.stale = 0
	return writePrivate(t.file, eventLines(t.events))
}

func writePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600)
}

// kept returns a copy of the events, and the number that came before them.
func (t *transcript) kept() (events []protocol.Event, dropped int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.load()
	return append([]protocol.Event{}, t.events...), t.dropped
}

// last returns the newest event of one of some kinds, which is zero if there is none.
func (t *transcript) last(kinds ...protocol.EventKind) protocol.Event {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.load()
	for _, event := range slices.Backward(t.events) {
		if slices.Contains(kinds, event.Kind) && strings.TrimSpace(event.Text) != "" {
			return event
		}
	}
	return protocol.Event{}
}
