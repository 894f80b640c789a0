package attach

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/registry"
)

// A Bridge is the backend of a client's session that relays each call to an owner.
type Bridge struct {
	cfg       Config
	id        string
	ctx       context.Context //nolint:containedctx // the lifetime of the links, which are made on demand
	end       context.CancelFunc
	preparing sync.WaitGroup

	mu sync.Mutex
	// links has an entry for each of the client's roots, or without any for each workspace
	// that its calls have named.
	links map[string]*Link
	// declared is closed once each of several roots has reached its owner. It is nil for one root.
	declared chan struct{}
}

// NewBridge returns a bridge that stays registered with its owners until ctx ends or it is closed.
func NewBridge(ctx context.Context, cfg Config) *Bridge {
	ctx, end := context.WithCancel(ctx)
	return &Bridge{cfg: cfg, id: rand.Text(), ctx: ctx, end: end, links: map[string]*Link{}}
}

func (b *Bridge) link(dir string) *Link {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.links[dir] == nil {
		b.links[dir] = NewLink(b.cfg, dir)
		b.links[dir].stayRegistered(b.ctx, b.id)
	}
	return b.links[dir]
}

// Check reports whether there is an owner to attach to from dir. Where dir is no
// workspace any candidate will do, since the client has yet to name its roots.
func (b *Bridge) Check(dir string) error {
	if b.cfg.Socket == "" && b.cfg.Attach == Auto && registry.TooBroad(dir, b.cfg.Home) {
		if candidates, _ := b.cfg.Registry.Candidates(b.cfg.Channel); len(candidates) > 0 {
			return nil
		}
	}
	_, err := b.link(dir).connect(b.ctx)
	return err
}

// Prepare reaches the owner for each of dirs in the background, so that it is indexing by the
// time of the first call.
func (b *Bridge) Prepare(dirs []string) {
	declared := make(chan struct{})
	b.mu.Lock()
	for old, link := range b.links {
		if !slices.Contains(dirs, old) {
			link.Close()
			delete(b.links, old)
		}
	}
	if b.declared = nil; len(dirs) > 1 {
		b.declared = declared
	}
	b.mu.Unlock()
	var links []*Link
	for _, dir := range dirs {
		if !registry.TooBroad(dir, b.cfg.Home) {
			links = append(links, b.link(dir))
		}
	}
	b.preparing.Go(func() {
		defer close(declared)
		for _, link := range links {
			_, _ = link.connect(b.ctx) // the first call will meet the same refusal, and report it
		}
	})
}

// Answer relays a call. It waits until all the client's roots are declared, since an answer
// about one may have sites in another.
func (b *Bridge) Answer(ctx context.Context, dir string, call mcpserver.Call, notify func([]byte)) ([]byte, error) {
	b.mu.Lock()
	declared := b.declared
	b.mu.Unlock()
	if declared != nil {
		select {
		case <-declared:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return b.link(dir).Call(ctx, call, notify)
}

// Close ends the bridge's registrations. It first gives an owner that is being started
// a moment to appear, so that whatever is run next, such as `roost stop`, finds it.
func (b *Bridge) Close() {
	defer time.AfterFunc(500*time.Millisecond, b.end).Stop()
	b.preparing.Wait()
	b.end()
}
