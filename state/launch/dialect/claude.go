package dialect

import (
	"maps"
	"slices"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/driver"
)

// ClaudeServer is how Claude Code's tool names and rules refer to roost.
const ClaudeServer = "mcp__" + driver.ServerName

// ClaudeTools returns the permission that each of Claude Code's own tools needs.
func ClaudeTools() map[string]protocol.Permission {
	return map[string]protocol.Permission{
		"Edit": protocol.PermitEdit, "Write": protocol.PermitEdit, "NotebookEdit": protocol.PermitEdit,
		"Bash":     protocol.PermitShell,
		"WebFetch": protocol.PermitNetwork, "WebSearch": protocol.PermitNetwork,
	}
}

func (p *planner) claude() {
	p.flag("--mcp-config", p.mcpConfig)
	p.flag("--model", p.Model)
	if p.limited() {
		p.claudeLimits()
	}
	if p.Instructions != "" {
		p.flag("--append-system-prompt-file", p.instructionsFile)
	}
	allow, ask := []string{ClaudeServer}, []string{}
	if p.Skills != "" {
		allow = append(allow, "Read(/"+p.Skills+"/**)")
	}
	if !p.Terminal {
		// A rule to ask outranks any in the user's settings that would allow the tool.
		needs := ClaudeTools()
		ask = slices.DeleteFunc(slices.Sorted(maps.Keys(needs)), func(tool string) bool { return p.grants(needs[tool]) })
		mode := "default"
		if p.grants(protocol.PermitEdit) {
			mode = "acceptEdits" // which accepts them inside the workspace only
		}
		p.Args = append(p.Args, "--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json",
			"--permission-mode="+mode, "--permission-prompt-tool=stdio",
			// With --print nobody is asked to trust the repository's hooks and servers.
			"--setting-sources=user", "--strict-mcp-config")
	}
	settings := object{"permissions": object{"allow": allow, "ask": ask}, "hooks": p.hooks(nil)}
	if p.Memory != "" {
		settings["autoMemoryDirectory"] = p.Memory
	}
	p.flag("--settings", p.file("claude.json", encode(settings)))
}
