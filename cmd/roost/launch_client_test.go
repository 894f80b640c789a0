package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/programtest"
)

// fields is JSON that a test writes.
type fields = map[string]any

func jsonOf(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// A launchClient is the user's client of an owner that serves one repository.
type launchClient struct {
	*process
	repo string
	// temp is where the owner makes the folders of runs.
	temp     string
	ownerCmd *exec.Cmd
}

// newLaunchClient starts an owner, as if from a stranger's run, and a client. Both have more variables.
func newLaunchClient(m *machine, env ...string) *launchClient {
	l := &launchClient{repo: m.repo("the, repo")}
	var err error
	l.temp, err = os.MkdirTemp("", "t") //nolint:usetesting // the test's own is too long for a socket
	must(m, err)
	l.ownerCmd = exec.Command(m.program, "--serve") //nolint:noctx // it must get to stop its runs
	l.ownerCmd.Dir, l.ownerCmd.Stderr = l.repo, m.Output()
	l.ownerCmd.Env = append(environment(m.home), "TMPDIR="+l.temp, "ROOST_AGENT_UID=stranger", "ROOST_AGENT_TOKEN=stranger", "ROOST_AGENT_MORE=stranger")
	l.ownerCmd.Env = append(l.ownerCmd.Env, env...)
	out, err := l.ownerCmd.StdoutPipe()
	must(m, err)
	must(m, l.ownerCmd.Start())
	m.Cleanup(func() {
		_ = l.ownerCmd.Process.Signal(syscall.SIGTERM)
		_ = l.ownerCmd.Wait()
		_ = os.RemoveAll(l.temp)
	})
	_, err = bufio.NewReader(out).ReadString('\n')
	must(m, err)
	client := m.carrying(slices.Concat(m.variables, env, []string{"ROOST_AGENT_MORE=stranger"})...)
	l.process = client.start(l.repo, "--json", "--tools", "all", "--attach", "auto")
	l.machine = m
	return l
}

// need returns the path of an outside program. Those whose flags and formats change must be as new
// as the ones that .ci installs, since the tests have been run with no older.
func need(t testing.TB, program string) string {
	oldest := map[string]string{"claude": "2.1", "codex": "0.177", "gemini": "0.72", "opencode": "1.19", "gitea": "1.25", "podman": "5.8"}
	return programtest.Need(t, program, oldest[program])
}

// puppet builds testdata/agents/puppet beside roost, unless another test has.
func (m *machine) puppet() string {
	path := filepath.Join(filepath.Dir(m.program), "puppet")
	lock := flock.New(path + ".lock")
	must(m, lock.Lock())
	defer lock.Close()
	if _, err := os.Stat(path); err != nil {
		if out, err := exec.CommandContext(m.Context(), "go", "build", "-buildvcs=false", "-o", path, "../../testdata/agents/puppet").CombinedOutput(); err != nil {
			m.Fatalf("%v\n%s", err, out)
		}
	}
	return path
}

func (m *machine) put(path, content string) {
	must(m, os.MkdirAll(filepath.Dir(path), 0o700))
	must(m, os.WriteFile(path, []byte(content), 0o700))
}

// provide makes entry the provider "mine".
func (l *launchClient) provide(entry fields) {
	l.put(filepath.Join(l.home, ".roost", "providers.json"), jsonOf(fields{"mine": entry}))
}

func (l *launchClient) tool(name string, arguments fields, result any) {
	l.Helper()
	outcome := l.call(name, jsonOf(arguments))
	if outcome.Refused {
		l.Fatalf("%s: %s", name, outcome.Text)
	}
	must(l, json.Unmarshal(outcome.Structured, result))
}

// createAda creates the agent ada, and returns its UID.
func (l *launchClient) createAda(provider string, bundle fields) string {
	var agent protocol.Agent
	l.tool("agent_create", fields{"name": "ada", "provider": provider}, &agent)
	if bundle != nil {
		bundle["agent"] = "ada"
		l.tool("bundle_set", bundle, new(any))
	}
	return agent.UID
}

func (l *launchClient) runTool(name string, arguments fields) (run protocol.Run) {
	l.Helper()
	l.tool(name, arguments, &run)
	return run
}

func (l *launchClient) launch(arguments fields) string {
	l.Helper()
	return l.runTool("agent_launch", arguments).ID
}

func (l *launchClient) stopRun(id string) protocol.Run {
	l.Helper()
	return l.runTool("agent_stop", fields{"run_id": id})
}

// turn gives a run a prompt, and returns what follows it up to the turn's end, as "kind: text" lines.
func (l *launchClient) turn(id, prompt string) string {
	l.Helper()
	before := l.runTool("agent_prompt", fields{"run_id": id, "text": prompt}).Total
	var run protocol.Run
	for range 6 { // a reply has to come within half a minute
		if run = l.runTool("agent_output", fields{"run_id": id, "wait_s": 20, "offset": before, "limit": 5000}); run.State != protocol.Running {
			break
		}
	}
	var lines strings.Builder
	for _, event := range run.Events {
		if event.Kind != protocol.EventPrompt && event.Kind != protocol.EventEnd {
			fmt.Fprintf(&lines, "%s: %s\n", event.Kind, event.Text)
		}
	}
	if run.State != protocol.Idle {
		l.Fatalf("the run is %s after %q:\n%s", run.State, prompt, &lines)
	}
	return lines.String()
}

// token returns the one that a puppet has, by way of a file, since no event shows it.
func (l *launchClient) token(id string) string {
	l.Helper()
	l.mentions(l.turn(id, "sh echo $ROOST_AGENT_TOKEN | tee token"), "[token]")
	token, err := os.ReadFile(filepath.Join(l.repo, "token"))
	must(l, err)
	return strings.TrimSpace(string(token))
}

// accepts reports whether an owner takes a token.
func (l *launchClient) accepts(token string) bool {
	l.Helper()
	cmd := l.command(l.repo, l.program, "status")
	cmd.Env = append(cmd.Env, "ROOST_AGENT_TOKEN="+token)
	out, err := cmd.CombinedOutput()
	if err != nil {
		l.mentions(string(out), "forbidden", "revoked")
	}
	return err == nil
}

// counts returns the counters of launches and the gauges that are not zero.
func (l *launchClient) counts() map[string]int64 {
	var metrics protocol.Metrics
	l.tool("metrics", fields{}, &metrics)
	maps.Copy(metrics.Counters, metrics.Gauges)
	maps.DeleteFunc(metrics.Counters, func(name string, n int64) bool {
		family, _, _ := strings.Cut(name, ".")
		return n == 0 || family != "spawn" && family != "live" && family != "identity"
	})
	return metrics.Counters
}

// expectCounts waits, since clients register and leave in their own time. It adds the
// launchClient's own client to what is wanted.
func (l *launchClient) expectCounts(want map[string]int64) {
	l.Helper()
	want = maps.Clone(want)
	want["live.unidentified"]++
	var got map[string]int64
	defer func() {
		if l.Failed() {
			l.Logf("got %v", got)
		}
	}()
	l.eventually(fmt.Sprint("the counts are ", want), func() bool {
		got = l.counts()
		return maps.Equal(got, want)
	})
}

// hang starts a turn that never ends, and returns a function that says whether the
// child that it started is gone. A lock tells that across containers.
func (l *launchClient) hang(id string) (gone func() bool) {
	l.runTool("agent_prompt", fields{"run_id": id, "text": "hang"})
	gone = func() bool {
		lock := flock.New(filepath.Join(l.repo, "held"))
		defer lock.Close()
		free, err := lock.TryLock()
		must(l, err)
		return free
	}
	l.eventually("the child has started", func() bool { return !gone() })
	return gone
}

func (l *launchClient) lacks(text string, parts ...string) {
	l.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			l.Errorf("%.2000q mentions %q", text, part)
		}
	}
}

func (l *launchClient) expectNoFolders() {
	l.Helper()
	if left, _ := filepath.Glob(filepath.Join(l.temp, "roost-*")); len(left) > 0 {
		l.Errorf("%v are left", left)
	}
}
