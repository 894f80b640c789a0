package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/roost/roost/cmd/roost-bench/cluster/clustertest"
	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
)

func TestAStoreIsCopiedToATeamAndBack(t *testing.T) {
	const edited = "nh2kwwzks2ov"
	m := newMachine(t)
	db, origin := clustertest.New(t), m.repo("origin")
	link := clustertest.NewLink(t, db)
	url := strings.Replace(db.URL("postgres"), db.Address, link.Address, 1)
	old, fresh := m.join("old", "ada", "embedded", origin), m.join("fresh", "ada", "embedded", origin)
	kept, err := os.ReadFile("../../testdata/store/format-1.db")
	must(t, err)
	m.put(filepath.Join(old.home, ".roost/store.db"), string(kept))
	_, token := old.createAgent("holder", old.clone)
	everything := func(of member) string {
		return of.roost("recall") + of.roost("memory", "history", edited) + of.roost("agent", "list") + of.roost("bundle", "get", "ada")
	}
	want := everything(old)
	old.roost("send", "holder", "Still waiting.")

	link.LoseReplyTo("For all projects.")
	old.shellRefuses(old.clone, protocol.StoreUnavailable, "store", "copy", "--all", "embedded", url)
	m.omits(old.roost("store", "copy", "--all", "embedded", url), " 0 added")
	m.mentions(old.roost("store", "copy", "--all", "embedded", url), " 0 added")
	fresh.roost("store", "copy", url, "embedded")
	inTeam := m.join("team", "ada", url, origin)
	for _, each := range []member{inTeam, fresh} {
		if got := everything(each); got != want {
			t.Errorf("the copy has\n%s\nwant\n%s", got, want)
		}
	}
	fresh.as(token).shellRefuses(fresh.clone, protocol.Forbidden, "status")
	old.as(token).shellRefuses(old.clone, protocol.Forbidden, "store", "copy", "--all", "embedded", url)

	inTeam.roost("remember", "The team's edit.", "--id", edited, "--version", "2")
	old.roost("agent", "create", "late", "codex")
	m.mentions(old.shellRefuses(old.clone, protocol.Conflict, "store", "copy", "--all", "embedded", url), edited)
	m.omits(inTeam.roost("agent", "list"), "late")
	m.mentions(old.roost("store", "copy", "--all", "embedded", url, "--differing", "keep"), "kept as the target has it: notes:project:")
	m.mentions(everything(inTeam), "The team's edit.", "late")
	m.mentions(fresh.roost("store", "copy", url, "embedded", "--differing", "overwrite"), "overwritten: ")
	m.mentions(everything(fresh), "The team's edit.", "First about")

	// What was waiting for an agent on this host reaches it in the team.
	old.variables = inTeam.variables
	old.roost("restart")
	member{old.as(token), old.clone}.awaits("Still waiting.", "status")

	// Of two agents with one name, the one that loses it is given another.
	namesake := m.join("namesake", "bob", "embedded", origin)
	uid, _ := namesake.createAgent("late", namesake.clone)
	m.mentions(namesake.shellRefuses(namesake.clone, protocol.Conflict, "store", "copy", "--all", "embedded", url), "agents name/late")
	m.mentions(namesake.roost("store", "copy", "--all", "embedded", url, "--differing", "keep"), uid+" is now late-"+uid[:8])
	inTeam.awaits("late-"+uid[:8], "agent", "list")
	inTeam.roost("agent", "rename", uid, "other")
	m.mentions(inTeam.roost("agent", "list"), "late", "other")

	// A copy does not quietly bring back what was purged.
	inTeam.roost("memory", "purge", edited)
	m.mentions(fresh.shellRefuses(fresh.clone, protocol.Conflict, "store", "copy", "--all", "embedded", url), edited)
}

