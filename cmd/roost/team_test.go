package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/roost/roost/cmd/roost-bench/cluster"
	"github.com/roost/roost/cmd/roost-bench/cluster/clustertest"
	"github.com/roost/roost/protocol"
)

// A member is a machine of a team, with a clone of the team's project.
type member struct {
	*machine
	clone string
}

// join makes a member with a home folder of its own, for a user.
func (m *machine) join(name, user, url, origin string) member {
	other := m.carrying("ROOST_STORE="+url, "USER="+user)
	other.home = m.dir(name + "/home")
	m.Cleanup(func() { stopOwners(filepath.Join(other.home, ".roost")) })
	clone := filepath.Join(m.root, name, "app")
	m.run(m.root, "git", "clone", origin, clone)
	m.run(clone, "git", "remote", "set-url", "origin", "git@example.org:shop/app.git")
	return member{other, clone}
}

func (m member) roost(args ...string) string {
	m.Helper()
	return m.run(m.clone, m.program, args...)
}

// awaits runs a subcommand until its output has a part, and returns that output.
func (m member) awaits(part string, args ...string) (out string) {
	m.Helper()
	defer func() {
		if m.Failed() {
			m.Log(out)
		}
	}()
	m.eventually(fmt.Sprint(args, " says ", part), func() bool {
		out = m.roost(args...)
		return strings.Contains(out, part)
	})
	return out
}

func (m *machine) omits(text, part string) {
	m.Helper()
	if strings.Contains(text, part) {
		m.Errorf("%.500q has %q", text, part)
	}
}

func TestATeamSharesWhatIsItsOwnAndNoMore(t *testing.T) {
	m := newMachine(t)
	db, origin := clustertest.New(t), m.repo("origin")
	url := db.URL("postgres")
	laptop, desktop, bobs := m.join("laptop", "ada", url, origin), m.join("desktop", "ada", url, origin), m.join("bobs", "bob", url, origin)

	laptop.roost("remember", "Callee is hot.", "--about", "Callee")
	laptop.roost("remember", "I like tabs.", "--scope", "user")
	m.mentions(desktop.roost("recall"), "Callee is hot.", "project fresh", "I like tabs.")
	m.omits(bobs.awaits("Callee is hot.", "recall"), "tabs")
	bobs.awaits("Callee is hot.", "view", "Callee")

	// A project that moves keeps its notes, also for one who never knew its old address.
	newcomer := m.join("newcomer", "eve", url, origin)
	for _, moved := range []member{desktop, newcomer} {
		if moved == desktop {
			moved.roost("remember", "Before the move.")
		}
		m.run(moved.clone, "git", "remote", "set-url", "origin", "https://example.org/store/app")
		moved.awaits("Callee is hot.", "recall")
	}

	// One path on two machines is two folders, and an agent's memory follows it to both.
	provider := jsonOf(fields{"mine": fields{"path": "subprocess", "command": []string{"true"}, "interactive": []string{"sh", "-c"}, "memory_dir": m.dir("memory")}})
	for _, each := range []member{laptop, bobs} {
		m.put(filepath.Join(each.home, ".roost/providers.json"), provider)
	}
	laptop.roost("agent", "create", "one", "mine")
	bobs.roost("agent", "create", "two", "mine")
	bobs.roost("bundle", "set", "one", "--instructions", "Be brief.")
	m.mentions(laptop.roost("bundle", "get", "one"), "Be brief.")
	m.omits(laptop.roost("run", "one", "--", "true")+bobs.roost("run", "two", "--", "true"), "not synced")
	m.omits(bobs.roost("memory", "folders", "one"), m.root)
	m.mentions(laptop.roost("memory", "folders", "one"), m.root)

	// A token proves nothing on another machine.
	elsewhere := fmt.Sprintf("env -u ROOST_RUNTIME_DIR -u ROOST_REGISTRY_DIR ROOST_HOME=%s/.roost roost status --workspace %s", bobs.home, bobs.clone)
	m.mentions(laptop.roost("run", "one", "--", "roost status; "+elsewhere+"; true"), "agent: one", "forbidden: the agent token is wrong")
}

