package owner

import (
	"context"
	"net"
	"net/http"
	"os"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch"
	"github.com/roost/roost/state/org"
	"github.com/roost/roost/tools"
)

// openRuns needs the owner's port to be known.
func (o *Owner) openRuns() {
	o.env.Orgs = org.Open(org.Config{
		RoostHome: o.cfg.RoostHome, Home: o.cfg.Home, Store: o.stores.local, Requests: o.requests, Self: o.env.Self, Now: o.cfg.Registry.Now, Log: o.cfg.Log,
	})
	runs, err := launch.Open(launch.Config{
		Agents: o.env.Agents, Orgs: o.env.Orgs, Folders: o.env.Folders, Home: o.cfg.Home, RoostHome: o.cfg.RoostHome, Self: o.env.Self, RegistryDir: o.cfg.Registry.Dir,
		Program: o.cfg.Program, Environ: os.Environ(), Hold: o.hold, Serve: o.serveRunSocket, Changed: o.changes.of(protocol.RunsTopic), Now: o.cfg.Registry.Now, Log: o.cfg.Log,
	})
	if o.env.Runs = runs; err != nil {
		o.cfg.Log.Warn("could not take over every run of the last owner", "error", err)
	}
}

// runCount counts the headless runs, which would end with the owner. While there is one,
// the owner holds a lock that tells newer builds to leave it in place.
type runCount struct {
	mu    sync.Mutex
	count int
	lock  *registry.Lock
}

// hold keeps the owner from idling out, from being replaced, and from giving up a root.
func (o *Owner) hold() (release func()) {
	o.clients.enter()
	h := &o.headless
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.count++; h.lock == nil {
		// This waits only for a newer build that has begun to end this owner.
		if lock, err := o.runtime.Running(o.life); err == nil {
			h.lock = &lock
		} else if o.life.Err() == nil {
			o.cfg.Log.Warn("a newer build may replace this owner in spite of its runs", "error", err)
		}
	}
	return sync.OnceFunc(func() {
		defer o.clients.leave()
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.count--; h.count == 0 && h.lock != nil {
			h.lock.Release()
			h.lock = nil
		}
	})
}

func (h *runCount) any() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.count > 0
}

// serveRunSocket answers on the socket of one run. Whoever is behind it is that run's agent,
// unproven or anonymous, and never the user.
func (o *Owner) serveRunSocket(listener net.Listener, scope launch.Scope) (stop func()) {
	identify := func(ctx context.Context, from *requester) error {
		if from.credentials.Token == "" {
			o.identifyByRun(from, scope)
			return nil
		}
		err := o.identify(ctx, from)
		if err == nil && from.credentials.Run != scope.RunID {
			return protocol.Refuse(protocol.Forbidden, "the agent token is of another run than this socket; use the one that this run was started with")
		}
		return err
	}
	server := o.httpServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) { o.router.serve(out, r, identify) }))
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // it ends only when it is stopped
	return func() {
		_ = server.Close()
		serving.Wait()
	}
}

// terminal answers `roost run`. It is no tool, since the reply holds a token.
func (rt *router) terminal(out http.ResponseWriter, r *http.Request, from requester) {
	o := rt.owner
	serveCommand(o, out, r, "roost run", func(ctx context.Context, request protocol.TerminalRequest) (protocol.TerminalPlan, error) {
		return tools.Terminal(ctx, &o.env, o.caller(from), request)
	})
}
