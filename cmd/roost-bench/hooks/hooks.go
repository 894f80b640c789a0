// Package hooks times `roost hook` after each kind of step, as a client runs it: a new process
// with the event on its input. Each is paired with a launch of `roost version`, which does
// nothing, so that the machine's load falls on both alike.
package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// mostAdded is how many bare launches a hook may take beyond its own.
const mostAdded = 2

// Options choose what is measured.
type Options struct {
	Roost string
	// Corpora are as [work.Subject] takes them.
	Corpora []string
	Rounds  int
}

// Run writes a table for each corpus. It fails if a hook says something else than it should.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	binary, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	for _, given := range options.Corpora {
		name, function, err := work.Subject(given)
		if err != nil {
			return err
		}
		corpus, err := folder.Corpus(ctx, name)
		if err != nil {
			return err
		}
		err = folder.WithSandbox(ctx, corpus, func(ctx context.Context, sandbox work.Sandbox) error {
			a := agent{Sandbox: sandbox, roost: contestant.Roost{Binary: binary}}
			if err := a.setUp(ctx, function); err != nil {
				return err
			}
			rows, err := a.measure(ctx, options.Rounds, func(met bool, step string) string {
				return folder.Targets.Judge(met, "%s: the hook after %s", filepath.Base(name), step)
			})
			if err == nil {
				_, err = fmt.Fprintf(out, "%s, medians of %d rounds:\n\n%s\n", filepath.Base(name), options.Rounds, markdown.Table(rows))
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", given, err)
		}
	}
	return nil
}

// An agent works on the file of one function, which has a note.
type agent struct {
	work.Sandbox
	roost contestant.Roost
	path  string
	// text is the file's at first, and renamed the same with another name for the function.
	text, renamed string
}

const note = "Mind the order of the locks."

func (a *agent) setUp(ctx context.Context, function string) error {
	bridge := a.roost.ServeJSON(a.Sandbox)
	bridge.Args = append(bridge.Args, "--tools", "all")
	client, err := contestant.Connect(ctx, a.Sandbox, bridge)
	if err != nil {
		return err
	}
	var found protocol.Definitions
	err = errors.Join(
		process.Poll(ctx, func() (bool, error) {
			var status protocol.Status
			err := client.Decode(mcp.Call{Tool: "status"}, &status)
			return status.Settled, err
		}),
		client.Decode(mcp.Call{Tool: "editor_symbols", Arguments: mcp.Object{"query": function}}, &found))
	at := slices.IndexFunc(found.Definitions, func(d protocol.Definition) bool { return d.Name == function })
	if err != nil || at < 0 {
		return errors.Join(err, fmt.Errorf("no function %s was found", function))
	}
	subject := found.Definitions[at]
	a.path = filepath.Join(a.Checkout, subject.Path)
	text, err := os.ReadFile(a.path)
	if err != nil {
		return err
	}
	lines, line := strings.SplitAfter(string(text), "\n"), subject.Span.Start().Line-1
	lines[line] = strings.Replace(lines[line], function, function+"Renamed", 1)
	a.text, a.renamed = string(text), strings.Join(lines, "")
	return errors.Join(
		client.Decode(mcp.Call{Tool: "remember", Arguments: mcp.Object{"text": note, "about": []string{subject.ID}}}, new(any)),
		process.AwaitIdle(ctx))
}

// A step is one thing that the agent does.
type step struct {
	label, event, tool string
	// writes is the file's new text, if the step changes it.
	writes string
	// says is in the hook's answer. If it is empty, so must the answer be.
	says string
}

// steps are one session. Its texts are new each round, so that no cache has them.
func (a *agent) steps(round int) []step {
	padding := strings.Repeat("\n", 2*round+1)
	return []step{
		{label: "a session starts", event: "SessionStart", says: "roost is here"},
		{label: "it reads a file with a note", event: "PostToolUse", tool: "Read", says: note},
		{label: "it reads that again", event: "PostToolUse", tool: "Read"},
		{label: "a command changes nothing", event: "PostToolUse", tool: "Bash"},
		{label: "an edit breaks nothing", event: "PostToolUse", tool: "Edit", writes: a.text + padding},
		{label: "an edit breaks the callers", event: "PostToolUse", tool: "Edit", writes: a.renamed + padding, says: "new problem"},
		{label: "it stops, and is told of them", event: "Stop", says: "your edits have left"},
		{label: "a command mends them", event: "PostToolUse", tool: "Bash", writes: a.text + padding + "\n"},
		{label: "it stops", event: "Stop"},
	}
}

func (a *agent) measure(ctx context.Context, rounds int, judge func(met bool, step string) string) ([][]string, error) {
	steps := a.steps(0)
	bare, hooked := make([][]time.Duration, len(steps)), make([][]time.Duration, len(steps))
	for round := range rounds {
		for i, s := range a.steps(round) {
			took, _, err := a.launch(ctx, nil, "version")
			if err != nil {
				return nil, err
			}
			bare[i] = append(bare[i], took)
			if took, err = a.take(ctx, fmt.Sprint("session", round), s); err != nil {
				return nil, fmt.Errorf("%s: %w", s.label, err)
			}
			hooked[i] = append(hooked[i], took)
		}
	}
	rows := [][]string{{"After", "Hook, ms", "Bare launch, ms", "Added, in bare launches", fmt.Sprint("At most ", mostAdded)}}
	for i, s := range steps {
		hook, launch := stats.Median(hooked[i]), stats.Median(bare[i])
		rows = append(rows, []string{s.label, fmt.Sprintf("%.1f", hook), fmt.Sprintf("%.1f", launch), fmt.Sprintf("%.1f", hook/launch-1), judge(hook/launch-1 <= mostAdded, s.label)})
	}
	return rows, nil
}

// take does a step, and times its hook.
func (a *agent) take(ctx context.Context, session string, s step) (time.Duration, error) {
	arguments := map[string]mcp.Object{"Read": {"file_path": a.path}, "Edit": {"file_path": a.path}, "Bash": {"command": "make generate"}}[s.tool]
	event, err := json.Marshal(mcp.Object{"session_id": session, "cwd": a.Checkout, "hook_event_name": s.event, "tool_name": s.tool, "tool_input": arguments})
	if err == nil && s.writes != "" {
		err = os.WriteFile(a.path, []byte(s.writes), 0o600)
	}
	if err != nil {
		return 0, err
	}
	took, answer, err := a.launch(ctx, event, "hook", "claude")
	if err == nil && (!strings.Contains(answer, s.says) || s.says == "" && answer != "") {
		err = fmt.Errorf("the hook should say %q, and said %q", s.says, answer)
	}
	return took, err
}

func (a *agent) launch(ctx context.Context, input []byte, args ...string) (time.Duration, string, error) {
	command := a.roost.Serve(a.Sandbox)
	command.Args, command.Input = append(command.Args, args...), input
	start := time.Now()
	out, err := command.Output(ctx)
	return time.Since(start), string(out), err
}
