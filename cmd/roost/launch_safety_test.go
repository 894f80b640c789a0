package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

func TestARunHasItsCallersEnvironmentAndTheOwnerNone(t *testing.T) {
	m := newMachine(t)
	first, second := m.repo("first"), m.repo("second")
	m.definePuppet(nil, "status")
	m.configure("providers", fields{"mine": fields{"path": "subprocess", "command": []string{m.puppet(), "subprocess"}, "keeps_to_tools": true, "pass_env": []string{"PASSED"}}})
	m.configure("orgs/acme", fields{"orgVersion": 1, "roles": fields{"own": fields{"definition": "puppet"}}})
	starter := m.carrying("CLOUD_KEY=first-secret", "PGPASSWORD=first-secret", "HTTPS_PROXY=http://me:proxy-password@127.0.0.1:1").start(first, "--json")
	environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", starter.owner()))

	l := &launchClient{process: m.carrying("MINE=second-secret", "PASSED=on-purpose").start(second, "--json", "--tools", "all")}
	l.lacks(string(environ), "first-secret", "proxy-password")
	seen := l.turn(l.launch(fields{"provider": "mine"}), "sh env")
	l.mentions(seen, "MINE=second-secret")
	l.lacks(seen, "first-secret", "proxy-password")

	seen = l.turn(l.launch(fields{"org": "acme", "instance": "own"}), "sh env")
	l.mentions(seen, "PASSED=on-purpose", "HOME="+m.home)
	l.lacks(seen, "-secret")
}

