// Package owner is the process that holds the graph and runs every tool.
//
// There is one owner per runtime root, kept so by a lock. It takes the lock before it
// touches anything there, publishes its entry only once it can answer, and on the way
// out removes the entry first and the lock last. So an entry whose lock is free is
// certainly stale.
//
// Calls run concurrently, each on its transport's goroutine. The owner's own
// goroutines all end before [Owner.Close] returns.
package owner

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/approval"
	"github.com/roost/roost/state/code"
	"github.com/roost/roost/state/code/rewrite"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/infra/store/postgres"
	"github.com/roost/roost/state/sessions"
	"github.com/roost/roost/tools"
)

// Config describes an owner.
type Config struct {
	MCP      mcpserver.Handler
	Registry registry.Registry
	Channel  string
	// Runtime is the runtime root. With Private it is instead a folder of them, from
	// which the owner takes the first that is free, and starts it with no roots.
	Runtime registry.Runtime
	Private bool
	// Home is the user's canonical home folder.
	Home string
	// RoostHome holds the shared store and the tokens of other owners, so no tool may show what is in it.
	RoostHome string
	// Workspace is the canonical folder that the owner declares for itself, or "".
	Workspace string
	// HTTP makes the owner listen on Port, or on a free port if that is 0.
	HTTP bool
	Port int
	// Format is the form of results for clients that come without a bridge.
	Format   protocol.Format
	ReadOnly bool
	Watch    protocol.WatchMode
	// Storage says where records are kept. The embedded store is the default.
	protocol.Storage
	// Database is the URL of a team's store, with its password.
	Database postgres.URL
	// AutoStarted marks an owner that roost started. It ends when it has had no
	// client and no headless run for IdleLimit, or for 30 minutes if that is zero.
	AutoStarted bool
	IdleLimit   time.Duration
	// Program is the path of roost itself, which launched agents run as their bridge.
	Program string
	BuiltAt time.Time
	// Ballast is how many bytes of the heap only pace the garbage collector.
	Ballast int
	Log     *slog.Logger
}

// An Owner is a running owner.
type Owner struct {
	cfg      Config
	runtime  registry.Runtime
	lock     registry.Lock
	env      tools.Env
	stores   stores
	requests *approval.Requests
	router   *router
	tcp      *tcpServer // nil without a port
	clients  *clientCount
	headless runCount
	changes  changes

	// life ends when the owner should, for the reason that it carries.
	life  context.Context
	end   context.CancelCauseFunc
	tasks sync.WaitGroup
}

// Start makes this process an owner, and returns once clients can find it.
func Start(ctx context.Context, cfg Config) (*Owner, error) {
	o := &Owner{cfg: cfg}
	o.router = newRouter(o)
	if err := o.claim(ctx); err != nil {
		return nil, err
	}
	o.life, o.end = context.WithCancelCause(ctx)
	o.clients = newClientCount(cfg, func() { o.end(errIdle) })
	if err := o.open(); err != nil {
		return nil, errors.Join(err, o.Close())
	}
	return o, nil
}

var errIdle = errors.New("it has been idle")

func (o *Owner) open() (err error) {
	o.env = tools.Env{Editors: new(tools.Editors), Sessions: new(sessions.Table), Registry: o.cfg.Registry, Home: o.cfg.Home, Ballast: o.cfg.Ballast, Self: o.describe()}
	o.env.Journal = rewrite.Journal(filepath.Join(o.cfg.RoostHome, "rewrite.journal"))
	if !o.cfg.ReadOnly {
		if err := o.env.Journal.Recover(o.life); err != nil {
			o.cfg.Log.Warn("could not undo a rename that was cut short", "error", err)
		}
	}
	o.openRecords()
	if o.cfg.HTTP {
		if o.tcp, err = listen(o); err != nil {
			return err
		}
		address := o.tcp.listener.Addr().(*net.TCPAddr)
		o.env.Self.Bind, o.env.Self.Port = new(address.IP.String()), new(address.Port)
	}
	o.env.Code, err = code.Open(code.Config{
		RuntimeRoot: string(o.runtime), Home: o.cfg.Home, Private: []string{o.cfg.RoostHome}, Published: o.changes.of(protocol.CodeTopic), Log: o.cfg.Log,
		Watch: o.cfg.Watch,
	})
	if err != nil {
		return err
	}
	o.openPeers()
	o.openRuns()
	o.env.Roots = o.runtime.Follow(o.env.Code.SetRoots)
	if root := o.env.Self.WorkspaceRoot; root != "" {
		o.declare(root)
	}

	// Whoever else claims this runtime root cannot be alive, whatever has their pid now.
	if err := o.cfg.Registry.Clear(func(e registry.Entry) bool { return e.Runtime().Is(o.runtime) || e.Dead() }); err != nil {
		o.cfg.Log.Warn("could not clear the registry", "error", err)
	}
	if err := o.cfg.Registry.Publish(o.env.Self); err != nil {
		return err
	}
	if o.tcp != nil {
		o.tasks.Go(o.tcp.serve)
	}
	o.tasks.Go(o.heartbeat)
	o.tasks.Go(func() { o.env.Roots.Watch(o.life) })
	o.tasks.Go(func() { o.cfg.Registry.Watch(o.life, o.cleanRegistry) })
	return nil
}

