package dialect

import (
	"strings"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/provider"
)

// codex uses only -c, which all of its commands take.
func (p *planner) codex() error {
	set := func(key string, value any) {
		// These values are the same in JSON and in TOML, but for one control character.
		p.Args = append(p.Args, "-c", key+"="+strings.ReplaceAll(encode(value), "\x7f", `\u007f`))
	}
	const server = "mcp_servers." + driver.ServerName + "."
	set(server+"command", p.Server.Command)
	set(server+"args", p.Server.Args)
	set(server+"env_vars", p.Server.Variables)
	set(server+"default_tools_approval_mode", "approve")
	set(server+"required", true) // or the first turn may begin without it
	p.codexHooks()
	if p.Model != "" {
		set("model", p.Model)
	}
	if p.Instructions != "" {
		set("developer_instructions", p.Instructions)
	}
	if p.Terminal {
		return nil
	}

	// Codex reads files through its shell, so that is always there, inside the sandbox.
	if p.grants(protocol.PermitEdit) {
		set("sandbox_mode", "workspace-write")
	} else {
		set("sandbox_mode", "read-only")
	}
	// A request to leave the sandbox must come to roost, not to a reviewer of Codex's.
	set("approval_policy", "on-request")
	set("approvals_reviewer", "user")
	set("sandbox_workspace_write.network_access", p.grants(protocol.PermitNetwork))
	if !p.grants(protocol.PermitNetwork) {
		set("web_search", "disabled")
	}
	if p.Provider.Speaks() == provider.Subprocess {
		p.Args = append(p.Args, "--skip-git-repo-check")
	}
	if p.limited() {
		return p.codexLimits(set)
	}
	return nil
}
