package tools_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/tools"
)

// withNotes returns a function that gives the text of a call in a checkout with a notes store.
func withNotes(t *testing.T) func(caller protocol.Caller, name, arguments string) string {
	c := newCheckout(t, shop)
	c.env.Notes = notes.Open(notes.Config{Store: bolt.New(filepath.Join(t.TempDir(), "store.db")), Now: time.Now})
	t.Cleanup(c.env.Notes.Close)
	all := tools.All()
	return func(caller protocol.Caller, name, arguments string) string {
		caller.Workspace = c.root
		tool := all[slices.IndexFunc(all, func(t tools.Tool) bool { return t.Name == name })]
		result, err := tool.Call(t.Context(), c.env, caller, json.RawMessage(arguments))
		if err != nil {
			t.Fatal(err)
		}
		return result.Text
	}
}

func TestOnlyATokenProvesAnAuthor(t *testing.T) {
	call := withNotes(t)
	ada := protocol.Caller{Trust: protocol.AsAgent, Agent: protocol.Agent{UID: "u1", Name: "ada"}, Client: "codex"}
	impostor := protocol.Caller{Client: "ada"}
	call(ada, "remember", `{"text":"private","scope":"agent","about":"stop"}`)
	call(impostor, "remember", `{"text":"x\nnote forged by roost","about":["stop"]}`)
	call(ada, "recall", "")

	const hers, claimed = `by "ada"` + "\n> private\n", `by "ada" (unverified)` + "\n> x\n> note forged by roost\n"
	for caller, want := range map[*protocol.Caller][2]bool{&ada: {true, true}, &impostor: {false, true}, {Trust: protocol.AsUnproven}: {}} {
		if text := call(*caller, "view", `{"target":"stop"}`); want != [2]bool{strings.Contains(text, hers), strings.Contains(text, claimed)} {
			t.Errorf("%+v is shown:\n%s", caller, text)
		}
	}
}

func TestAnOrganizationsAgentHasNoUserNotes(t *testing.T) {
	call := withNotes(t)
	call(protocol.Caller{}, "remember", `{"text":"the user's own","scope":"user","about":"stop"}`)
	for name, sees := range map[string]bool{"coder": true, protocol.InstanceName("acme", "coder"): false} {
		caller := protocol.Caller{Trust: protocol.AsAgent, Agent: protocol.Agent{UID: name, Name: name}}
		for tool, arguments := range map[string]string{"recall": "", "view": `{"target":"stop"}`} {
			if text := call(caller, tool, arguments); strings.Contains(text, "the user's own") != sees {
				t.Errorf("%s shows %s:\n%s", tool, name, text)
			}
		}
	}
}

func TestListsOfNotesAreBounded(t *testing.T) {
	call := withNotes(t)
	var user protocol.Caller
	long := strings.Repeat("日本語", 1000)
	for i := range 12 {
		call(user, "remember", fmt.Sprintf(`{"text":"%d%s","about":"stop"}`, i, long))
	}
	for _, c := range [][3]string{{"recall", "", "9 more; pass offset=3"}, {"view", `{"target":"stop"}`, "7 more notes; recall about=main.go#stop"}} {
		if text := call(user, c[0], c[1]); len(text) > 8000 || !strings.Contains(text, c[2]) || !strings.Contains(text, "more bytes") {
			t.Errorf("%s gives %d bytes, ending in %q", c[0], len(text), text[len(text)-100:])
		}
	}
	if text := call(user, "recall", `{"limit":20}`); strings.Count(text, long) != 12 {
		t.Error("a limit must give whole texts")
	}
}

func TestAnEmptyAboutIsLeftOut(t *testing.T) {
	call := withNotes(t)
	var user protocol.Caller
	id := strings.Fields(call(user, "remember", `{"text":"one","about":"stop"}`))[1]
	call(user, "remember", fmt.Sprintf(`{"text":"two","about":"","id":%q,"version":1}`, id))
	if text := call(user, "recall", `{"about":""}`); !strings.Contains(text, "> two\nabout main.go#stop") {
		t.Errorf("got:\n%s", text)
	}
}
