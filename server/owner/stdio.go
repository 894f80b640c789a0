package owner

import (
	"context"
	"os"
	"sync"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/registry"
)

// ServeClient serves one client directly, with no bridge, until either side ends.
func (o *Owner) ServeClient(client mcpserver.Client, credentials protocol.Credentials) error {
	backend := &direct{owner: o, self: visitor{Caller: protocol.Caller{ClientID: o.env.Self.ID, Environ: os.Environ()}, format: o.cfg.Format, credentials: credentials}}
	if known := backend.self; o.identify(o.life, &known) == nil { // otherwise each call is refused
		defer o.join(known)()
	}
	defer backend.busy.Lock() // for good, once the calls that were cut short have returned
	return o.face(credentials.Claim()).Serve(o.life, client, backend)
}

// direct is the backend of a session in the owner's own process.
type direct struct {
	owner *Owner
	// self is the client, before its token is checked, which each call does afresh.
	self visitor
	// busy is held, shared, by everything that uses the owner.
	busy sync.RWMutex
	// declared holds a function for each folder, which declares it the first time.
	declared sync.Map
}

func (d *direct) Prepare(dir string) { go d.use(dir, func() {}) }

func (d *direct) Answer(ctx context.Context, dir string, call mcpserver.Call, notify func([]byte)) (reply []byte, err error) {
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

// use calls f once dir has been declared, unless the session is over.
func (d *direct) use(dir string, f func()) {
	if !d.busy.TryRLock() {
		return
	}
	defer d.busy.RUnlock()
	declare, _ := d.declared.LoadOrStore(dir, sync.OnceFunc(func() {
		home := d.owner.cfg.Home
		if place, err := registry.Locate(dir, home); err == nil && !registry.TooBroad(place.Root, home) {
			d.owner.declare(registry.Repository(place, home))
		}
	}))
	declare.(func())()
	f()
}
