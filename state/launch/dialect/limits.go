package dialect

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/process"
	"github.com/roost/roost/state/launch/provider"
	"github.com/roost/roost/state/org/role"
)

func (p *planner) limited() bool { return p.Tools != nil }

// allowed returns the program's names for those of its own tools that the run may use.
func (p *planner) allowed(names map[string][]string) []string {
	allowed := []string{}
	for _, tool := range p.Tools {
		allowed = append(allowed, names[tool]...)
	}
	return allowed
}

func (p *planner) unenforceable(format string, args ...any) error {
	return protocol.Refuse(protocol.LimitUnenforceable, "the provider %s can't keep to the role's tools: %s", p.Provider.Name, fmt.Sprintf(format, args...))
}

// claudeLimits leaves Claude Code no other tool of its own, not even to offer the model.
func (p *planner) claudeLimits() {
	p.Args = append(p.Args, "--tools="+strings.Join(p.allowed(map[string][]string{
		role.Read: {"Read"}, role.Grep: {"Grep"}, role.Glob: {"Glob"},
		role.Edit: {"Edit", "Write", "NotebookEdit"}, role.Shell: {"Bash"}, role.Web: {"WebFetch", "WebSearch"},
	}), ","))
}

// geminiLimits returns a policy that denies all but roost and the run's tools.
func (p *planner) geminiLimits() string {
	policy := geminiPolicy + "\n[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 800\n"
	rule := func(decision string, names map[string][]string) {
		if tools := p.allowed(names); len(tools) > 0 {
			policy += fmt.Sprintf("\n[[rule]]\ntoolName = %s\ndecision = %q\npriority = 900\n", encode(tools), decision)
		}
	}
	// When Gemini CLI checks a call, it gives the server another name than a rule's mcpName has.
	roosts := map[string][]string{}
	for _, tool := range p.Tools {
		roosts[tool] = []string{"mcp_" + driver.ServerName + "_" + tool}
	}
	rule("allow", roosts)
	rule("allow", map[string][]string{role.Read: {"read_file", "read_many_files"}, role.Grep: {"grep_search"}, role.Glob: {"glob", "list_directory"}})
	rule("ask_user", map[string][]string{role.Edit: {"write_file", "replace"}, role.Shell: {"run_shell_command"}, role.Web: {"web_fetch", "google_web_search"}})
	return policy
}

// openCodeLimits returns an agent that is denied all but roost and the run's tools. Its
// rules come after the user's and in this order, where global ones would be merged into theirs.
func (p *planner) openCodeLimits(outside object) object {
	permissions := object{"*": "deny", driver.ServerName + "_*": "allow", "external_directory": outside}
	for _, name := range p.allowed(map[string][]string{role.Read: {"read"}, role.Grep: {"grep"}, role.Glob: {"glob", "list"}}) {
		permissions[name] = "allow"
	}
	for _, name := range p.allowed(map[string][]string{role.Edit: {"edit"}, role.Shell: {"bash"}, role.Web: {"webfetch", "websearch"}}) {
		permissions[name] = "ask"
	}
	return object{"mode": "primary", "permission": permissions}
}

// codexLimits turns tools off one by one, as Codex takes no list of those to keep. It has
// none but its shell to read text with, so a role without that reads through roost.
func (p *planner) codexLimits(set func(key string, value any)) error {
	off := []string{"apps", "plugins", "multi_agent", "browser_use", "computer_use", "image_generation"}
	if !slices.Contains(p.Tools, role.Shell) {
		off = append(off, "shell_tool", "unified_exec")
	}
	if !slices.Contains(p.Tools, role.Read) {
		off = append(off, "view_image")
	}
	for _, feature := range off {
		set("features."+feature, false)
	}

	// A server can be turned off only if Codex loads it, which for a repository's is unknown.
	for _, dir := range p.folders() {
		if servers, ok := codexServers(filepath.Join(dir, ".codex")); !ok || len(servers) > 0 {
			return p.unenforceable("the repository's .codex/config.toml may give it other MCP servers")
		}
	}
	if p.Provider.Path == provider.Container {
		return nil // it has a home of its own
	}
	servers, ok := codexServers(p.codexHome())
	if !ok || slices.ContainsFunc(servers, func(name string) bool { return strings.ContainsAny(name, ".=") }) {
		return p.unenforceable("the MCP servers in your config.toml cannot be read, or not be turned off by name")
	}
	for _, name := range servers {
		set("mcp_servers."+name+".enabled", false)
	}
	return nil
}

func (p *planner) codexHome() string {
	return cmp.Or(process.Getenv(slices.Concat(p.HostEnv, p.Provider.Environ()), "CODEX_HOME"), filepath.Join(p.Home, ".codex"))
}

// codexServers returns the MCP servers, other than roost, in the settings in a folder.
func codexServers(dir string) (names []string, ok bool) {
	text, err := jsonfile.Read(filepath.Join(dir, "config.toml"))
	var settings struct {
		Servers object `toml:"mcp_servers"`
	}
	if err == nil {
		err = toml.Unmarshal(text, &settings)
	}
	delete(settings.Servers, driver.ServerName)
	return slices.Sorted(maps.Keys(settings.Servers)), err == nil || errors.Is(err, fs.ErrNotExist)
}

// plainLimits refuses a program that roost has no flags for, unless there is nothing to
// take from it or the user vouches for it.
func (p *planner) plainLimits() error {
	lacking := slices.DeleteFunc(role.ProgramTools(), func(tool string) bool { return slices.Contains(p.Tools, tool) })
	if len(lacking) == 0 || p.Provider.KeepsToTools {
		return nil
	}
	return p.unenforceable(`roost has no flags that take %s from it; if it has no tools of its own or obeys %s, give it "keeps_to_tools": true in providers.json`,
		strings.Join(lacking, ", "), protocol.ToolsVariable)
}
