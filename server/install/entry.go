package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

// name is that of roost's entry, and of its program.
const name = "roost"

// A setting is a value for a place in roost's entry, or with no keys for all of it.
type setting struct {
	keys  []string
	value any
}

func set(value any, keys ...string) setting { return setting{keys, value} }

// OnPath reports whether a shell that is told roost starts this very program.
func (in Installer) OnPath() bool { return in.starts(name) }

func (in Installer) starts(command string) bool {
	this, err := os.Stat(in.Program)
	that, _ := os.Stat(in.find(command))
	return err == nil && os.SameFile(this, that)
}

// command returns what a client is to start. A project's files go to other machines,
// while a client that is opened from the desktop may have a PATH of its own. The name
// on PATH is the one that outlasts an upgrade, where it is a link.
func (in Installer) command() string {
	switch {
	case in.Project != "":
		return name
	case in.OnPath():
		return in.find(name)
	}
	return in.Program
}

// settings returns the least that makes the document's entry start this program.
func (in Installer) settings(c client, d document) ([]setting, Action) {
	old := d.entry()
	if old == nil {
		return []setting{set(in.entry(c))}, Added
	}
	program := programOf(old)
	if !isRoost(program, in.Program) {
		return nil, Kept
	}
	if in.Project != "" || !in.starts(program) {
		program = in.command()
	}
	var wanted []setting
	if line, _ := old["command"].([]any); c.commandIsList {
		if len(in.Args) > 0 || len(line) == 0 {
			line = list(append([]string{""}, in.Args...))
		}
		wanted = append(wanted, set(append([]any{program}, line[1:]...), "command"))
	} else if wanted = append(wanted, set(program, "command")); len(in.Args) > 0 {
		wanted = append(wanted, set(list(in.Args), "args"))
	}
	wanted = slices.DeleteFunc(wanted, func(s setting) bool { return fmt.Sprintf("%q", old[s.keys[0]]) == fmt.Sprintf("%q", s.value) })
	if c.timeout > 0 && old["timeout"] == nil {
		wanted = append(wanted, set(c.timeout, "timeout"))
	}
	if wanted = append(wanted, c.forwarding(old)...); len(wanted) == 0 {
		return nil, Unchanged
	}
	return wanted, Updated
}

// entry returns a new entry.
func (in Installer) entry(c client) (entry fields) {
	if c.kind != "" {
		entry = append(entry, field{"type", c.kind})
	}
	if c.commandIsList {
		entry = append(entry, field{"command", list(append([]string{in.command()}, in.Args...))})
	} else {
		entry = append(entry, field{"command", in.command()}, field{"args", list(in.Args)})
	}
	if c.timeout > 0 {
		entry = append(entry, field{"timeout", c.timeout})
	}
	for _, s := range c.forwarding(nil) {
		entry = append(entry, field{s.keys[0], s.value})
	}
	return entry
}

func list(words []string) []any {
	values := make([]any, len(words))
	for i, word := range words {
		values[i] = word
	}
	return values
}

func programOf(entry table) string {
	command := entry["command"]
	if line, _ := command.([]any); len(line) > 0 {
		command = line[0]
	}
	program, _ := command.(string)
	return program
}

// isRoost tells roost's program, here or wherever it once was, from a command of the
// user's own making.
func isRoost(command, program string) bool {
	base := filepath.Base(command)
	return command == name || filepath.IsAbs(command) && !strings.Contains(command, "${") && (base == name || base == filepath.Base(program))
}

// placeVariables are those that say where the owner is. None holds a secret.
func placeVariables() []string {
	return []string{"ROOST_HOME", "ROOST_CHANNEL", "ROOST_RUNTIME_DIR", "ROOST_REGISTRY_DIR"}
}

// variables are those that say which owner to use and who is calling.
func variables() []string {
	return append(placeVariables(), protocol.StoreVariable, protocol.IsolatedVariable,
		protocol.AgentUIDVariable, protocol.AgentTokenVariable, protocol.RunVariable, protocol.SocketVariable)
}

func (c client) forwarding(entry table) []setting {
	if c.forward == nil {
		return nil
	}
	return c.forward(entry)
}

// forwardByName is for Codex, which passes only the variables that an entry lists.
func forwardByName(entry table) []setting {
	old, _ := entry["env_vars"].([]any)
	names := slices.Clone(old)
	for _, variable := range list(append(variables(), protocol.ToolsVariable)) {
		if !slices.Contains(names, variable) {
			names = append(names, variable)
		}
	}
	if len(names) == len(old) {
		return nil
	}
	return []setting{set(names, "env_vars")}
}

// forwardByExpansion is for Gemini CLI, which strips what looks like a secret, and in CI
// nearly everything, unless an entry names it. It makes a variable that is not set
// blank, so a role's tools cannot be among them: blank would mean none.
func forwardByExpansion(entry table) (settings []setting) {
	env, has := entry["env"].(table)
	var lacking fields
	for _, variable := range variables() {
		if _, named := env[variable]; !named {
			lacking = append(lacking, field{variable, "${" + variable + "}"})
			settings = append(settings, set("${"+variable+"}", "env", variable))
		}
	}
	if !has {
		return []setting{set(lacking, "env")}
	}
	return settings
}