func TestMachinesSeeEachOthersChangesUntilTheyVanish(t *testing.T) {
	m := newMachine(t)
	db, origin := clustertest.New(t), m.repo("origin")
	ada, bob := m.join("a", "ada", db.URL("postgres"), origin), m.join("b", "bob", db.URL("postgres"), origin)
	m.run(ada.clone, "git", "switch", "-c", "rename")
	m.put(ada.clone+"/a.go", "package a\n\nfunc Callee(confidential int) {}\n\nfunc Caller() { Callee(1) }\n")
	m.put(bob.clone+"/b.go", "package a\n\nfunc Another() { Callee() }\n")
	ada.roost("status")
	bob.awaits("changes the signature of a.go#Callee, and your b.go#Another has a new use of it", "status")
	m.mentions(bob.roost("peers"), "rename@", ":"+ada.clone, "changing a.go#Callee", "unjudged: its source is not on this machine")
	ada.awaits("b.go#Another newly uses it there", "peers")
	refusal, _ := bob.command(bob.clone, bob.program, "check", "--with", "rename").CombinedOutput()
	m.mentions(string(refusal), "roost shares no source, so a merge with it cannot be judged")

	bob.roost("send", "rename", "Wait for me.")
	heard := ada.awaits("Wait for me.", "search", "Callee")
	_, sender, _ := strings.Cut(heard, "in worktree ")
	ada.roost("send", strings.Fields(sender)[0], "I will.")
	bob.awaits("I will.", "search", "Callee")
	m.omits(ada.roost("status")+bob.roost("status"), "message from")

	var leaks int
	must(t, db.Exec(t.Context(), "postgres", "SELECT count(*) FROM roost.records WHERE position('confidential' IN value) > 0", &leaks))
	if leaks > 0 {
		t.Error("the database has source")
	}

	// The leases are brought to their last second, by the database's clock.
	must(t, syscall.Kill(int(ada.owners()[0].PID), syscall.SIGKILL))
	must(t, db.Exec(t.Context(), "postgres", `SELECT roost.write(z.name, ARRAY[key],
		ARRAY[convert_to(jsonb_set(convert_from(value, 'UTF8')::jsonb, '{expires}', to_jsonb(now() + '1s'))::text, 'UTF8')])
		FROM roost.records JOIN roost.zones z ON z.id = zone WHERE key LIKE 'lease/%' AND value IS NOT NULL`))
	m.eventually("the machine drops out", func() bool { return !strings.Contains(bob.roost("peers"), "rename") })
}

func TestMachinesOnOneBranchOverlapOnlyInWhatTheyDoNotShare(t *testing.T) {
	m := newMachine(t)
	db, origin := clustertest.New(t), m.repo("origin")
	ada, bob := m.join("a", "ada", db.URL("postgres"), origin), m.join("b", "bob", db.URL("postgres"), origin)
	write := func(of member, callee, caller string) {
		m.put(of.clone+"/a.go", fmt.Sprintf("package a\n\nfunc Callee() { %s }\n\nfunc Caller() { %s }\n", callee, caller))
	}
	m.run(ada.clone, "git", "switch", "-c", "feature")
	write(ada, "println(1)", "println(1)")
	m.run(ada.clone, "git", "commit", "-am", "shared")
	m.run(bob.clone, "git", "fetch", ada.clone, "feature:feature")
	m.run(bob.clone, "git", "switch", "feature")
	write(ada, "println(2)", "println(2)")
	write(bob, "println(1)", "println(3)")
	bob.roost("status")
	for _, each := range []member{ada, bob} {
		m.omits(each.awaits("both change a.go#Caller", "peers"), "both change a.go#Callee")
	}
}

