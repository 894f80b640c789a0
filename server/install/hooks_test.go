package install

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const claudeSettings = ".claude/settings.json"

// hooks runs an install or an uninstall of one client, and checks what became of its hooks.
func (h *home) hooks(want Action, changes []Change, err error) {
	h.Helper()
	h.must(err)
	var got Change
	if changes[0].Hooks != nil {
		got = *changes[0].Hooks
	}
	if got.Action != want {
		h.Fatalf("the hooks were %+v, want %q", got, want)
	}
}

func (h *home) installHooks(want Action, client string) {
	h.Helper()
	changes, err := h.Install(h.Context(), []string{client})
	h.hooks(want, changes, err)
}

func (h *home) uninstallHooks(want Action, client string) {
	h.Helper()
	changes, err := h.Uninstall(h.Context(), []string{client})
	h.hooks(want, changes, err)
}

func TestHooksGoAfterTheUsersAndComeOutAgain(t *testing.T) {
	const mine = `{"hooks": [{"type": "command", "command": "mine"}]}`
	for _, before := range []string{
		"", "{}", `{"hooks": null}`, `{"hooks": {}}`, `{"hooks": {"SessionStart": []}}`, `{"hooks": {"SessionStart": null}}`,
		`{"a":1,"hooks":{"SessionStart":[` + mine + `],"Other":[` + mine + `]}}`,
		"\ufeff{\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n\t\t\t" + mine + "\r\n\t\t]\r\n\t}\r\n}",
		"{\n  \"hooks\": {\n    \"SessionStart\": [ // remark\n      " + mine + ", // remark\n    ],\n  },\n}\n",
	} {
		for client, file := range map[string]string{"claude": claudeSettings, "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"} {
			h := newHome(t)
			h.put(file, before)
			tree := h.tree()
			h.installHooks(Added, client)
			after := h.read(file)
			if at := strings.Index(after, `"SessionStart"`); strings.Contains(before, "mine") && strings.Index(after[at:], "mine") > strings.Index(after[at:], h.Program+" hook "+client) {
				t.Errorf("the user's hook has lost its place in %s", after)
			}
			if json.Valid([]byte(before)) && !json.Valid([]byte(after)) {
				t.Errorf("%s is no longer strict JSON", after)
			}
			h.installHooks(Unchanged, client)
			h.uninstallHooks(Removed, client)
			h.is(tree)

			// Without the journal the rest still stays.
			h.installHooks(Added, client)
			h.put(".roost/installs.json", "")
			h.uninstallHooks(Removed, client)
			after = h.read(file)
			if strings.Contains(after, "roost") || strings.Count(after, "mine") != strings.Count(before, "mine") || strings.Count(after, "remark") != strings.Count(before, "remark") {
				t.Errorf("%q became %q", before, after)
			}
		}
	}
}

func TestAHookThatTheUserAddedBesideRoostsStays(t *testing.T) {
	h := newHome(t)
	h.installHooks(Added, "claude")
	h.put(claudeSettings, strings.Replace(squeeze(strings.ReplaceAll(h.read(claudeSettings), " hook ", `\u0020hook\u0020`)), `"Stop":[{"hooks":[`, `"Stop":[{"hooks":[{"command":"mine"},`, 1))
	h.put(claudeSettings, strings.ReplaceAll(h.read(claudeSettings), `\u0020`, " "))
	h.uninstallHooks(Removed, "claude")
	h.has(claudeSettings, `{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}`)
}

func TestHooksReachTheOwnerThatTheServerDoes(t *testing.T) {
	h := newHome(t)
	h.Program = h.path("it's mine/roost")
	h.put(".claude.json", `{"mcpServers": {"roost": {"command": "roost", "args": ["--channel", "dev"], "env": {"ROOST_HOME": "/r h", "ROOST_AGENT_TOKEN": "secret"}}}}`)
	before := h.tree()
	h.installHooks(Added, "claude")
	if want := literal("ROOST_HOME='/r h' '" + h.Home + `/it'"'"'s mine/roost' hook claude --channel dev`); strings.Count(h.read(claudeSettings), want) != 6 {
		t.Errorf("got %s, want %s for each event", h.read(claudeSettings), want)
	}
	h.installHooks(Unchanged, "claude")
	h.Args = []string{"--channel", "next"}
	h.installHooks(Updated, "claude")
	h.Args = []string{"--stdio"} // which no hook can reach
	h.installHooks(Removed, "claude")
	h.uninstallHooks("", "claude")
	h.is(before)
}

func TestNoHooksLeavesTheServerAlone(t *testing.T) {
	h := newHome(t)
	h.NoHooks = true
	h.installHooks("", "gemini")
	alone := h.read(".gemini/settings.json")
	h.NoHooks = false
	h.installHooks(Added, "gemini")
	h.NoHooks = true
	h.installHooks(Removed, "gemini")
	if got := h.read(".gemini/settings.json"); got != alone || strings.Contains(got, "hook ") {
		t.Errorf("got %s, want %s", got, alone)
	}
}

func TestHooksThatRoostCannotEditAreLeftAlone(t *testing.T) {
	for text, want := range map[string]Action{
		`{"hooks": []}`: Failed, `{"hooks": {"Stop": {}}}`: Failed, `{"hooks" 1}`: Failed,
		`{"hooks": {"Stop": [{"hooks": [{"command": "roost hook claude | tee log"}]}]}}`: Kept,
	} {
		h := newHome(t)
		h.put(claudeSettings, text)
		h.installHooks(want, "claude")
		h.uninstall(Removed, "claude")
		h.has(claudeSettings, text)
	}
}

func TestWhatKeepsHooksFromRunningIsFound(t *testing.T) {
	h := newHome(t)
	h.install(Added, "claude", "codex", "gemini")
	found := func() (all string) {
		for _, s := range h.Inspect() {
			all += fmt.Sprintf("%s %v %q %v; ", s.Client, s.Hooks.Lacking, s.Hooks.Off, s.Hooks.Untrusted)
		}
		return all
	}
	if got, want := found(), `claude [] "" false; codex [] "" true; gemini [] "" false; `; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	trust := "[features]\nhooks = false\n"
	for _, event := range []string{"session_start", "subagent_start", "post_tool_use", "stop", "subagent_stop"} {
		trust += fmt.Sprintf("[hooks.state.'%s:%s:0:0']\ntrusted_hash = 'sha256:0'\n", h.path(".codex/hooks.json"), event)
	}
	h.put(".codex/config.toml", h.read(".codex/config.toml")+trust)
	h.put(claudeSettings, strings.Replace(h.read(claudeSettings), "{", `{"disableAllHooks": true,`, 1))
	h.put(".gemini/settings.json", strings.Replace(h.read(".gemini/settings.json"), "AfterTool", "BeforeTool", 1))
	if got, want := found(), `claude [] "disableAllHooks" false; codex [] "features.hooks" false; gemini [AfterTool] "" false; `; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
