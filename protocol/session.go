package protocol

// SessionNewsTool is the name of the tool that a client's hook calls.
const SessionNewsTool = "session_news"

// A Step is what an agent has just done in its session.
type Step string

// The steps.
const (
	StartStep Step = "start"
	ReadStep  Step = "read"
	EditStep  Step = "edit"
	// ShellStep is a command, which may have read or changed any file.
	ShellStep Step = "shell"
	// StopStep is the end of a turn, which the agent can still be kept from.
	StopStep Step = "stop"
)

// SessionNews is the result of session_news: what a session has not been told yet.
type SessionNews struct {
	// Started is true at the start of a session, where Peers are the first of the others at work.
	Started    bool   `json:"started,omitempty"`
	Peers      []Peer `json:"peers,omitempty"`
	PeersTotal int    `json:"peers_total,omitempty"`
	// Problems are the first few that are new. With Left, they are those that the session's own
	// edits have left as it stops.
	Problems      []Problem `json:"problems"`
	ProblemsTotal int       `json:"problems_total,omitempty"`
	Left          bool      `json:"left,omitempty"`
	// Notices are the new overlaps and messages, a line each.
	Notices []string `json:"notices"`
	// Notes are the first few on the code that was read or edited, with those out of date first.
	Notes      []Note `json:"notes"`
	NotesTotal int    `json:"notes_total,omitempty"`
}