func TestADatabaseThatHangsStopsNoCodeTool(t *testing.T) {
	m := newMachine(t)
	db := clustertest.New(t)
	link := clustertest.NewLink(t, db)
	ada := m.join("a", "ada", strings.Replace(db.URL("postgres"), db.Address, link.Address, 1), m.repo("origin"))
	m.put(filepath.Join(ada.home, ".roost/providers.json"), jsonOf(fields{"mine": fields{"path": "subprocess", "command": []string{"true"}, "interactive": []string{"sh", "-c"}}}))
	ada.roost("agent", "create", "one", "mine")
	run := ada.start(ada.clone, "run", "one", "--", "echo $ROOST_AGENT_TOKEN; cat")
	agent := member{ada.carrying(append(ada.variables, "ROOST_AGENT_TOKEN="+strings.TrimSpace(run.line()))...), ada.clone}
	ada.roost("remember", "Callee is hot.", "--about", "Callee")
	ada.roost("recall")

	resume := link.Hang()
	defer resume()
	client := ada.start(ada.clone)
	client.send("tools/call", `{"name":"remember","arguments":{"text":"Lost."}}`)
	for tool, arguments := range map[string]string{"view": `{"target":"Callee"}`, "orient": `{"task":"Callee"}`, "impact": `{"symbol":"Callee"}`, "search": `{"query":"Callee"}`} {
		m.mentions(client.call(tool, arguments).Text, "Callee") // each overtakes the write
	}
	m.mentions(client.outcome().Text, "store-unavailable", "no answer in time")
	m.mentions(ada.roost("recall"), "may be behind", "Callee is hot.")
	m.mentions(agent.roost("view", "Callee"), "may be behind", "Callee is hot.")
	m.mentions(ada.roost("peers"), "out of reach")

	// An owner that has never reached the database serves an agent all the same.
	ada.roost("restart")
	m.mentions(agent.roost("view", "Callee"), "func Callee", "may be behind")
	m.mentions(ada.roost("recall", "--json"), `"behind":true`)
	ada.awaits("problem: the store", "status")

	resume()
	m.eventually("it recovers", func() bool { return !strings.Contains(ada.roost("recall"), "behind") })
	m.omits(ada.awaits("Callee is hot.", "recall"), "Lost.")
	link.LoseReplyTo("Said once.")
	ada.roost("send", "one", "Said once.")
	if heard := agent.awaits("Said once.", "status") + agent.roost("status"); strings.Count(heard, "Said once.") != 1 || !link.Lost() {
		t.Errorf("the agent heard %s", heard)
	}
	must(t, run.in.Close())
}

func TestThePasswordIsShownNowhere(t *testing.T) {
	m := newMachine(t)
	db, origin := clustertest.New(t), m.repo("origin")
	bare := "postgres://roost@" + db.Address + "/postgres"
	for i, variables := range [][]string{
		{"ROOST_STORE=" + db.URL("postgres")},
		{"ROOST_STORE=" + bare + "?pass%77ord=" + cluster.Password},
		{"ROOST_STORE=" + bare, "PGPASSWORD=" + cluster.Password},
	} {
		name := fmt.Sprint("m", i)
		ada := m.join(name, "ada", "", origin)
		ada.variables = variables
		m.put(filepath.Join(ada.home, ".roost/providers.json"), jsonOf(fields{"mine": fields{
			"path": "subprocess", "command": []string{"sh", "-c", "env > env.tmp; mv env.tmp headless"}, "interactive": []string{"env"},
		}}))
		shown := ada.roost("agent", "create", name, "mine") + ada.roost("run", name) + ada.roost("agent", "launch", name, "--prompt", "go")
		m.eventually("the run has written its environment", func() bool { _, err := os.Stat(ada.clone + "/headless"); return err == nil })
		shown += ada.roost("status", "--json") + ada.roost("instances", "--json") + ada.roost("metrics") + m.run(m.root, "ps", "-o", "args=", "-p", fmt.Sprint(ada.owners()[0].PID))
		shown += ada.shellRefuses(ada.clone, protocol.StoreUnavailable, "recall", "--store", db.URL("other"))
		shown += ada.shellRefuses(ada.clone, protocol.StoreUnavailable, "recall", "--store", "embedded")
		shown += ada.shellRefuses(ada.clone, protocol.StoreUnavailable, "store", "copy", "--all", "embedded", db.URL("absent"))
		m.mentions(shown, "ROOST_STORE="+bare, "--auto-started", "roost restart --store postgres://roost@", `database "absent" does not exist`)
		m.omits(shown, cluster.Password)
		must(t, filepath.WalkDir(filepath.Join(m.root, name), func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Type().IsRegular() {
				content, _ := os.ReadFile(path)
				m.omits(path+string(content), cluster.Password)
			}
			return nil
		}))
	}
}

