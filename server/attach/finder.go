package attach

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// retryable is a refusal that time may mend.
type retryable struct{ error }

func (n retryable) Unwrap() error { return n.error }

// A finder decides which owner serves a folder. It is not safe for concurrent use.
type finder struct {
	Config
	dir string
	// clientID is that of the bridge, if the link is one's.
	clientID string
	// last is the owner that was last reached. Its ID is empty until there is one.
	last registry.Entry
	// repository is the root that dir belonged to when an owner was last provided for it.
	repository string
}

// find makes one attempt to reach an owner, doing whatever the configuration allows
// to bring one about.
func (f *finder) find(ctx context.Context) (*ownerClient, error) {
	if f.Socket != "" {
		return dialOwner(ctx, registry.Entry{}, route{"unix", f.Socket}, f.headers("localhost", ""))
	}
	entry, err := f.discover()
	if f.Attach == "" {
		entry, err = f.ensureOwner(ctx, entry, err)
	} else if refused(err, protocol.NoOwner) && f.last.ID != "" {
		err = retryable{err}
	}
	if err != nil {
		return nil, err
	}
	return f.dial(ctx, entry)
}

func refused(err error, code protocol.Code) bool {
	return err != nil && protocol.AsRefusal(err).Code == code
}

func (f *finder) client() (registry.Client, error) {
	runtime := f.OwnRuntime
	if registry.TooBroad(f.dir, f.Home) {
		runtime = f.Runtime // no workspace leads to the channel's owner
	}
	return registry.NewClient(f.Channel, runtime, f.dir, f.Home)
}

// discover returns the owner that is there now.
func (f *finder) discover() (registry.Entry, error) {
	if f.Attach != "" && f.Attach != Auto {
		return f.byURL()
	}
	client, err := f.client()
	if err != nil {
		return registry.Entry{}, err
	}
	found, err := f.Registry.Discover(client)
	// Discovery goes by the pid, which another process may have by now, and the port
	// with it. That process must not be sent the token, nor count as a rival.
	if err == nil && found.Dead() || refused(err, protocol.AmbiguousOwner) {
		if err := f.Registry.Clear(registry.Entry.Dead); err != nil {
			return registry.Entry{}, fmt.Errorf("clear a dead owner from the registry: %w", err)
		}
		found, err = f.Registry.Discover(client)
	}
	return found.Entry, err
}

// byURL returns the owner that the user named, or its successor on the same runtime root.
func (f *finder) byURL() (registry.Entry, error) {
	named, err := ParseURL(f.Attach)
	if err != nil {
		return registry.Entry{}, err
	}
	if f.last.RuntimeRoot != "" {
		if entry, ok := f.Registry.Holder(f.last.Runtime()); ok {
			return entry, nil
		}
		return registry.Entry{}, f.ownerGone()
	}
	entries, err := f.Registry.List()
	if at := slices.IndexFunc(entries, func(e registry.Entry) bool { return e.Port != nil && *e.Port == *named.Port && !e.Dead() }); at >= 0 {
		return entries[at], nil
	}
	if f.TokenFile != "" || f.Credentials.Token != "" {
		return registry.Entry{Instance: named}, nil
	}
	return registry.Entry{}, errors.Join(err, protocol.Refuse(protocol.NoOwner,
		"no owner in the registry %s listens at %s; see `roost instances`, or pass its token with --token-file", f.Registry.Dir, f.Attach))
}

// ParseURL returns as much of an owner's entry as its URL tells.
func ParseURL(text string) (protocol.Instance, error) {
	parsed, err := url.Parse(text)
	var port int
	if err == nil {
		port, err = strconv.Atoi(parsed.Port())
	}
	if err != nil || parsed.Scheme != "http" || !protocol.Loopback(parsed.Hostname()) || port < 1 || port > 65535 ||
		strings.TrimSuffix(strings.TrimSuffix(parsed.Path, "/"), protocol.MCPPath) != "" {
		return protocol.Instance{}, protocol.Refuse(protocol.BadArgument, "--attach takes auto, or the URL of an owner on this machine such as http://127.0.0.1:4242, not %q", text)
	}
	return protocol.Instance{ID: text, Bind: new(parsed.Hostname()), Port: &port}, nil
}

