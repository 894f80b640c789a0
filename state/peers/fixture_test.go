package peers_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/code"
	"github.com/roost/roost/state/infra/store"
	"github.com/roost/roost/state/infra/store/bolt"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/state/peers"
	"github.com/roost/roost/tools"
)

// A fixture is a folder of checkouts, with the parts of an owner at work on them.
type fixture struct {
	*testing.T
	dir   string
	env   *tools.Env
	store store.Store
	// ahead is added to the tracker's clock.
	ahead time.Duration
}

// A checkout is one checkout of a fixture, and who calls from it.
type checkout struct {
	*fixture
	caller protocol.Caller
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newFolder returns the checkout of a folder "main" that has some files and no git.
func newFolder(t *testing.T, archive string) checkout {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	s := &fixture{T: t, dir: must(filepath.EvalSymlinks(t.TempDir())), store: bolt.New(filepath.Join(t.TempDir(), "store.db"))}
	d := s.checkout("main")
	d.write(archive)
	s.env = &tools.Env{
		Code:   must(code.Open(code.Config{RuntimeRoot: t.TempDir(), Home: os.Getenv("HOME")})),
		Agents: agents.New(agents.Config{Shared: s.store, Channel: s.store}),
		Notes:  notes.Open(notes.Config{Store: s.store, Now: time.Now}),
	}
	s.env.Code.SetRoots([]string{s.dir})
	s.open(s.store)
	t.Cleanup(func() {
		s.env.Peers.Close()
		s.env.Notes.Close()
		_, _ = s.env.Code.Close(), s.store.Close()
	})
	return d
}

// newRepository is newFolder with the files committed to the branch main.
func newRepository(t *testing.T, archive string) checkout {
	d := newFolder(t, archive)
	d.git("init", "--initial-branch", "main")
	d.commit()
	return d
}

// open replaces the tracker, as a restart of the owner does.
func (s *fixture) open(records store.Store) {
	if s.env.Peers != nil {
		s.env.Peers.Close()
	}
	ahead := s.ahead
	s.env.Peers = peers.Open(peers.Config{Code: s.env.Code, Store: records, Now: func() time.Time { return time.Now().Add(ahead) }})
}

func (s *fixture) checkout(folder string) checkout {
	return checkout{s, protocol.Caller{Workspace: filepath.Join(s.dir, folder)}}
}

func (d checkout) path(file string) string { return filepath.Join(d.caller.Workspace, file) }

func (d checkout) write(archive string) {
	for _, f := range txtar.Parse([]byte(archive)).Files {
		d.check(os.MkdirAll(filepath.Dir(d.path(f.Name)), 0o750))
		d.check(os.WriteFile(d.path(f.Name), f.Data, 0o600))
	}
}

// edit replaces each old text of a file with the one after it.
func (d checkout) edit(file string, pairs ...string) {
	d.Helper()
	text := string(must(os.ReadFile(d.path(file))))
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			d.Fatalf("%s does not have %q", file, pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	d.check(os.WriteFile(d.path(file), []byte(text), 0o600))
}

func (s *fixture) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (d checkout) try(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = d.caller.Workspace
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (d checkout) git(args ...string) string {
	d.Helper()
	out, err := d.try(args...)
	if err != nil {
		d.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return out
}

func (d checkout) commit() {
	d.git("add", "--all")
	d.git("commit", "--message", "Work")
}

// branch makes a worktree from this one's HEAD, in a folder named as its branch.
func (d checkout) branch(name string) checkout {
	other := d.checkout(name)
	d.git("worktree", "add", "-b", name, other.caller.Workspace)
	return other
}

// as returns the checkout with a new agent at it.
func (d checkout) as(name string) checkout {
	d.caller.Trust, d.caller.Agent = protocol.AsAgent, must(d.env.Agents.Create(d.Context(), "", name, "codex", "")).Agent
	return d
}

// join returns the checkout with a connected client at it.
func (d checkout) join(id string) (_ checkout, leave func()) {
	d.caller.ClientID = id
	return d, d.env.Peers.Join(peers.Client{ID: id, Agent: d.caller.Agent, Workspace: d.caller.Workspace})
}

// call takes a tool's name and, after a space, any arguments.
func (d checkout) call(line string) (tools.Result, error) {
	name, arguments, _ := strings.Cut(line, " ")
	all := tools.All()
	tool := all[slices.IndexFunc(all, func(t tools.Tool) bool { return t.Name == name })]
	return tool.Call(d.Context(), d.env, d.caller, json.RawMessage(arguments))
}

func (d checkout) result(line string) tools.Result {
	d.Helper()
	result, err := d.call(line)
	d.check(err)
	return result
}

func (d checkout) impact(arguments string) protocol.Impact {
	d.Helper()
	return d.result("impact " + arguments).Value.(protocol.Impact)
}

// says checks that the text of a result, or a refusal, has each part.
func (d checkout) says(line string, parts ...string) string {
	d.Helper()
	result, err := d.call(line)
	if err != nil {
		result.Text = err.Error()
	}
	for _, part := range parts {
		if !strings.Contains(result.Text, part) {
			d.Errorf("%s does not say %q:\n%s", line, part, result.Text)
		}
	}
	return result.Text
}

// lists checks a list, in any order, by what show makes of each entry.
func lists[T any](d checkout, list []T, show func(T) string, want ...string) {
	d.Helper()
	var got []string
	for _, entry := range list {
		got = append(got, strings.TrimSpace(show(entry)))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		d.Errorf("got %q\nwant %q", got, want)
	}
}

func (d checkout) changes(want ...string) {
	d.Helper()
	lists(d, d.impact("").Changed, func(c protocol.Change) string { return string(c.Change) + " " + c.ID + " " + c.Was }, want...)
}

func (d checkout) selects(want ...string) {
	d.Helper()
	lists(d, d.impact("").Tests, func(t protocol.Dependent) string { return t.ID[len(t.Path)+1:] }, want...)
}

func (d checkout) overlaps(want ...string) {
	d.Helper()
	lists(d, d.impact("").Overlaps, func(o protocol.Overlap) string { return string(o.Kind) + " " + o.With + " " + o.ID + " " + o.User }, want...)
}

// news returns what comes with one call.
func (d checkout) news() string {
	d.Helper()
	return strings.Join(d.result(`search {"query": "Open"}`).News, "\n")
}

// awaitNews calls until something comes, as it does only after background work.
func (d checkout) awaitNews() string {
	d.Helper()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if news := d.news(); news != "" {
			return news
		}
	}
	d.Fatal("no news came")
	return ""
}

const shop = `
-- go.mod --
module example.com/shop

go 1.22
-- README.md --
# Shop

[![badge](x)](y)

A shop that sells things. And more.
-- db/db.go --
// Package db keeps the stock. It is small.
package db

import "fmt"

type DB struct {
	name string
}

type Closer interface{ Close() error }

// Open opens it.
func Open(name string) *DB {
	return &DB{name: clean(name)}
}

func clean(name string) string { return name }

func (d *DB) Close() error { return nil }

func Count() int { return 1 }

type Price int

func (p Price) String() string { return fmt.Sprint(int(p)) }
-- db/db_test.go --
package db

import (
	"fmt"
	"testing"
)

func TestOpen(t *testing.T) { Open("a") }

func TestCount(t *testing.T) { Count() }

func TestPrint(t *testing.T) { _ = fmt.Sprint(Price(1)) }
-- app/app.go --
package main

import "example.com/shop/db"

func start() *db.DB {
	return db.Open("shop")
}

func stop(c db.Closer) { c.Close() }

func idle() {}

func main() { stop(start()) }
-- app/app_test.go --
package main

import "testing"

func TestStart(t *testing.T) { start() }

func TestStop(t *testing.T) { stop(start()) }

func TestIdle(t *testing.T) { idle() }
`

const zoo = `
-- zoo/__init__.py --
"""Animals and their keep."""
-- zoo/animals.py --
import os


def register(cls):
    return cls


class Animal:
    def speak(self):
        return self.sound()

    def sound(self):
        return ""


class Dog(Animal):
    def __init__(self, name):
        self.name = tidy(name)

    def sound(self):
        return "woof"


def tidy(name):
    return name


def feed(animal,
         grams=1):
    return grams
-- zoo/plugins.py --
from zoo.animals import register


@register
class Cat:
    pass
-- tests/conftest.py --
import pytest

from zoo.animals import feed


@pytest.fixture
def meal():
    return feed(None)
-- tests/test_animals.py --
import unittest

from zoo.animals import Animal, Dog


def test_speak():
    Animal().speak()


def test_meal(meal):
    pass


class Checks:
    def test_name(self):
        Dog("a")


class DogCase(Checks, unittest.TestCase):
    pass
-- tests/test_plugins.py --
import zoo.plugins


def test_loads():
    pass
`
