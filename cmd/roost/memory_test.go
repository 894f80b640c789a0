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

func (l *launchClient) folders(agent string) (list protocol.MemoryFolders) {
	l.Helper()
	l.tool("memory_folders", fields{"agent": agent}, &list)
	return list
}

func TestMemoryFollowsAnAgentToAnotherFolderAndChannel(t *testing.T) {
	l := newLaunchClient(newMachine(t))
	l.provide(fields{"path": "subprocess", "command": []string{l.puppet(), "subprocess"}, "interactive": []string{"sh", "-c"}, "memory_dir": "{workspace}/.memory"})
	l.createAda("mine", nil)
	id := l.launch(fields{"agent": "ada"})
	l.turn(id, "sh echo The linker needs cgo. > .memory/build.md")
	l.turn(id, `call remember {"text":"Indent with tabs.","scope":"agent"}`)
	l.stopRun(id)

	elsewhere := l.repo + " elsewhere"
	l.run(l.root, "git", "clone", l.repo, elsewhere)
	inOther := func(script string) string {
		return l.run(elsewhere, l.program, "--channel", "other", "run", "ada", "--", script)
	}
	l.mentions(inOther("cat .memory/*; echo hunter2 > .memory/secret.md"), "The linker needs cgo.", "Indent with tabs.")
	l.mentions(inOther("roost recall linker"), "build.md", "The linker needs cgo.")

	id = l.launch(fields{"agent": "ada"})
	_, note, _ := strings.Cut(l.turn(id, `call recall {"query":"hunter2"}`), "note ")
	l.mentions(l.turn(id, "sh cat .memory/secret.md"), "hunter2")
	l.mentions(l.run(l.repo, l.program, "memory", "purge", strings.Fields(note)[0], "--agent", "ada"), "removed "+l.repo+"/.memory/secret.md", "removed "+elsewhere)
	l.lacks(inOther("cat .memory/*")+l.turn(id, "sh cat .memory/*"), "hunter2")

	l.tool("agent_create", fields{"name": "bob", "provider": "mine"}, new(any))
	l.mentions(l.run(l.repo, l.program, "run", "bob", "--", "true"), "is not synced, since another agent claims it too")
	l.mentions(l.run(l.repo, l.program, "memory", "folders", "bob"), "shared with 1 other agent", "adoptable 0")
	l.stopRun(id)
	l.tool("agent_delete", fields{"agent": "ada"}, new(any))
	if claim := l.folders("bob").Folders[0]; claim.State != protocol.Exclusive {
		t.Errorf("bob is left with %+v", claim)
	}
}

func TestTheNextOwnerSyncsWhatAKilledOneDidNot(t *testing.T) {
	l := newLaunchClient(newMachine(t))
	l.provide(fields{"path": "subprocess", "command": []string{l.puppet(), "subprocess"}, "interactive": []string{"sh", "-c"}, "memory_env": "MINE"})
	l.createAda("mine", nil)
	l.turn(l.launch(fields{"agent": "ada"}), `sh echo last words > "$MINE/x.md"`)
	must(t, l.ownerCmd.Process.Signal(syscall.SIGKILL))
	_ = l.ownerCmd.Wait()
	exported := l.dir("exported")
	l.eventually("the file is in the record", func() bool {
		l.run(l.repo, l.program, "export", exported, "--agent", "ada")
		files, _ := os.ReadDir(exported)
		return len(files) == 1
	})
}

func TestMemoryOutlastsAContainer(t *testing.T) {
	need(t, "bwrap")
	l := newLaunchClient(newMachine(t))
	l.provide(fields{"path": "container", "command": []string{l.puppet(), "subprocess"}, "memory_dir": "{home}/.mine/memory"})
	l.createAda("mine", nil)
	id := l.launch(fields{"agent": "ada"})
	l.turn(id, "sh echo kept inside > ~/.mine/memory/x.md")
	l.stopRun(id)
	must(t, os.RemoveAll(*l.folders("ada").Folders[0].Dir))
	l.mentions(l.turn(l.launch(fields{"agent": "ada"}), "sh cat ~/.mine/memory/x.md"), "kept inside")
}

