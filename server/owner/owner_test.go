package owner_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/server/owner"
	"github.com/roost/roost/state/infra/bug"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/tools"
)

type served struct {
	*testing.T
	*owner.Owner
	cfg   owner.Config
	token string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, change func(*owner.Config)) served {
	root, err := registry.Canonical(t.TempDir())
	must(t, err)
	cfg := owner.Config{
		MCP:      mcpserver.Handler{Version: "test", Tools: tools.All()},
		Registry: registry.Registry{Dir: filepath.Join(root, "registry"), Now: time.Now},
		Channel:  protocol.DefaultChannel, Runtime: registry.Runtime(filepath.Join(root, "runtime")),
		Home: root, RoostHome: filepath.Join(root, "roost"), Workspace: filepath.Join(root, "work"), HTTP: true, Log: slog.New(slog.DiscardHandler),
	}
	must(t, os.Mkdir(cfg.Workspace, 0o700))
	if change != nil {
		change(&cfg)
	}
	o, err := owner.Start(t.Context(), cfg)
	must(t, err)
	t.Cleanup(func() { must(t, o.Close()) })
	token, err := registry.ReadToken(cfg.Runtime.TokenFile())
	must(t, err)
	return served{t, o, cfg, token}
}

// An answer is a response that is closed when the test ends.
type answer struct{ *http.Response }

// post sends a message as a plain MCP client would, with headers changed.
func (s served) post(message string, headers ...string) answer {
	request, err := http.NewRequestWithContext(s.Context(), http.MethodPost, s.Instance().BaseURL()+"/mcp", strings.NewReader(message))
	must(s.T, err)
	request.Close = true
	request.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(s.T, err)
	s.Cleanup(func() { _ = response.Body.Close() })
	return answer{response}
}

func (s served) expect(response answer, status int, parts ...string) {
	s.Helper()
	body, err := io.ReadAll(response.Body)
	must(s.T, err)
	if response.StatusCode != status {
		s.Errorf("%v: got %s %s, want %d", response.Request.Header, response.Status, body, status)
	}
	for _, part := range parts {
		if !strings.Contains(string(body), part) {
			s.Errorf("got %s, want %s in it", body, part)
		}
	}
}

func call(tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":{"progressToken":"p"}}}`, tool, arguments)
}

// routes are the headers that choose each of the two ways to a tool.
func routes() [][]string { return [][]string{nil, {protocol.BridgeHeader, "text"}} }

func TestTheGuardChecksTokenHostAndOrigin(t *testing.T) {
	s := serve(t, nil)
	local := fmt.Sprint("localhost:", *s.Instance().Port)
	for status, cases := range map[int][][]string{
		http.StatusOK:           {nil, {"Host", local}, {"Origin", s.Instance().BaseURL()}, {"Authorization", "bearer " + s.token}},
		http.StatusUnauthorized: {{"Authorization", ""}, {"Authorization", "Bearer " + s.token[1:]}, {"Authorization", "Basic " + s.token}},
		http.StatusForbidden:    {{"Host", "example.org"}, {"Host", "localhost.example.org:80"}, {"Origin", "http://example.org"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "null"}},
		http.StatusBadRequest:   {{protocol.WorkspaceHeader, "relative"}, {protocol.WorkspaceHeader, "/%zz"}},
	} {
		for _, headers := range cases {
			for _, route := range routes() {
				s.expect(s.post(call("status", "{}"), append(route, headers...)...), status)
			}
		}
	}
}

func TestBothRoutesGiveTheSameAnswers(t *testing.T) {
	s := serve(t, func(cfg *owner.Config) { cfg.ReadOnly = true })
	for _, route := range routes() {
		s.expect(s.post(call("status", "{}"), route...), http.StatusOK, s.cfg.Workspace+": 0 files")
		s.expect(s.post(call("status", `{"limit":"x"}`), route...), http.StatusOK, `"isError":true`, `"text":"bad-argument: `)
		s.expect(s.post(call("status", `[]`), route...), http.StatusOK, "must be an object")
		s.expect(s.post(call("ingest", "{}"), route...), http.StatusOK, `"code":"read-only"`)
		s.expect(s.post(call("nope", "{}"), route...), http.StatusOK, "-32602", "nope")
	}
}

