package protocol

// The refusals of a choice from memory_folders.
const (
	UnknownList Code = "unknown-list"
	BadChoice   Code = "bad-choice"
)

// ClaudeConfigVariable moves Claude Code's files, its usual memory folders among them.
const ClaudeConfigVariable = "CLAUDE_CONFIG_DIR"

// A MemoryChoice says which memory folder a program gets, if it lets roost name one.
type MemoryChoice string

// The choices.
const (
	PrivateMemory MemoryChoice = "private" // one that is the agent's alone
	UsualMemory   MemoryChoice = "usual"   // the one that the program would use anyway
)

// A FolderState says whether a memory folder is synced.
type FolderState string

// The states.
const (
	Exclusive FolderState = "exclusive"
	// Shared is also the state of a folder that roost cannot prove to be one agent's alone.
	Shared FolderState = "shared"
)

// A ClaimedFolder is one of an agent's claims.
type ClaimedFolder struct {
	Index int `json:"index"`
	// Dir is null if it was not recorded, as a path that is not UTF-8 cannot be.
	Dir         *string `json:"dir"`
	ClaimedAtMS int64   `json:"claimed_at_ms"`
	// Others counts the other agents that claim it.
	Others int         `json:"others"`
	State  FolderState `json:"state"`
	// Reason says why it is shared.
	Reason string `json:"reason,omitempty"`
	// Skipped are the first few things in it that sync leaves alone.
	Skipped []Skipped `json:"skipped,omitempty"`
}

// An AdoptableFolder holds memory that roost has not captured for the agent.
type AdoptableFolder struct {
	Index int    `json:"index"`
	Dir   string `json:"dir"`
	// Files counts those that an adoption would copy.
	Files int `json:"files"`
	// SetAsideFrom is the folder that roost moved them out of, if it did.
	SetAsideFrom string `json:"set_aside_from,omitempty"`
}

// MemoryFolders is the result of memory_folders. Each list has its own indexes, from 0.
type MemoryFolders struct {
	ListID    string            `json:"list_id"`
	AgentUID  string            `json:"agent_uid"`
	Folders   []ClaimedFolder   `json:"folders"`
	Adoptable []AdoptableFolder `json:"adoptable"`
	// Total counts the rows of both lists, which are paged as one.
	Total  int `json:"total"`
	Offset int `json:"offset,omitempty"`
}

// Purged is the result of memory_purge.
type Purged struct {
	ID string `json:"id"`
	// Removed are the copies that were deleted from memory folders, and Left the files
	// that may still hold its text.
	Removed []string  `json:"removed,omitempty"`
	Left    []Skipped `json:"left,omitempty"`
}
