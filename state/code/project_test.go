package code_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/code"
	"github.com/roost/roost/state/code/graph"
	"github.com/roost/roost/state/code/lang"
	"github.com/roost/roost/state/code/search"
	"github.com/roost/roost/state/infra/registry"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "GOMODCACHE": "", "GOPATH": "", "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value)
	}
	defer os.RemoveAll(home)
	m.Run()
}

// A tester is a *testing.T, or the T of a property test.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
	Cleanup(func())
	Context() context.Context
}

// A project is a folder on disk with workspaces that have it as a root.
type project struct {
	t          tester
	root       string
	runtime    string
	workspaces *code.Workspaces
	budget     int
	published  func()
}

func tempDir(t tester) string {
	t.Helper()
	dir := must(os.MkdirTemp("", "roost"))(t)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return must(registry.Canonical(dir))(t)
}

func must[T any](value T, err error) func(tester) T {
	return func(t tester) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// newProject writes the files of a txtar archive into a new folder, without git.
func newProject(t tester, archive string) *project {
	t.Helper()
	p := &project{t: t, root: filepath.Join(tempDir(t), "project"), runtime: tempDir(t)}
	check(t, os.Mkdir(p.root, 0o755))
	for _, f := range txtar.Parse([]byte(archive)).Files {
		p.write(f.Name, string(f.Data))
	}
	p.open()
	return p
}

// newRepository is newProject with the files committed to a new git repository.
func newRepository(t tester, archive string) *project {
	t.Helper()
	p := newProject(t, archive)
	p.git("init", "-q", "-b", "main")
	p.commit()
	return p
}

// watchMode lets the environment choose the mode, as it does for an owner.
func watchMode() protocol.WatchMode { return protocol.WatchMode(os.Getenv(protocol.WatchVariable)) }

func (p *project) open() {
	p.workspaces = must(code.Open(code.Config{RuntimeRoot: p.runtime, Home: os.Getenv("HOME"), Budget: p.budget, Watch: watchMode(), Published: p.published}))(p.t)
	p.workspaces.SetRoots([]string{p.root})
	p.t.Cleanup(p.close)
}

func (p *project) close() {
	if p.workspaces != nil {
		check(p.t, p.workspaces.Close())
		p.workspaces = nil
	}
}

// rebuilt returns the same folder as a new owner with no cache sees it.
func (p *project) rebuilt() *project {
	fresh := &project{t: p.t, root: p.root, runtime: tempDir(p.t)}
	fresh.open()
	return fresh
}

// at returns another workspace of the same owner.
func (p *project) at(dir string) *project {
	return &project{t: p.t, root: dir, runtime: p.runtime, workspaces: p.workspaces}
}

func (p *project) path(name string) string { return filepath.Join(p.root, name) }

func (p *project) write(name, content string) {
	p.t.Helper()
	check(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	check(p.t, os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p *project) git(args ...string) string {
	p.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir = p.root
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (p *project) commit() {
	p.git("add", "-A")
	p.git("commit", "-q", "--allow-empty", "-m", "change")
}

func (p *project) view() *graph.View { return must(p.workspaces.View(p.root))(p.t) }

func (p *project) query(ask func(*graph.Snapshot) error) {
	p.t.Helper()
	check(p.t, p.view().Query(p.t.Context(), ask))
}

func (p *project) status() protocol.IndexStatus {
	return must(p.view().Status(p.t.Context(), 0, 1000))(p.t)
}

func (p *project) settle() {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !p.status().Settled; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never settled: %+v", p.status())
		}
	}
}

// files returns the paths that have text.
func (p *project) files() (paths []string) {
	p.query(func(s *graph.Snapshot) error {
		paths = nil
		for _, f := range s.Files() {
			if f.Unread() == nil {
				paths = append(paths, f.Path)
			}
		}
		return nil
	})
	return paths
}

// An edge is a [graph.Edge] as plain values.
type edge struct {
	Site, ID, Via string
	Likely        bool
}

func (p *project) trace(name string, relation protocol.Relation) (edges []edge, unresolved []string) {
	p.t.Helper()
	p.query(func(s *graph.Snapshot) error {
		find := s.Find
		if relation == protocol.Importers {
			find = s.FindModule
		}
		symbol, err := find(name)
		if err == nil {
			edges, unresolved, err = traceOf(p.t.Context(), s, symbol, relation)
		}
		return err
	})
	return edges, unresolved
}

func traceOf(ctx context.Context, s *graph.Snapshot, symbol graph.Symbol, relation protocol.Relation) (edges []edge, unresolved []string, err error) {
	trace, err := s.Trace(ctx, symbol, relation, 1)
	if err != nil {
		return nil, nil, err
	}
	site := func(position graph.Position) string {
		hit, hitErr := s.Hit(position.File, position.At)
		err = cmp.Or(err, hitErr)
		return fmt.Sprintf("%s:%d", hit.Path, hit.Line)
	}
	for _, e := range trace.Edges {
		edges = append(edges, edge{site(e.Position), e.Other().ID(), e.Via, e.Likely})
	}
	for _, position := range trace.Unresolved {
		unresolved = append(unresolved, site(position))
	}
	return edges, unresolved, err
}

// wantCallers checks the ids of a symbol's callers, in order.
func (p *project) wantCallers(symbol string, want ...string) {
	p.t.Helper()
	edges, _ := p.trace(symbol, protocol.Callers)
	var got []string
	for _, e := range edges {
		got = append(got, e.ID)
	}
	wantList(p.t, "callers of "+symbol, got, want...)
}

// refusal returns why a name finds no symbol.
func (p *project) refusal(name string) *protocol.Refusal {
	p.t.Helper()
	err := p.view().Query(p.t.Context(), func(s *graph.Snapshot) error {
		_, err := s.Find(name)
		return err
	})
	if err == nil {
		p.t.Fatalf("%q was found, want a refusal", name)
	}
	return protocol.AsRefusal(err)
}

func (p *project) search(mode search.Mode, text string) (hits protocol.Hits) {
	p.t.Helper()
	p.query(func(s *graph.Snapshot) (err error) {
		hits, err = search.Run(p.t.Context(), s, search.Query{Text: text, Mode: mode, Limit: 1000})
		return err
	})
	return hits
}

// A sitedProblem is a problem with its PATH:LINE.
type sitedProblem struct {
	site string
	lang.Problem
}

// problems returns those of every file, of any proof.
func (p *project) problems() (all []sitedProblem) {
	p.t.Helper()
	p.query(func(s *graph.Snapshot) error {
		all = nil
		files := slices.DeleteFunc(slices.Clone(s.Files()), func(f *graph.File) bool { return !f.IsCode() })
		found, err := s.Problems(p.t.Context(), files)
		for i, problems := range found {
			for _, problem := range problems {
				hit, hitErr := s.Hit(files[i], int(problem.At))
				all, err = append(all, sitedProblem{fmt.Sprintf("%s:%d", hit.Path, hit.Line), problem}), cmp.Or(err, hitErr)
			}
		}
		return err
	})
	return all
}

// graph returns every definition, edge and problem, one to a line.
func (p *project) graph() (lines []string) {
	p.t.Helper()
	p.query(func(s *graph.Snapshot) error {
		lines = nil
		for _, f := range s.Files() {
			lines = append(lines, f.Path)
			if f.Facts == nil {
				continue
			}
			for i := range f.Facts.Defs {
				symbol := graph.Symbol{File: f, Def: &f.Facts.Defs[i]}
				if !f.IsCode() {
					lines = append(lines, fmt.Sprintf("%s:%d", symbol.ID(), symbol.Def.Line))
					continue
				}
				for _, relation := range []protocol.Relation{protocol.Callers, protocol.Callees, protocol.References, protocol.Implementations, protocol.Importers} {
					edges, unresolved, err := traceOf(p.t.Context(), s, symbol, relation)
					if err != nil {
						return err
					}
					encoded, _ := json.Marshal(edges)
					lines = append(lines, fmt.Sprintf("%s:%d %s %s %v", symbol.ID(), symbol.Def.Line, relation, encoded, unresolved))
				}
			}
		}
		return nil
	})
	for _, problem := range p.problems() {
		lines = append(lines, fmt.Sprint(problem))
	}
	return lines
}

// wantRebuilt checks that the graph equals one built from nothing.
func (p *project) wantRebuilt() {
	p.t.Helper()
	fresh := p.rebuilt()
	defer fresh.close()
	got, want := p.graph(), fresh.graph()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			p.t.Fatalf("the updated graph has\n\t%s\nwhere a rebuilt one has\n\t%s", got[min(i, len(got)):min(i+1, len(got))], want[min(i, len(want)):min(i+1, len(want))])
		}
	}
}

func wantList(t tester, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}
