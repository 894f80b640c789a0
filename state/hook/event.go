package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

// maxPaths bounds the paths of one event.
const maxPaths = 64

// An Event is what an agent has just done, in terms that all clients share.
type Event struct {
	// Name is the client's own for it.
	Name string
	// Session tells a subagent from its parent, since each has its own context.
	Session string
	Step    protocol.Step
	// Dir is the agent's working folder. It is empty if the client gave none.
	Dir string
	// Paths are the files that were read or edited, absolute or relative to Dir. Those of a
	// command are its words that could be paths.
	Paths []string
}

// input is as much of an event as roost reads.
type input struct {
	Event     string `json:"hook_event_name"`
	Session   string `json:"session_id"`
	Subagent  string `json:"agent_id"`
	Dir       string `json:"cwd"`
	Continued bool   `json:"stop_hook_active"`
	// Remote marks a tool of Codex that ran on another machine.
	Remote    bool   `json:"tool_target_is_remote"`
	Tool      string `json:"tool_name"`
	Arguments struct {
		File     string   `json:"file_path"`
		Notebook string   `json:"notebook_path"`
		Include  []string `json:"include"`
		// Command is a shell's, or a patch. Dir is where Gemini CLI ran it.
		Command string `json:"command"`
		Dir     string `json:"dir_path"`
	} `json:"tool_input"`
}

// Parse reads an event. It returns false for one that calls for no answer.
func (c Client) Parse(data []byte) (Event, bool) {
	var in input
	// A field of an unforeseen type costs only that field.
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &in)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return Event{}, false
	}
	e := Event{Name: in.Event, Session: c.Name + ":" + in.Session, Step: c.step(in)}
	if in.Subagent != "" {
		e.Session += ":" + in.Subagent
	}
	if filepath.IsAbs(in.Dir) {
		e.Dir = in.Dir
	}
	// An agent that was kept from stopping once may stop now.
	if e.Step == "" || in.Remote || e.Step == protocol.StopStep && in.Continued {
		return Event{}, false
	}
	args := in.Arguments
	named := slices.Concat([]string{args.File, args.Notebook}, args.Include, patchedFiles(args.Command))
	if e.Step == protocol.ShellStep {
		named = append(named, pathWords(args.Command)...)
	}
	for _, path := range named {
		if path != "" && !filepath.IsAbs(path) {
			path = filepath.Join(args.Dir, path)
		}
		if path != "" && len(e.Paths) < maxPaths && !slices.Contains(e.Paths, path) {
			e.Paths = append(e.Paths, path)
		}
	}
	return e, true
}

func (c Client) step(in input) protocol.Step {
	i := slices.IndexFunc(c.Triggers, func(t Trigger) bool { return t.Event == in.Event })
	if i < 0 {
		return ""
	}
	if step := c.Triggers[i].step; step != "" {
		return step
	}
	if i := slices.IndexFunc(c.tools, func(t tool) bool { return t.name == in.Tool }); i >= 0 {
		return c.tools[i].step
	}
	return ""
}

// patchedFiles returns the files that a patch in Codex's format names.
func patchedFiles(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if path, ok := strings.CutPrefix(line, header); ok {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}

// pathWords returns the words of a command that may name a file, as in `sed -n 1,80p db.go`,
// which is how Codex reads. The owner keeps those that do.
func pathWords(command string) (paths []string) {
	const longest = 4096
	word := regexp.MustCompile(`'[^']*'|"[^"]*"|[^\s'"<>|;&()]+`)
	for _, w := range word.FindAllString(command[:min(len(command), longest)], -1) {
		if w = strings.Trim(w, `'"`); w != "" && w[0] != '-' && !strings.ContainsAny(w, "\n\x00") {
			paths = append(paths, w)
		}
	}
	return paths
}

// Answer returns the output that puts a text before the model. All three clients take the
// same. At a stop, the only way to be heard is to have the agent go on.
func (e Event) Answer(text string) []byte {
	var answer any = map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": e.Name, "additionalContext": text}}
	if e.Step == protocol.StopStep {
		answer = map[string]string{"decision": "block", "reason": text}
	}
	data, _ := json.Marshal(answer) // strings always encode
	return append(data, '\n')
}
