package main

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/roost/roost/protocol"
)

// roost runs a subcommand in the repository.
func (l *launchClient) roost(args ...string) string {
	l.Helper()
	return l.run(l.repo, l.program, args...)
}

func (l *launchClient) listed(id string) protocol.ListedRun {
	l.Helper()
	var all protocol.Runs
	l.tool("agent_runs", fields{}, &all)
	i := slices.IndexFunc(all.Runs, func(r protocol.ListedRun) bool { return r.ID == id })
	if i < 0 {
		l.Fatalf("%s is not among %+v", id, all)
	}
	return all.Runs[i]
}

func TestALeadSeesWhatEachRunHasDone(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.run(r.repo, "sh", "-ec", "git branch release; touch later; git add later; git commit -m later")
	run := r.runTool("agent_launch", fields{"agent": "ada", "base": "release", "branch": "fix/one", "prompt": "Fix\nit."})
	r.turn(run.ID, "sh test -e later || echo 1 >one; git add one; "+committing+"commit -qm 'Add one'; mkdir new; touch 'new/é b'; echo Done.")
	// What it takes from its base is not its work.
	r.run(r.repo, "sh", "-ec", "git branch -f release HEAD")
	r.turn(run.ID, "sh "+committing+"merge -q --no-edit release >/dev/null; ls later")
	r.mentions(r.roost("agent", "runs"), ", on fix/one\n  task: Fix it.\n  said: later\n  commits: ", " Add one\n  changed: new/é b, one (1 uncommitted)\n")

	shared := r.ada()
	r.turn(shared, "sh touch loose")
	if work := r.listed(shared).Work; work.CommitsTotal != 0 || !slices.Equal(work.Changed, []string{"loose"}) {
		t.Errorf("got %+v", work)
	}
	r.refuses("agent_launch", `{"agent":"ada","branch":"fix/one"}`, protocol.BadArgument, "fix/one exists")
	for _, name := range []string{"a..b", "-D", "HEAD", "@{-1}"} {
		r.refuses("agent_launch", jsonOf(fields{"agent": "ada", "branch": name}), protocol.BadArgument, "allows no branch")
	}
	for _, name := range []string{"absent", "--all", "^release"} {
		r.refuses("agent_launch", jsonOf(fields{"agent": "ada", "base": name}), protocol.BadArgument, "names no commit")
	}
	if files, _ := filepath.Glob(r.home + "/.roost/channels/default/runs/*.json"); len(files) != 2 {
		t.Errorf("a refused launch is on record: %v", files)
	}
}

func TestARunIsNamedByItsAgentOrAPrefix(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.refuses("agent_output", `{"run_id":"ada"}`, protocol.NotFound, "has no run")
	first := r.launch(fields{"agent": "ada", "prompt": "The first task."})
	r.roost("agent", "rename", "ada", "grace")
	r.roost("agent", "create", "ada", "--provider", "mine")
	r.refuses("agent_stop", `{"run_id":"ada"}`, protocol.NotFound)
	for _, name := range []string{"grace", "Grace", r.uid, first[:9], first[4:9], "grace/" + first[:9]} {
		if run := r.runTool("agent_output", fields{"run_id": name}); run.ID != first || run.Agent != "grace" {
			t.Errorf("%s gave %+v", name, run)
		}
	}
	second := r.launch(fields{"agent": "grace"})
	r.refuses("agent_stop", `{"run_id":"grace"}`, protocol.Ambiguous, first, second, "The first task.")
	r.stopRun(first)
	r.refuses("agent_stop", `{"run_id":"run_"}`, protocol.Ambiguous)
	if run := r.stopRun("grace"); run.ID != second {
		t.Errorf("got %+v", run)
	}
}

func TestAnAgentsNameMeansItsRunInThisRepository(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	other := filepath.Join(r.home, "other")
	r.git("clone", "-q", ".", other)
	r.run(other, r.program, "agent", "launch", "ada")
	here := r.launch(fields{"agent": "ada"})
	r.mentions(r.roost("agent", "stop", "ada"), here+" stopped")
	r.mentions(r.roost("agent", "stop", "ada"), here+" stopped")
	r.mentions(r.run(other, r.program, "agent", "output", "ada"), " idle")
}

