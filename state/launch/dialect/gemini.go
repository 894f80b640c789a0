package dialect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/jsonfile"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/process"
)

// geminiPolicy lets roost's tools through. For a headless run it also makes the
// program ask before anything that needs a permission, whatever the user's rules allow.
const (
	geminiPolicy = `[[rule]]
mcpName = "` + driver.ServerName + `"
toolName = "*"
decision = "allow"
priority = 900
`
	geminiHeadlessPolicy = geminiPolicy + `
[[rule]]
toolName = ["write_file", "replace", "run_shell_command", "web_fetch", "google_web_search"]
decision = "ask_user"
priority = 900
`
)

func (p *planner) gemini() error {
	p.flag("--model", p.Model)
	p.flag("--include-directories", p.Skills)
	if p.Terminal {
		p.flag("--admin-policy", p.file("gemini.toml", geminiPolicy))
		return p.geminiHome()
	}

	p.Preamble = p.Instructions
	policy := geminiHeadlessPolicy
	if p.limited() {
		policy = p.geminiLimits()
	}
	p.flag("--admin-policy", p.file("gemini.toml", policy))
	p.flag("--approval-mode", "default")
	p.flag("--allowed-mcp-server-names", driver.ServerName)
	// Gemini CLI starts MCP servers only in a folder that it trusts, and there it also
	// obeys the folder's own settings. So roost vouches only for one that has none.
	for _, dir := range p.folders() {
		for _, name := range []string{".gemini", ".env"} {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				p.Notice = fmt.Sprintf("%s has %s, so Gemini CLI gets roost's tools only if you have told it to trust the folder", dir, name)
				return nil
			}
		}
	}
	p.Env = append(p.Env, "GEMINI_CLI_TRUST_WORKSPACE=true")
	return nil
}

// geminiHome gives the interactive program a home of the run's own, as it has no flag
// for a server or for instructions. That has the user's settings and GEMINI.md with
// roost's added, and links to all the rest, such as the login and past sessions.
func (p *planner) geminiHome() error {
	const own, settingsFile, contextFile = "gemini/.gemini/", "settings.json", "GEMINI.md"
	users := filepath.Join(cmp.Or(process.Getenv(p.HostEnv, "GEMINI_CLI_HOME"), p.Home), ".gemini")
	entries, _ := os.ReadDir(users) // a new user has none of these
	context, _ := os.ReadFile(filepath.Join(users, contextFile))
	settings := object{}
	if data, err := jsonfile.Read(filepath.Join(users, settingsFile)); err == nil {
		if data, err = hujson.Standardize(append(data, '\n')); err == nil {
			err = json.Unmarshal(data, &settings)
		}
		if err != nil || settings == nil {
			return protocol.Refuse(protocol.LaunchFailed, "%s in %s is not a JSON object (%v); mend it", settingsFile, users, err)
		}
	}
	servers := object{}
	if theirs, ok := settings["mcpServers"].(object); ok {
		servers = theirs
	}
	maps.Copy(servers, p.servers())
	settings["mcpServers"] = servers
	p.addGeminiHooks(settings)

	p.file(own+settingsFile, encode(settings))
	p.file(own+contextFile, string(context)+"\n\n"+p.Instructions)
	for _, entry := range entries {
		if name := entry.Name(); name != settingsFile && name != contextFile {
			p.Links[filepath.Join(p.Folder, own, name)] = filepath.Join(users, name)
		}
	}
	p.Env = append(p.Env, "GEMINI_CLI_HOME="+filepath.Join(p.Folder, "gemini"))
	return nil
}
