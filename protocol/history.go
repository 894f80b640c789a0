package protocol

// A Commit is one commit that changed a definition.
type Commit struct {
	Hash string `json:"hash"`
	// Date is the author's, in RFC 3339.
	Date    string `json:"date"`
	Author  string `json:"author"`
	Subject string `json:"subject"`
	// Was is the definition's id before the commit, if that moved or renamed it.
	Was string `json:"was,omitempty"`
}

// CommitLog is the part of a trace that lists commits, newest first.
type CommitLog struct {
	Commits []Commit `json:"commits,omitzero"`
	// More is set if there are older commits, which were not counted.
	More bool `json:"more,omitempty"`
	// Partial is set in a shallow or partial clone, which may lack some commits.
	Partial bool `json:"partial,omitempty"`
}
