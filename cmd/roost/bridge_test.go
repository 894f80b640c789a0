package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/roost/roost/protocol"
)

const (
	initialize = `{"protocolVersion":"2025-06-18","capabilities":{%s},"clientInfo":{"name":"test","version":"1"}}`
	stateless  = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
)

// stall sends an ingest that cannot finish until release is called, and returns once
// the owner is running it.
func (p *process) stall(path string) (release func()) {
	p.Helper()
	lock := flock.New(filepath.Join(string(p.channel()), "ingest_roots.lock"))
	must(p, lock.Lock())
	release = func() { must(p, lock.Close()) }
	p.Cleanup(release)
	p.send("tools/call", fmt.Sprintf(`{"name":"ingest","arguments":{"path":%q},"_meta":{"progressToken":7}}`, path))
	p.mentions(p.line(), `"notifications/progress"`, `"progressToken":7`)
	return release
}

func TestSixteenClientsAtOnceShareOneOwner(t *testing.T) {
	m := newMachine(t)
	repos := []string{m.repo("a"), m.repo("b"), m.repo("c"), m.repo("d")}
	var clients []*process
	for i := range 16 {
		clients = append(clients, m.start(repos[i%len(repos)]))
	}
	for _, client := range clients {
		client.send("tools/call", `{"name":"status"}`)
	}
	for i, client := range clients {
		m.mentions(client.outcome().Text, repos[i%len(repos)]+": 1 files", fmt.Sprintf("pid %d,", m.owners()[0].PID))
	}
	log, err := os.ReadFile(m.channel().LogFile())
	must(t, err)
	if roots := m.channel().Roots(); len(m.owners()) != 1 || len(roots.Automatic) != len(repos) || strings.Count(string(log), "\n") != 1 {
		t.Errorf("owners %v, roots %v, log:\n%s", m.owners(), roots, log)
	}
}

func TestTheOpeningRequestsNeedNoOwner(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("repo")
	_, first := m.serve(repo, "--runtime-dir", m.dir("one"))
	two, second := m.serve(repo, "--runtime-dir", m.dir("two"))

	client := m.start(repo)
	for _, step := range [][3]string{
		{"initialize", fmt.Sprintf(initialize, ""), `"serverInfo":{"name":"roost"`},
		{"server/discover", "{" + stateless + "}", `"2026-07-28"`},
		{"ping", "{}", `"result":{}`},
		{"tools/list", "{}", `"name":"status"`},
	} {
		client.send(step[0], step[1])
		m.mentions(client.line(), step[2])
	}
	client.refuses("status", "{}", protocol.AmbiguousOwner, first, second)

	must(t, two.end(syscall.SIGTERM))
	client.send("tools/call", `{"name":"status",`+stateless+"}")
	m.mentions(client.line(), first, `"resultType":"complete"`)
	if len(m.owners()) != 1 {
		t.Errorf("owners: %v", m.owners())
	}
}

func TestASlowCallBlocksNoOther(t *testing.T) {
	m := newMachine(t)
	client, other := m.start(m.repo("repo"), "--json"), m.dir("other")
	client.owner()
	release := client.stall(other)
	client.owner()
	release()
	m.mentions(client.outcome().Text, other)
}

