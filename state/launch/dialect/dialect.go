// Package dialect tells a program about roost and about its bundle, in the flags and
// settings that the program understands. There is one file per program.
//
// Whatever has to be a file goes into the run's own folder, never into the repository
// or the user's settings. No file and no argument holds the token: they only name its
// variable. A headless program is kept from settings in the repository that could run
// a command. The package writes nothing itself and keeps no state.
package dialect

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/provider"
)

// A Setup is what a program is to be told.
type Setup struct {
	Provider provider.Provider
	// Terminal is set for the interactive program, which asks the person for permission.
	Terminal bool
	// Workspace is where it works, at or below Checkout, which is never /. Folder is
	// the run's own.
	Workspace, Checkout, Folder string
	// Home and HostEnv are the user's, and lead to the program's own settings.
	Home    string
	HostEnv []string
	// Memory is the program's memory folder, or "" if it has none.
	Memory string
	// Skills is the folder that holds the bundle's skills, or "" if it has none.
	Skills              string
	Server              driver.Server
	Model, Instructions string
	Permissions         []protocol.Permission
	// Tools are all that a headless run of a role may use. It is nil for any other run.
	Tools []string
}

// A Plan is how to tell it.
type Plan struct {
	// Args follow the provider's command, and Env is added to its environment.
	Args, Env []string
	// Files are to be written first, and then symbolic Links made, by absolute path.
	Files map[string][]byte
	Links map[string]string
	// Preamble is to be put before the prompt.
	Preamble string
	// Notice is something that the user should know, or "".
	Notice string
}

type planner struct {
	Setup
	Plan
	// The files that every program gets.
	mcpConfig, instructionsFile string
}

// Translate returns the plan for a setup.
func Translate(s Setup) (plan Plan, err error) {
	p := &planner{Setup: s, Plan: Plan{Files: map[string][]byte{}, Links: map[string]string{}}}
	p.mcpConfig = p.file("mcp.json", encode(object{"mcpServers": p.servers()}))
	p.instructionsFile = p.file("instructions.md", s.Instructions)
	var permissions []string
	for _, permission := range s.Permissions {
		permissions = append(permissions, string(permission))
	}
	p.Env = []string{
		"ROOST_BIN=" + s.Server.Command, "ROOST_RUN_MCP_CONFIG=" + p.mcpConfig, "ROOST_RUN_INSTRUCTIONS=" + p.instructionsFile,
		"ROOST_RUN_MODEL=" + s.Model, "ROOST_RUN_PERMISSIONS=" + strings.Join(permissions, ","),
	}
	for _, name := range []string{"ROOST_RUN_MEMORY_DIR", s.Provider.MemoryEnv} {
		if name != "" && s.Memory != "" {
			p.Env = append(p.Env, name+"="+s.Memory)
		}
	}
	switch s.Provider.Dialect {
	case provider.Claude:
		p.claude()
	case provider.Codex:
		err = p.codex()
	case provider.Gemini:
		err = p.gemini()
	case provider.OpenCode:
		p.openCode()
	case provider.Plain:
		p.Preamble = s.Instructions
		if p.limited() {
			err = p.plainLimits()
		}
	}
	return p.Plan, err
}

// An object is JSON in the shape that a program defines.
type object = map[string]any

func encode(value any) string {
	data, _ := json.Marshal(value) // strings, and lists and maps of them, always encode
	return string(data)
}

// file adds a file to the run's folder, and returns its path.
func (p *planner) file(name, content string) string {
	path := filepath.Join(p.Folder, name)
	p.Files[path] = []byte(content)
	return path
}

// flag adds an option unless its value is empty. As one word, it cannot be mistaken
// for another option, nor swallow the user's own arguments.
func (p *planner) flag(name, value string) {
	if value != "" {
		p.Args = append(p.Args, name+"="+value)
	}
}

// folders returns the workspace and each folder above it in the checkout.
func (p *planner) folders() (dirs []string) {
	for dir := p.Workspace; dir != "" && registry.Within(dir, p.Checkout); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

func (p *planner) grants(permission protocol.Permission) bool {
	return slices.Contains(p.Permissions, permission)
}

// servers is the value of mcpServers, for programs that expand ${NAME}.
func (p *planner) servers() object {
	return object{driver.ServerName: object{"command": p.Server.Command, "args": p.Server.Args, "env": p.expansions()}}
}

// expansions names each of roost's variables for such a program.
func (p *planner) expansions() object {
	env := object{}
	for _, name := range p.Server.Variables {
		env[name] = "${" + name + "}"
	}
	return env
}
