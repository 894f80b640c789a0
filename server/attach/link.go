package attach

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/server/mcpserver"
	"github.com/roost/roost/state/infra/wake"
)

// watchDelay keeps the watch on the registry off the way to the first answer, and
// spares a short session the milliseconds that the kernel takes to remove one.
const watchDelay = 200 * time.Millisecond

// mostCalls bounds the connections that a flood of calls can open. It is far more than
// a client has in progress on purpose, so slow calls still hold up no others.
const mostCalls = 128

// A Link joins one folder to whichever owner serves it at the moment.
type Link struct {
	current atomic.Pointer[ownerClient]
	// stale is set when the registry has changed since current was chosen.
	stale atomic.Bool
	// changed wakes a search that is waiting for the registry to change.
	changed wake.Signal

	// calls has a share held by each call in progress.
	calls *semaphore.Weighted

	// turn is held to use finder.
	turn   *semaphore.Weighted
	finder finder

	// registered is the lifetime of the link's registration. It is nil for a link that has none.
	registered context.Context //nolint:containedctx // outlives the call that finds the owner
	unregister context.CancelFunc

	// editor and observer are nil unless the link is an editor's.
	editor   *Editor
	observer Observer
}

// NewLink returns a link for a canonical folder. It looks for the owner at the first call.
func NewLink(cfg Config, dir string) *Link {
	return &Link{
		finder: finder{Config: cfg, dir: dir}, unregister: func() {},
		changed: wake.New(), calls: semaphore.NewWeighted(mostCalls), turn: semaphore.NewWeighted(1),
	}
}

// stayRegistered makes the link register with each owner that it reaches, and follow the
// registry, until ctx ends or the link is closed. It must precede the first call.
func (l *Link) stayRegistered(ctx context.Context, clientID string) {
	l.finder.clientID = clientID
	l.registered, l.unregister = context.WithCancel(ctx)
	if l.finder.Socket != "" {
		return
	}
	time.AfterFunc(watchDelay, func() {
		if l.registered.Err() == nil {
			l.finder.Registry.Watch(l.registered, l.registryChanged)
		}
	})
}

// Close ends the link's registration. Calls in progress go on.
func (l *Link) Close() {
	l.unregister()
	l.drop(l.current.Load())
}

// Call returns the owner's reply to a call, and passes the notifications before it to notify.
func (l *Link) Call(ctx context.Context, call mcpserver.Call, notify func([]byte)) ([]byte, error) {
	if call.Tool.Name == protocol.LandTool {
		return l.land(ctx, call, notify)
	}
	return l.relay(ctx, call, "", notify)
}

// relay is [Link.Call] with some more header lines.
func (l *Link) relay(ctx context.Context, call mcpserver.Call, headers string, notify func([]byte)) ([]byte, error) {
	return l.send(ctx, request{
		name: call.Tool.Name, path: protocol.MCPPath, headers: headers + callHeaders(call), body: call.Raw,
		once: call.Tool.Writes && !call.Tool.Retries, codeOnly: call.Tool.CodeOnly,
	}, notify)
}

// Terminal asks the owner how to start an agent's program in this terminal.
func (l *Link) Terminal(ctx context.Context, asked protocol.TerminalRequest) (protocol.TerminalPlan, error) {
	return command[protocol.TerminalPlan](ctx, l, request{name: "roost run", path: protocol.TerminalPath, headers: environHeader(), once: true}, asked)
}

// Decide takes a person's decision to the owner, with the host secret that proves it theirs.
func (l *Link) Decide(ctx context.Context, secret string, decision protocol.Decision) (protocol.Ruling, error) {
	return command[protocol.Ruling](ctx, l, request{
		name: "roost confirm", path: protocol.ConfirmPath, once: decision.Verdict != protocol.Show,
		headers: headerLines([][2]string{{protocol.HostSecretHeader, secret}}),
	}, decision)
}

// Page asks the owner for a link to its page, with the host secret that proves a person asks.
func (l *Link) Page(ctx context.Context, secret string) (protocol.PageLink, error) {
	return command[protocol.PageLink](ctx, l, request{
		name: "roost ui", path: protocol.PageLinkPath, headers: headerLines([][2]string{{protocol.HostSecretHeader, secret}}),
	}, nil)
}

// command carries the question of a subcommand that is no tool.
func command[A any](ctx context.Context, l *Link, call request, question any) (answer A, err error) {
	if call.body, err = json.Marshal(question); err != nil {
		return answer, err
	}
	reply, err := l.send(ctx, call, func([]byte) {})
	if err == nil {
		err = json.Unmarshal(reply, &answer)
	}
	return answer, err
}