func TestACopyFromATeamBringsItsMessagesAndItsPurges(t *testing.T) {
	m := newMachine(t)
	db, origin := clustertest.New(t), m.repo("origin")
	ada, bob := m.join("a", "ada", db.URL("postgres"), origin), m.join("b", "bob", db.URL("postgres"), origin)
	for branch, each := range map[string]member{"hers": ada, "his": bob} {
		m.run(each.clone, "git", "switch", "-c", branch)
		m.put(each.clone+"/b.go", "package a\n\nfunc Another() {}\n")
		each.roost("status")
	}
	only := strings.Fields(ada.roost("remember", "A secret."))[1]
	ada.roost("store", "copy", "team", "embedded")
	ada.roost("memory", "purge", only)
	bob.awaits("hers@", "peers")
	bob.roost("send", "hers", "For Ada.")
	ada.roost("stop")
	// One path on two machines is two worktrees.
	must(t, db.Exec(t.Context(), "postgres", `SELECT roost.write(z.name, '{msg_other}',
		ARRAY[convert_to((convert_from(value, 'UTF8')::jsonb || '{"id":"msg_other","machine":"other","text":"For another."}')::text, 'UTF8')])
		FROM roost.records JOIN roost.zones z ON z.id = zone WHERE key LIKE 'msg%' AND z.name LIKE 'team-messages:%'`))

	m.mentions(ada.shellRefuses(ada.clone, protocol.Conflict, "store", "copy", "team", "embedded"), only)
	ada.roost("store", "copy", "team", "embedded", "--differing", "overwrite")
	alone := member{ada.carrying("ROOST_STORE=embedded"), ada.clone}
	heard := alone.awaits("For Ada.", "status") + alone.roost("recall")
	m.omits(heard, "For another.")
	m.omits(heard, "A secret.")
}

func TestABackupIsOfOneMoment(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("app")
	m.shellRefuses(repo, protocol.NotFound, "store", "backup", "none.db")
	m.run(repo, m.program, "agent", "create", "first", "codex")
	client, done := m.start(repo, "--json"), make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() {
		for n := 0; ; n++ {
			select {
			case <-done:
				return
			default:
				client.noteCall("agent_create", fmt.Sprintf(`{"name":"a%d","provider":"codex"}`, n), new(any))
			}
		}
	})
	restored := *m
	restored.home = m.dir("restored")
	m.dir("restored/.roost")
	m.eventually("the store is in use", func() bool { return strings.Contains(m.run(repo, m.program, "agent", "list"), "a3 ") })
	m.mentions(m.run(repo, m.program, "store", "backup", restored.storeFile()), "wrote and verified")
	close(done)
	writer.Wait()
	m.shellRefuses(repo, protocol.Conflict, "store", "backup", restored.storeFile())

	all, err := restored.agentStore().List(t.Context())
	if must(t, err); len(all) < 5 {
		t.Fatalf("the backup has %v", all)
	}
	for n := range len(all) - 1 {
		_, err := restored.agentStore().Resolve(t.Context(), fmt.Sprint("a", n))
		must(t, err)
	}
}

func TestOnlyWhatWasChosenLeavesTheMachine(t *testing.T) {
	m := newMachine(t)
	db, origin := clustertest.New(t), m.repo("origin")
	url := db.URL("postgres")
	ada := m.join("a", "ada", "embedded", origin)
	diary := member{ada.machine, m.repo("diary")}
	ada.roost("remember", "Shared.", "--about", "Callee")
	ada.roost("remember", "I like tabs.", "--scope", "user")
	ada.roost("agent", "create", "helper", "codex")
	diary.roost("remember", "Private.", "--about", "Callee")
	diary.roost("remember", "Mine, on private code.", "--about", "Caller", "--scope", "user")
	uploaded := func(text string) (n int) {
		must(t, db.Exec(t.Context(), "postgres", "SELECT count(*) FROM roost.records WHERE position('"+text+"' IN value) > 0", &n))
		return n
	}
	wants := func(present, absent string) {
		t.Helper()
		for _, text := range strings.Fields(present + " " + absent) {
			if n := uploaded(text); (n > 0) != strings.Contains(present, text) {
				t.Errorf("%d records in the database have %q", n, text)
			}
		}
	}

	m.mentions(ada.shellRefuses(ada.clone, protocol.BadArgument, "store", "copy", "embedded", url),
		"example.org/shop/app, in "+ada.clone+"; 1 notes", diary.clone+", which has no remote", "user: ", "the agents helper", "--only")
	ada.shellRefuses(ada.clone, protocol.NotFound, "store", "copy", "embedded", url, "--only", "nothing")
	ada.roost("store", "copy", "embedded", url, "--only", ".", "--only", "user")
	wants("Shared. tabs", "Private. Mine, helper")

	s := ada.onTerminal(ada.clone, m.program, "store", "copy", "embedded", url)
	s.until("leave the machine")
	for range 4 {
		asked := strings.Split(s.until("Copy it? [y/N] "), "\n")
		fmt.Fprintln(s.keyboard, map[bool]string{true: "y"}[strings.HasPrefix(asked[len(asked)-2], "agents:")])
	}
	m.mentions(s.rest(), "copied and verified")
	wants("helper", "Private. Mine,")

	ada.roost("store", "copy", "embedded", url, "--only", diary.clone, "--only", "user")
	wants("Private. Mine,", "")
}

