package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"github.com/roost/roost/protocol"
)

func TestAWorktreeOutlastsItsGuest(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	host := r.runTool("agent_launch", fields{"agent": "ada", "worktree": true})
	guest := r.launch(fields{"agent": "ada", "workspace": host.Workspace})
	r.mentions(jsonOf(r.stopRun(host.ID).Events), "are kept", guest)
	r.mentions(r.turn(guest, "sh ls"), "a.go")
	r.stopRun(guest)
	r.stopRun(host.ID)
	r.lacks(r.run(r.repo, "git", "worktree", "list"), host.Workspace)
}

func TestACrashNamesTheWorkThatIsKept(t *testing.T) {
	l := newLaunchClient(newMachine(t))
	l.provide(fields{"path": "subprocess", "command": []string{"sh"}})
	run := l.runTool("agent_launch", fields{"provider": "mine", "worktree": true})
	l.runTool("agent_prompt", fields{"run_id": run.ID, "text": "touch work; exit 4"})
	l.refuses("agent_output", jsonOf(fields{"run_id": run.ID, "wait_s": 20}), protocol.RunFailed, "exit status 4", run.Workspace)
}

func TestATokenIsRevokedOnceTheStoreIsFree(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	r.provide(fields{"path": "subprocess", "command": []string{"sh"}})
	id, saved := r.ada(), filepath.Join(r.home, "token")
	r.turn(id, "printf %s $ROOST_AGENT_TOKEN >"+saved)
	token, err := os.ReadFile(saved)
	must(t, err)
	if !r.accepts(string(token)) {
		t.Fatal("the token is no good to begin with")
	}

	busy := flock.New(filepath.Join(r.home, ".roost", "store.db"))
	must(t, busy.Lock())
	r.runTool("agent_prompt", fields{"run_id": id, "text": "exit 3"})
	r.refuses("agent_output", jsonOf(fields{"run_id": id, "wait_s": 20}), protocol.RunFailed)
	must(t, busy.Unlock())
	r.eventually("the token is refused", func() bool { return !r.accepts(string(token)) })
}

func TestAnAgentCannotEndTheOwner(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "subprocess"})
	id, owner := r.ada(), r.owner()
	for _, command := range []string{"stop", "restart"} {
		r.mentions(r.turn(id, "sh "+r.program+" "+command+" 2>&1; true"), "forbidden")
	}
	if r.owner() != owner {
		t.Error("the owner was replaced")
	}
}

func TestAContainerCommitsAsTheUser(t *testing.T) {
	r := newLaunchCase(t, launchPath{path: "container", engine: "bubblewrap"})
	r.run(r.repo, "git", "config", "--global", "user.name", "The User")
	r.run(r.repo, "git", "config", "--global", "user.email", "user@example.invalid")
	run := r.runTool("agent_launch", fields{"agent": "ada", "worktree": true})
	r.turn(run.ID, "sh git commit --allow-empty -m inside")
	r.mentions(r.run(r.repo, "git", "log", "-1", "--format=%an: %s", run.Branch), "The User: inside")
}
