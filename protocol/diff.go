package protocol

// A Patch is how one file differs from the base.
type Patch struct {
	Path string `json:"path"`
	// Change is empty for a file that both sides have. Was is the earlier path of one that moved.
	Change ChangeKind `json:"change,omitempty"`
	Was    string     `json:"was,omitempty"`
	// Hunks are those of a unified diff. Added and Removed count its lines, also where it is cut.
	Hunks   string `json:"hunks,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Omitted says why there are no hunks, or not all.
	Omitted string `json:"omitted,omitempty"`
}

// Diff is the result of diff: one page of the files, and the count of all.
type Diff struct {
	// Base is the commit compared with, and BaseReason how it was chosen.
	Base       string  `json:"base"`
	BaseReason string  `json:"base_reason"`
	Files      []Patch `json:"files"`
	Total      int     `json:"total"`
	Offset     int     `json:"offset,omitempty"`
	// Commits are the latest since the base, newest first and without merges.
	Commits      []Commit `json:"commits,omitempty"`
	CommitsTotal int      `json:"commits_total,omitempty"`
}
