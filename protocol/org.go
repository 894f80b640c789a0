package protocol

import "strings"

// The codes with which an organization's agent is refused.
const (
	// CopyRefused is for an agent whose definition, vars or name fail the checks.
	CopyRefused Code = "copy-refused"
	// ProjectRefused is for an agent that a project's entries keep from working.
	ProjectRefused        Code = "project-refused"
	ProjectAgentElsewhere Code = "project-agent-elsewhere"
	RestartRequired       Code = "restart-required"
	// CredentialUnbound is for an agent that lacks a proven credential, and
	// CredentialInvalid for one whose secret is missing, replaced, overdue or rejected.
	CredentialUnbound Code = "credential-unbound"
	CredentialInvalid Code = "credential-invalid"
	CredentialRevoked Code = "credential-revoked"
	// ServiceUnavailable is for a service that is silent, fails or redirects.
	ServiceUnavailable Code = "service-unavailable"
	// AuthorityChanged is for a launch whose configuration changed under it, and
	// LaunchFenced for one that follows a launch of unknown outcome.
	AuthorityChanged   Code = "authority-changed"
	LaunchFenced       Code = "launch-fenced"
	LimitUnenforceable Code = "limit-unenforceable"
)

// ToolsVariable lists, with commas, the tools that an instance may use. A bridge goes
// by it only in what it lists.
const ToolsVariable = "ROOST_RUN_TOOLS"

// ServiceCall is the tool that an instance has if it has a credential.
const ServiceCall = "service_call"

// InstanceName is the name of an instance's row among the agents. No other name has an @.
func InstanceName(org, instance string) string { return instance + "@" + org }

// IsInstance reports whether the agent belongs to an organization.
func (a Agent) IsInstance() bool { return strings.Contains(a.Name, "@") }

// OrgView is the result of org_view.
type OrgView struct {
	// Instances are the organization's own.
	Instances []string         `json:"instances"`
	Copies    map[string]Copy  `json:"copies"`
	Unions    map[string]Union `json:"unions"`
	// Assistants are the agents that are never copied or launched.
	Assistants []string `json:"assistants,omitempty"`
	// Faults says what is wrong with the files, beyond the reasons in Copies and Unions.
	Faults []string `json:"faults,omitempty"`
}

// A Level says where a copy was defined.
type Level string

// The levels.
const (
	RootLevel    Level = "root"
	ProjectLevel Level = "project"
)

// A CopyState says whether a copy can launch.
type CopyState string

// The states of a copy.
const (
	CopyIsInstance CopyState = "instance"
	CopyIsUnbound  CopyState = "unbound"
	CopyIsRefused  CopyState = "refused"
)

// A Copy is an organization's own version of an agent.
type Copy struct {
	Name       string    `json:"name"`
	Level      Level     `json:"level"`
	Project    string    `json:"project,omitempty"`
	Definition string    `json:"definition"`
	State      CopyState `json:"state"`
	// Missing and Bound are services.
	Missing []string `json:"missing,omitempty"`
	Bound   []string `json:"bound,omitempty"`
	Claims  []Claim  `json:"claims,omitempty"`
	Reason  string   `json:"reason,omitempty"`
}

// A Claim is one of the agents that would have the same instance name.
type Claim struct {
	Name string `json:"name"`
	// Project is nil for a root agent.
	Project *string `json:"project"`
}

// A Union is the instances that may work in a project, or why none may.
type Union struct {
	OK     bool     `json:"ok"`
	Agents []string `json:"agents,omitzero"`
	Reason string   `json:"reason,omitempty"`
}

// Limits are all that an instance may use and do.
type Limits struct {
	Tools     []string `json:"tools"`
	Authority []string `json:"authority"`
}

// Resolution is the result of org_resolve.
type Resolution struct {
	Definition string `json:"definition"`
	Project    string `json:"project,omitempty"`
	Provider   string `json:"provider"`
	Model      string `json:"model"`
	Limits     Limits `json:"limits"`
	// Services has the scopes that the instance may use at each.
	Services map[string][]string `json:"services"`
	// UnknownTools are those in Limits that name no tool, and so allow nothing.
	UnknownTools []string `json:"unknown_tools,omitempty"`
}

// A RevocationState says how far a revocation has come. In either, the credential is of no use.
type RevocationState string

// The states of a revocation.
const (
	Revoked           RevocationState = "revoked"
	RevocationPending RevocationState = "pending"
)

// Revocation is the result of credential_revoke.
type Revocation struct {
	State RevocationState `json:"state"`
	// Runs are the launches of unknown outcome that keep it pending.
	Runs []string `json:"runs,omitempty"`
}

// ServiceReply is the result of service_call.
type ServiceReply struct {
	Status int `json:"status"`
	// Headers has those that tell how to page and how long to wait. The URLs in Link are
	// paths that service_call takes.
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body"`
	// Truncated is set if the body goes on. A GET with NextOffset as its offset has more.
	Truncated  bool `json:"truncated,omitempty"`
	NextOffset int  `json:"next_offset,omitempty"`
	// FileSHA is set if Body is a file's own content, since the JSON around it was too
	// long. Base64 is set if that part of the file is no text, and so is encoded.
	FileSHA string `json:"file_sha,omitempty"`
	Base64  bool   `json:"base64,omitempty"`
}

// An AuditAction is what an [AuditEntry] is about.
type AuditAction string

// The actions.
const (
	AuditRequest AuditAction = "bind-request"
	AuditBind    AuditAction = "bind"
	AuditDecline AuditAction = "bind-declined"
	AuditPromote AuditAction = "promote"
	AuditRevoke  AuditAction = "revoke"
	AuditLaunch  AuditAction = "launch"
	// AuditSend is recorded before a service call that may write, and AuditCall after any.
	AuditSend AuditAction = "service-send"
	AuditCall AuditAction = "service-call"
)

// An AuditEntry is one thing that the gate did or refused.
type AuditEntry struct {
	AtMS     int64       `json:"at_ms"`
	Action   AuditAction `json:"action"`
	Org      string      `json:"org"`
	Instance string      `json:"instance"`
	RunID    string      `json:"run_id,omitempty"`
	Service  string      `json:"service,omitempty"`
	Detail   string      `json:"detail,omitempty"`
	// Refusal is nil for what was done.
	Refusal *Refusal `json:"refusal,omitempty"`
}

// Audit is the result of audit, newest first.
type Audit struct {
	Entries []AuditEntry `json:"entries"`
	Total   int          `json:"total"`
	Offset  int          `json:"offset,omitempty"`
}

// Orgs is the result of org_list.
type Orgs struct {
	Orgs []string `json:"orgs"`
}