func TestAPlainClientGetsTheOnlyRootOrIsToldWhatToPass(t *testing.T) {
	s := serve(t, func(cfg *owner.Config) { cfg.Workspace, cfg.Format = "", protocol.JSON })
	work := filepath.Join(s.cfg.Home, "work")
	s.expect(s.post(call("status", "{}")), http.StatusOK, `"code":"no-workspace"`)
	must(t, s.cfg.Runtime.Declare(t.Context(), work))
	s.expect(s.post(call("status", "{}")), http.StatusOK, `"structuredContent":{"workspace":"`+work+`"`)
	must(t, s.cfg.Runtime.Declare(t.Context(), t.TempDir()))
	s.expect(s.post(call("status", "{}")), http.StatusOK, `"code":"no-workspace"`)
}

func TestAPanicInAToolIsARefusal(t *testing.T) {
	bug.Expect(t, "reflect: New(nil)")
	s := serve(t, func(cfg *owner.Config) { cfg.MCP.Tools = append(cfg.MCP.Tools, tools.Tool{Name: "handlerless"}) })
	s.expect(s.post(call("handlerless", "{}"), protocol.BridgeHeader, "text"), http.StatusOK, `"code":"internal"`)
	s.expect(s.post(call("status", "{}"), protocol.BridgeHeader, "text"), http.StatusOK, "files")
}

func TestAWaitIsReportedAsProgress(t *testing.T) {
	s := serve(t, nil)
	for _, route := range routes() {
		lock := flock.New(filepath.Join(string(s.cfg.Runtime), "ingest_roots.lock"))
		must(t, lock.Lock())
		response := s.post(call("ingest", `{"path":"."}`), route...) // the notification brings the headers
		must(t, lock.Close())
		s.expect(response, http.StatusOK, `"notifications/progress"`, `"progressToken":"p"`, s.cfg.Workspace)
	}
}

func TestAnOpenBridgeKeepsTheOwnerFromItsIdleExit(t *testing.T) {
	const limit = 500 * time.Millisecond
	s := serve(t, func(cfg *owner.Config) { cfg.AutoStarted, cfg.IdleLimit = true, limit })
	ended := make(chan error, 1)
	go func() { ended <- s.Wait() }()

	ctx, closeBridge := context.WithCancel(t.Context())
	defer closeBridge()
	cfg := attach.Config{Launcher: attach.Launcher{Registry: s.cfg.Registry, Channel: s.cfg.Channel}, Attach: attach.Auto, Format: protocol.Text}
	must(t, attach.NewBridge(ctx, cfg).Check(s.cfg.Workspace))
	select {
	case err := <-ended:
		t.Fatalf("the owner ended under an open bridge: %v", err)
	case <-time.After(2 * limit):
	}
	closeBridge()
	if err := <-ended; !strings.Contains(err.Error(), "idle") {
		t.Errorf("the owner ended because %v", err)
	}
}

func TestAPlainClientOfTheRevisionWithBatchesMaySendThem(t *testing.T) {
	s := serve(t, nil)
	const notification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	batch := " [" + call("status", "{}") + "," + notification + `,{"jsonrpc":"2.0","id":2,"method":"ping"}]`
	s.expect(s.post(batch), http.StatusOK, `[{"jsonrpc":"2.0","id":1`, s.cfg.Workspace+": 0 files", `},{"jsonrpc":"2.0","id":2,"result":{}}]`)
	s.expect(s.post("["+call("ingest", "{}")+"]", protocol.AgentUIDHeader, "unproven"), http.StatusOK, `"code":"forbidden"`)
	s.expect(s.post("["+notification+"]"), http.StatusAccepted)
	s.expect(s.post(batch, "MCP-Protocol-Version", "2025-06-18"), http.StatusBadRequest)
}