func TestRealClaudeUsesTheFolderThatRoostNames(t *testing.T) {
	r := newProgramCase(t, "claude", realClaude())
	// Its name is long enough for Claude Code to cut the slug, and add a hash.
	workspace := filepath.Join(r.repo, strings.Repeat("ab_", 70)+"é😀")
	r.run(r.repo, "git", "clone", r.repo, workspace)
	r.tool("ingest", fields{"path": workspace}, new(any))
	r.model.will()
	alone := r.command(workspace, "claude", "--print", "Go on.")
	alone.Env = append(alone.Env, r.env...)
	must(t, alone.Run())
	projects, _ := filepath.Glob(r.home + "/.claude/projects/*")
	if len(projects) != 1 {
		t.Fatalf("Claude Code has the projects %q", projects)
	}
	usual := projects[0] + "/memory"
	r.mentions(r.model.lastHeard(), usual)
	r.put(usual+"/MEMORY.md", "The user likes teal.")

	id := r.launch(fields{"agent": "ada", "workspace": workspace})
	list := r.folders("ada")
	private := *list.Folders[0].Dir
	if len(list.Adoptable) != 1 || list.Adoptable[0].Dir != usual {
		t.Fatalf("roost offers %+v, and the usual folder is %s", list.Adoptable, usual)
	}
	// The bundle grants no edits, but memory needs none.
	r.model.will(r.real.write(private+"/topic.md"), r.real.write(private+"/../outside.md"))
	r.mentions(r.turn(id, "Remember this."), "denied: ")
	r.mentions(r.model.lastHeard(), private)
	r.lacks(r.model.lastHeard(), "teal")
	r.stopRun(id)
	if made, _ := filepath.Glob(private + "/../*.md"); len(made) > 0 {
		t.Errorf("it wrote %q", made)
	}

	var request protocol.Request
	r.tool("memory_adopt", fields{"agent": "ada", "list_id": list.ListID, "index": 0}, &request)
	r.mentions(r.confirm(request.ID, "y"), "copied")
	must(t, os.RemoveAll(private))
	r.turn(r.launch(fields{"agent": "ada", "worktree": true}), "Go on.")
	r.mentions(r.model.lastHeard(), "The user likes teal.")
	if _, err := os.Stat(private + "/topic.md"); err != nil {
		t.Error(err)
	}
}

func TestTheUserReachesAnAgentsNoteByItsIDAlone(t *testing.T) {
	l := newLaunchClient(newMachine(t))
	l.provide(fields{"path": "subprocess", "command": []string{l.puppet(), "subprocess"}, "interactive": []string{"sh", "-c"}, "memory_dir": "{workspace}/.memory"})
	l.createAda("mine", nil)
	l.tool("agent_create", fields{"name": "bob", "provider": "mine"}, new(any))
	roost := func(args ...string) string { return l.run(l.repo, l.program, args...) }
	const id = "naaaaaaaaaaa"
	const file = ".memory/note_" + id + ".md"
	roost("run", "ada", "--", "echo hunter2 > "+file+"; echo stays > .memory/y.md")
	roost("run", "ada", "--", "rm "+file)
	l.mentions(roost("memory", "history", id), "forgotten", "hunter2")
	roost("memory", "restore", id)
	l.mentions(roost("run", "ada", "--", "cat "+file), "hunter2")

	elsewhere := l.repo + " elsewhere"
	l.run(l.root, "git", "clone", l.repo, elsewhere)
	l.run(elsewhere, l.program, "run", "bob", "--", "echo namesake > "+file)
	l.refuses("memory_purge", jsonOf(fields{"id": id}), protocol.Ambiguous)
	roost("memory", "purge", id, "--agent", "bob")
	l.mentions(roost("memory", "purge", id), "removed "+l.repo+"/"+file)
	l.refuses("memory_history", jsonOf(fields{"id": id}), protocol.NotFound)
}

func TestADeletedAgentsNotesCanBePurged(t *testing.T) {
	for folder, provider := range map[string]fields{"private": {"memory_env": "MINE"}, "in the checkout": {"memory_dir": "{workspace}/.memory"}} {
		t.Run(folder, func(t *testing.T) {
			l := newLaunchClient(newMachine(t))
			maps.Copy(provider, fields{"path": "subprocess", "command": []string{l.puppet(), "subprocess"}})
			l.provide(provider)
			l.createAda("mine", nil)
			id := l.launch(fields{"agent": "ada"})
			l.turn(id, `sh echo hunter2 > "${MINE:-.memory}/x.md"`)
			l.stopRun(id)
			file := *l.folders("ada").Folders[0].Dir + "/x.md"
			l.tool("agent_delete", fields{"agent": "ada"}, new(any))

			var left protocol.Notes
			l.tool("memory_review", fields{"agent": "ada"}, &left)
			l.mentions(l.run(l.repo, l.program, "memory", "purge", left.Notes[0].ID), "removed "+file)
			stored, err := os.ReadFile(filepath.Join(l.home, ".roost", "store.db"))
			must(t, err)
			l.lacks(string(stored), "hunter2")
		})
	}
}
