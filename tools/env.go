package tools

import (
	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/agents"
	"github.com/roost/roost/state/code"
	"github.com/roost/roost/state/code/rewrite"
	"github.com/roost/roost/state/folders"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch"
	"github.com/roost/roost/state/notes"
	"github.com/roost/roost/state/org"
	"github.com/roost/roost/state/peers"
	"github.com/roost/roost/state/secret"
	"github.com/roost/roost/state/sessions"
)

// An Env holds the parts of an owner that tools work on. The tools that read only
// the registry need no more than Registry, Home and the channel in Self, so they can
// also run where there is no owner.
type Env struct {
	Code     *code.Workspaces
	Agents   *agents.Store
	Runs     *launch.Runs
	Orgs     *org.Gate
	Notes    *notes.Store
	Folders  *folders.Syncer
	Peers    *peers.Tracker
	Editors  *Editors
	Sessions *sessions.Table
	Roots    *registry.Follower
	Registry registry.Registry
	// Journal makes the writes to a checkout all or nothing.
	Journal rewrite.Journal
	// Secrets are what no bundle may hold.
	Secrets secret.Sources
	// StoreFault says why a team's store is out of reach, and never waits. It may be nil.
	StoreFault func() error
	// Self is the owner's own entry in the registry.
	Self protocol.Instance
	// Home is the user's canonical home folder.
	Home string
	// Ballast is the size of the allocation that the owner makes, and never touches, to delay
	// garbage collection. It takes no memory, so metrics subtracts it from the heap.
	Ballast int
}