func TestARunThatIsLaunchedOverHTTPHasOnlyWhatItsProgramNeeds(t *testing.T) {
	l := newLaunchClient(newMachine(t), "CLOUD_KEY=secret", "OPENAI_API_KEY=for-the-model", "ANTHROPIC_API_KEY=secret")
	l.provide(fields{"path": "subprocess", "dialect": "codex", "command": []string{"sh", "-c", "env"}})
	call := jsonOf(fields{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": fields{"name": "agent_launch", "arguments": fields{"provider": "mine"}}})
	l.fetch(l.owners()[0].BaseURL()+"/mcp", l.bearer(), call, http.StatusOK)
	var all protocol.Runs
	l.tool("agent_runs", fields{}, &all)
	seen := l.turn(all.Runs[0].ID, "Go.")
	l.mentions(seen, "OPENAI_API_KEY=for-the-model", "PATH=")
	l.lacks(seen, "=secret")
}

func TestALaunchWithNoIdentityIsNoAdministrator(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	other := r.machine.repo("other")
	r.tool("ingest", fields{"path": other}, new(any))
	id := r.launch(fields{"provider": "mine"})
	r.mentions(r.turn(id, `call remember {"text": "From nobody."}`), "saved")
	for _, command := range []string{"agent delete ada", "stop --force", "status --workspace '" + other + "'", "agent list --channel other --runtime-dir ~/.roost/channels/other"} {
		r.mentions(r.turn(id, "sh $ROOST_BIN "+command), "forbidden")
	}
	r.stopRun(id)
	r.carrying(protocol.RunVariable+"="+id).shellRefuses(r.repo, protocol.Forbidden, "recall")
}

func TestDeletingAnAgentStopsItsRuns(t *testing.T) {
	for _, channel := range []string{"default", "other"} {
		t.Run(channel, func(t *testing.T) {
			r := newLaunchCase(t, launchPath{path: "persistent"})
			id, bystander := r.ada(), r.launch(fields{"provider": "mine"})
			gone := r.hang(id)
			r.run(r.repo, r.program, "agent", "delete", "ada", "--channel", channel)
			r.eventually("the child is gone", gone)
			r.mentions(jsonOf(r.runTool("agent_output", fields{"run_id": id, "wait_s": 20})), `"stopped"`, "its agent was deleted")
			r.mentions(r.turn(bystander, "still here"), "still here")
		})
	}
}

func TestStoppingARunInATerminalEndsItsProgram(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.provide(fields{"path": "subprocess", "command": []string{"sh", "-c", `trap "" TERM; echo $ROOST_RUN_ID $$; read _`}})
	p := r.start(r.repo, "run", "ada")
	id, pid, _ := strings.Cut(strings.TrimSpace(p.line()), " ")
	r.run(r.repo, r.program, "restart")
	r.stopRun(id)
	if pid, _ := strconv.ParseInt(pid, 10, 64); registry.Alive(pid) {
		t.Fatal("the program goes on")
	}
	r.mentions(fmt.Sprint(p.cmd.Wait()), "exit status 137")
}

func TestAKilledRunInATerminalTakesItsProgramAlong(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.provide(fields{"path": "subprocess", "command": []string{"sh", "-c", `echo $$; exec sleep 300`}})
	p := r.start(r.repo, "run", "ada")
	pid, err := strconv.ParseInt(strings.TrimSpace(p.line()), 10, 64)
	must(t, err)
	must(t, p.cmd.Process.Kill())
	r.eventually("the program is gone", func() bool { return !registry.Alive(pid) })
}

func TestWhatADeletedAgentHadJustWrittenCanBePurged(t *testing.T) {
	for _, channel := range []string{"default", "other"} {
		t.Run(channel, func(t *testing.T) {
			r := newLaunchCase(t, launchPath{path: "subprocess"})
			r.provide(fields{"path": "subprocess", "command": []string{"sh"}, "memory_dir": "{home}/memory"})
			r.turn(r.ada(), "echo last words >$ROOST_RUN_MEMORY_DIR/last.md")
			r.run(r.repo, r.program, "agent", "delete", "ada", "--channel", channel)
			var left protocol.Notes
			if r.tool("memory_review", fields{"agent": "ada"}, &left); len(left.Notes) != 1 {
				t.Fatalf("got %+v", left)
			}
			r.run(r.repo, r.program, "memory", "purge", left.Notes[0].ID)
			if _, err := os.Stat(r.home + "/memory/last.md"); err == nil {
				t.Error("the file stays")
			}
		})
	}
}

func TestAnOwnerThatARunStartedOutlivesIt(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	id := r.ada()
	r.turn(id, "sh env -u ROOST_RUNTIME_DIR $ROOST_BIN status --channel other")
	r.stopRun(id)
	if other := registry.Runtime(filepath.Join(r.home, ".roost/channels/other")); !other.Held() {
		t.Error("the other channel's owner ended with the run")
	}
}

func TestStopAndRestartSpareARunInATurn(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "persistent"})
	busy, idle, owner := r.ada(), r.ada(), r.owner()
	r.turn(busy, "before the restart")
	gone := r.hang(busy)
	for _, command := range []string{"stop", "restart"} {
		refusal := r.shellRefuses(r.repo, protocol.Conflict, command)
		r.mentions(refusal, busy+" (ada)", command+" --force")
		r.lacks(refusal, idle)
	}
	if r.owner() != owner || gone() {
		t.Fatal("the run was ended")
	}
	r.run(r.repo, r.program, "restart", "--force")
	r.mentions(jsonOf(r.runTool("agent_output", fields{"run_id": busy, "limit": 100}).Events), "before the restart", "ended with its owner")
	r.ada()
	r.run(r.repo, r.program, "stop") // an idle run is no obstacle
}

func TestARunOfAnOwnerOnStdioCallsThatOwner(t *testing.T) {
	m := newMachine(t)
	m.definePuppet(nil)
	l := &launchClient{process: m.carrying("MINE=own").start(m.repo("app"), "--json", "--stdio")}
	id := l.launch(fields{"provider": "mine"})
	l.mentions(l.turn(id, "call status {}"), "owner: stdio")
	l.mentions(l.turn(id, "sh echo $MINE; $ROOST_BIN agent list"), "own", "forbidden")
}
