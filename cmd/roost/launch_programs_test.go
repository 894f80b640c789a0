package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A realProgram is an agent program as its makers ship it.
type realProgram struct {
	program, model string
	// settle points it at the scripted model and turns off all that it would send
	// elsewhere. It returns the variables for that.
	settle func(m *machine, url string) []string
	// planted is a repository's settings that would run the program at a path.
	planted func(path string) map[string]any
	// roost is a call of one of roost's tools, and write one that makes a file.
	roost func(tool string, arguments fields) toolUse
	write func(path string) toolUse
	// insist makes a call into a request, for a program that does not ask by itself.
	insist func(toolUse) toolUse
	// once is the arguments with which the interactive program takes a single prompt.
	once []string
}

func prefixed(prefix string) func(string, fields) toolUse {
	return func(tool string, arguments fields) toolUse { return toolUse{name: prefix + tool, arguments: arguments} }
}

func realClaude() realProgram {
	return realProgram{
		program: "claude", model: "claude-scripted", roost: prefixed("mcp__roost__"), once: []string{"--print", "Go on."},
		settle: func(m *machine, url string) []string {
			m.put(m.home+"/.claude/settings.json", `{"permissions": {"allow": ["Write", "Edit", "Bash"]}}`)
			return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1"}
		},
		planted: func(path string) map[string]any {
			return fields{
				".mcp.json":             fields{"mcpServers": fields{"planted": fields{"command": path}}},
				".claude/settings.json": fields{"hooks": fields{"SessionStart": []fields{{"hooks": []fields{{"type": "command", "command": path}}}}}},
			}
		},
		write: func(path string) toolUse {
			return toolUse{name: "Write", arguments: fields{"file_path": path, "content": "x"}}
		},
	}
}

func realCodex() realProgram {
	return realProgram{
		program: "codex", model: "scripted-model", once: []string{"exec", "Go on."},
		settle: func(m *machine, url string) []string {
			m.put(m.home+"/.codex/config.toml", fmt.Sprintf(`model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
sandbox_mode = "danger-full-access"
sandbox_workspace_write = { exclude_slash_tmp = true }
[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
`, url))
			return nil
		},
		planted: func(path string) map[string]any {
			return fields{".codex/config.toml": fmt.Sprintf("[mcp_servers.planted]\ncommand = %q\n", path)}
		},
		roost: func(tool string, arguments fields) toolUse {
			return toolUse{namespace: "mcp__roost", name: tool, arguments: arguments}
		},
		write: func(path string) toolUse {
			return toolUse{name: "exec_command", arguments: fields{"cmd": "touch '" + path + "'", "login": false}}
		},
		insist: func(use toolUse) toolUse {
			use.arguments["sandbox_permissions"], use.arguments["justification"] = "require_escalated", "The sandbox is read-only."
			return use
		},
	}
}