func TestAWaitEndsWithAnyRunOrTimesOut(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	slow := r.launch(fields{"agent": "ada", "prompt": "sh sleep 300"})
	quick := r.launch(fields{"agent": "ada", "prompt": "sh until test -e go; do sleep 0.01; done; head -c 9000 /dev/zero | tr '\\0' x"})
	r.runTool("agent_prompt", fields{"run_id": slow, "text": "And then this."})
	if run := r.runTool("agent_output", fields{"run_ids": []string{slow, quick}, "wait_s": 1}); !run.TimedOut || run.ID != slow {
		t.Errorf("got %+v", run)
	}
	r.put(filepath.Join(r.repo, "go"), "")
	out := r.roost("agent", "output", slow, quick, "--wait-s", "20")
	r.mentions(out, quick+" idle", strings.Repeat("x", 9000), "ada "+slow+" is running")
	r.lacks(out, "timed out")
	r.mentions(r.roost("agent", "stop", slow), "end: the turn was cut short", "is dropped: And then this.")
}

func TestATurnThatFailsDoesNotEndARunForGood(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	run := r.runTool("agent_launch", fields{"agent": "ada", "branch": "task"})
	crash := func() {
		r.runTool("agent_prompt", fields{"run_id": "ada", "text": "crash"})
		r.refuses("agent_output", `{"run_id":"ada","wait_s":20}`, protocol.RunFailed, "exit status 3", "agent_prompt")
	}
	crash() // which removes the worktree, since it is empty
	r.mentions(r.turn(run.ID, "sh touch work; git branch --show-current; pwd"), "output: task\n", run.Workspace)
	crash()
	r.mentions(r.turn(run.ID, "sh ls; $ROOST_BIN status"), "work", "agent: ada")
	crash()
	r.stopRun(run.ID)
	r.refuses("agent_prompt", `{"run_id":"ada","text":"more"}`, protocol.RunFailed)
}

func TestRunsOutlastAKilledOwner(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"}, "OF_THE_LEAD=kept")
	ended, id := r.launch(fields{"provider": "mine", "prompt": "Said long ago."}), r.ada()
	r.runTool("agent_output", fields{"run_id": ended, "wait_s": 20})
	r.stopRun(ended)
	token := r.token(id)
	r.provide(launchPath{path: "persistent"}.entry(r.machine))
	forgetful := r.launch(fields{"provider": "mine"})
	r.turn(forgetful, "It announces no session.")
	gone := r.hang(id)
	r.runTool("agent_prompt", fields{"run_id": id, "text": "Never begun."})
	must(t, r.ownerCmd.Process.Signal(syscall.SIGKILL))
	r.eventually("the child is gone", gone)

	r.mentions(r.roost("agent", "output", ended), "stopped", "output: Said long ago.")
	r.mentions(r.roost("agent", "output", id), "prompt: hang\n", "ended with its owner", "cut short", "is dropped: Never begun.", "agent_prompt resumes it")
	r.refuses("agent_prompt", jsonOf(fields{"run_id": forgetful, "text": "more"}), protocol.Conflict, "has ended")
	r.refuses("agent_prompt", jsonOf(fields{"run_id": ended, "text": "more"}), protocol.Conflict, "has ended")

	// An attempt that fails can be repeated.
	r.provide(fields{"path": "subprocess", "command": []string{"no-such-program"}})
	r.refuses("agent_prompt", jsonOf(fields{"run_id": id, "text": "more"}), protocol.LaunchFailed)
	r.provide(r.entry)
	r.mentions(r.turn(id, "sh echo $OF_THE_LEAD $ROOST_RUN_ID"), "kept "+id)
	if r.accepts(token) || !r.accepts(r.token(id)) || !strings.HasPrefix(r.listed(id).Task, "sh echo $ROOST_AGENT_TOKEN") {
		t.Errorf("a resumed run should have its task, and only a new token: %+v", r.listed(id))
	}
}

func TestAResumedInstanceHasItsRoleAsItIsNow(t *testing.T) {
	m := newMachine(t)
	m.definePuppet(nil, "status", "search")
	m.configure("orgs/acme", fields{"orgVersion": 1, "roles": fields{"own": fields{"definition": "puppet"}}})
	l := newLaunchClient(m)
	const search = `call search {"query": "Callee"}`
	id := l.launch(fields{"org": "acme", "instance": "own"})
	l.mentions(l.turn(id, search), "a.go")
	m.definePuppet(nil, "status")
	l.roost("restart")
	l.mentions(l.turn("own@acme", search), "the run is resumed", "not among the tools")
	l.mentions(l.turn(id, "call status {}"), "agent: own@acme")
}
