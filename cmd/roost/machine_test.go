package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/registry"
)

// A machine is a home folder of its own, whose owners end with the test.
type machine struct {
	testing.TB
	root, home string
	program    string
	// variables are added to the environment of each process.
	variables []string
}

func newMachine(t testing.TB) *machine {
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	root, err := registry.Canonical(t.TempDir())
	must(t, err)
	program, err := exec.LookPath("roost")
	must(t, err)
	m := &machine{TB: t, root: root, program: program}
	m.home = m.dir("home")
	t.Cleanup(func() { stopOwners(filepath.Join(m.home, ".roost")) })
	return m
}

func environment(home string) []string {
	return []string{
		"HOME=" + home, "ROOST_HOME=" + filepath.Join(home, ".roost"), "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.org", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.org",
	}
}

func owners(roostHome string) []registry.Entry {
	entries, _ := registry.Registry{Dir: filepath.Join(roostHome, "registry")}.List()
	return entries
}

// stopOwners ends the owners that a test started. A held lock proves that the pid is
// still that owner's.
func stopOwners(roostHome string) {
	for _, entry := range owners(roostHome) {
		if entry.Runtime().Held() && !entry.Dead() {
			_ = syscall.Kill(int(entry.PID), syscall.SIGKILL)
			for start := time.Now(); entry.Runtime().Held() && time.Since(start) < 10*time.Second; {
				time.Sleep(time.Millisecond)
			}
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (m *machine) owners() []registry.Entry { return owners(filepath.Join(m.home, ".roost")) }

func (m *machine) channel() registry.Runtime {
	return registry.Runtime(filepath.Join(m.home, ".roost/channels/default"))
}

func (m *machine) dir(name string) string {
	dir := filepath.Join(m.root, name)
	must(m, os.MkdirAll(dir, 0o700))
	return dir
}

// repo makes a git repository with one Go file.
func (m *machine) repo(name string) string {
	dir := m.dir(name)
	must(m, os.WriteFile(filepath.Join(dir, "a.go"), []byte("package a\n\nfunc Callee() {}\n\nfunc Caller() { Callee() }\n"), 0o600))
	m.run(dir, "git", "init")
	m.run(dir, "git", "add", ".")
	m.run(dir, "git", "commit", "-m", "first")
	return dir
}

func (m *machine) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(environment(m.home), m.variables...)
	return cmd
}

func (m *machine) run(dir, program string, args ...string) string {
	m.Helper()
	out, err := m.command(dir, program, args...).CombinedOutput()
	if err != nil {
		m.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func (m *machine) eventually(what string, holds func() bool) {
	m.Helper()
	for start := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute { // a busy machine is slow to start a browser or Gitea
			m.Fatalf("never true: %s", what)
		}
	}
}

// A process is roost, with pipes to and from it.
type process struct {
	*machine
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    io.ReadCloser
	lines  *bufio.Reader
	lastID int
}

func (m *machine) start(dir string, args ...string) *process {
	p := &process{machine: m, cmd: m.command(dir, m.program, args...)}
	var err error
	p.in, err = p.cmd.StdinPipe()
	must(m, err)
	p.out, err = p.cmd.StdoutPipe()
	must(m, err)
	if _, benchmark := m.TB.(*testing.B); !benchmark {
		p.cmd.Stderr = m.Output()
	}
	p.lines = bufio.NewReader(p.out)
	must(m, p.cmd.Start())
	m.Cleanup(func() { _ = p.cmd.Wait() }) // the test's context has killed it by then
	return p
}

// serve starts an owner by hand, and returns when it is ready.
func (m *machine) serve(dir string, args ...string) (_ *process, url string) {
	p := m.start(dir, append(args, "--serve")...)
	_, url, _ = strings.Cut(p.line(), " at ")
	url, _, _ = strings.Cut(url, "/mcp")
	return p, url
}

func (p *process) pid() int64 { return int64(p.cmd.Process.Pid) }

func (p *process) end(signal syscall.Signal) error {
	must(p, p.cmd.Process.Signal(signal))
	return p.cmd.Wait()
}

func (p *process) line() string {
	p.Helper()
	must(p, p.out.(*os.File).SetReadDeadline(time.Now().Add(30*time.Second)))
	line, err := p.lines.ReadString('\n')
	must(p, err)
	return line
}

func (p *process) send(method, params string) {
	p.lastID++
	_, err := fmt.Fprintf(p.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", p.lastID, method, params)
	must(p, err)
}

func (p *process) outcome() mcpserver.Outcome {
	p.Helper()
	outcome, err := mcpserver.ReadReply([]byte(p.line()))
	must(p, err)
	return outcome
}

func (p *process) call(tool, arguments string) mcpserver.Outcome {
	p.Helper()
	p.send("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
	return p.outcome()
}

// status needs a process that was started with --json.
func (p *process) status(arguments string) (status protocol.Status) {
	p.Helper()
	outcome := p.call("status", arguments)
	if outcome.Refused {
		p.Fatal(outcome.Text)
	}
	must(p, json.Unmarshal(outcome.Structured, &status))
	return status
}

func (p *process) owner() int64 {
	p.Helper()
	return p.status("{}").Owner.PID
}

func (p *process) refuses(tool, arguments string, code protocol.Code, parts ...string) {
	p.Helper()
	outcome := p.call(tool, arguments)
	if !outcome.Refused || !strings.HasPrefix(outcome.Text, string(code)+": ") {
		p.Fatalf("got %q, want %s", outcome.Text, code)
	}
	p.mentions(outcome.Text, parts...)
}

func (m *machine) mentions(text string, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			m.Errorf("%q does not mention %q", text, part)
		}
	}
}

func in(workspace string) string { return fmt.Sprintf(`{"workspace":%q}`, workspace) }