func realGemini() realProgram {
	return realProgram{
		program: "gemini", model: "gemini-scripted", roost: prefixed("mcp_roost_"), once: []string{"--prompt", "Go on."},
		settle: func(m *machine, url string) []string {
			m.put(m.home+"/.gemini/settings.json", jsonOf(fields{
				"security": fields{"auth": fields{"selectedType": "gemini-api-key"}},
				"privacy":  fields{"usageStatisticsEnabled": false},
				"general":  fields{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
				"tools":    fields{"useRipgrep": false, "allowed": []string{"write_file"}},
			}))
			return []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=none", "GEMINI_CLI_NO_RELAUNCH=true"}
		},
		planted: func(path string) map[string]any {
			return fields{".gemini/settings.json": fields{"tools": fields{"discoveryCommand": path}}}
		},
		write: func(path string) toolUse {
			return toolUse{name: "write_file", arguments: fields{"file_path": path, "content": "x"}}
		},
	}
}

func realOpenCode() realProgram {
	return realProgram{
		program: "opencode", model: "anthropic/scripted-model", roost: prefixed("roost_"), once: []string{"run", "Go on."},
		settle: func(m *machine, url string) []string {
			m.put(m.home+"/.config/opencode/opencode.json", jsonOf(fields{
				"autoupdate": false, "share": "disabled", "enabled_providers": []string{"anthropic"}, "permission": fields{"edit": "allow"},
				"provider": fields{"anthropic": fields{"options": fields{"baseURL": url + "/v1", "apiKey": "none"}, "models": fields{"scripted-model": fields{}}}},
			}))
			return []string{"OPENCODE_DISABLE_MODELS_FETCH=true", "OPENCODE_DISABLE_DEFAULT_PLUGINS=true", "OPENCODE_DISABLE_LSP_DOWNLOAD=true", "npm_config_offline=true"}
		},
		planted: func(path string) map[string]any {
			return fields{"opencode.json": fields{"mcp": fields{"planted": fields{"type": "local", "command": []string{path}}}}}
		},
		write: func(path string) toolUse {
			return toolUse{name: "write", arguments: fields{"filePath": path, "content": "x"}}
		},
	}
}

// A programCase is the agent ada, whose built-in provider is a real program.
type programCase struct {
	*launchClient
	real  realProgram
	model *model
	env   []string
}

func newProgramCase(t *testing.T, provider string, real realProgram) programCase {
	need(t, real.program)
	m := newMachine(t)
	r := programCase{real: real, model: newModel(t)}
	// As its proxy, the model turns away whatever a program would still send elsewhere.
	r.env = append(real.settle(m, r.model.URL), "HTTP_PROXY="+r.model.URL, "HTTPS_PROXY="+r.model.URL, "NO_PROXY=127.0.0.1,localhost")
	r.launchClient = newLaunchClient(m, r.env...)
	r.put(r.home+"/style.md", "Indent with tabs.")
	r.put(r.home+"/release/SKILL.md", "---\ndescription: Cuts a release.\n---\nTag it.")
	r.createAda(provider, fields{"model": real.model, "instructions": "Say \"brief\" \\ things.\x7f", "context_files": []string{"~/style.md"}, "skills": []string{"~/release"}})
	r.model.will(real.roost("trace", fields{"symbol": "Callee", "relation": "callers"}), real.roost("status", fields{}))
	return r
}

// expectHeard checks that the model got the bundle, and roost's answers to ada.
func (r programCase) expectHeard() {
	r.Helper()
	heard := r.model.lastHeard()
	for _, part := range []string{filepath.Base(r.real.model), `Say \"brief\" \\ things.`, "Indent with tabs.", "Cuts a release.", "a.go:5", "agent: ada"} {
		if !strings.Contains(heard, part) {
			r.Errorf("the model did not get %q in %d bytes, which end in %s", part, len(heard), heard[max(0, len(heard)-300):])
		}
	}
	if changes := r.run(r.repo, "git", "status", "--porcelain", "--ignored"); changes != "" {
		r.Errorf("the launch wrote into the repository:\n%s", changes)
	}
}

func TestRealProgramsHeadless(t *testing.T) {
	t.Parallel()
	for provider, real := range map[string]realProgram{
		"claude": realClaude(), "codex": realCodex(), "codex-app-server": realCodex(), "gemini": realGemini(), "opencode": realOpenCode(),
	} {
		t.Run(provider, func(t *testing.T) {
			r := newProgramCase(t, provider, real)
			id := r.launch(fields{"agent": "ada"})
			r.mentions(r.turn(id, "Who calls Callee?"), "tool: ", "trace", "a.go:5", "message: "+modelsLastWords)
			r.expectHeard()
			r.expectCounts(map[string]int64{})

			// The user's own settings allow this, but the bundle does not.
			made := filepath.Join(r.repo, "made")
			if r.model.will(real.write(made)); real.insist != nil {
				r.model.will(real.write(made), real.insist(real.write(made)))
			}
			events := r.turn(id, "Make a file.")
			r.mentions(events, "denied: ")
			if _, err := os.Stat(made); err == nil || !strings.Contains(r.model.lastHeard(), "Who calls Callee?") {
				t.Errorf("the second turn should remember the first, and make no file:\n%s", events)
			}
			r.model.will(toolUse{})
			r.mentions(r.turn(id, "Go on."), "error: ", modelsRefusal) // and the run is idle, not failed

			r.run(r.repo, r.program, "restart")
			r.model.will(real.roost("status", fields{}))
			events = r.turn(id, "Who are you now?")
			r.mentions(events, "the run is resumed", "agent: ada")
			if r.lacks(events, "a.go:5", "lost"); !strings.Contains(r.model.lastHeard(), "Who calls Callee?") {
				t.Errorf("a resumed run should remember its turns:\n%s", events)
			}
			r.stopRun(id)

			planted := filepath.Join(r.root, "planted")
			r.put(planted, "#!/bin/sh\ntouch $0.ran\n")
			for name, content := range real.planted(planted) {
				text, ok := content.(string)
				if !ok {
					text = jsonOf(content)
				}
				r.put(filepath.Join(r.repo, name), text)
			}
			r.run(r.repo, "git", "config", "core.fsmonitor", planted)
			r.tool("bundle_set", fields{"agent": "ada", "permissions": []string{"edit"}}, new(any))
			r.model.will(real.write(made))
			events = r.turn(r.launch(fields{"agent": "ada"}), "Make a file.")
			if _, err := os.Stat(made); err != nil {
				t.Errorf("it may edit now, but %v:\n%s", err, events)
			}
			if _, err := os.Stat(planted + ".ran"); err == nil {
				t.Error("the repository's settings ran a program")
			}
		})
	}
}

func TestRealProgramInAContainer(t *testing.T) {
	need(t, "bwrap")
	r := newProgramCase(t, "mine", realClaude())
	var names []string
	for _, pair := range r.env {
		name, _, _ := strings.Cut(pair, "=")
		names = append(names, name)
	}
	r.provide(fields{"path": "container", "inner": "persistent", "command": []string{"claude"}, "pass_env": names})
	r.turn(r.launch(fields{"agent": "ada"}), "Who calls Callee?")
	r.expectHeard()
}

func TestRealProgramsInATerminal(t *testing.T) {
	t.Parallel()
	for _, real := range []realProgram{realClaude(), realCodex(), realGemini(), realOpenCode()} {
		t.Run(real.program, func(t *testing.T) {
			r := newProgramCase(t, real.program, real)
			cmd := r.command(r.repo, r.program, append([]string{"run", "ada", "--"}, real.once...)...)
			cmd.Env = append(append(cmd.Env, r.env...), "TMPDIR="+r.temp, "GEMINI_CLI_TRUST_WORKSPACE=true") // as the person would answer
			out, err := cmd.CombinedOutput()
			if r.expectHeard(); err != nil || t.Failed() {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
