package protocol

import "strings"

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

// The tools that may start a program, whose calls carry their caller's environment.
const (
	AgentLaunch = "agent_launch"
	AgentPrompt = "agent_prompt"
)

// RunPrefix starts the id of each run.
const RunPrefix = "run_"

// A RunState says what a run is doing.
type RunState string

// The states. In the last two the run has no process, and stays so unless it is resumed.
const (
	Running RunState = "running" // it is starting, or has a turn to finish
	Idle    RunState = "idle"    // it waits for a prompt
	Stopped RunState = "stopped"
	Failed  RunState = "failed"
)

// Ended reports whether the run's program has ended.
func (s RunState) Ended() bool { return s == Stopped || s == Failed }

// An EventKind classifies an [Event].
type EventKind string

// The kinds of event.
const (
	EventPrompt  EventKind = "prompt"  // what starts a turn
	EventEnd     EventKind = "end"     // how a turn ended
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
	// Queued has the start of each prompt that waits for its turn.
	Queued []string `json:"queued,omitempty"`
	// Resumable marks a run that has ended, and that agent_prompt would start again.
	Resumable bool `json:"resumable,omitempty"`
	// TimedOut marks the answer to a wait that no run's end of turn cut short.
	TimedOut bool `json:"timed_out,omitempty"`
	// Others are the rest of the runs that agent_output was given.
	Others []RunStatus `json:"others,omitempty"`
}

// A RunStatus says what one run is doing.
type RunStatus struct {
	ID    string   `json:"run_id"`
	State RunState `json:"state"`
	Agent string   `json:"agent,omitempty"`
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
	AgentUID  string   `json:"agent_uid,omitempty"`
	Provider  string   `json:"provider"`
	Workspace string   `json:"workspace"`
	Branch    string   `json:"branch,omitempty"`
	// Terminal marks a run of `roost run`, whose prompts and output are in its terminal.
	Terminal    bool  `json:"terminal,omitempty"`
	StartedAtMS int64 `json:"started_at_ms"`
	// Resumable is that of [Run].
	Resumable bool `json:"resumable,omitempty"`
	// Task is its first prompt, and LastMessage what its agent said last. Long ones are cut.
	Task        string `json:"task,omitempty"`
	LastMessage string `json:"last_message,omitempty"`
	// Work is that of its worktree, while it has one. For an open run that was given no worktree, it
	// is all that anyone has done in its checkout since the commit at which it started.
	Work
	// Landing is set for a run whose own worktree has work.
	Landing *Landing `json:"landing,omitempty"`
}

// Handle returns a short name that tells the run from others of its agent, as in ada/run_4kq7zd.
func (r ListedRun) Handle() string {
	return strings.TrimPrefix(r.Agent+"/"+r.ID[:min(len(r.ID), len(RunPrefix)+6)], "/")
}

// HasPrefix reports whether a name is the start of the run's id, alone or after its agent and a slash.
func (r ListedRun) HasPrefix(name string) bool {
	name = strings.TrimPrefix(name, r.Agent+"/")
	return strings.HasPrefix(name, RunPrefix) && strings.HasPrefix(r.ID, name)
}

// Work is what a checkout has done since it left its base. The lists are cut, and the totals are not.
type Work struct {
	// Commits are the latest, newest first and without merges.
	Commits      []Commit `json:"commits,omitempty"`
	CommitsTotal int      `json:"commits_total,omitempty"`
	// Changed are the paths of the files that differ. Uncommitted counts those that are not committed as they are.
	Changed      []string `json:"changed,omitempty"`
	ChangedTotal int      `json:"changed_total,omitempty"`
	Uncommitted  int      `json:"uncommitted,omitempty"`
	// Problem says why the rest may be incomplete.
	Problem string `json:"problem,omitempty"`
}

// Runs is the result of agent_runs: one page, and the count of all.
type Runs struct {
	Runs   []ListedRun `json:"runs"`
	Total  int         `json:"total"`
	Offset int         `json:"offset,omitempty"`
}
