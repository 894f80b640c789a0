// Package driver is the contract between the launcher and the ways of running an agent
// program, with the parts that those ways share.
//
// A driver starts processes only through its [Job], and has ended them all by the time
// that it returns. It keeps no state of its own, so one serves any number of runs at
// once.
package driver

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/process"
)

// A Driver is one way of running an agent program.
type Driver interface {
	// Run takes the job's turns until ctx ends or the program does. The end of a
	// program is reported as a [process.Exit], which other errors may wrap.
	Run(ctx context.Context, job Job) error
}

// A Job is one run, as a driver sees it.
type Job struct {
	Command process.Command
	// Server is how the program starts roost, for a protocol that has to tell it.
	Server Server
	// Permissions are what the run may do besides reading and calling roost.
	Permissions []protocol.Permission
	// Memory is the program's memory folder, which it needs no permission to edit, or "".
	Memory string
	// Preamble is the instructions of a program that can take them only in a prompt.
	Preamble string
	// Session is the conversation that the program is to take up again, or "" for a new one.
	Session string

	// Start starts a process, which is stopped when ctx ends.
	Start func(context.Context, process.Command) (*process.Process, error)
	// Prompts yields each prompt until ctx ends. A turn is over when the loop goes on.
	Prompts func(ctx context.Context) iter.Seq[string]
	// Emit records an event. It never waits, and is safe for concurrent use.
	Emit func(kind protocol.EventKind, text string)
	// Remember is given the session by which a later process could take up the conversation.
	Remember func(session string)
}

// ServerName is the name under which a program knows roost's MCP server.
const ServerName = "roost"

// A Server is roost as an MCP server on stdio.
type Server struct {
	Command string
	Args    []string
	// Variables names what the server needs of the program's environment. Their values
	// include the token, so they go into no file and on no command line.
	Variables []string
}

// WithPreamble returns a prompt with the preamble before it.
func (j Job) WithPreamble(prompt string) string {
	if j.Preamble == "" {
		return prompt
	}
	return j.Preamble + "\n\n" + prompt
}

// Turns is Prompts for a program that remembers: only the first has the preamble.
func (j Job) Turns(ctx context.Context) iter.Seq[string] {
	if j.Session != "" {
		j.Preamble = ""
	}
	return func(yield func(string) bool) {
		for prompt := range j.Prompts(ctx) {
			if !yield(j.WithPreamble(prompt)) {
				return
			}
			j.Preamble = ""
		}
	}
}

// Permit decides a request that needs a permission, and records a denial. A request
// for which no permission exists needs "", and is always denied.
func (j Job) Permit(needs protocol.Permission, request string) bool {
	if slices.Contains(j.Permissions, needs) {
		return true
	}
	why := "no bundle can grant this"
	if needs != "" {
		why = "the bundle does not grant " + string(needs)
	}
	j.Emit(protocol.EventDenied, strings.TrimSpace(request)+" ("+why+")")
	return false
}