func TestACopyNeverMixesTwoHistoriesOfANote(t *testing.T) {
	m := newMachine(t)
	origin := m.repo("origin")
	ada, bob := m.join("a", "ada", "embedded", origin), m.join("b", "ada", "embedded", origin)
	id := strings.Fields(ada.roost("remember", "First."))[1]
	uid, _ := ada.createAgent("early", ada.clone)
	bob.roost("store", "copy", ada.storeFile(), "embedded")
	for version, text := range []string{"Ada's second.", "Ada's third.", "Ada's fourth."} {
		ada.roost("remember", text, "--id", id, "--version", fmt.Sprint(version+1))
	}
	ada.roost("agent", "rename", uid, "late")
	bob.roost("remember", "Bob's second.", "--id", id, "--version", "1")
	his, agents := bob.roost("memory", "history", id), bob.roost("agent", "list")

	bob.roost("store", "copy", ada.storeFile(), "embedded", "--differing", "keep")
	ada.roost("store", "copy", bob.storeFile(), "embedded", "--differing", "overwrite")
	for _, each := range []member{bob, ada} {
		if got := each.roost("memory", "history", id) + each.roost("agent", "list"); got != his+agents {
			t.Errorf("got\n%s\nwant\n%s", got, his+agents)
		}
		m.omits(each.roost("remember", "Ada's fourth."), id)
	}
}

func TestWhatTheFirstReleaseLetIntoNotesStaysOnTheMachine(t *testing.T) {
	m := newMachine(t)
	db, origin := clustertest.New(t), m.repo("origin")
	url, ada := db.URL("postgres"), m.join("a", "ada", "embedded", origin)
	m.put(ada.clone+"/conf.yaml", "host: committed\n")
	m.run(ada.clone, "sh", "-ec", "git add conf.yaml; "+committing+"commit -m conf")
	ada.roost("remember", "New.", "--about", "Callee")
	ada.roost("stop")
	embedded := bolt.New(ada.storeFile())
	zones, err := embedded.Zones(t.Context(), "notes:project:")
	must(t, err)
	for id, version := range map[string]fields{
		"naaaaaaaaaaa": {"text": "Safe.", "anchors": []fields{{"path": "conf.yaml", "kind": "file", "code": "host: committed\n"}}},
		"nbbbbbbbbbbb": {"text": "Redacted.", "anchors": []fields{{"path": "conf.yaml", "kind": "file", "code": "password: hunter2\n", "clues": []string{"hunter2"}}}},
		"nccccccccccc": {"text": "Withheld: ghp_" + strings.Repeat("a1", 18)},
	} {
		version["version"] = 1
		must(t, embedded.Update(t.Context(), zones, func(tx store.Tx) error { return store.PutJSON(tx, zones[0], id, version) }))
	}
	must(t, embedded.Close())

	m.mentions(ada.roost("store", "copy", "embedded", url, "--all"), "holds a secret: nccccccccccc")
	for text, want := range map[string]int{"New.": 1, "host: committed": 1, "Redacted.": 1, "hunter2": 0, "ghp_": 0} {
		var n int
		must(t, db.Exec(t.Context(), "postgres", "SELECT count(*) FROM roost.records WHERE position('"+text+"' IN value) > 0", &n))
		if n != want {
			t.Errorf("%d records in the database have %q", n, text)
		}
	}
	// The two forms of a note are no conflict, in either direction.
	m.mentions(ada.roost("store", "copy", "embedded", url, "--only", "."), " 0 added")
	ada.roost("store", "copy", url, "embedded")
}