func TestAFloodOfPipedCallsIsAnsweredInFull(t *testing.T) {
	const calls = 3000
	m := newMachine(t)
	var requests strings.Builder
	for id := range calls {
		fmt.Fprintf(&requests, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"status"}}`+"\n", id)
	}
	cmd := m.command(m.repo("repo"), "sh", "-c", "ulimit -n 256 && exec roost")
	cmd.Stdin = strings.NewReader(requests.String())
	out, err := cmd.Output()
	if answers := strings.Count(string(out), ": 1 files"); err != nil || answers != calls {
		t.Errorf("%d answers to %d calls, error %v", answers, calls, err)
	}
}

func TestABridgeOutlastsItsInputOnlyWhileSomebodyListens(t *testing.T) {
	m := newMachine(t)
	repo, other := m.repo("repo"), m.dir("other")
	for _, listens := range []bool{true, false} {
		client := m.start(repo, "--json")
		client.owner()
		release := client.stall(other)
		must(t, client.in.Close())
		if listens {
			release()
			for line := client.line(); !strings.Contains(line, other); line = client.line() {
				m.mentions(line, "notifications/progress")
			}
		} else {
			must(t, client.out.Close()) // both pipes close when a client is killed
		}
		start := time.Now()
		if must(t, client.cmd.Wait()); time.Since(start) > time.Second {
			t.Errorf("the bridge took %v to end", time.Since(start))
		}
	}
}

func TestEachWorktreeAndSubfolderIsReachedUnderAnyName(t *testing.T) {
	m := newMachine(t)
	repo, worktree := m.repo("my répo 日本 100%"), filepath.Join(m.root, "work\ttree ")
	m.run(repo, "git", "worktree", "add", worktree, "-b", "topic")
	client := m.start(m.dir("work\ttree /sub"), "--json")
	for arguments, want := range map[string]string{"{}": worktree, in(repo): repo, in(m.dir("my répo 日本 100%/deep")): repo} {
		if got := client.status(arguments).Workspace; got != want {
			t.Errorf("%s: in %q, want %q", arguments, got, want)
		}
	}
	client.refuses("status", in(m.repo("stranger")), protocol.Forbidden)
	if roots := m.channel().Roots().Paths; len(roots) != 1 || roots[0] != repo {
		t.Errorf("roots: %q", roots)
	}
}

func TestStartedInTheHomeFolderNothingIsDeclaredUntilAWorkspaceIsNamed(t *testing.T) {
	m := newMachine(t)
	named, offered := m.repo("named"), m.repo("offered")
	for _, dir := range []string{m.home, "/"} {
		client := m.start(dir)
		client.refuses("status", "{}", protocol.NoWorkspace, "pass workspace")
		client.refuses("status", in(m.dir("home/.ssh")), protocol.Forbidden)
	}
	if roots := m.channel().Roots().Paths; len(roots) > 0 {
		t.Fatalf("roots: %q", roots)
	}

	for _, flags := range [][]string{{"--json"}, {"--json", "--stdio"}} {
		client := m.start(m.home, flags...)
		if got := client.status(in(named)).Workspace; got != named {
			t.Errorf("%v: in %s, want %s", flags, got, named)
		}
		client.send("initialize", fmt.Sprintf(initialize, `"roots":{}`))
		client.line()
		fmt.Fprintln(client.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		m.mentions(client.line(), "roots/list")
		fmt.Fprintf(client.in, `{"jsonrpc":"2.0","id":"roost-roots-1","result":{"roots":[{"uri":"file://%s"}]}}`+"\n", offered)
		if got := client.status("{}").Workspace; got != offered {
			t.Errorf("%v: in %s, want %s", flags, got, offered)
		}
	}
}

func TestAllOfAClientsRootsAreUsable(t *testing.T) {
	m := newMachine(t)
	first, second, other := m.repo("first"), m.repo("second"), m.repo("other")
	for _, flags := range [][]string{{"--json", "--stdio"}, {"--json"}} {
		client := m.start(m.home, flags...)
		client.send("initialize", fmt.Sprintf(initialize, `"roots":{}`))
		client.line()
		fmt.Fprintln(client.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		m.mentions(client.line(), "roots/list")
		fmt.Fprintf(client.in, `{"jsonrpc":"2.0","id":"roost-roots-1","result":{"roots":[{"uri":"file://%s"},{"uri":%q}]}}`+"\n", first, second)
		for arguments, want := range map[string]string{"{}": first, jsonOf(fields{"workspace": second}): second, `{"workspace":"../second"}`: second} {
			if got := client.status(arguments).Workspace; got != want {
				t.Errorf("%v: %s is in %s, want %s", flags, arguments, got, want)
			}
		}
		client.refuses("status", jsonOf(fields{"workspace": other}), protocol.Forbidden)
	}
}

func TestARootDroppedByHandStaysDroppedUnderAnOpenBridge(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("repo")
	client := m.start(repo, "--json")
	client.owner()
	must(t, os.WriteFile(filepath.Join(string(m.channel()), "ingest_roots.json"), []byte("[]"), 0o600))
	client.refuses("status", "{}", protocol.Forbidden)
	m.serve(m.repo("other"), "--runtime-dir", m.dir("other-runtime")) // a change in the registry
	client.refuses("status", "{}", protocol.Forbidden)
}

func TestABridgesOwnFlagsDecideForItsClient(t *testing.T) {
	m := newMachine(t)
	repo := m.repo("repo")
	m.serve(repo, "--json", "--tools", "all")
	for flags, all := range map[string]bool{"": false, "--json --tools all": true} {
		client := m.start(repo, strings.Fields(flags)...)
		client.send("tools/list", "{}")
		listed, outcome := strings.Contains(client.line(), `"name":"ingest"`), client.call("ingest", "{}")
		if listed != all || outcome.Refused || (outcome.Structured != nil) != all {
			t.Errorf("with %q: listed %v, got %+v", flags, listed, outcome)
		}
	}
}

func TestAttachingByURL(t *testing.T) {
	m := newMachine(t)
	repo, runtime := m.repo("repo"), m.dir("runtime")
	owner, url := m.serve(repo, "--read-only", "--runtime-dir", runtime)
	unlisted := []string{"--json", "--registry-dir", m.dir("empty"), "--attach", url + "/mcp", "--token-file"}

	client := m.start(m.home, "--json", "--attach", url)
	for _, c := range []*process{client, m.start(repo, append(unlisted, filepath.Join(runtime, "http-auth-token-v1"))...)} {
		if status := c.status("{}"); status.Owner.PID != owner.pid() || status.Workspace != repo {
			t.Errorf("got %+v", status)
		}
	}
	client.refuses("ingest", "{}", protocol.ReadOnly)

	wrong := filepath.Join(m.root, "wrong")
	must(t, os.WriteFile(wrong, []byte(strings.Repeat("0", 64)), 0o600))
	m.start(repo, append(unlisted, wrong)...).refuses("status", "{}", protocol.Forbidden, "token")
}

// BenchmarkRoundTrip is the cost of the transports alone, since its call is refused
// before the tool does any work.
func BenchmarkRoundTrip(b *testing.B) {
	m := newMachine(b)
	client := m.start(m.repo("repo"), "--json")
	client.owner()
	for b.Loop() {
		client.send("tools/call", `{"name":"status","arguments":{"limit":-1}}`)
		client.line()
	}
}
