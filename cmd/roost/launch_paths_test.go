package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/roost/roost/protocol"
)

// A launchPath is a path, and for the container an engine.
type launchPath struct{ path, engine string }

func (w launchPath) perTurn() bool { return w.path == "subprocess" || w.path == "container" }

// entry returns a provider that runs the puppet this way.
func (w launchPath) entry(m *machine) fields {
	entry := fields{"path": w.path, "command": []string{m.puppet(), w.path}, "env": fields{}}
	if w.path == "container" {
		entry["engine"], entry["command"] = w.engine, []string{m.puppet(), "subprocess"}
		maps.Copy(entry, engineSettings(m, w.engine))
	}
	return entry
}

// A launchCase is the agent ada, whose provider is the puppet on one path.
type launchCase struct {
	*launchClient
	launchPath
	entry fields
	uid   string
}

func newLaunchCase(t *testing.T, w launchPath, env ...string) launchCase {
	m := newMachine(t)
	r := launchCase{launchPath: w, entry: w.entry(m)}
	r.launchClient = newLaunchClient(m, env...)
	r.provide(r.entry)
	r.uid = r.createAda("mine", nil)
	return r
}

func (r launchCase) ada() string { return r.launch(fields{"agent": "ada"}) }

// TestEveryPath is the one suite that all ways of running a program must pass.
func TestEveryPath(t *testing.T) {
	t.Parallel()
	for _, w := range []launchPath{{"persistent", ""}, {"subprocess", ""}, {"acp", ""}, {"app_server", ""}, {"container", "bubblewrap"}, {"container", "podman"}} {
		for name, test := range map[string]func(launchCase){
			"identity": launchCase.isSeenAsItself, "bundle": launchCase.getsItsBundle, "counts": launchCase.isCounted, "bounds": launchCase.hasBoundedOutput,
			"stop": launchCase.endsWhole, "killed owner": launchCase.endsWithItsOwner, "failure": launchCase.explainsFailure,
		} {
			t.Run(strings.TrimSuffix(w.path+"-"+w.engine, "-")+"/"+name, func(t *testing.T) { test(newLaunchCase(t, w)) })
		}
	}
}

func (r launchCase) isSeenAsItself() {
	id := r.ada()
	r.mentions(r.turn(id, "call status {}"), "ada")
	r.mentions(r.turn(id, `call trace {"symbol":"Callee","relation":"callers"}`), "a.go:5")
	r.lacks(r.turn(id, `call agent_list {}`), r.uid)
	env := r.turn(id, "sh env")
	r.mentions(env, "ROOST_AGENT_UID="+r.uid)
	r.lacks(env, "stranger")

	token := r.token(id)
	second := r.ada()
	other := r.token(second)
	if len(token) != 64 || token == other || !r.accepts(token) {
		r.Fatalf("the tokens of two launches are %q and %q", token, other)
	}
	commandLines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range commandLines {
		line, _ := os.ReadFile(file)
		r.lacks(string(line), token)
	}
	if files, _ := r.command("/", "grep", "-rlsF", "--devices=skip", token, r.home, r.temp).Output(); len(files) > 0 {
		r.Errorf("the token is in %s", files)
	}
	if r.stopRun(id).State != protocol.Stopped || r.accepts(token) || !r.accepts(other) {
		r.Error("stopping a run should revoke its token, and no other")
	}
	r.refuses("agent_prompt", jsonOf(fields{"run_id": id, "text": "more"}), protocol.Conflict, "has ended")
}

