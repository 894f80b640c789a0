package install

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/protocol"
)

// A Machine is what decides where clients keep their files.
type Machine struct {
	// OS is a value of runtime.GOOS.
	OS, Home string
	Getenv   func(string) string
}

// A client is a program that can start an MCP server.
type client struct {
	name, program string
	// folder is the client's own, and shows that it has been run.
	folder func(Machine) string
	// user and project list the files that the client reads, with the usual one last.
	user    func(Machine) []string
	project []string
	syntax  syntax
	// key is that of the table of servers.
	key string
	// kind is the type of an entry, for a client that wants one.
	kind string
	// commandIsList is set where the program and its arguments are one list.
	commandIsList bool
	// timeout is the seconds that its entry gives a call, for a client whose own limit is too
	// short for the first index of a large checkout.
	timeout int
	// hooks is the name of the file that has its hooks, in its folder or in a project's .NAME.
	hooks string
	// forward returns what an entry lacks for roost's variables to reach it. It is nil
	// for a client that passes on its environment.
	forward func(entry table) []setting
}

func clients() []client {
	claude := func(m Machine) string { return m.folder(protocol.ClaudeConfigVariable, ".claude") }
	codex := func(m Machine) string { return m.folder("CODEX_HOME", ".codex") }
	cursor := func(m Machine) string { return filepath.Join(m.Home, ".cursor") }
	gemini := func(m Machine) string { return filepath.Join(m.folder("GEMINI_CLI_HOME", ""), ".gemini") }
	opencode := func(m Machine) string { return filepath.Join(m.xdg(), "opencode") }
	vscode := func(m Machine) string { return m.native("Library/Application Support", "Code/User") }
	zed := func(m Machine) string { return m.native(".config", "zed") }
	in := func(folder func(Machine) string, names ...string) func(Machine) []string {
		return func(m Machine) []string { return within(folder(m), names...) }
	}
	return []client{{
		name: "claude", program: "claude", folder: claude, project: []string{".mcp.json"},
		user: func(m Machine) []string {
			return []string{filepath.Join(claude(m), ".config.json"), filepath.Join(m.folder(protocol.ClaudeConfigVariable, ""), ".claude.json")}
		},
		syntax: jsonSyntax{}, key: "mcpServers", kind: "stdio", hooks: "settings.json",
	}, {
		name: "codex", program: "codex", folder: codex, user: in(codex, "config.toml"), project: []string{".codex/config.toml"},
		syntax: tomlSyntax{}, key: "mcp_servers", forward: forwardByName, hooks: "hooks.json",
	}, {
		name: "cursor", program: "cursor", folder: cursor, user: in(cursor, "mcp.json"), project: []string{".cursor/mcp.json"},
		syntax: jsonSyntax{}, key: "mcpServers", kind: "stdio",
	}, {
		name: "gemini", program: "gemini", folder: gemini, user: in(gemini, "settings.json"), project: []string{".gemini/settings.json"},
		syntax: jsonSyntax{}, key: "mcpServers", forward: forwardByExpansion, hooks: "settings.json",
	}, {
		name: "opencode", program: "opencode", folder: opencode, user: in(opencode, "opencode.jsonc", "opencode.json"), project: []string{"opencode.jsonc", "opencode.json"},
		syntax: jsonSyntax{}, key: "mcp", kind: "local", commandIsList: true,
	}, {
		name: "vscode", program: "code", folder: vscode, user: in(vscode, "mcp.json"), project: []string{".vscode/mcp.json"},
		syntax: jsonSyntax{}, key: "servers", kind: "stdio",
	}, {
		name: "zed", program: "zed", folder: zed, user: in(zed, "settings.json"), project: []string{".zed/settings.json"},
		syntax: jsonSyntax{}, key: "context_servers", timeout: 600, // the most that it allows
	}}
}

// Names returns the names of the clients.
func Names() (names []string) {
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

func listed() string { return strings.Join(Names(), ", ") }

// choose returns the clients with these names, or with no names those that suit.
func choose(names []string, suits func(client) bool) ([]client, error) {
	if len(names) > 0 {
		wanted := map[string]bool{}
		for _, name := range names {
			// Claude Code and Gemini CLI go by their longer names too.
			short := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), "-code"), "-cli")
			if wanted[short] = true; !slices.Contains(Names(), short) {
				return nil, protocol.Refuse(protocol.BadArgument, "there is no client %.80q; the clients are %s", name, listed())
			}
		}
		suits = func(c client) bool { return wanted[c.name] }
	}
	return slices.DeleteFunc(clients(), func(c client) bool { return !suits(c) }), nil
}

// folder returns the one that a variable names, or else one in the home folder.
func (m Machine) folder(variable, inHome string) string {
	return cmp.Or(m.Getenv(variable), filepath.Join(m.Home, inHome))
}

func (m Machine) xdg() string { return m.folder("XDG_CONFIG_HOME", ".config") }

// native returns the folder of a client that follows the XDG rules, but not on macOS.
func (m Machine) native(onMacOS, name string) string {
	if m.OS == "darwin" {
		return filepath.Join(m.Home, onMacOS, name)
	}
	return filepath.Join(m.xdg(), name)
}

// find returns the path of the program that a command would start, or "".
func (m Machine) find(command string) string {
	paths := []string{command}
	if !filepath.IsAbs(command) {
		paths = nil
		for _, dir := range filepath.SplitList(m.Getenv("PATH")) {
			// npx puts these on PATH for one command, so no client would find roost there.
			if command != name || !fromNPM(dir) {
				paths = append(paths, filepath.Join(dir, command))
			}
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}

func within(dir string, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
