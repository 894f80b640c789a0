package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
)

// settle waits for a run's turns, and returns all of its events as text.
func (l *launchClient) settle(id string) string {
	l.Helper()
	return l.roost("agent", "output", id, "--wait-s", "20", "--limit", "1000")
}

func TestPeersNameTheAgentOfARunThatIsNotConnected(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	edit := func(agent, value string) protocol.ListedRun {
		id := r.launch(fields{"agent": agent, "worktree": true})
		r.turn(id, "sh sed -i 's/func Callee() {/& _ = "+value+"; /' a.go")
		return r.listed(id)
	}
	first := edit("ada", "1")
	r.run(r.repo, "sed", "-i", "s/func Callee() {/& _ = 0; /", "a.go")
	r.roost("agent", "rename", "ada", "grace")
	r.stopRun(first.ID)
	r.roost("restart")
	r.mentions(r.roost("peers"), "\ngrace on "+first.Branch, "overlap with grace: ", "overlap: grace ")

	second := edit("grace", "2")
	r.mentions(r.roost("peers"), "\n"+r.listed(first.ID).Handle()+" on ", "overlap with "+second.Handle()+": ")
	r.mentions(r.roost("send", second.Handle(), "Hello."), "next prompt of "+second.ID)
}

func TestAMessageReachesTheRunThatItNames(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	one, two, three := r.ada(), r.ada(), r.ada()
	send := func(to, text string) string {
		return r.turn(three, "call send "+jsonOf(fields{"to": to, "text": text}))
	}
	send(two[:10], "For two alone.")
	r.lacks(r.turn(one, "call status {}"), "For two")
	r.lacks(r.settle(two), "For two") // an agent starts no turn
	r.mentions(r.turn(two, "call status {}"), "message from agent "+r.listed(three).Handle(), "For two alone.")
	r.mentions(r.turn(two, "sh $ROOST_BIN inbox"), "For two alone.")
	r.lacks(r.turn(one, "sh $ROOST_BIN inbox"), "For two")

	r.lacks(send("ada", "For each run.")+send("everyone", "For all.")+r.turn(three, "call status {}"), "For each", "For all")
	for _, id := range []string{one, two} {
		r.mentions(r.turn(id, "call status {}"), "For each run.", "For all.")
	}
	r.stopRun(two)
	r.mentions(send(two, "Too late."), "not-found", "has ended")
}

func TestTheUsersMessageStartsATurnUnlessACallHasHadIt(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "persistent"})
	run := r.runTool("agent_launch", fields{"agent": "ada", "branch": "task"})
	for _, to := range []string{run.ID, "ada", "task", "everyone"} {
		r.roost("send", to, "sh echo sent to", to)
		r.mentions(r.settle(run.ID), "message: sent to "+to+"\n")
	}
	r.lacks(r.turn(run.ID, "call status {}"), "message from")

	for text, during := range map[string]string{"After the turn.": "true", "During the turn.": "$ROOST_BIN status"} {
		r.runTool("agent_prompt", fields{"run_id": run.ID, "text": "sh until test -e go; do sleep 0.01; done; rm go; " + during})
		r.roost("send", "ada", text)
		r.put(filepath.Join(run.Workspace, "go"), "")
		events := r.settle(run.ID)
		asNews, asPrompt := strings.Contains(events, `: "`+text), strings.Contains(events, "prompt: A message from the user:\n  "+text)
		if asNews == asPrompt || asPrompt != (during == "true") {
			t.Errorf("%q should come once:\n%s", text, events)
		}
	}
}