func (l *Link) send(ctx context.Context, call request, notify func([]byte)) ([]byte, error) {
	if err := l.calls.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer l.calls.Release(1)
	// A call that is what kills the owner must not do so for ever.
	const attempts = 4
	for attempt := 1; ; attempt++ {
		owner, err := l.connect(ctx)
		if err == nil && !call.codeOnly {
			err = l.finder.checkStorage(owner.entry.Instance)
		}
		if err != nil {
			return nil, err
		}
		var reply []byte
		if l.editor != nil {
			err = l.editor.syncBuffers(ctx, owner)
		}
		if err == nil {
			reply, err = owner.post(ctx, call, notify)
		}
		if err == nil && attempt < attempts && mcpserver.Forbids(reply) {
			// The root may have passed to another owner this very moment.
			l.stale.Store(true)
			if next, err := l.connect(ctx); err == nil && next != owner {
				continue
			}
		}
		if err == nil || ctx.Err() != nil {
			return reply, err
		}
		refusal, refused := errors.AsType[*protocol.Refusal](err)
		if refused && l.final(refusal) {
			return nil, refusal
		}
		l.drop(owner)
		switch {
		case errors.Is(err, errDelivered) && call.once:
			return nil, protocol.Refuse(protocol.NoOwner, "the owner at %s ended during %s, which may or may not have taken effect; check before you repeat it", owner.url(), call.name)
		case attempt < attempts:
			time.Sleep(time.Duration(attempt-1) * 10 * time.Millisecond)
		case refused:
			return nil, refusal
		default:
			return nil, protocol.Refuse(protocol.NoOwner, "the owner at %s failed %d times to answer %s: %v; see %s", owner.url(), attempts, call.name, err, owner.entry.Runtime().LogFile())
		}
	}
}

// final reports whether another owner would turn a request away as this one did. It might
// not if this one is ending, or has another bearer token than its predecessor.
func (l *Link) final(refusal *protocol.Refusal) bool {
	return refusal.Code != protocol.NoOwner && (refusal.Code != protocol.Forbidden || l.finder.Credentials.Token != "")
}

// connect returns the owner to call, finding, starting or awaiting it as need be.
func (l *Link) connect(ctx context.Context) (*ownerClient, error) {
	if owner := l.current.Load(); owner != nil && !l.stale.Load() {
		return owner, nil
	}
	deadline := time.Now().Add(l.finder.ownerTimeout())
	if err := l.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer l.turn.Release(1)
	if l.stale.Load() && l.finder.moved() {
		l.drop(l.current.Load())
	}
	if l.current.Load() != nil && l.stale.Load() {
		l.follow(ctx)
	}
	if owner := l.current.Load(); owner != nil {
		return owner, nil
	}

	// Locks and ports change with no event in the registry, hence the timer.
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		if ctx.Err() != nil {
			return nil, ctx.Err() // before an owner is started for it
		}
		l.stale.Store(false)
		owner, err := l.finder.find(ctx)
		if err == nil {
			l.adopt(owner)
			return owner, nil
		}
		if _, wait := errors.AsType[retryable](err); !wait || time.Now().After(deadline) {
			return nil, err
		}
		select {
		case <-l.changed:
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// registryChanged acts on a change in the registry.
func (l *Link) registryChanged() {
	l.stale.Store(true)
	if !l.turn.TryAcquire(1) {
		l.changed.Raise()
		return
	}
	defer l.turn.Release(1)
	l.follow(l.registered)
}

// follow moves to the owner that discovery names now, if it names one. It starts and
// declares nothing: that would undo `roost stop`, or the user's dropping of a root.
func (l *Link) follow(ctx context.Context) {
	l.stale.Store(false)
	if l.finder.Socket != "" {
		return
	}
	entry, err := l.finder.discover()
	if current := l.current.Load(); err != nil || current != nil && current.entry.ID == entry.ID {
		return
	}
	if owner, err := l.finder.dial(ctx, entry); err == nil {
		l.adopt(owner)
	}
}

func (l *Link) adopt(owner *ownerClient) {
	if old := l.current.Swap(owner); old != nil {
		old.close()
	}
	if l.registered == nil {
		return
	}
	go func() {
		end := owner.register(l.registered, l.observer)
		if end != unsupported {
			l.drop(owner)
		}
		if end == withdrawn {
			l.registryChanged()
		}
	}()
}

func (l *Link) drop(owner *ownerClient) {
	if owner != nil {
		l.current.CompareAndSwap(owner, nil)
		owner.close()
	}
}
