package owner

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/web"
)

// drainLimit is how long calls in progress get to finish when the owner ends. A bridge
// puts a read that was cut short to the next owner.
const drainLimit = 2 * time.Second

// A tcpServer serves the owner's port on loopback.
type tcpServer struct {
	owner    *Owner
	listener net.Listener
	server   *http.Server
	auth     authenticator
}

func listen(o *Owner) (*tcpServer, error) {
	token, err := o.runtime.Token()
	if err != nil {
		return nil, err
	}
	// A peer on loopback cannot vanish unnoticed, so keep-alive probes would only wake us.
	config := net.ListenConfig{KeepAlive: -1}
	listener, err := config.Listen(o.life, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.cfg.Port)))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, protocol.Refuse(protocol.Conflict, "port %d is in use; choose another with --port, or leave it out to get a free one", o.cfg.Port)
	} else if err != nil {
		return nil, err
	}
	s := &tcpServer{owner: o, listener: listener, auth: authenticator{token: []byte(token)}}
	s.server = o.httpServer(s)
	return s, nil
}

func (o *Owner) httpServer(handler http.Handler) *http.Server {
	return &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, ErrorLog: slog.NewLogLogger(o.cfg.Log.Handler(), slog.LevelWarn)}
}

func (s *tcpServer) serve() {
	if err := s.server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, net.ErrClosed) {
		s.owner.end(fmt.Errorf("it could not serve HTTP: %w", err))
	}
}

// close stops taking requests, and returns when none is in progress.
func (s *tcpServer) close() {
	_ = s.listener.Close()
	cutShort := time.AfterFunc(drainLimit, func() { _ = s.server.Close() })
	defer cutShort.Stop()
	s.owner.router.close()
	// The last replies may still be on their way out, which takes far less than this.
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	_ = s.server.Shutdown(ctx)
	_ = s.server.Close()
}

func (s *tcpServer) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	switch {
	case !s.auth.local(out, r):
	case web.Serves(r.URL.Path):
		s.owner.router.showPage(out, r)
	case s.auth.admit(out, r):
		s.owner.router.serve(out, r, s.owner.identify)
	}
}