func (f *finder) ownerGone() error {
	return protocol.Refuse(protocol.NoOwner, "the owner that was served by hand on the runtime root %s has not come back; start it again with `roost --serve --runtime-dir %[1]s`, or restart this client to use another",
		f.last.RuntimeRoot)
}

// ensureOwner goes on from what discovery said, as plain roost does: to an owner of the
// newest build that has the folder declared.
func (f *finder) ensureOwner(ctx context.Context, entry registry.Entry, discovery error) (registry.Entry, error) {
	if discovery != nil && !refused(discovery, protocol.NoOwner) {
		return registry.Entry{}, discovery
	}
	client, err := f.client()
	f.repository = registry.Repository(client.Location, f.Home)
	if err == nil && discovery != nil {
		entry, err = f.fallback(ctx, client)
	}
	if err == nil {
		entry, err = f.upgrade(ctx, entry)
	}
	if err == nil && (discovery != nil || entry.Runtime().Is(f.OwnRuntime)) {
		err = f.declare(ctx, entry, client)
	}
	return entry, err
}

// moved reports whether the folder has come to belong to another repository, which may be
// undeclared: a worktree was replaced by a clone, say.
func (f *finder) moved() bool {
	client, err := f.client()
	return err == nil && f.repository != "" && f.repository != registry.Repository(client.Location, f.Home)
}

// fallback returns the owner to declare a folder to that no candidate covers.
func (f *finder) fallback(ctx context.Context, client registry.Client) (registry.Entry, error) {
	if late, ok := f.Registry.Late(client); ok {
		return late, f.checkCandidate(late)
	}
	if f.last.ID != "" && !f.last.AutoStarted {
		if entry, ok := f.Registry.Holder(f.last.Runtime()); ok {
			return entry, f.checkCandidate(entry)
		}
		return registry.Entry{}, retryable{f.ownerGone()}
	}
	successor := f.Launcher
	successor.inherit(f.last.Storage)
	entry, err := successor.Start(ctx)
	if err != nil {
		return registry.Entry{}, err
	}
	return entry, f.checkCandidate(entry)
}

// checkCandidate returns nil if a living owner is a candidate.
func (f *finder) checkCandidate(entry registry.Entry) error {
	why := f.Registry.WhyUnusable(entry, f.Channel)
	if why == "" {
		return nil
	}
	err := protocol.Refuse(protocol.NoOwner, "the owner with pid %d holds the runtime root %s, but %s; end it with `roost stop --runtime-dir %[2]s`", entry.PID, entry.RuntimeRoot, why)
	if entry.Eligible(f.Channel) {
		return retryable{err}
	}
	return err
}

// declare adds the client's repository to an owner's roots, unless some owner covers it.
func (f *finder) declare(ctx context.Context, owner registry.Entry, client registry.Client) error {
	root := registry.Repository(client.Location, f.Home)
	if root == "" {
		return nil
	}
	candidates, err := f.Registry.Candidates(f.Channel)
	if err != nil || len(registry.Covering(candidates, client)) > 0 {
		return err
	}
	return owner.Runtime().DeclareAutomatically(ctx, root)
}

// dial connects to an owner.
func (f *finder) dial(ctx context.Context, entry registry.Entry) (*ownerClient, error) {
	if host, _, _ := net.SplitHostPort(entry.Address()); !protocol.Loopback(host) {
		return nil, protocol.Refuse(protocol.NoOwner, "the owner of %s has no port on loopback", entry.RuntimeRoot)
	}
	token, err := f.bearer(entry)
	if err != nil && entry.ID == f.last.ID {
		return nil, retryable{err} // it had a token before, so it is being replaced
	} else if err != nil {
		return nil, err
	}
	owner, err := dialOwner(ctx, entry, route{"tcp", entry.Address()}, f.headers(entry.Address(), token))
	if err != nil {
		// One that holds its lock and takes no connections is on its way out.
		if f.last.ID != "" || entry.RuntimeRoot != "" && entry.Runtime().Held() {
			err = retryable{err}
		}
		return nil, err
	}
	f.last = entry
	return owner, nil
}
