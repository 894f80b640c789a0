package protocol

// The codes with which a run is refused.
const (
	// LaunchFailed is for a program that did not start.
	LaunchFailed Code = "launch-failed"
	// RunFailed is for one that started and then crashed.
	RunFailed Code = "run-failed"
)

// What ties a launched program to its run.
const (
	// RunVariable holds the run's id, which a bridge forwards as RunHeader. It proves
	// nothing, but whoever shows it is not the user.
	RunVariable = "ROOST_RUN_ID"
	RunHeader   = "X-Roost-Run"
	// SocketVariable names the socket through which a container reaches the owner.
	SocketVariable = "ROOST_SOCKET"
)

// AgentLaunch is the tool whose calls carry their caller's environment.
const AgentLaunch = "agent_launch"

// A RunState says what a run is doing.
type RunState string

// The states. The last two are final.
const (
	Running RunState = "running" // it is starting, or has a turn to finish
	Idle    RunState = "idle"    // it waits for a prompt
	Stopped RunState = "stopped"
	Failed  RunState = "failed"
)

// Ended reports whether the state is final.
func (s RunState) Ended() bool { return s == Stopped || s == Failed }

// An EventKind classifies an [Event].
type EventKind string

// The kinds of event.
const (
	EventMessage EventKind = "message" // what the agent said
	EventTool    EventKind = "tool"    // a tool that it called
	EventResult  EventKind = "result"  // what the tool answered
	EventDenied  EventKind = "denied"  // a request for more than its bundle grants
	EventError   EventKind = "error"   // a fault that its program reported
	EventOutput  EventKind = "output"  // a line that is no part of a protocol
	EventNotice  EventKind = "notice"  // a remark of roost's
)

// An Event is one thing that happened in a run.
type Event struct {
	// Seq counts a run's events from 1.
	Seq  int       `json:"seq"`
	Kind EventKind `json:"kind"`
	Text string    `json:"text"`
}

// Run is the result of agent_launch, agent_prompt, agent_output and agent_stop.
type Run struct {
	ID        string   `json:"run_id"`
	State     RunState `json:"state"`
	Agent     string   `json:"agent,omitempty"`
	Provider  string   `json:"provider"`
	Workspace string   `json:"workspace"`
	// Branch is set for a run that has a worktree of its own.
	Branch string  `json:"branch,omitempty"`
	Events []Event `json:"events"`
	// Total is the number of events so far, of which the oldest Dropped are not kept.
	Total   int `json:"total"`
	Dropped int `json:"dropped,omitempty"`
}

// TerminalPath takes a [TerminalRequest] by POST and answers with a [TerminalPlan].
// It is no tool, because the plan holds a token.
const TerminalPath = "/terminal"

// A TerminalRequest asks for a run whose process the caller starts itself.
type TerminalRequest struct {
	Agent string `json:"agent"`
	// PID is the process that the run lasts as long as.
	PID int64 `json:"pid"`
}

// A TerminalPlan says how to start an agent's interactive program.
type TerminalPlan struct {
	RunID   string   `json:"run_id"`
	Command []string `json:"command"`
	// Env holds the NAME=value pairs to add to the terminal's own.
	Env []string `json:"env"`
	// Lock is a file to hold a lock on while the program runs. That shows the owner that
	// the request's PID is still the caller's, and may be sent SIGTERM to stop the run.
	Lock string `json:"lock"`
	// Notices are for the person to read before the program starts.
	Notices []string `json:"notices,omitempty"`
}

// Environ returns the variables that ask an owner for this storage.
func (s Storage) Environ() (pairs []string) {
	if s.Store != "" {
		pairs = append(pairs, StoreVariable+"="+string(s.Store))
	}
	if s.Isolated {
		pairs = append(pairs, IsolatedVariable+"=1")
	}
	return pairs
}

// A ListedRun is a run without its events.
type ListedRun struct {
	ID        string   `json:"run_id"`
	State     RunState `json:"state"`
	Agent     string   `json:"agent,omitempty"`
	Provider  string   `json:"provider"`
	Workspace string   `json:"workspace"`
	Branch    string   `json:"branch,omitempty"`
	// Terminal marks a run of `roost run`, whose prompts and output are in its terminal.
	Terminal    bool  `json:"terminal,omitempty"`
	StartedAtMS int64 `json:"started_at_ms"`
}

// Runs is the result of agent_runs: one page, and the count of all.
type Runs struct {
	Runs   []ListedRun `json:"runs"`
	Total  int         `json:"total"`
	Offset int         `json:"offset,omitempty"`
}
