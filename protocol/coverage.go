package protocol

// Coverage is the part of status that says what the graph lacks.
type Coverage struct {
	// NoGraph counts, by extension, the source files and templates that have no definitions
	// or edges of their own, and NoGraphTotal all of them.
	NoGraph      map[string]int `json:"no_graph"`
	NoGraphTotal int            `json:"no_graph_total"`
	// Path is the file that was asked about, and Reason why it is or is not in the graph.
	Path   string `json:"path,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// An Exclusion is an ignore rule or a nested repository, with what it leaves out of the index.
type Exclusion struct {
	Reason string `json:"reason"`
	// Paths are the first of Total. A folder ends with a slash, and counts as one.
	Paths []string `json:"paths"`
	Total int      `json:"total"`
}

// Exclusions is the result of ignored: one page, and the count of all.
type Exclusions struct {
	Rules  []Exclusion `json:"rules"`
	Total  int         `json:"total"`
	Offset int         `json:"offset,omitempty"`
}
