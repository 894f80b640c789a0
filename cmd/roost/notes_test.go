package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
)

// noteCall calls a tool from any goroutine. The process needs --json.
func (p *process) noteCall(tool, arguments string, result any) (refusal protocol.Refusal) {
	p.lastID++
	_, err := fmt.Fprintf(p.in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", p.lastID, tool, arguments)
	var line []byte
	if err == nil {
		line, err = p.lines.ReadBytes('\n')
	}
	var outcome mcpserver.Outcome
	if err == nil {
		outcome, err = mcpserver.ReadReply(line)
	}
	if outcome.Refused {
		result = &refusal
	}
	if err == nil {
		err = json.Unmarshal(outcome.Structured, result)
	}
	if err != nil {
		return *protocol.AsRefusal(err)
	}
	return refusal
}

// amidKills runs work in bridges on two channels, while their owners are killed at
// random. It returns the number of kills.
func (m *machine) amidKills(repo string, bridges int, work func(i int, p *process)) (kills int) {
	var working sync.WaitGroup
	for i := range bridges {
		p := m.start(repo, "--json", "--channel", fmt.Sprint("channel", i%2))
		working.Go(func() { work(i, p) })
	}
	done := make(chan struct{})
	go func() {
		working.Wait()
		close(done)
	}()
	for {
		select {
		case <-done:
			return kills
		case <-time.After(100*time.Millisecond + rand.N(400*time.Millisecond)):
		}
		if owners := m.owners(); len(owners) > 0 {
			if victim := owners[rand.N(len(owners))]; victim.Runtime().Held() && !victim.Dead() && syscall.Kill(int(victim.PID), syscall.SIGKILL) == nil {
				kills++
			}
		}
	}
}

func TestEveryAcknowledgedNoteOutlivesKilledOwners(t *testing.T) {
	const writers, each = 16, 200
	m := newMachine(t)
	repo := m.repo("app")
	var acknowledged sync.Map // of text to id
	var refused atomic.Int32
	kills := m.amidKills(repo, writers, func(i int, p *process) {
		for n := 0; n < each && refused.Load() < writers*each/10; {
			text := fmt.Sprintf("writer %d note %d", i, n)
			var saved protocol.Saved
			if refusal := p.noteCall("remember", fmt.Sprintf(`{"title":"One title","text":%q}`, text), &saved); refusal.Code != "" {
				t.Log(refusal.Error())
				refused.Add(1)
				continue
			}
			acknowledged.Store(text, saved.ID)
			n++
		}
	})
	var found protocol.Notes
	if refusal := m.start(repo, "--json").noteCall("recall", `{"limit":10000}`, &found); refusal.Code != "" {
		t.Fatal(refusal.Error())
	}
	for _, n := range found.Notes {
		if id, _ := acknowledged.LoadAndDelete(n.Text); id != n.ID || n.Version != 1 {
			t.Errorf("%+v was acknowledged as %v", n, id)
		}
	}
	if len(found.Notes) != writers*each || kills == 0 {
		t.Errorf("%d notes of %d after %d kills", len(found.Notes), writers*each, kills)
	}
	t.Logf("%d kills, %d refusals", kills, refused.Load())
}

// noteState is a note, or an edit that expects it to have that version.
type noteState struct {
	version int
	text    string
}

// noteModel is a register with compare-and-swap. A read has no input. An edit's output
// is its code, and one that is neither success nor conflict may or may not have been made.
func noteModel() porcupine.Model {
	model := porcupine.NondeterministicModel{
		Init: func() []any { return []any{noteState{1, "first"}} },
		Step: func(state, input, output any) (next []any) {
			edit, isEdit := input.(noteState)
			applies := isEdit && edit.version == state.(noteState).version
			if applies && output != protocol.Conflict {
				next = append(next, noteState{edit.version + 1, edit.text})
			}
			if output == state || isEdit && output != protocol.Code("") && (output != protocol.Conflict || !applies) {
				next = append(next, state)
			}
			return next
		},
	}
	return model.ToModel()
}

func TestEditsOfOneNoteAreLinearizable(t *testing.T) {
	const editors, each = 6, 150
	m := newMachine(t)
	repo := m.repo("app")
	var first protocol.Saved
	must(t, json.Unmarshal([]byte(m.run(repo, m.program, "remember", "first", "--about", "Callee", "--json", "--channel", "channel0")), &first))
	var mu sync.Mutex
	var history []porcupine.Operation
	var clock atomic.Int64
	outcomes := map[any]int{}
	kills := m.amidKills(repo, editors, func(i int, p *process) {
		record := func(call int64, input, output any) {
			operation := porcupine.Operation{ClientId: i, Call: call, Return: clock.Add(1), Input: input, Output: output}
			if input != nil && output != protocol.Code("") && output != protocol.Conflict {
				operation.Return = 1 << 62
			}
			mu.Lock()
			defer mu.Unlock()
			history = append(history, operation)
			outcomes[output]++
		}
		for n := range each {
			var found protocol.Notes
			call := clock.Add(1)
			if p.noteCall("recall", fmt.Sprintf(`{"id":%q}`, first.ID), &found).Code != "" {
				continue
			}
			record(call, nil, noteState{found.Notes[0].Version, found.Notes[0].Text})
			edit := noteState{found.Notes[0].Version, fmt.Sprintf("editor %d edit %d", i, n)}
			call = clock.Add(1)
			record(call, edit, p.noteCall("remember", fmt.Sprintf(`{"id":%q,"version":%d,"text":%q}`, first.ID, edit.version, edit.text), new(protocol.Saved)).Code)
		}
	})
	made, conflicts := outcomes[protocol.Code("")], outcomes[protocol.Conflict]
	if result := porcupine.CheckOperationsTimeout(noteModel(), history, time.Minute); result != porcupine.Ok || made < each/2 || conflicts == 0 {
		t.Errorf("%s, with %d edits made and %d conflicts", result, made, conflicts)
	}
	t.Logf("%d operations, %d edits made, %d conflicts, %d kills", len(history), made, conflicts, kills)
}

func TestAFullDiskLeavesTheNotesWhole(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	m.run(repo, m.program, "remember", "kept")
	m.run(repo, m.program, "stop")
	// A limit on the size of files refuses to grow store.db, as a full disk does.
	limited := *m
	limited.program = filepath.Join(m.root, "limited")
	must(t, os.WriteFile(limited.program, fmt.Appendf(nil, "#!/bin/sh\nulimit -f 1000\nexec %q \"$@\"\n", m.program), 0o700))
	p := limited.start(repo, "--json")
	if refusal := p.noteCall("remember", fmt.Sprintf(`{"text":%q}`, strings.Repeat("x", 1<<20)), new(protocol.Saved)); refusal.Code != protocol.StoreUnavailable {
		t.Errorf("got %+v", refusal)
	}
	var found protocol.Notes
	if refusal := p.noteCall("recall", "{}", &found); found.Total != 1 || found.Notes[0].Text != "kept" {
		t.Errorf("got %+v %+v", found, refusal)
	}
}

func TestTheLargestNoteCrossesTheBridge(t *testing.T) {
	m := newMachine(t)
	p := m.start(m.repo("app"), "--json")
	largest := strings.Repeat(`\u0001`, 1<<20)
	var saved protocol.Saved
	var found protocol.Notes
	p.noteCall("remember", `{"about":"Callee","text":"`+largest+`"}`, &saved)
	if refusal := p.noteCall("recall", fmt.Sprintf(`{"id":%q}`, saved.ID), &found); refusal.Code != "" || len(found.Notes[0].Text) != 1<<20 {
		t.Errorf("got %.200v", refusal)
	}
	var shown protocol.Excerpt
	if p.noteCall("view", `{"target":"Callee"}`, &shown); len(shown.Notes) != 1 || shown.Notes[0].Omitted < 1<<20-1000 {
		t.Errorf("view has %.200v", shown.Notes)
	}
	if refusal := p.noteCall("remember", `{"text":"x`+largest+`"}`, &saved); refusal.Code != protocol.TooLarge {
		t.Errorf("got %.200v", refusal)
	}
}
