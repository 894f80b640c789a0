package owner

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch"
	"github.com/roost/roost/tools"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// startWithRoots returns an owner that roost started, and two roots that it declared itself.
func startWithRoots(t *testing.T, idleLimit time.Duration) (o *Owner, first, second string) {
	t.Parallel()
	home, err := registry.Canonical(t.TempDir())
	first, second = filepath.Join(home, "first"), filepath.Join(home, "second")
	check(t, err, os.Mkdir(first, 0o700), os.Mkdir(second, 0o700))
	o, err = Start(t.Context(), Config{
		MCP: mcpserver.Handler{Tools: tools.All()}, Registry: registry.Registry{Dir: filepath.Join(home, "registry"), Now: time.Now},
		Channel: protocol.DefaultChannel, Runtime: registry.Runtime(filepath.Join(home, "runtime")), Home: home, RoostHome: filepath.Join(home, "roost"),
		HTTP: true, AutoStarted: true, IdleLimit: idleLimit, Log: slog.New(slog.DiscardHandler),
	})
	check(t, err)
	t.Cleanup(func() { check(t, o.Close()) })
	o.declare(first)
	o.declare(second)
	return o, first, second
}

func TestARunKeepsItsOwnerAndItsRoots(t *testing.T) {
	const idleLimit = 500 * time.Millisecond
	o, root, _ := startWithRoots(t, idleLimit)
	one, other := o.hold(), o.hold()
	one()
	declared := func() bool { o.cleanRegistry(); return slices.Contains(o.runtime.Roots().Paths, root) }
	select {
	case <-o.life.Done():
		t.Fatal("the owner ended under a run")
	case <-time.After(2 * idleLimit):
	}
	// Only now, since a cleaning that began before the run may rightly withdraw a root that is gone.
	if check(t, os.Remove(root)); !declared() {
		t.Error("a root was withdrawn under a run")
	}
	if other(); declared() || !errors.Is(o.Wait(), errIdle) {
		t.Error("the run still has its effect")
	}
}

func TestNobodyIsTheUserAtARunsSocket(t *testing.T) {
	o, project, elsewhere := startWithRoots(t, 0)
	ada, err := o.env.Agents.Create(t.Context(), "", "ada", "codex", "")
	own, ownErr := o.env.Agents.Issue(t.Context(), agents.Grant{UID: ada.UID, Run: "this", Project: project})
	foreign, foreignErr := o.env.Agents.Issue(t.Context(), agents.Grant{UID: ada.UID, Run: "that", Project: project})
	socket := filepath.Join(o.cfg.Home, "s")
	listener, listenErr := net.Listen("unix", socket)
	check(t, err, ownErr, foreignErr, listenErr)
	stop := o.serveRunSocket(listener, launch.Scope{RunID: "this", AgentUID: ada.UID, Workspace: project, Project: project})
	defer stop()

	expect := func(token, dir, name, want string) {
		t.Helper()
		link := attach.NewLink(attach.Config{Socket: socket, Credentials: protocol.Credentials{Token: token}, Format: protocol.Text}, dir)
		defer link.Close()
		tool, _ := o.cfg.MCP.Tool(name)
		reply, err := link.Call(t.Context(), mcpserver.NewCall(tool, nil), func([]byte) {})
		if err != nil {
			reply = []byte(err.Error())
		}
		if !strings.Contains(string(reply), want) {
			t.Errorf("%s from %s gave %s, want %q", name, dir, reply, want)
		}
	}
	expect(own, project, "status", "agent: ada")
	expect(own, project, "agent_list", "forbidden")
	expect(foreign, project, "status", "of another run")
	expect("wrong", project, "status", "forbidden")
	expect("", "/", "status", project+": 0 files")
	expect("", project, "recall", "has no token")
	expect("", elsewhere, "status", "outside this agent's project")

	bearer, err := o.runtime.Token()
	request, requestErr := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost"+protocol.MetricsPath, nil)
	check(t, err, requestErr)
	request.Header.Set("Authorization", "Bearer "+bearer)
	transport := http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", socket) }}
	response, err := transport.RoundTrip(request)
	check(t, err)
	if check(t, response.Body.Close()); response.StatusCode != http.StatusForbidden {
		t.Errorf("the bearer token got %s", response.Status)
	}
	stop()
	expect(own, project, "status", "lasts only as long as its run")
}
