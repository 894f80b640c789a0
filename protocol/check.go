package protocol

// A ProblemKind is a sort of [Problem].
type ProblemKind string

// The kinds of problem.
const (
	SyntaxProblem        ProblemKind = "syntax"
	TypeProblem          ProblemKind = "type"
	MissingProblem       ProblemKind = "missing"
	ArgumentsProblem     ProblemKind = "arguments"
	UnimplementedProblem ProblemKind = "unimplemented"
	// ConflictProblem is a place at which git would stop a merge.
	ConflictProblem ProblemKind = "conflict"
)

// A Problem is an error that a checkout has and its base did not.
type Problem struct {
	Path    string      `json:"path"`
	Line    int         `json:"line"`
	Kind    ProblemKind `json:"kind"`
	Message string      `json:"message"`
	// ID is the definition that has the problem, and Cause the changed one that brought it about.
	ID    string `json:"id,omitempty"`
	Cause string `json:"cause,omitempty"`
	// Text is its line of code.
	Text string `json:"text,omitempty"`
}

// Check is the result of check: one page of the problems, and the count of all.
type Check struct {
	// Base is the commit compared with, and BaseReason how it was chosen.
	Base       string `json:"base,omitempty"`
	BaseReason string `json:"base_reason,omitempty"`
	// With is the other side instead, if a merge was checked.
	With     string    `json:"with,omitempty"`
	Problems []Problem `json:"problems"`
	Total    int       `json:"total"`
	// Unchecked counts the sites and files that the change bears on and that could not be
	// judged. UncheckedSites are the first of them, as PATH:LINE or PATH.
	Unchecked      int      `json:"unchecked"`
	UncheckedSites []string `json:"unchecked_sites,omitempty"`
	Offset         int      `json:"offset,omitempty"`
}
