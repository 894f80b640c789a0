package protocol

// Sent is the result of send.
type Sent struct {
	ID string `json:"id"`
	To string `json:"to"`
	// Recipients are those who each get a copy, if To stands for several.
	Recipients []string `json:"recipients,omitempty"`
	// Full are those of them who get none, since too many messages wait for them.
	Full []string `json:"full,omitempty"`
	// Prompted are the runs that take the message as a turn, unless a call of theirs gets it first.
	Prompted []string `json:"prompted,omitempty"`
}

// A Message is one as its recipient sees it.
type Message struct {
	ID string `json:"id"`
	// From is where a reply goes: an agent or one of its runs if FromAgent is set, which a token
	// has proved, and otherwise the worktree of one of the user's clients.
	From      string `json:"from"`
	FromAgent bool   `json:"from_agent,omitempty"`
	Text      string `json:"text"`
	SentAtMS  int64  `json:"sent_at_ms"`
	// New marks one that had not been delivered before.
	New bool `json:"new,omitempty"`
}

// Inbox is the result of inbox: one page, and the count of all.
type Inbox struct {
	Messages []Message `json:"messages"`
	Total    int       `json:"total"`
	Offset   int       `json:"offset,omitempty"`
}
