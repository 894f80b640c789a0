package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
)

func TestLaunchRefusals(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.refuses("agent_launch", `{}`, protocol.BadArgument, `"agent" or "provider"`)
	r.refuses("agent_launch", `{"agent":"adda"}`, protocol.NotFound, "ada")
	r.refuses("agent_launch", `{"provider":"cloud"}`, protocol.NotFound, "providers.json", "claude", "mine")
	r.refuses("agent_launch", jsonOf(fields{"agent": "ada", "workspace": r.dir("elsewhere")}), protocol.Forbidden, "outside the declared roots")
	r.refuses("agent_output", `{"run_id":"run_x"}`, protocol.NotFound, r.ada())

	// A program of the repository's is not found through a relative PATH.
	r.put(filepath.Join(r.repo, "planted"), "#!/bin/sh\n")
	r.provide(fields{"path": "subprocess", "command": []string{"planted"}, "env": fields{"PATH": ".:"}})
	r.refuses("agent_launch", `{"agent":"ada"}`, protocol.LaunchFailed, "not found")
}

func TestProviderAloneNeedsNoStore(t *testing.T) {
	l := newLaunchClient(newMachine(t), "ROOST_STORE=off")
	l.provide(fields{"path": "subprocess", "command": []string{"cat"}})
	l.mentions(l.turn(l.launch(fields{"provider": "mine"}), "one\ntwo"), "output: one\noutput: two\n")
	l.refuses("agent_launch", `{"agent":"ada"}`, protocol.StoreUnavailable)
}

func TestProgramThatRejectsItsOpening(t *testing.T) {
	l := newLaunchClient(newMachine(t))
	l.provide(fields{"path": "acp", "command": []string{"sh", "-c", `read _; echo '{"id":0,"error":{"code":-32000,"message":"Log in first."}}'; sleep 300`}})
	l.refuses("agent_output", jsonOf(fields{"run_id": l.launch(fields{"provider": "mine"}), "wait_s": 20}), protocol.RunFailed, "initialize: Log in first.")
}

func TestTurnsQueueInOrder(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "persistent"})
	id := r.launch(fields{"agent": "ada", "prompt": "sh until test -e go; do sleep 0.01; done; echo 0"})
	for n := 1; n < 32; n++ {
		r.runTool("agent_prompt", fields{"run_id": id, "text": fmt.Sprint(n)})
	}
	r.refuses("agent_prompt", jsonOf(fields{"run_id": id, "text": "one too many"}), protocol.TooLarge, "32 turns")
	r.put(filepath.Join(r.repo, "go"), "")
	run := r.runTool("agent_output", fields{"run_id": id, "wait_s": 20, "limit": 1000})
	for n := range 32 {
		if turn := run.Events[3*n:]; len(run.Events) != 3*32 || turn[0].Kind != protocol.EventPrompt || turn[1].Text != fmt.Sprint(n) || turn[2].Kind != protocol.EventEnd {
			t.Fatalf("got %v", run.Events)
		}
	}
	r.mentions(r.run(r.repo, r.program, "agent", "output", id), "93 earlier", "\n94 prompt: 31\n95 message: 31\n96 end: the turn is over\n")
	r.mentions(r.run(r.repo, r.program, "agent", "output", id, "--offset", "4", "--limit", "1"), id+" idle: ada", "\n5 message: 1\n", "pass offset=5")
}

func TestRunInAWorktree(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	clean, used := r.runTool("agent_launch", fields{"agent": "ada", "worktree": true}), r.runTool("agent_launch", fields{"agent": "ada", "worktree": true})
	r.mentions(r.turn(used.ID, "sh git branch --show-current; echo 'func Added() { Callee() }' >>a.go"), used.Branch)
	const callers = `call trace {"symbol":"Callee","relation":"callers"}`
	r.mentions(r.turn(used.ID, callers), "Added")
	r.lacks(r.turn(clean.ID, callers), "Added")

	r.stopRun(clean.ID)
	r.mentions(jsonOf(r.stopRun(used.ID).Events), "are kept", "uncommitted")
	worktrees := r.run(r.repo, "git", "worktree", "list")
	r.mentions(worktrees, used.Workspace, used.Branch)
	r.lacks(worktrees, clean.Workspace)
}

func TestTokenOutlastsItsOwner(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "persistent"})
	id := r.ada()
	token := r.token(id)
	gone := r.hang(id)
	r.run(r.repo, r.program, "restart", "--force")
	r.eventually("the child is gone", gone)
	if !r.accepts(token) || r.runTool("agent_output", fields{"run_id": id}).State != protocol.Stopped {
		t.Error("the next owner should take the token, and know that the run has ended")
	}
	if r.stopRun(id); r.accepts(token) {
		t.Error("the next owner did not revoke the token")
	}
}

func TestRunInATerminal(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.provide(fields{"path": "subprocess", "command": []string{"false"}, "interactive": []string{"sh"}})
	cmd := r.command(r.repo, r.program, "run", "ada", "--", "-s", "two words")
	cmd.Env = append(cmd.Env, "ROOST_AGENT_MORE=stranger")
	keyboard, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	screen := bufio.NewReader(out)
	enter := func(command string) string {
		fmt.Fprintf(keyboard, "echo $(%s)\n", command)
		line, err := screen.ReadString('\n')
		must(t, err)
		return strings.TrimSpace(line)
	}

	if got := enter(`echo "$1$ROOST_AGENT_MORE"`); got != "two words" {
		t.Errorf("got %q", got)
	}
	token := enter("echo $ROOST_AGENT_TOKEN")
	r.expectCounts(map[string]int64{})
	must(t, cmd.Process.Signal(os.Interrupt))
	r.run(r.repo, r.program, "restart")
	r.expectCounts(map[string]int64{"live.tokenless_or_unknown": 1})
	r.mentions(enter("$ROOST_BIN status"), "ada")
	r.expectCounts(map[string]int64{})

	fmt.Fprintln(keyboard, "exit 7")
	if exit, ok := errors.AsType[*exec.ExitError](cmd.Wait()); !ok || exit.ExitCode() != 7 || r.accepts(token) {
		t.Errorf("got %v, want the program's status, and its token revoked", exit)
	}
	r.expectNoFolders()
}

func TestKilledTerminalRunIsReleased(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.provide(fields{"path": "subprocess", "command": []string{"sh", "-c", "echo $ROOST_AGENT_TOKEN; read _"}})
	p := r.start(r.repo, "run", "ada")
	token := strings.TrimSpace(p.line())
	if !r.accepts(token) {
		t.Fatal("the token was never valid")
	}
	must(t, p.cmd.Process.Kill())
	must(t, p.in.Close())
	r.run(r.repo, r.program, "restart")
	r.eventually("the token is revoked", func() bool { return !r.accepts(token) })
}
