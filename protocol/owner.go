package protocol

import (
	"net"
	"strconv"
)

// DefaultChannel is the channel of whoever names none.
const DefaultChannel = "default"

// A Mode says whether an owner runs tools that write.
type Mode string

// The modes.
const (
	ModeReadWrite Mode = "read_write"
	ModeReadOnly  Mode = "read_only"
)

// An Instance is a running owner's entry in the registry.
type Instance struct {
	ID            string `json:"instance_id"`
	Channel       string `json:"channel"`
	WorkspaceRoot string `json:"workspace_root"`
	RuntimeRoot   string `json:"runtime_root"`
	GraphSource   string `json:"graph_source"`
	PID           int64  `json:"pid"`
	// Bind and Port are nil for an owner with no port.
	Bind            *string `json:"bind"`
	Port            *int    `json:"port"`
	StartedAtMS     int64   `json:"started_at_ms"`
	LastHeartbeatMS int64   `json:"last_heartbeat_ms"`
	Mode            Mode    `json:"mode"`
	Status          string  `json:"status"`
	// AutoStarted tells an owner that roost started from one served by hand.
	AutoStarted bool   `json:"auto_started,omitempty"`
	Version     string `json:"version,omitempty"`
	// BuiltAtMS is the modification time of the owner's program. It orders builds.
	BuiltAtMS int64 `json:"built_at_ms,omitempty"`
	Storage
}

// Storage says where an owner keeps its records. In a client's request, a zero field
// accepts any value.
type Storage struct {
	Store StoreKind `json:"store,omitempty"`
	// Keyed is set if there is a password for a team's store, in its URL or wherever else libpq looks.
	Keyed bool `json:"store_keyed,omitempty"`
	// Isolated keeps the bundles that the channel makes in its own store.
	Isolated bool `json:"isolated,omitempty"`
}

// A StoreKind is one of the constants below, or the URL of a team's store without its password.
type StoreKind string

// The kinds of store.
const (
	StoreEmbedded StoreKind = "embedded"
	StoreOff      StoreKind = "off"
)

// IsTeam reports whether the store is one that machines share.
func (k StoreKind) IsTeam() bool { return k != "" && k != StoreEmbedded && k != StoreOff }

// Address returns the host and port at which to reach the owner, or "" if it has no port.
func (i Instance) Address() string {
	if i.Port == nil || *i.Port < 1 || *i.Port > 65535 {
		return ""
	}
	host := "127.0.0.1"
	if i.Bind != nil && *i.Bind != "" && !net.ParseIP(*i.Bind).IsUnspecified() {
		host = *i.Bind
	}
	return net.JoinHostPort(host, strconv.Itoa(*i.Port))
}

// BaseURL returns the owner's URL, or "" if it has no port.
func (i Instance) BaseURL() string {
	if address := i.Address(); address != "" {
		return "http://" + address
	}
	return ""
}

// Loopback reports whether a host name is certain to mean this machine. Owners listen
// nowhere else, and tokens are sent nowhere else.
func Loopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// A ListedInstance is an entry of the registry and what discovery makes of it.
type ListedInstance struct {
	Instance
	URL string `json:"base_url,omitempty"`
	// Unfit says why the owner is no candidate for the caller. It is empty for one that is.
	Unfit string `json:"unfit,omitempty"`
}

// Instances is the result of instances.
type Instances struct {
	Instances []ListedInstance `json:"instances"`
}

// A Pass is the rule of discovery that found an owner.
type Pass string

// The passes, in the order in which they are tried.
const (
	PassRuntimeRoot    Pass = "runtime-root"
	PassIngestCoverage Pass = "ingest-coverage"
)

// Discovery is the result of discover.
type Discovery struct {
	BaseURL      string `json:"base_url"`
	RuntimeRoot  string `json:"runtime_root"`
	Pass         Pass   `json:"pass"`
	DeclaredRoot string `json:"declared_root,omitempty"`
	CallerRoot   string `json:"caller_root,omitempty"`
}

// Roots is the result of ingest.
type Roots struct {
	Roots []string `json:"roots"`
	// Automatic are those of Roots that roost declared itself, and may withdraw.
	Automatic []string `json:"automatic,omitempty"`
}

// Owner describes the owner that answered a call.
type Owner struct {
	PID         int64  `json:"pid"`
	BaseURL     string `json:"base_url"`
	RuntimeRoot string `json:"runtime_root"`
	Channel     string `json:"channel"`
	Mode        Mode   `json:"mode"`
	Version     string `json:"version"`
	Storage
}

// Status is the result of status.
type Status struct {
	IndexStatus
	Coverage
	Owner Owner `json:"owner"`
	// Agent is the caller's name, and nil for the user's own client.
	Agent    *string `json:"agent"`
	AgentUID string  `json:"agent_uid,omitempty"`
	// Unproven marks a launched process that has no token, and so only the code tools.
	Unproven bool `json:"unproven,omitempty"`
	// StoreError says why a team's store is out of reach.
	StoreError string `json:"store_error,omitempty"`
	// RootsError says what is wrong with ingest_roots.json.
	RootsError string `json:"ingest_roots_error,omitempty"`
}
