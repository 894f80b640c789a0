package notes_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/notes"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// A fixture is one caller at one folder, with a real store and a real code graph.
type fixture struct {
	*testing.T
	top, dir   string
	workspaces *code.Workspaces
	store      store.Store
	notes      *notes.Store
	agent      string
}

// newFixture writes a txtar archive to a folder without git.
func newFixture(t *testing.T, archive string) fixture {
	t.Parallel()
	top := must(registry.Canonical(t.TempDir()))(t)
	d := fixture{T: t, top: top, workspaces: must(code.Open(code.Config{RuntimeRoot: filepath.Join(top, "runtime"), Home: os.Getenv("HOME")}))(t)}
	t.Cleanup(func() { check(t, d.workspaces.Close()) })
	d = d.otherOwner().at("app")
	d.write(archive)
	return d
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (d fixture) storePath() string { return filepath.Join(d.top, "store.db") }

// otherOwner opens the same store afresh, as a second channel does.
func (d fixture) otherOwner() fixture { return d.on(bolt.New(d.storePath())) }

func (d fixture) otherOwnerReadOnly() fixture {
	d.notes = notes.Open(notes.Config{Store: d.store, Now: time.Now, ReadOnly: true})
	d.Cleanup(d.notes.Close)
	return d
}

func (d fixture) on(s store.Store) fixture {
	d.store, d.notes = s, notes.Open(notes.Config{Store: s, Now: time.Now})
	d.Cleanup(func() {
		d.notes.Close()
		check(d, s.Close())
	})
	return d
}

func (d fixture) at(name string) fixture {
	d.dir = filepath.Join(d.top, name)
	check(d, os.MkdirAll(d.dir, 0o700))
	return d
}

func (d fixture) as(agent string) fixture {
	d.agent = agent
	return d
}

// write writes the files of an archive, and removes those that it leaves empty.
func (d fixture) write(archive string) {
	for _, f := range txtar.Parse([]byte(archive)).Files {
		if len(f.Data) == 0 {
			check(d, os.Remove(filepath.Join(d.dir, f.Name)))
		} else {
			d.writeFile(f.Name, string(f.Data))
		}
	}
}

func (d fixture) writeFile(name, content string) {
	path := filepath.Join(d.dir, name)
	check(d, os.MkdirAll(filepath.Dir(path), 0o700))
	check(d, os.WriteFile(path, []byte(content), 0o600))
}

func (d fixture) git(args string) {
	d.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.org"}, strings.Fields(args)...)...)
	cmd.Dir = d.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		d.Fatalf("git %s: %v\n%s", args, err, out)
	}
}

func (d fixture) commit() fixture {
	d.git("init")
	d.git("add .")
	d.git("commit --allow-empty -m change")
	return d
}

func (d fixture) caller() notes.Caller {
	d.Helper()
	d.workspaces.SetRoots([]string{d.dir})
	c := notes.Caller{Author: notes.Author{Name: "editor"}, Agent: d.agent, View: must(d.workspaces.View(d.dir))(d)}
	if d.agent != "" {
		c.Author, c.Org = notes.Author{Name: d.agent, Verified: true}, protocol.OrgOf(d.agent)
	}
	return c
}

func (d fixture) try(draft notes.Draft) (protocol.Saved, error) {
	return d.notes.Remember(d.Context(), d.caller(), draft)
}

func (d fixture) save(draft notes.Draft) protocol.Saved {
	d.Helper()
	return must(d.try(draft))(d)
}

func (d fixture) remember(text string, about ...string) string {
	d.Helper()
	return d.save(notes.Draft{Text: text, About: about}).ID
}

func (d fixture) recall(q notes.Query) []protocol.Note {
	d.Helper()
	if q.Limit == 0 {
		q.Limit = 1000
	}
	return must(d.notes.Recall(d.Context(), d.caller(), q))(d).Notes
}

func (d fixture) note(id string) protocol.Note {
	d.Helper()
	return d.recall(notes.Query{ID: id})[0]
}

func (d fixture) history(id string) []protocol.Note {
	d.Helper()
	return must(d.notes.History(d.Context(), d.caller(), id))(d)
}

// shown returns the notes that come with a symbol, as soon as they are loaded.
func (d fixture) shown(name string) []protocol.Note {
	d.Helper()
	for {
		if shown := d.lookup(name); !shown.NotesBehind {
			return shown.Notes
		}
	}
}

func (d fixture) lookup(name string) (shown protocol.Annotations) {
	d.Helper()
	c := d.caller()
	lookup := d.notes.Lookup(c)
	check(d, c.View.Query(d.Context(), func(s *graph.Snapshot) (err error) {
		shown, err = lookup.On(s, 10, must(s.Find(name))(d))
		return err
	}))
	return shown
}

// want asserts the texts of some notes, in order.
func (d fixture) want(got []protocol.Note, want ...string) {
	d.Helper()
	var texts []string
	for _, n := range got {
		texts = append(texts, n.Text)
	}
	if !slices.Equal(texts, want) {
		d.Errorf("got %.200q, want %.200q", texts, want)
	}
}

// sees asserts all that the caller can recall, newest first.
func (d fixture) sees(want ...string) {
	d.Helper()
	d.want(d.recall(notes.Query{}), want...)
}

func (d fixture) refused(err error, code protocol.Code, parts ...string) {
	d.Helper()
	if err == nil || protocol.AsRefusal(err).Code != code {
		d.Fatalf("got %.200v, want %s", err, code)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			d.Errorf("%q does not mention %q", err, part)
		}
	}
}

func failure[T any](_ T, err error) error { return err }

const shop = `
-- go.mod --
module shop
-- db/db.go --
package db

type DB struct{ open bool }

func (d *DB) Close() error { return d.flush() }

func (d *DB) flush() error { return nil }

func Unrelated() {}
-- main.go --
package main

import "shop/db"

type Tx struct{}

func (Tx) Close() {}

func stop(d *db.DB) { d.Close() }
`
