package mcpserver_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/tools"
)

const stateless = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{%s}}`

// echo answers each call with its folder. It takes a minute over ingest.
type echo struct{ handler mcpserver.Handler }

func (echo) Prepare([]string) {}

func (e echo) Answer(ctx context.Context, dir string, call mcpserver.Call, _ func([]byte)) ([]byte, error) {
	if call.Tool.Name == "ingest" {
		select {
		case <-time.After(time.Minute):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return e.handler.Reply(call, mcpserver.Outcome{Text: dir}), nil
}

// A testClient is a session seen from the client's side, on a clock that runs only when
// both sides wait.
type testClient struct {
	*testing.T
	in    *io.PipeWriter
	lines chan string
	gone  chan struct{}
	ended chan error
}

func runSession(t *testing.T, client mcpserver.Client, script func(*testClient)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		fromClient, in := io.Pipe()
		out, toClient := io.Pipe()
		c := &testClient{T: t, in: in, lines: make(chan string, 64), gone: make(chan struct{}), ended: make(chan error, 1)}
		client.In, client.Out, client.Gone = fromClient, toClient, func() <-chan struct{} { return c.gone }
		f := mcpserver.Handler{Version: "test", Tools: tools.All()}
		go func() { c.ended <- f.Serve(t.Context(), client, echo{f}); _ = toClient.Close() }()
		go func() {
			for lines := bufio.NewScanner(out); lines.Scan(); {
				c.lines <- lines.Text()
			}
		}()
		defer in.Close()
		script(c)
	})
}

func (c *testClient) send(format string, args ...any) {
	if _, err := fmt.Fprintf(c.in, format+"\n", args...); err != nil {
		c.Fatal(err)
	}
}

func (c *testClient) call(id int, tool, more string) {
	c.send(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q%s}}`, id, tool, more)
}

func (c *testClient) expect(parts ...string) {
	c.Helper()
	select {
	case line := <-c.lines:
		for _, part := range parts {
			if !strings.Contains(line, part) || !json.Valid([]byte(line)) {
				c.Fatalf("heard %.400s, want JSON with %s", line, part)
			}
		}
	case <-time.After(time.Hour):
		c.Fatalf("heard nothing, want %s", parts)
	}
}

func (c *testClient) offerRoots() {
	c.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"roots":{}},"clientInfo":{"name":"t","version":"1"}}}`)
	c.expect(`"serverInfo"`)
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

func folder(t *testing.T, name string) string {
	parent, err := registry.Canonical(t.TempDir())
	if err == nil {
		err = os.MkdirAll(filepath.Join(parent, name), 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(parent, name)
}

func roots(dirs ...string) string {
	for i, dir := range dirs {
		dirs[i] = fmt.Sprintf(`{"uri":%q}`, &url.URL{Scheme: "file", Path: dir})
	}
	return `{"roots":[` + strings.Join(dirs, ",") + `]}`
}

func text(dir string) string { return `"text":"` + dir + `"` }

func TestBadInputGetsAClearErrorAndTheSessionGoesOn(t *testing.T) {
	huge := strings.Repeat("x", mcpserver.LargestMessage)
	runSession(t, mcpserver.Client{Dir: "/cwd"}, func(c *testClient) {
		for _, bad := range [][]string{
			{`{"jsonrpc":"2.0","id":1,`, `"id":null`, "-32700", "not JSON"},
			{"\xff\x00", "-32700"},
			{`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`, "-32600", "one JSON object"},
			{`null`, "-32600"},
			{`{"id":1,"method":"ping"}`, `"id":1`, "-32600"},
			{`{"jsonrpc":"2.0","id":1}`, `"id":1`, "-32600"},
			{`{"jsonrpc":"2.0","id":1,"method":7}`, `"id":1`, "-32600"},
			{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "string or a number"},
			{`{"jsonrpc":"2.0","id":"a","method":"nope"}`, `"id":"a"`, "-32601"},
			{`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"nope"}}`, `"id":2`, "-32602", `unknown tool \"nope\"`, "status"},
			{`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":4}}`, `"id":3`, "params.name"},
			{`{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"status","_meta":{"io.modelcontextprotocol/protocolVersion":"2999-01-01"}}}`, `"id":4`, "2026-07-28"},
			{`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"id":9,"name":"` + huge + `"}}`, `"id":5`, "too-large"},
			{`{"method":"tools/call","params":{"id":9,"name":"` + huge + `"},"jsonrpc":"2.0","id":"six"}`, `"id":"six"`, "too-large"},
			{huge + huge, `"id":null`, "too-large"},
		} {
			c.send("%s", bad[0])
			c.expect(bad[1:]...)
			c.send("\r\n" + `{"jsonrpc":"2.0","id":12345678901234567890,"method":"tools/call","params":{"name":"status"}}` + "\r")
			c.expect(`"id":12345678901234567890`, text("/cwd"))
		}
	})
}

