package owner

import (
	"context"
	"os"
	"sync"
	"sync/atomic"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/registry"
)

// ServeClient serves one client directly, with no bridge, until either side ends.
func (o *Owner) ServeClient(client mcpserver.Client, credentials protocol.Credentials) error {
	backend := &inProcess{owner: o, self: requester{Caller: protocol.Caller{ClientID: o.env.Self.ID, Environ: os.Environ()}, format: o.cfg.Format, credentials: credentials}}
	if known := backend.self; o.identify(o.life, &known) == nil { // otherwise each call is refused
		defer o.join(known)()
	}
	defer backend.busy.Lock() // for good, once the calls that were cut short have returned
	return o.mcpHandler(credentials.Claim()).Serve(o.life, client, backend)
}

// inProcess is the backend of a session in the owner's own process.
type inProcess struct {
	owner *Owner
	// self is the client, before its token is checked, which each call does afresh.
	self requester
	// busy is held, shared, by everything that uses the owner.
	busy sync.RWMutex
	// declared holds a function for each folder, which declares it the first time.
	declared sync.Map
	// roots are the client's, once they are known.
	roots atomic.Pointer[[]string]
}

func (d *inProcess) Prepare(dirs []string) {
	d.roots.Store(&dirs)
	go d.use(dirs[0], func() {})
}

func (d *inProcess) Answer(ctx context.Context, dir string, call mcpserver.Call, notify func([]byte)) (reply []byte, err error) {
	err = context.Canceled
	d.use(dir, func() {
		from := d.self
		from.Workspace = dir
		if err = d.owner.identify(ctx, &from); err == nil {
			reply = d.owner.answer(ctx, from, call, notify)
		}
	})
	return reply, err
}

// use calls f once dir and the client's roots have been declared, unless the session is over.
func (d *inProcess) use(dir string, f func()) {
	if !d.busy.TryRLock() {
		return
	}
	defer d.busy.RUnlock()
	d.declare(dir)
	if roots := d.roots.Load(); roots != nil {
		for _, root := range (*roots)[1:] {
			d.declare(root)
		}
	}
	f()
}

func (d *inProcess) declare(dir string) {
	declare, _ := d.declared.LoadOrStore(dir, sync.OnceFunc(func() {
		home := d.owner.cfg.Home
		if checkout, err := registry.Locate(dir, home); err == nil && !registry.TooBroad(checkout.Root, home) {
			d.owner.declare(registry.Repository(checkout, home))
		}
	}))
	declare.(func())()
}
