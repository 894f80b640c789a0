// Package attach is the client's side of an owner: finding it, starting it, and
// carrying calls to it. A [Bridge] does this for an MCP client, a [Link] for anything
// that has one folder.
//
// It holds no index and no state that an owner's restart could lose. A call that only
// reads is put to the next owner if one fails under it, and so is a write that its key
// makes safe; any other call that may have written never is. It declares a root only
// when no owner covers it.
//
// Links and bridges are safe for concurrent use. Each call has a connection to itself,
// and only the search for an owner is done by one call at a time.
package attach

import (
	"cmp"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

// OwnerTimeout is how long a call waits for an owner that is late or is expected back.
const OwnerTimeout = 10 * time.Second

// Auto is the [Config.Attach] that discovers an owner but never starts one.
const Auto = "auto"

// Config says which owner to use, and how.
type Config struct {
	// Launcher describes the channel's owner.
	Launcher
	// OwnRuntime is the runtime root that the client was told to prefer, if any.
	OwnRuntime registry.Runtime
	// Home is the user's canonical home folder.
	Home string
	// Attach is [Auto], an owner's URL, or "" to start the channel's owner if need be.
	Attach string
	// TokenFile holds the token for the URL. It is needed for an owner that is not in
	// the registry.
	TokenFile string
	// Socket is a unix socket that leads to the owner. With one, nothing else is looked at.
	Socket string
	// Credentials go with every request. With a token among them the owner's is not read.
	Credentials protocol.Credentials
	Format      protocol.Format
	// OwnerTimeout replaces the constant of that name, unless it is zero.
	OwnerTimeout time.Duration
}

func (c Config) ownerTimeout() time.Duration { return cmp.Or(c.OwnerTimeout, OwnerTimeout) }
