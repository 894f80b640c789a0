package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/roost/roost/tools"
)

// Every request gets one line of JSON back, under its own id.
func FuzzMessage(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":"é","method":"tools/call","params":{"name":"search","arguments":{"query":"a"},"_meta":{"progressToken":1}}}`)
	f.Add(`{"method":"resources/list","params":{"cursor":"MTAw"},"jsonrpc":"2.0","id":-1}`)
	f.Add(`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"roost://notes/\ud800","name":5}}`)
	f.Add(`[{"id":{}}]`)
	handler := Handler{Tools: tools.All()}
	f.Fuzz(func(t *testing.T, line string) {
		if id := idAtEitherEnd([]byte(line), []byte(line)); id != nil && !json.Valid(id) {
			t.Errorf("the id is %q", id)
		}
		var call Call
		var reply []byte
		message, fault := Parse([]byte(line))
		if fault == nil {
			call, fault = handler.Call(message)
		}
		if fault != nil {
			reply = fault.Reply()
		} else {
			reply = handler.Reply(call, Outcome{Text: line})
		}
		answer, fault := Parse(reply)
		if fault != nil && !bytes.Contains(reply, []byte(`"error":`)) || bytes.Count(reply, []byte("\n")) != 1 {
			t.Fatalf("the reply is %q", reply)
		}
		if message != nil && message.Method != "" && message.ID != nil && !bytes.Equal(answer.ID, message.ID) {
			t.Errorf("the reply is %s", reply)
		}
	})
}

func TestALineFarPastTheLimitIsNotKept(t *testing.T) {
	parts := []io.Reader{strings.NewReader(`{"jsonrpc":"2.0","params":{"text":"`)}
	filler := strings.Repeat("x", LargestMessage)
	for range 32 {
		parts = append(parts, strings.NewReader(filler))
	}
	var before, during runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	parts = append(parts, readerFunc(func([]byte) (int, error) {
		runtime.GC()
		runtime.ReadMemStats(&during)
		return 0, io.EOF
	}), strings.NewReader(`"},"id":7}`+"\nnext\n"))
	in := bufio.NewReader(io.MultiReader(parts...))
	if _, fault, err := readLine(in); err != nil || fault == nil || string(fault.id) != "7" || during.HeapAlloc > before.HeapAlloc+2*LargestMessage {
		t.Errorf("got %v, %v, as the heap went from %d to %d", fault, err, before.HeapAlloc, during.HeapAlloc)
	}
	if line, _, _ := readLine(in); string(line) != "next" {
		t.Errorf("the next line is %.80q", line)
	}
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(into []byte) (int, error) { return read(into) }
