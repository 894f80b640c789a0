package protocol

// An UnusedSymbol is a definition that nothing reaches.
type UnusedSymbol struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	// Line is that of its name. StartLine and EndLine bound it, with its doc comment.
	Line      int `json:"line"`
	StartLine int `json:"start_line"`
	EndLine   int `json:"end_line"`
	// Public marks one that another project could use.
	Public bool `json:"public,omitempty"`
}

// Unused is the result of unused: one page, and the count of all.
type Unused struct {
	Symbols []UnusedSymbol `json:"symbols"`
	Total   int            `json:"total"`
	Offset  int            `json:"offset,omitempty"`
	// Elsewhere counts the unused definitions outside path. They may use those that are listed.
	Elsewhere int `json:"elsewhere,omitempty"`
	// Kept counts those that only a library's public API keeps in use.
	Kept int `json:"kept,omitempty"`
	// Unjudged counts, by extension, the source files in which nothing is ever listed.
	Unjudged map[string]int `json:"unjudged,omitempty"`
}
