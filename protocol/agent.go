package protocol

// An Agent is an agent's row: who it is, in every channel.
type Agent struct {
	// UID is permanent. Name is unique at any one time, and may change.
	UID         string `json:"uid"`
	Name        string `json:"name"`
	CreatedAtMS int64  `json:"created_at_ms"`
}

// CreatedAgent is the result of agent_create.
type CreatedAgent struct {
	Agent
	BundleID string `json:"bundle_id"`
}

// Agents is the result of agent_list.
type Agents struct {
	Agents []Agent `json:"agents"`
	Total  int     `json:"total"`
	Offset int     `json:"offset,omitempty"`
}

// A Bundle is all that a launch applies to an agent's program.
type Bundle struct {
	ID           string `json:"bundle_id"`
	Provider     string `json:"provider"`
	Model        string `json:"model"`
	Instructions string `json:"instructions"`
	// ContextFiles and Skills are paths: absolute, under ~, or relative to the
	// workspace of the run. A skill is a folder with a SKILL.md.
	ContextFiles []string     `json:"context_files"`
	Skills       []string     `json:"skills"`
	Permissions  []Permission `json:"permissions"`
	// Memory is empty for a private folder.
	Memory MemoryChoice `json:"memory,omitempty"`
	// Unconfirmed is what another host of a team has set, and a launch here leaves out until
	// the person at this host confirms it. It is never stored.
	Unconfirmed []Fact `json:"unconfirmed,omitempty"`
	// Role is set for an organization's instance, whose provider, model and permissions are
	// then its role's. It is never stored.
	Role *BundleRole `json:"role,omitempty"`
}

// A BundleRole is an instance's role, which a project may narrow.
type BundleRole struct {
	Definition string   `json:"definition,omitempty"`
	Tools      []string `json:"tools,omitzero"`
	// Instructions come before the bundle's own.
	Instructions string `json:"instructions,omitempty"`
	// Fault says why the instance has no role now, and so cannot launch.
	Fault string `json:"fault,omitempty"`
}

// A Permission is something that a headless run may do besides reading and calling roost.
type Permission string

// The permissions.
const (
	PermitEdit    Permission = "edit"
	PermitShell   Permission = "shell"
	PermitNetwork Permission = "network"
)

// Metrics is the result of metrics.
type Metrics struct {
	Counters map[string]int64 `json:"counters"`
	Gauges   map[string]int64 `json:"gauges"`
}