func (r launchCase) getsItsBundle() {
	r.put(filepath.Join(r.home, "style.md"), "Use tabs.")
	r.put(filepath.Join(r.home, "release", "SKILL.md"), "---\ndescription: Cuts a release.\n---\nTag it.")
	r.tool("bundle_set", fields{"agent": "ada", "model": "small", "instructions": "Be brief.", "context_files": []string{"~/style.md"}, "skills": []string{"~/release"}}, new(any))
	id := r.ada()
	r.mentions(r.turn(id, "--say $(this) 'back'"), "Be brief.", "Use tabs.", "Cuts a release.", "--say $(this) 'back'")
	r.mentions(r.turn(id, `sh echo $ROOST_RUN_MODEL; cat $(grep -o '/.*SKILL.md' $ROOST_RUN_INSTRUCTIONS)`), "small", "Tag it.")
	if changes := r.run(r.repo, "git", "status", "--porcelain", "--ignored"); changes != "" {
		r.Errorf("the launch wrote into the repository:\n%s", changes)
	}
	if r.perTurn() {
		return // such a program has no way to ask
	}
	r.lacks(r.turn(id, "again"), "Be brief.")
	r.mentions(r.turn(id, "ask"), "denied: ", "make", "allowed=false")
	r.tool("bundle_set", fields{"agent": "ada", "permissions": []string{"shell"}}, new(any))
	// Codex asks only to leave its sandbox, which no bundle grants.
	r.mentions(r.turn(r.ada(), "ask"), "allowed="+jsonOf(r.path != "app_server"))
}

func (r launchCase) isCounted() {
	twoTurns := func(arguments fields) string {
		id := r.launch(arguments)
		r.turn(id, "one")
		r.turn(id, "two")
		return id
	}
	processes := int64(1)
	if r.perTurn() {
		processes = 2
	}
	want := map[string]int64{}
	twoTurns(fields{"agent": "ada"})
	r.expectCounts(want)

	alone := twoTurns(fields{"provider": "mine"})
	want["spawn.no_row."+r.path], want["live.unidentified"] = processes, 1
	r.expectCounts(want)

	maps.Copy(r.entry["env"].(fields), fields{"ROOST_AGENT_TOKEN": " ", "ROOST_AGENT_UID": ""})
	r.provide(r.entry)
	stripped := twoTurns(fields{"agent": "ada"})
	want["spawn.no_token."+r.path], want["live.tokenless_or_unknown"] = processes, 1
	r.expectCounts(want)

	r.stopRun(alone)
	r.stopRun(stripped)
	delete(want, "live.unidentified")
	delete(want, "live.tokenless_or_unknown")
	r.expectCounts(want)
}

func (r launchCase) hasBoundedOutput() {
	id := r.ada()
	if all := r.turn(id, "flood"); len(all) > 1200<<10 || !strings.HasSuffix(all, "the end\n") {
		r.Errorf("%d bytes are kept, ending in %q", len(all), all[max(0, len(all)-100):])
	}
	newest := r.call("agent_output", jsonOf(fields{"run_id": id})).Text
	if r.mentions(newest, "the end"); len(newest) > 8000 {
		r.Errorf("the default result has %d bytes", len(newest))
	}
}

func (r launchCase) endsWhole() {
	id := r.ada()
	gone := r.hang(id)
	r.stopRun(id)
	r.eventually("the child is gone", gone)
	r.expectNoFolders()
}

func (r launchCase) endsWithItsOwner() {
	gone := r.hang(r.ada())
	must(r, r.ownerCmd.Process.Signal(syscall.SIGKILL))
	r.eventually("the child is gone", gone)
	if r.engine == "podman" {
		awaitNoContainers(r.machine)
	}
}

func (r launchCase) explainsFailure() {
	id := r.ada()
	token := r.token(id)
	r.runTool("agent_prompt", fields{"run_id": id, "text": "crash"})
	waiting := jsonOf(fields{"run_id": id, "wait_s": 20})
	r.refuses("agent_output", waiting, protocol.RunFailed, "exit status 3", "token=[token] last words")
	r.lacks(r.call("agent_output", waiting).Text, "first words")
	if run := r.runTool("agent_output", fields{"run_id": id, "limit": 10}); run.State != protocol.Failed || len(run.Events) < 2 || r.accepts(token) {
		r.Errorf("a crash should keep the events and revoke the token: %+v", run)
	}

	if r.engine == "podman" {
		return // which does start, and then fails as above
	}
	r.entry["command"] = []string{"no-such-program"}
	r.provide(r.entry)
	r.refuses("agent_launch", `{"provider":"mine","prompt":"hello"}`, protocol.LaunchFailed, "no-such-program", "not found")
	r.expectCounts(map[string]int64{})
	r.expectNoFolders()
}