func TestSlowCallsDelayNobodyAndCanBeCancelled(t *testing.T) {
	runSession(t, mcpserver.Client{Dir: "/cwd"}, func(c *testClient) {
		start := time.Now()
		for id := range 20 {
			c.call(id, "ingest", "")
		}
		c.call(3, "status", "")
		c.expect(`"id":3`, "still running")
		c.call(20, "status", "")
		c.expect(`"id":20`)
		if time.Since(start) > 0 {
			t.Error("a quick call waited")
		}
		for id := range 19 {
			c.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
		}
		c.expect(`"id":19`)
		if synctest.Wait(); len(c.lines) > 0 {
			t.Errorf("a cancelled call was answered: %s", <-c.lines)
		}
	})
}

func TestTheEndOfInputLosesNoReply(t *testing.T) {
	runSession(t, mcpserver.Client{Dir: "/cwd"}, func(c *testClient) {
		_, _ = io.WriteString(c.in, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ingest"}}`)
		_ = c.in.Close()
		c.expect(`"id":1`, text("/cwd"))
		if err := <-c.ended; err != nil {
			t.Error(err)
		}
	})
}

func TestAClientThatIsGoneIsNotWaitedFor(t *testing.T) {
	runSession(t, mcpserver.Client{Dir: "/cwd"}, func(c *testClient) {
		start := time.Now()
		c.call(1, "ingest", "")
		_ = c.in.Close()
		close(c.gone)
		if err := <-c.ended; err != nil || time.Since(start) > 0 {
			t.Errorf("ended after %v with %v", time.Since(start), err)
		}
	})
}

func TestTheFirstUsableRootIsTheWorkspace(t *testing.T) {
	home, first, next := folder(t, "home"), folder(t, "a b 日本%41"), folder(t, "next")
	runSession(t, mcpserver.Client{Dir: "/cwd", Home: home}, func(c *testClient) {
		c.offerRoots()
		c.expect(`"roost-roots-1"`, "roots/list")
		c.call(1, "status", "") // it waits for the answer
		c.send(`{"jsonrpc":"2.0","id":"roost-roots-1","result":%s}`, roots(home, "/missing", first, next))
		c.expect(text(first))

		c.send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
		c.expect(`"roost-roots-2"`)
		c.call(2, "status", "")
		c.send(`{"jsonrpc":"2.0","id":"roost-roots-2","result":%s}`, roots(next))
		c.expect(text(next))
	})
}

func TestARootMayBeABarePath(t *testing.T) {
	bare := folder(t, "a b%41")
	runSession(t, mcpserver.Client{Dir: "/cwd"}, func(c *testClient) {
		c.offerRoots()
		c.expect("roots/list")
		c.send(`{"jsonrpc":"2.0","id":"roost-roots-1","result":{"roots":[{"uri":"."},{"uri":%q}]}}`, bare)
		c.call(1, "status", "")
		c.expect(text(bare))
	})
}

func TestAClientThatFailsToListRootsWorksWhereItStarted(t *testing.T) {
	for _, answer := range []string{"", `{"jsonrpc":"2.0","id":"roost-roots-1","error":{"code":-32601,"message":"no"}}`} {
		runSession(t, mcpserver.Client{Dir: "/cwd"}, func(c *testClient) {
			c.offerRoots()
			c.expect("roots/list")
			c.send("%s", answer)
			c.call(1, "status", "")
			c.expect(text("/cwd"))
		})
	}
}

func TestAFixedWorkspaceAsksForNoRoots(t *testing.T) {
	runSession(t, mcpserver.Client{Dir: "/flag", Fixed: true}, func(c *testClient) {
		c.offerRoots()
		c.call(1, "status", "")
		c.expect(text("/flag"))
	})
}

func TestAStatelessClientIsAskedForRootsInAResult(t *testing.T) {
	root, meta := folder(t, "root"), fmt.Sprintf(stateless, `"roots":{}`)
	runSession(t, mcpserver.Client{Dir: "/"}, func(c *testClient) {
		c.send(`{"jsonrpc":"2.0","id":0,"method":"server/discover","params":{%s}}`, meta)
		c.expect("supportedVersions", "instructions")
		c.call(1, "status", ","+meta)
		c.expect(`"resultType":"input_required"`, `"roots":{"method":"roots/list"}`)
		c.call(2, "status", ","+meta+`,"inputResponses":{"roots":`+roots(root)+`}`)
		c.expect(text(root), `"resultType":"complete"`, "serverInfo")
		c.call(3, "status", ","+meta)
		c.expect(text(root))
	})
}

func TestOnlyAClientWithNoWorkspaceAdoptsACheckoutFromACall(t *testing.T) {
	repo, plain := folder(t, "repo"), folder(t, ".ssh")
	if err := exec.Command("git", "init", repo).Run(); err != nil {
		t.Fatal(err)
	}
	for _, test := range [][3]string{{"/", repo, repo}, {"/", plain, "/"}, {"/cwd", repo, "/cwd"}} {
		runSession(t, mcpserver.Client{Dir: test[0]}, func(c *testClient) {
			c.call(1, "status", fmt.Sprintf(`,"arguments":{"workspace":%q}`, test[1]))
			c.expect(text(test[2]))
		})
	}
}

func TestProgressAlwaysRisesAndStops(t *testing.T) {
	var got []string
	ctx, stop := mcpserver.WithProgress(t.Context(), json.RawMessage("7"), func(p mcpserver.Progress) { got = append(got, fmt.Sprint(p["progress"], "/", p["total"])) })
	for _, p := range []protocol.Progress{{Done: 5, Total: 10}, {Done: 5, Total: 10}, {Done: 1, Total: 3}, {}} {
		protocol.Report(ctx, p)
	}
	stop()
	protocol.Report(ctx, protocol.Progress{Done: 99})
	if want := "5/10 6/11 7/9 8/<nil>"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestTheRevisionWithBatchesMaySendThem(t *testing.T) {
	const (
		ping   = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
		slow   = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"ingest"}}`
		cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`
	)
	runSession(t, mcpserver.Client{Dir: "/cwd"}, func(c *testClient) {
		c.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`)
		c.expect(`"protocolVersion":"2025-03-26"`)
		c.send(`[{"jsonrpc":"2.0","method":"notifications/initialized"}]`) // which gets no reply
		c.send("[%s,%s,null,[]]", slow, ping)
		c.call(3, "status", "")
		c.expect(`"id":3`)
		c.expect(`[{"jsonrpc":"2.0","id":1,"result":{}},`, `needs \"jsonrpc`, "one JSON object", `"id":2`, text("/cwd"))
		c.send("[%s,%s,%s]", slow, cancel, ping)
		c.expect(`[{"jsonrpc":"2.0","id":1,"result":{}}]`)
		for batch, want := range map[string]string{"[]": "1 to 128", "[" + strings.Repeat(ping+",", 128) + ping + "]": "1 to 128", "[{": "-32700"} {
			c.send("%s", batch)
			c.expect(want)
		}
	})
}