func (o *Owner) describe() protocol.Instance {
	self := protocol.Instance{
		ID: "inst_" + strings.ToLower(rand.Text()[:12]), Channel: o.cfg.Channel, PID: int64(os.Getpid()),
		RuntimeRoot: string(o.runtime), GraphSource: o.runtime.GraphSource(),
		StartedAtMS: o.cfg.Registry.Now().UnixMilli(), Mode: protocol.ModeReadWrite, Status: "running",
		AutoStarted: o.cfg.AutoStarted, Version: o.cfg.MCP.Version, BuiltAtMS: o.cfg.BuiltAt.UnixMilli(),
		Storage: protocol.Storage{Store: cmp.Or(o.cfg.Store, protocol.StoreEmbedded), Keyed: o.cfg.Keyed, Isolated: o.cfg.Isolated},
	}
	if o.cfg.ReadOnly {
		self.Mode = protocol.ModeReadOnly
	}
	if o.cfg.Workspace != "" {
		if checkout, err := registry.Locate(o.cfg.Workspace, o.cfg.Home); err == nil && !registry.TooBroad(checkout.Root, o.cfg.Home) {
			self.WorkspaceRoot = checkout.Root
		}
	}
	return self
}

// claim takes the lock of a runtime root.
func (o *Owner) claim(ctx context.Context) (err error) {
	if o.cfg.Private {
		return o.claimPrivate(ctx)
	}
	// A process that holds the lock and has no entry is starting or ending, so wait to see which.
	const timeout = 10 * time.Second
	o.runtime = o.cfg.Runtime
	for start := time.Now(); time.Since(start) < timeout; time.Sleep(5 * time.Millisecond) {
		if o.lock, err = o.runtime.Own(ctx); !errors.Is(err, registry.ErrHeld) {
			return err
		}
		if holder, ok := o.cfg.Registry.Holder(o.runtime); ok {
			return protocol.Refuse(protocol.Conflict, "the runtime root %s already has an owner, pid %d %s; end it with `roost stop`, or choose another with --runtime-dir or --channel",
				o.runtime, holder.PID, holder.BaseURL())
		}
	}
	return protocol.Refuse(protocol.Conflict, "the runtime root %s is locked by a process that is not in the registry %s; end it, or choose another with --runtime-dir", o.runtime, o.cfg.Registry.Dir)
}

// claimPrivate reuses the roots of earlier owners, so that their number stays bounded
// and their cached facts are of use.
func (o *Owner) claimPrivate(ctx context.Context) (err error) {
	for n := 1; ; n++ {
		o.runtime = o.cfg.Runtime + registry.Runtime("/"+strconv.Itoa(n))
		if o.lock, err = o.runtime.Own(ctx); errors.Is(err, registry.ErrHeld) {
			continue
		} else if err != nil {
			return err
		}
		if err = o.runtime.ResetRoots(); err != nil {
			o.lock.Release()
		}
		return err
	}
}

// Instance returns the owner's entry in the registry.
func (o *Owner) Instance() protocol.Instance { return o.env.Self }

// Wait returns when the owner should end, with the reason.
func (o *Owner) Wait() error {
	<-o.life.Done()
	return context.Cause(o.life)
}

// Close lets the calls in progress finish, and ends the owner.
func (o *Owner) Close() error {
	o.end(nil)
	err := o.cfg.Registry.Retract(o.env.Self.ID)
	if o.env.Runs != nil {
		o.env.Runs.Close() // first, since a call may be waiting for a run
		o.env.Orgs.Close()
	}
	if o.tcp != nil {
		o.tcp.close()
	}
	o.tasks.Wait()
	o.clients.close()
	// A heartbeat that was under way may have put the entry back.
	err = errors.Join(err, o.cfg.Registry.Retract(o.env.Self.ID))
	o.env.Folders.Close()
	o.env.Notes.Close()
	if o.env.Code != nil {
		o.env.Peers.Close()
		err = errors.Join(err, o.env.Code.Close())
	}
	err = errors.Join(err, o.stores.close())
	o.lock.Release()
	return err
}
