package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/roost/roost/cmd/roost-bench/cluster/clustertest"
)

func TestAStoreOfFormat1OpensWhole(t *testing.T) {
	m := newMachine(t)
	kept, err := os.ReadFile("../../testdata/store/format-1.db")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(m.dir("home/.roost"), "store.db"), kept, 0o600))
	repo := m.repo("app")
	m.run(repo, "git", "remote", "add", "origin", "git@example.org:shop/app.git")
	member{m, repo}.hasTheKeptRecords()
}

func TestAChannelAndAnExportOfTheFirstReleaseOpenWhole(t *testing.T) {
	const kept = "../../testdata/store/0.1.0"
	m := newMachine(t)
	for name, folder := range map[string]string{"store.db": "home/.roost", "channel.db": "home/.roost/channels/default"} {
		data, err := os.ReadFile(filepath.Join(kept, name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(m.dir(folder), name), data, 0o600))
	}
	repo := m.repo("app")
	roost := func(args ...string) string { return m.run(repo, m.program, append(args, "--isolated")...) }
	m.mentions(roost("bundle", "get", "ada"), "a1f1be60-70d8-425f-814b-21b7a936d14b", "codex", "small", "permission: edit", "Review each change.")
	m.mentions(roost("bundle", "get", "bob"), "e8333bcb-5ea1-4832-bd3f-bcea1a9ead81", "claude", "Kept in this channel.")

	export, err := filepath.Abs(kept + "/export")
	must(t, err)
	m.mentions(roost("import", export), "3 notes added")
	m.mentions(roost("recall"), "v1 user unanchored", "> For all projects.", "v1 project fresh", "> On the file.\nabout a.go\n",
		"ne7yzxadm53g v2 project fresh", "> # Calls\n> Second about `Caller`: café, 数据库.\nabout a.go#Callee\nabout a.go#Caller")
	m.mentions(roost("memory", "history", "ne7yzxadm53g"), "> First about `Caller`.")
}

func TestADatabaseOfFormat1OpensWhole(t *testing.T) {
	m := newMachine(t)
	db := clustertest.New(t)
	kept, err := os.ReadFile("../../testdata/store/format-1.1.sql")
	must(t, err)
	must(t, db.Exec(t.Context(), "postgres", string(kept)))
	ada := m.join("a", "ada", db.URL("postgres"), m.repo("origin"))
	ada.hasTheKeptRecords()

	// A team's machines are not all upgraded at once.
	m.put(ada.clone+"/b.go", "package a\n\nfunc Another() { Callee() }\n")
	m.mentions(ada.awaits("a.go#Callee has a new signature there, and b.go#Another newly uses it here", "peers"), "rename@laptop-", ":/src/app")
	m.put(filepath.Join(ada.home, ".roost/providers.json"), jsonOf(fields{"mine": fields{"path": "subprocess", "command": []string{"true"}, "interactive": []string{"sh", "-c"}}}))
	ada.roost("bundle", "set", "ada", "--provider", "mine", "--model", "", "--instructions", "")
	m.mentions(ada.roost("run", "ada", "--", "roost status"), "Still waiting.")

	// Whatever changes the tables must do so by a migration, which old databases get too.
	must(t, db.Exec(t.Context(), "postgres", "CREATE DATABASE new"))
	ada.roost("restart", "--store", db.URL("new"))
	ada.roost("agent", "list", "--store", db.URL("new"))
	var migrated, made string
	for database, schema := range map[string]*string{"postgres": &migrated, "new": &made} {
		must(t, db.Exec(t.Context(), database, `SELECT string_agg(part, E'\n' ORDER BY part) FROM (
			SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default) FROM information_schema.columns WHERE table_schema = 'roost'
			UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'roost'
			UNION SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'roost'::regnamespace) parts (part)`, schema))
	}
	if migrated != made {
		t.Errorf("the kept database has\n%s\nand a new one\n%s", migrated, made)
	}
}

func (m member) hasTheKeptRecords() {
	const edited, forgotten, purged = "nh2kwwzks2ov", "nlrqf5ebq42w", "nt67vjxsocyn"
	t, repo, roost := m.TB, m.clone, m.roost
	m.mentions(roost("agent", "list"), "ada", "8ddd11d3-82c0-46f4-b59a-2cbcfab036a8")
	m.mentions(roost("bundle", "get", "ada"), "cb8d54b8-7db9-4220-a6c6-99422594f5d6", "codex", "small", "Review each change.")
	m.mentions(roost("recall", "--json"), `"total":3`)
	m.mentions(roost("recall"), "v1 user unanchored", "> For all projects.", "v1 project fresh", "> On the file.\nabout a.go\n",
		edited+" v2 project fresh", "> # Calls\n> Second about `Caller`: café, 数据库.\nabout a.go#Callee\nabout a.go#Caller")
	m.mentions(roost("memory", "history", edited), "> First about `Caller`.")
	m.mentions(roost("memory", "history", forgotten), "v2 project forgotten", "> Forgotten.")
	m.mentions(roost("remember", "On the file."), "already saved")

	out := m.dir("out")
	m.mentions(roost("export", out, "--agent", "ada", "--scope", "agent"), "wrote 1 note")
	must(t, os.WriteFile(filepath.Join(out, "old.md"), []byte("---\nroost: 1\nid: "+purged+"\n---\nPurged."), 0o600))
	m.mentions(roost("import", out, "--agent", "ada"), "1 already here", "was purged")

	must(t, os.WriteFile(filepath.Join(repo, "a.go"), []byte("package a\n\nfunc Callee() { println() }\n"), 0o600))
	m.mentions(roost("recall", "--id", edited), "a.go#Callee: changed\n> -func Callee() {}\n", "a.go#Caller: gone")
}
