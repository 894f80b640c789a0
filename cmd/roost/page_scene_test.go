package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/roost/roost/protocol"
)

// hostile would run, or add an element, if it were ever taken for markup.
const hostile = `<img src=x onerror="document.title='owned'"><script>document.title='owned'</script>`

// A scene is an owner with a small project, and its page in a browser.
type scene struct {
	*launchClient
	page *tab
	// project is the main checkout.
	project string
}

// newScene starts the owner on a machine that has been set up, and opens the page.
func newScene(m *machine) *scene { return newLaunchClient(m).scene() }

func (l *launchClient) scene() *scene {
	m := l.machine
	s := &scene{page: m.browse(), launchClient: l, project: m.dir("ledger")}
	archive, err := txtar.ParseFile("../../testdata/page/ledger.txtar")
	must(m, err)
	must(m, txtar.Write(archive, s.project))
	s.run(s.project, "git", "init", "-b", "main")
	s.run(s.project, "git", "config", "user.name", "t") // for the commits that the owner makes
	s.run(s.project, "git", "config", "user.email", "t@example.org")
	s.commit(s.project)
	s.tool("ingest", fields{"path": s.project}, new(any))
	s.page.open(s.link())
	s.page.shows("h1", "Worktrees")
	return s
}

func plainScene(t *testing.T) *scene { return newScene(newMachine(t)) }

func (s *scene) commit(dir string) {
	s.run(dir, "git", "add", ".")
	s.run(dir, "git", "commit", "-m", "work")
}

func (s *scene) link() string {
	link, _, _ := strings.Cut(s.run(s.project, s.program, "ui", "--no-open"), "\n")
	return link
}

// edit replaces texts in a file, given as pairs of old and new.
func (s *scene) edit(dir, file string, pairs ...string) {
	s.Helper()
	path := filepath.Join(dir, file)
	before, err := os.ReadFile(path)
	must(s, err)
	after := strings.NewReplacer(pairs...).Replace(string(before))
	if after == string(before) {
		s.Fatalf("%s has none of %q", file, pairs)
	}
	s.put(path, after)
}

func (s *scene) worktree(task string) string {
	dir := filepath.Join(s.root, task)
	s.run(s.project, "git", "worktree", "add", "-b", "task/"+task, dir)
	return dir
}

// staff makes a worktree and an agent for a task, and keeps that agent connected there.
func (s *scene) staff(name, task string) (dir string) {
	dir = s.worktree(name)
	s.tool("agent_create", fields{"name": name, "provider": "mine"}, new(any))
	const stay = `sh (echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"status"}}'; sleep 600) | $ROOST_BIN --attach auto`
	s.launch(fields{"agent": name, "workspace": dir, "prompt": task + "\n" + stay})
	return dir
}

// delegate has an agent take one turn on a task in a worktree that roost makes, and commits its edits there.
func (s *scene) delegate(name, task string, edit func(dir string)) (dir string) {
	s.tool("agent_create", fields{"name": name, "provider": "mine"}, new(any))
	run := s.runTool("agent_launch", fields{"agent": name, "workspace": s.project, "worktree": true})
	s.turn(run.ID, task)
	edit(run.Workspace)
	s.commit(run.Workspace)
	return run.Workspace
}

func (s *scene) remember(note fields) (saved protocol.Saved) {
	s.Helper()
	note["workspace"] = s.project
	s.tool("remember", note, &saved)
	return saved
}

func (s *scene) recall(id string) protocol.Note {
	s.Helper()
	var found protocol.Notes
	s.tool("recall", fields{"id": id, "workspace": s.project}, &found)
	return found.Notes[0]
}

// keepsAsText checks that the hostile text is shown in an element, and has done nothing.
func (b *tab) keepsAsText(selector string) {
	b.Helper()
	b.shows(selector, hostile)
	b.await(`!document.querySelector("main :is(img, script)") && document.title !== "owned"`)
}
