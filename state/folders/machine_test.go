package folders

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/notes"
)

// texts are files by path.
type texts = map[string]string

// A machine is one channel's syncer on a real store, with the agents ada and bob.
type machine struct {
	*testing.T
	*Syncer
	root     string
	ada, bob string
	// ahead is how far the clock has been put on, and down takes the store away.
	ahead *atomic.Int64
	down  *atomic.Bool
}

// A flaky store refuses writes while it is down.
type flaky struct {
	store.Store
	down *atomic.Bool
}

func (f flaky) Update(ctx context.Context, zones []store.Zone, write func(store.Tx) error) error {
	if f.down.Load() {
		return store.Unavailable("the disk is full")
	}
	return f.Store.Update(ctx, zones, write)
}

func newMachine(t *testing.T) machine {
	t.Parallel()
	return machineIn(t)
}

func machineIn(t *testing.T) machine {
	m := machine{T: t, root: must(registry.Canonical(t.TempDir())), ahead: new(atomic.Int64)}.otherChannel()
	m.ada = must(m.cfg.Agents.Create(t.Context(), "", "ada", "mine", "")).UID
	m.bob = must(m.cfg.Agents.Create(t.Context(), "", "bob", "mine", "")).UID
	return m
}

func (m machine) otherChannel() machine {
	m.down = new(atomic.Bool)
	shared, channel := flaky{bolt.New(m.at("roost/store.db")), m.down}, bolt.New(filepath.Join(m.TempDir(), "channel.db"))
	now := func() time.Time { return time.Now().Add(time.Duration(m.ahead.Load())) }
	check(os.MkdirAll(m.at("roost"), privateDir))
	m.Syncer = Open(Config{
		Store: shared, Agents: agents.New(agents.Config{Shared: shared, Channel: channel}), Notes: notes.Open(notes.Config{Store: shared, Now: now}),
		Requests: approval.New(shared, now), Home: m.at("home"), RoostHome: m.at("roost"), Now: now, Log: slog.New(slog.DiscardHandler),
	})
	m.Cleanup(func() {
		m.Close()
		check(errors.Join(shared.Close(), channel.Close()))
	})
	return m
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (m machine) at(path string) string { return filepath.Join(m.root, path) }

// launch enters a folder, and returns the notices. It outwaits a machine that is too
// busy for the budget.
func (m machine) launch(uid, dir string) string {
	entered := m.Enter(m.Context(), Launch{Agent: uid, Workspace: m.at("repo"), Repo: m.at("repo"), MemoryDir: m.at(dir)})
	m.tasks.Wait()
	return strings.Join(entered.Notices, "\n")
}

// holding returns a machine on which ada has synced some files in the folder a.
func holding(t *testing.T, files texts) machine {
	m := newMachine(t)
	m.launch(m.ada, "a")
	m.write("a", files)
	m.launch(m.ada, "a")
	return m
}

func (m machine) write(dir string, files texts) {
	for name, text := range files {
		path := filepath.Join(m.at(dir), name)
		check(errors.Join(os.MkdirAll(filepath.Dir(path), privateDir), os.WriteFile(path, []byte(text), privateFile)))
	}
}

func (m machine) delete(path string) { check(os.RemoveAll(m.at(path))) }

// read returns all the regular files under a folder.
func (m machine) read(dir string) texts {
	files, root := texts{}, os.DirFS(m.at(dir))
	check(absentIsFine(fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = string(must(fs.ReadFile(root, name)))
		}
		return err
	})))
	return files
}

func (m machine) record(uid string) texts {
	files := texts{}
	for _, f := range must(m.cfg.Notes.Files(m.Context(), uid)) {
		files[f.Path] = f.Content
	}
	return files
}

// revise edits a file's note, as the agent does with remember.
func (m machine) revise(uid, path, text string) {
	c, id := notes.Caller{Agent: uid}, notes.FileID(uid, path)
	must(m.cfg.Notes.Remember(m.Context(), c, notes.Draft{ID: id, Version: must(m.cfg.Notes.History(m.Context(), c, id))[0].Version, Text: text}))
}

func (m machine) forget(uid, path string) {
	must(m.cfg.Notes.Forget(m.Context(), notes.Caller{Agent: uid}, notes.FileID(uid, path), 0))
}

func (m machine) history(uid, path string) (versions []string) {
	check(m.cfg.Store.View(m.Context(), notes.FileZones(uid), func(r store.Reader) (err error) {
		_, versions, err = notes.FileHistory(r, uid, notes.FileID(uid, path))
		return err
	}))
	return versions
}

func (m machine) list(uid string) protocol.MemoryFolders { return must(m.List(m.Context(), uid)) }

func (m machine) approve(request protocol.Request) (protocol.Ruling, error) {
	return m.cfg.Requests.Decide(m.Context(), protocol.Decision{Verdict: protocol.Approve, ID: request.ID, Digest: request.Digest})
}

// confirmed files a request about a row of a new list, and approves it.
func (m machine) confirmed(file approval.Submitter[Selector], uid string, index int) protocol.Ruling {
	return must(m.approve(must(file(m.Context(), "", Selector{uid, m.list(uid).ListID, index}))))
}

// crashing runs work until its nth step, and reports whether it got that far. The crash
// releases locks, as the end of a process does, and cleans up nothing.
func (m machine) crashing(n int, work func()) (crashed bool) {
	before := m.testHook
	defer func() { m.testHook = before }()
	m.testHook = func(step string) {
		if n--; n == 0 {
			crashed = true
			runtime.Goexit()
		}
		before(step)
	}
	<-m.start(work)
	return crashed
}

// once calls act the first time that a step is reached.
func (m machine) once(step string, act func()) {
	m.testHook = func(reached string) {
		if reached == step {
			m.testHook = func(string) {}
			act()
		}
	}
}

func (m machine) expect(what string, got, want texts) {
	m.Helper()
	if !maps.Equal(got, want) {
		m.Errorf("%s has %.200q, want %.200q", what, got, want)
	}
}

// expectBoth checks the folder a and ada's record.
func (m machine) expectBoth(want texts) {
	m.Helper()
	m.expect("the folder", m.read("a"), want)
	m.expect("the record", m.record(m.ada), want)
}

func (m machine) mentions(text string, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			m.Errorf("%q does not mention %q", text, part)
		}
	}
}

func (m machine) refused(err error, code protocol.Code) {
	m.Helper()
	if err == nil || protocol.AsRefusal(err).Code != code {
		m.Errorf("got %v, want %s", err, code)
	}
}
