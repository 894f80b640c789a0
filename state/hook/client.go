// Package hook knows the hooks of Claude Code, Codex and Gemini CLI: which events to ask for,
// how an event arrives, and which answer reaches the model.
//
// No answer denies a tool or replaces its result. The package does no I/O and keeps no state.
package hook

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/roost/roost/protocol"
)

// A Client is an agent program that has hooks.
type Client struct {
	// Name is the argument of `roost hook`. The name that the client gives over MCP starts with it.
	Name string
	// Triggers are the events that roost asks for.
	Triggers []Trigger
	// ProjectVariable holds the folder where the session began, for a client whose events
	// have the folder that its shell has moved to.
	ProjectVariable string
	tools           []tool
}

// A Trigger is one of a client's events.
type Trigger struct {
	Event string
	// Matcher picks the tools of an event that follows one.
	Matcher string
	// step is empty if it depends on the tool.
	step protocol.Step
}

// A tool is one of a client's own.
type tool struct {
	name string
	step protocol.Step
}

// Clients returns all that have hooks.
func Clients() []Client {
	const start, stop, read, edit, shell = protocol.StartStep, protocol.StopStep, protocol.ReadStep, protocol.EditStep, protocol.ShellStep
	claude := []tool{{"Read", read}, {"Edit", edit}, {"MultiEdit", edit}, {"Write", edit}, {"NotebookEdit", edit}, {"Bash", shell}}
	codex := []tool{{"apply_patch", edit}, {"Bash", shell}}
	gemini := []tool{{"read_file", read}, {"read_many_files", read}, {"replace", edit}, {"write_file", edit}, {"run_shell_command", shell}}
	return []Client{{
		Name: "claude", tools: claude, ProjectVariable: "CLAUDE_PROJECT_DIR",
		Triggers: []Trigger{
			{"SessionStart", "", start}, {"SubagentStart", "", start}, {"PostToolUse", matcher(claude), ""},
			// A command that edits and then fails a build has edited all the same.
			{"PostToolUseFailure", matcher([]tool{{"Bash", shell}}), ""},
			{"Stop", "", stop}, {"SubagentStop", "", stop},
		},
	}, {
		Name: "codex", tools: codex,
		Triggers: []Trigger{
			{"SessionStart", "", start}, {"SubagentStart", "", start}, {"PostToolUse", matcher(codex), ""}, {"Stop", "", stop}, {"SubagentStop", "", stop},
		},
	}, {
		Name: "gemini", tools: gemini,
		Triggers: []Trigger{{"SessionStart", "", start}, {"AfterTool", matcher(gemini), ""}, {"AfterAgent", "", stop}},
	}}
}

func matcher(tools []tool) string {
	var names []string
	for _, t := range tools {
		names = append(names, t.name)
	}
	return "^(" + strings.Join(names, "|") + ")$"
}

// Find returns the client with a name.
func Find(name string) (Client, bool) {
	all := Clients()
	if i := slices.IndexFunc(all, func(c Client) bool { return c.Name == name }); i >= 0 {
		return all[i], true
	}
	return Client{}, false
}

// Command returns the shell command that has roost's program answer the client's events.
func (c Client) Command(program string, flags ...string) string {
	return shellescape.QuoteCommand(append([]string{program, "hook", c.Name}, flags...))
}
