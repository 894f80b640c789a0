package attach_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/attach"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/tools"
)

// A fixture has scripted owners, for the faults that a real one cannot be made to have.
// Its program does not exist, so a link that tries to start an owner fails.
type fixture struct {
	*testing.T
	attach.Config
	dir string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T) *fixture {
	home := t.TempDir()
	dir, err := registry.Canonical(t.TempDir())
	must(t, err)
	return &fixture{T: t, dir: dir, Config: attach.Config{
		Launcher: attach.Launcher{
			Registry: registry.Registry{Dir: filepath.Join(home, "registry"), Now: time.Now}, Channel: protocol.DefaultChannel,
			Runtime: registry.Runtime(filepath.Join(home, "channel")), Program: filepath.Join(home, "absent"),
		},
		Format: protocol.Text, OwnerTimeout: 300 * time.Millisecond,
	}}
}

// owner serves handler as an owner that covers the fixture's folder. It is not yet published.
func (s *fixture) owner(handler http.HandlerFunc) (protocol.Instance, registry.Lock) {
	runtime := registry.Runtime(s.TempDir())
	lock, err := runtime.Own(s.Context())
	must(s.T, err)
	s.Cleanup(lock.Release)
	token, err := runtime.Token()
	must(s.T, err)
	must(s.T, runtime.Declare(s.Context(), s.dir))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			s.Errorf("got %q, which is not this owner's token", r.Header.Get("Authorization"))
		}
		handler(w, r)
	}))
	s.Cleanup(server.Close)
	return protocol.Instance{
		ID: filepath.Base(string(runtime)), Channel: s.Channel, RuntimeRoot: string(runtime), GraphSource: runtime.GraphSource(),
		PID: int64(os.Getpid()), Port: new(server.Listener.Addr().(*net.TCPAddr).Port), Mode: protocol.ModeReadWrite,
	}, lock
}

func (s *fixture) publish(handler http.HandlerFunc) (protocol.Instance, registry.Lock) {
	instance, lock := s.owner(handler)
	must(s.T, s.Registry.Publish(instance))
	return instance, lock
}

func (s *fixture) link() *attach.Link {
	link := attach.NewLink(s.Config, s.dir)
	s.Cleanup(link.Close)
	return link
}

func call(ctx context.Context, link *attach.Link, tool tools.Tool) string {
	reply, err := link.Call(ctx, mcpserver.NewCall(tool, nil), func([]byte) {})
	if err != nil {
		return err.Error()
	}
	return string(reply)
}

func (s *fixture) expect(link *attach.Link, tool tools.Tool, want string) {
	s.Helper()
	if got := call(s.Context(), link, tool); !strings.Contains(got, want) {
		s.Errorf("got %q, want %q in it", got, want)
	}
}

func read() tools.Tool  { return tools.Tool{Name: "read"} }
func write() tools.Tool { return tools.Tool{Name: "write", Writes: true} }

func answer(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	_, _ = io.WriteString(w, `{"id":1,"result":"done"}`)
}

func TestOnlyAReadIsRepeatedAfterTheOwnerGotIt(t *testing.T) {
	for want, test := range map[string]struct {
		tool           tools.Tool
		failures, runs int32
	}{
		"done":                      {read(), 1, 2},
		"failed 4 times":            {read(), 99, 4},
		"may or may not have taken": {write(), 1, 1},
	} {
		s := newFixture(t)
		var runs atomic.Int32
		s.publish(func(w http.ResponseWriter, r *http.Request) {
			if _, _ = io.Copy(io.Discard, r.Body); runs.Add(1) <= test.failures {
				panic(http.ErrAbortHandler)
			}
			answer(w, r)
		})
		if s.expect(s.link(), test.tool, want); runs.Load() != test.runs {
			t.Errorf("%s ran %d times, want %d", test.tool.Name, runs.Load(), test.runs)
		}
	}
}

func TestAWriteThatWasNeverDeliveredIsSentAgain(t *testing.T) {
	s := newFixture(t)
	var requests atomic.Int32
	s.publish(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_ = conn.Close() // before asking for the body
			return
		}
		answer(w, r)
	})
	s.expect(s.link(), write(), "done")
}

func TestCancellingACallEndsItAtTheOwner(t *testing.T) {
	s := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	aborted := make(chan struct{})
	s.publish(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
		close(aborted)
	})
	call(ctx, s.link(), read())
	<-aborted
}

func TestCallsShareOneConnection(t *testing.T) {
	s := newFixture(t)
	s.publish(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "data: {\"jsonrpc\":\"2.0\",\"method\":\"note\"}\n\ndata: {\"jsonrpc\":\"2.0\",\"id\":1,\"result\":%q}\n\n", r.RemoteAddr)
	})
	link := s.link()
	first := call(t.Context(), link, read())
	if !strings.Contains(first, "127.0.0.1") {
		t.Fatal(first)
	}
	s.expect(link, write(), first)
	s.expect(link, read(), first)
}

func TestACallFollowsItsRootToAnotherOwner(t *testing.T) {
	s := newFixture(t)
	first, _ := s.publish(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(mcpserver.Handler{}.Reply(mcpserver.NewCall(read(), nil), mcpserver.Refusal(protocol.Refuse(protocol.Forbidden, "not here"))))
	})
	link := s.link()
	s.expect(link, read(), "not here")
	_, err := registry.Runtime(first.RuntimeRoot).Drop(t.Context(), s.dir)
	must(t, err)
	s.publish(answer)
	s.expect(link, read(), "done")
}

func TestALateOwnerIsWaitedForAndNotDoubled(t *testing.T) {
	s := newFixture(t)
	instance, _ := s.owner(answer)
	asleep := registry.Registry{Dir: s.Registry.Dir, Now: func() time.Time { return time.Now().Add(-time.Hour) }}
	must(t, asleep.Publish(instance))
	s.expect(s.link(), read(), "its heartbeat is 1h0m0s old")

	s.OwnerTimeout = time.Minute
	woken := make(chan error)
	time.AfterFunc(50*time.Millisecond, func() { woken <- s.Registry.Publish(instance) })
	s.expect(s.link(), read(), "done")
	must(t, <-woken)
	if _, err := os.Stat(string(s.Runtime)); err == nil {
		t.Error("the channel's owner was started")
	}
}

func TestAProcessThatTookADeadOwnersPidAndPortIsNotCalled(t *testing.T) {
	s := newFixture(t)
	_, lock := s.publish(func(http.ResponseWriter, *http.Request) { t.Error("the token went to a stranger") })
	lock.Release()
	s.publish(answer)
	s.expect(s.link(), read(), "done")
}

func TestALinkToAHandServedOwnerDeclaresNothingElsewhere(t *testing.T) {
	s := newFixture(t)
	var ended atomic.Bool
	instance, lock := s.publish(func(w http.ResponseWriter, r *http.Request) {
		if ended.Load() {
			panic(http.ErrAbortHandler)
		}
		answer(w, r)
	})
	link := s.link()
	s.expect(link, read(), "done")
	ended.Store(true)
	lock.Release()
	s.expect(link, read(), "roost --serve --runtime-dir "+instance.RuntimeRoot)
	if _, err := os.Stat(string(s.Runtime)); err == nil {
		t.Error("the channel's owner was started")
	}
	s.expect(s.link(), read(), "could not start an owner") // as a new link does try to
}
