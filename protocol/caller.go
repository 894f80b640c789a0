package protocol

import (
	"strings"
	"unicode"
)

// A Caller is who made a tool call, as far as the transport could tell.
type Caller struct {
	// Workspace is the absolute path of the folder that the caller works in.
	Workspace string
	// RuntimeRoot is the runtime root that the caller was told to prefer, if any.
	RuntimeRoot string

	Trust Trust
	// Agent is who the caller's token proved it to be. It is zero unless Trust is [AsAgent].
	Agent Agent
	// Project confines the caller to the checkouts in this folder and their worktrees,
	// unless it is empty.
	Project string
	// Run is the run that the caller's token was issued for, or that a caller without one is in.
	Run string
	// Tools are all that an organization's instance may call. It is nil for any other caller.
	Tools []string
	// Editable is the root of the one checkout that a run may edit, or empty if it may edit none.
	Editable string
	// Client is what the caller's program calls itself, which proves nothing.
	Client string
	// ClientID is the same in a bridge's registration and in each of its calls. A client
	// that has no registration has none.
	ClientID string
	// KeepsNews marks a caller that only observes, such as shell completion. The overlaps and
	// messages that wait for its worktree are left for the next caller.
	KeepsNews bool
	// WriteKey is the same each time that one write is sent.
	WriteKey WriteKey
	// Environ is the environment of a caller that launches a program. It is nil for one
	// that has none to give, such as a client over plain HTTP.
	Environ []string
	// Merged is the result so far of a call of [LandTool], if the client has made the merge itself.
	Merged *Landed
}

// ClientName makes what a client calls itself fit to show: one short line.
func ClientName(claimed string) string {
	const longest = 64
	name := strings.Join(strings.FieldsFunc(claimed, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
	return strings.TrimSpace(strings.ToValidUTF8(name[:min(len(name), longest)], ""))
}

// A Trust is how a caller is authenticated, which decides the tools that it may call.
type Trust int

// The standings.
const (
	// AsUser is the user's own client: it has the owner's bearer token and claims to be no agent.
	AsUser Trust = iota
	// AsAgent has a valid agent token.
	AsAgent
	// AsUnproven was launched by roost, but has no token to show.
	AsUnproven
	// AsAnonymous was launched by roost for no agent. It has an agent's tools, and no identity.
	AsAnonymous
)

// Credentials are what a process says of which agent it is. The user's own has none.
type Credentials struct {
	Token, UID string
	// Run is the run that it was started in. It proves nothing, and only takes rights away.
	Run string
}

// Claim returns the standing that the credentials give if they are valid.
func (c Credentials) Claim() Trust {
	switch {
	case c.Token != "":
		return AsAgent
	case c.UID != "":
		return AsUnproven
	case c.Run != "":
		return AsAnonymous
	default:
		return AsUser
	}
}

// The variables in which a process carries its identity. A blank one counts as absent.
const (
	// AgentVariablePrefix starts the name of every such variable.
	AgentVariablePrefix = "ROOST_AGENT_"
	AgentTokenVariable  = "ROOST_AGENT_TOKEN"
	AgentUIDVariable    = "ROOST_AGENT_UID"
)

// The variables that say where an owner keeps its records.
const (
	StoreVariable    = "ROOST_STORE"
	IsolatedVariable = "ROOST_ISOLATED"
)

// The paths that an owner serves.
const (
	// MCPPath takes MCP messages by POST.
	MCPPath = "/mcp"
	// EventsPath is the event stream that registers a bridge while it is open.
	EventsPath = "/events"
	// MetricsPath has the result of metrics in Prometheus's text form.
	MetricsPath = "/metrics"
)

// The headers that describe a caller over HTTP. Paths and names in them are percent-encoded.
const (
	WorkspaceHeader   = "X-Roost-Workspace"
	RuntimeRootHeader = "X-Roost-Runtime-Root"
	ClientHeader      = "X-Roost-Client"
	ClientIDHeader    = "X-Roost-Client-Id"
	AgentTokenHeader  = "X-Agent-Token"
	AgentUIDHeader    = "X-Agent-Uid"
	// EnvironHeader holds [Caller.Environ] in base64, each variable ended by a NUL byte.
	EnvironHeader = "X-Roost-Environ"
	// BridgeHeader marks a call that a bridge relays, and holds the [Format] that
	// its client wants.
	BridgeHeader = "X-Roost-Bridge"
)

// A Format is the form in which a caller wants results.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
	// Both has the JSON form beside the text form, where JSON has it twice.
	Both Format = "both"
)

// WithdrawnEvent tells bridges that the owner gave up a root that had been declared
// automatically, so that they should look for their owner afresh.
const WithdrawnEvent = "event: withdrawn"