func TestAnOwnersSuccessorStaysWithTheTeam(t *testing.T) {
	m := newMachine(t)
	ada := m.join("a", "ada", clustertest.New(t).URL("postgres"), m.repo("origin"))
	ada.roost("remember", "Shared.")
	keyless := ada.carrying().start(ada.clone, "--json")
	must(t, syscall.Kill(int(keyless.owner()), syscall.SIGKILL))
	keyless.refuses("remember", `{"text":"Not for the embedded store."}`, protocol.StoreUnavailable, "password is wrong or missing")
	m.mentions(ada.roost("recall"), "Shared.")
	m.eventually("the client follows", func() bool { return strings.Contains(keyless.call("recall", "{}").Text, "Shared.") })
}

func TestAChannelStaysWithItsTeamUntilItIsToldToLeave(t *testing.T) {
	m := newMachine(t)
	db := clustertest.New(t)
	ada := m.join("a", "ada", db.URL("postgres"), m.repo("origin"))
	untold := member{ada.carrying("USER=ada"), ada.clone}
	ada.roost("remember", "Shared.")
	m.mentions(untold.shellRefuses(ada.clone, protocol.Conflict, "restart"), "its successor would lack")
	untold.roost("remember", "The owner is still there.")

	ada.roost("stop")
	m.mentions(untold.shellRefuses(ada.clone, protocol.StoreUnavailable, "remember", "Not for the embedded store."), "password is wrong or missing")
	m.mentions(member{ada.carrying("USER=ada", "PGPASSWORD="+cluster.Password), ada.clone}.roost("recall"), "Shared.")
	m.mentions(untold.roost("recall"), "Shared.")

	m.put(filepath.Join(ada.home, ".pgpass"), "*:*:*:roost:"+cluster.Password+"\n")
	untold.roost("restart", "--store", "off")
	untold.roost("restart")
	m.mentions(untold.roost("recall"), "Shared.")
	untold.roost("stop")
	m.mentions(untold.roost("doctor"), db.Address+"/postgres?sslmode=disable answers")
	untold.roost("store", "copy", "team", "saved.db")

	m.put(ada.channel().TeamFile(), "postgres://roost:"+cluster.Password+"/postgres")
	refusal := untold.shellRefuses(ada.clone, protocol.NoOwner, "recall")
	m.mentions(refusal, ada.channel().TeamFile())
	m.omits(refusal, cluster.Password)
	untold.roost("restart", "--store", "embedded")
	untold.roost("restart")
	m.mentions(untold.roost("recall"), "no notes")
}

func TestManyNotesTakeFewRoundTrips(t *testing.T) {
	const notes = 300
	m := newMachine(t)
	db := clustertest.New(t)
	link := clustertest.NewLink(t, db)
	ada := m.join("a", "ada", strings.Replace(db.URL("postgres"), db.Address, link.Address, 1), m.repo("origin"))
	in, out := m.dir("in"), m.dir("out")
	for n := range notes {
		m.put(filepath.Join(in, fmt.Sprint(n, ".md")), fmt.Sprint("Note ", n))
	}
	ada.roost("import", in)
	for _, args := range [][]string{{"export", out}, {"import", out}} {
		before := link.Requests.Load()
		m.mentions(ada.roost(args...), fmt.Sprint(notes))
		if trips := link.Requests.Load() - before; trips > notes/2 {
			t.Errorf("%s took %d round trips", args[0], trips)
		}
	}
}
