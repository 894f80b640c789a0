package install

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "9")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// A home is a user's home folder, with roost's program beside it.
type home struct {
	*testing.T
	Installer
	variables map[string]string
}

func newHome(t *testing.T) *home {
	root, err := filepath.EvalSymlinks(t.TempDir())
	h := &home{T: t, variables: map[string]string{}}
	h.must(err)
	h.Installer = Installer{
		Machine:   Machine{OS: "linux", Home: root + "/home", Getenv: func(name string) string { return h.variables[name] }},
		RoostHome: root + "/home/.roost", Program: root + "/bin/roost",
	}
	h.must(os.Mkdir(h.Home, 0o700))
	h.put(h.Program, "")
	h.must(os.Chmod(h.Program, 0o700))
	return h
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *home) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(h.Home, name)
}

func (h *home) put(name, text string) {
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.must(os.WriteFile(h.path(name), []byte(text), 0o600))
}

func (h *home) read(name string) string {
	h.Helper()
	data, err := os.ReadFile(h.path(name))
	h.must(err)
	return string(data)
}

// tree describes everything in the home folder.
func (h *home) tree() map[string]string {
	all := map[string]string{}
	h.must(filepath.Walk(h.Home, func(path string, info fs.FileInfo, err error) error {
		data, _ := os.ReadFile(path)
		all[path] = fmt.Sprint(info.Mode(), string(data))
		return err
	}))
	return all
}

func (h *home) expect(want Action, changes []Change, err error) []Change {
	h.Helper()
	h.must(err)
	for _, change := range changes {
		if change.Action != want {
			h.Fatalf("got %+v, want %s", change, want)
		}
	}
	if len(changes) == 0 {
		h.Fatalf("no client was %s", want)
	}
	return changes
}

func (h *home) install(want Action, names ...string) []Change {
	h.Helper()
	changes, err := h.Install(h.Context(), names)
	return h.expect(want, changes, err)
}

func (h *home) uninstall(want Action, names ...string) {
	h.Helper()
	changes, err := h.Uninstall(h.Context(), names)
	h.expect(want, changes, err)
}

func (h *home) has(name, want string) {
	h.Helper()
	if got := strings.ReplaceAll(h.read(name), h.Program, "PROGRAM"); got != want {
		h.Fatalf("%s has\n%s\nwant\n%s", name, got, want)
	}
}

func (h *home) is(want map[string]string) {
	h.Helper()
	if got := h.tree(); !maps.Equal(got, want) {
		h.Fatalf("the home folder has\n%q\nwant\n%q", got, want)
	}
}

func TestEachClientHasItsFileAndLeavesNoTrace(t *testing.T) {
	for location, test := range map[string]struct {
		arrange func(*home)
		files   string
	}{
		"linux": {func(*home) {}, ".claude.json,.codex/config.toml,.cursor/mcp.json,.gemini/settings.json,.config/opencode/opencode.json,.config/Code/User/mcp.json,.config/zed/settings.json"},
		"macOS": {
			func(h *home) { h.OS, h.variables["XDG_CONFIG_HOME"] = "darwin", h.path("x") },
			".claude.json,.codex/config.toml,.cursor/mcp.json,.gemini/settings.json,x/opencode/opencode.json,Library/Application Support/Code/User/mcp.json,.config/zed/settings.json",
		},
		"variables": {func(h *home) {
			h.variables = map[string]string{"CLAUDE_CONFIG_DIR": h.path("a"), "CODEX_HOME": h.path("b"), "GEMINI_CLI_HOME": h.path("c"), "XDG_CONFIG_HOME": h.path("x")}
		}, "a/.claude.json,b/config.toml,.cursor/mcp.json,c/.gemini/settings.json,x/opencode/opencode.json,x/Code/User/mcp.json,x/zed/settings.json"},
		"project": {
			func(h *home) { h.Project = h.path("p"); h.put("p/opencode.jsonc", "") },
			"p/.mcp.json,p/.codex/config.toml,p/.cursor/mcp.json,p/.gemini/settings.json,p/opencode.jsonc,p/.vscode/mcp.json,p/.zed/settings.json",
		},
	} {
		t.Run(location, func(t *testing.T) {
			h := newHome(t)
			test.arrange(h)
			before := h.tree()
			h.DryRun = true
			if diff := h.install(Added, Names()...)[0].Diff; !strings.Contains(diff, `+    "roost": {`) {
				t.Errorf("the diff is %s", diff)
			}
			h.is(before)
			h.DryRun = false
			for i, change := range h.install(Added, Names()...) {
				if want := h.path(strings.Split(test.files, ",")[i]); change.File != want || strings.Contains(h.read(want), h.Program) != (h.Project == "") {
					t.Errorf("got %+v, want %s, which has %s", change, want, h.read(change.File))
				}
			}
			installed := h.tree()
			h.install(Unchanged)
			h.is(installed)
			for _, name := range Names() {
				h.uninstall(Removed, name)
			}
			h.is(before)
		})
	}
}

func TestOnlyPresentClientsAreFound(t *testing.T) {
	h := newHome(t)
	if _, err := h.Install(t.Context(), nil); err == nil {
		t.Fatal("a client was found in an empty home")
	}
	h.put(".cursor/other", "")
	h.variables["PATH"] = filepath.Dir(h.Program)
	h.must(os.Link(h.Program, filepath.Dir(h.Program)+"/code"))
	if changes := h.install(Added); len(changes) != 2 || changes[0].Client != "cursor" || changes[1].Client != "vscode" {
		t.Errorf("got %+v", changes)
	}
}

func TestTheEntryTakesTheStyleOfItsFile(t *testing.T) {
	h := newHome(t)
	const file = ".config/zed/settings.json"
	h.put(file, "\ufeff// mine\r\n{\r\n\t\"context_servers\": { // servers\r\n\t\t// the other\r\n\t\t\"other\": {},\r\n\t},\r\n}")
	h.install(Added, "zed")
	h.has(file, "\ufeff// mine\r\n{\r\n\t\"context_servers\": { // servers\r\n\t\t\"roost\": {\r\n\t\t\t\"command\": \"PROGRAM\",\r\n\t\t\t\"args\": [],\r\n\t\t\t\"timeout\": 600\r\n\t\t},\r\n"+
		"\t\t// the other\r\n\t\t\"other\": {},\r\n\t},\r\n}")
}

func TestZedsEntryGetsATimeoutUnlessItHasOne(t *testing.T) {
	h := newHome(t)
	const file = ".config/zed/settings.json"
	entry := `{"context_servers": {"roost": {"command": "` + h.Program + `"%s}}}`
	h.put(file, fmt.Sprintf(entry, `, "timeout": 90`))
	h.install(Unchanged, "zed")
	h.put(file, fmt.Sprintf(entry, ""))
	h.install(Updated, "zed")
	if text := h.read(file); !strings.Contains(text, `"timeout": 600`) {
		t.Errorf("the entry has no timeout: %s", text)
	}
	h.install(Unchanged, "zed")
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	h := newHome(t)
	h.put("dotfiles/claude.json", "{}")
	h.put("dotfiles/codex.toml", "model = 'a'\n")
	h.must(os.Chmod(h.path("dotfiles/claude.json"), 0o664))
	h.must(os.Symlink("dotfiles/claude.json", h.path(".claude.json")))
	h.must(os.Symlink("dotfiles", h.path(".codex")))
	h.must(os.Link(h.path("dotfiles/codex.toml"), h.path(".codex/config.toml")))
	h.put(".cursor/other", "")
	h.must(os.Symlink("../dotfiles/absent.json", h.path(".cursor/mcp.json")))
	before := h.tree()
	h.install(Added)
	for _, name := range []string{"claude.json", "codex.toml", "absent.json"} {
		if !strings.Contains(h.read("dotfiles/"+name), h.Program) {
			t.Errorf("%s was parted from its link", name)
		}
	}
	h.uninstall(Removed)
	h.is(before)
}

func TestAFaultyFileIsLeftAloneAndItsLineNamed(t *testing.T) {
	for _, test := range [][3]string{
		{"claude", ".claude.json", "{\n\"key\": sk-secret}"},
		{"claude", ".claude.json", "\n[]"},
		{"claude", ".claude.json", "{\n\"mcpServers\": []}"},
		{"codex", ".codex/config.toml", "a = 1\nkey = sk-secret\n"},
		{"codex", ".codex/config.toml", "a = 1\na = 2\n"},
		{"codex", ".codex/config.toml", "\n[[mcp_servers]]\n"},
	} {
		h := newHome(t)
		h.put(test[1], test[2])
		before := h.tree()
		if why := h.install(Failed, test[0])[0].Error; !strings.Contains(why, "line 2") || strings.Contains(why, "secret") {
			t.Errorf("%q: %s", test[2], why)
		}
		h.uninstall(Failed, test[0])
		h.is(before)
	}
}

func TestEndlessNestingIsRefused(t *testing.T) {
	h := newHome(t)
	h.put(".claude.json", strings.Repeat("[", 8<<20))
	h.put(".codex/config.toml", "a = "+strings.Repeat("[", 8<<20))
	h.install(Failed)
}

func TestAnEntryOfTheUsersKeepsWhatItHas(t *testing.T) {
	for _, test := range [][4]string{
		{"claude", ".claude.json", `{"mcpServers": {"roost": {"command": "/gone/roost", /* mine */ "args": ["--json"]}}}`, `"PROGRAM", /* mine */ "args": ["--json"]`},
		{"opencode", ".config/opencode/opencode.jsonc", `{"mcp": {"roost": {"command": ["roost", "--json"]}}}`, `["PROGRAM", "--json"]`},
		{"gemini", ".gemini/settings.json", `{"mcpServers": {"roost": {"command": "roost", "env": {"ROOST_HOME": "/r"}}}}`, `"${ROOST_CHANNEL}","ROOST_HOME": "/r"}`},
		{"codex", ".codex/config.toml", "[mcp_servers.roost]\ncommand = 'roost' # mine\n[mcp_servers.roost.env]\nA = 'b'\n", "\"ROOST_RUN_TOOLS\"]\ncommand = \"PROGRAM\" # mine"},
		{"codex", ".codex/config.toml", "[mcp_servers]\nroost = {command = 'roost', env_vars = ['A', {name = 'B'}]}\n", `["A", { "name" = "B" }, "ROOST_HOME"`},
		{"codex", ".codex/config.toml", "mcp_servers.roost.command = 'roost'", "mcp_servers.roost.env_vars = ["},
	} {
		h := newHome(t)
		h.put(test[1], test[2])
		h.install(Updated, test[0])
		if got := strings.ReplaceAll(h.read(test[1]), h.Program, "PROGRAM"); !strings.Contains(got, test[3]) {
			t.Errorf("got %s, want %s in it", got, test[3])
		}
		h.install(Unchanged, test[0])
		h.uninstall(Restored, test[0])
		h.has(test[1], test[2])
		h.uninstall(Removed, test[0])
		if got := h.read(test[1]); strings.Contains(got, "roost") {
			t.Errorf("the entry is still in %s", got)
		}
	}
}

func TestAnEntryThatInstallLeftAloneOutlastsUninstall(t *testing.T) {
	h := newHome(t)
	h.put(".claude.json", `{"mcpServers": {"roost": {"command": "ssh", "args": ["box", "roost"]}}}`)
	h.put(".config/opencode/opencode.json", `{"mcp": {"roost": {"enabled": false}}}`)
	h.put(".cursor/mcp.json", `{"mcpServers": {"roost": {"command": `+literal(h.Program)+`, "env": {"MINE": "1"}}}}`)
	before := h.tree()
	for range 2 {
		h.install(Kept, "claude", "opencode")
		h.install(Unchanged, "cursor")
	}
	h.uninstall(Kept, "claude", "opencode")
	h.uninstall(Restored, "cursor")
	h.is(before)
	h.uninstall(Removed, "cursor")
}

func TestUninstallAfterOthersHaveEdited(t *testing.T) {
	const file = ".cursor/mcp.json"
	for what, test := range map[string]struct {
		before string
		edit   func(string) string
		want   string
	}{
		"elsewhere": {"{\n  \"mcpServers\": {}\n}\n", func(s string) string { return "// mine\n" + s }, "// mine\n{\n  \"mcpServers\": {}\n}\n"},
		"a server before": {
			"{\"mcpServers\": {\n}}", func(s string) string { return strings.Replace(s, "{\n", "{\n  \"a\": {},\n", 1) }, "{\"mcpServers\": {\n  \"a\": {}\n}}",
		},
		"a server in the new table": {
			"", func(s string) string { return strings.Replace(s, "    }\n", "    },\n    \"a\": {}\n", 1) }, "{\n  \"mcpServers\": {\n    \"a\": {}\n  }\n}\n",
		},
		"rewritten by the client": {`{"z": 1}`, squeeze, `{"z":1}`},
		"the entry itself":        {"{\n  \"z\": 1\n}", func(s string) string { return strings.Replace(s, "[]", `["--json"]`, 1) }, "{\n  \"z\": 1\n}"},
	} {
		t.Run(strings.ReplaceAll(what, " ", "-"), func(t *testing.T) {
			h := newHome(t)
			if test.before != "" {
				h.put(file, test.before)
			}
			h.install(Added, "cursor")
			h.put(file, test.edit(h.read(file)))
			h.uninstall(Removed)
			h.has(file, test.want)
		})
	}
}

func TestAMovedProgramIsFollowedAndStillUndone(t *testing.T) {
	h := newHome(t)
	before := h.tree()
	h.install(Added, Names()...)
	h.must(os.Rename(filepath.Dir(h.Program), filepath.Dir(h.Program)+"2"))
	h.Program, h.Args = filepath.Dir(h.Program)+"2/roost", []string{"--channel", "dev"}
	h.install(Updated)
	h.install(Unchanged)
	h.uninstall(Removed)
	h.is(before)
}

// roundTrip installs into a text and takes it out again: as it is, after an edit, and
// with the receipt lost. It reports whether the text could be installed into.
func roundTrip(t rapid.TB, clientName, text string) bool {
	chosen, _ := choose([]string{clientName}, nil)
	c, in := chosen[0], Installer{Project: "/p"}
	d, err := c.parse(text)
	if err != nil || d.entry() != nil {
		return false
	}
	var r undoRecord
	installed, _, err := in.add(c, d, &r)
	if err != nil || !d.sameBesidesEntry(installed) {
		return false
	}
	undo := func(text string, r undoRecord) string {
		now, err := c.parse(text)
		if _, action := in.settings(c, now); err != nil || action != Unchanged {
			t.Fatalf("a second run on %q: %s, %v", text, action, err)
		}
		back, _, err := in.removeEntry(c, now, &r)
		if after, _ := c.parse(back); err != nil || !d.sameBesidesEntry(back) || programOf(after.entry()) != "" && !strings.Contains(d.text, name) {
			t.Fatalf("%q became %q: %v", text, back, err)
		}
		if c.syntax == (jsonSyntax{}) && json.Valid([]byte(d.text)) && (!json.Valid([]byte(text)) || !json.Valid([]byte(back))) {
			t.Fatalf("%q is no longer strict JSON in %q or %q", d.text, text, back)
		}
		return back
	}
	if back := undo(installed, r); back != text {
		t.Fatalf("%q came back as %q", text, back)
	}
	undo("\n"+installed, r)
	if back := undo(installed, undoRecord{}); strings.Count(back, "remark") != strings.Count(text, "remark") {
		t.Fatalf("%q lost a comment in %q", text, back)
	}
	return true
}

func TestAnyFileComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "") }
		gap := func() string {
			return pick("", "", " ", "\n", "\n\t", "\n    ", " // remark }\n", "/* remark,\n */", "\n\n")
		}
		object := func(members ...string) string {
			members = rapid.Permutation(members).Draw(t, "")[:rapid.IntRange(0, len(members)).Draw(t, "")]
			text := joined(members, ",", func(m string) string { return gap() + m + gap() })
			if text != "" {
				text += pick("", "", ",")
			}
			return "{" + text + gap() + "}"
		}
		servers := object(`"a": {"command": "é \"roost\""}`, `"b": {}`)
		asJSON := gap() + pick(object(`"mcpServers":`+gap()+pick(servers, servers, "null"), `"n": 1e999`, `"o": {"mcpServers": {"roost": {}}}`), "") + gap()
		asTOML := pick("", "# remark\n", "s = '''\n[mcp_servers.roost]\n'''\n", "n = nan\n\n") + pick(
			"", "mcp_servers = {}\n", "mcp_servers = { a = { command = 'a' } } # remark\n", "mcp_servers.a.command = 'a'\n",
			"[mcp_servers]\na = {}\n", "[mcp_servers.a] # remark\n  args = [\n 'x', # remark\n]\n\n[\"mcp_servers\".b]\n",
		) + pick("", "\n# remark\n", "[[other]]\nroost = 1\n")
		for clientName, text := range map[string]string{"gemini": asJSON, "codex": asTOML} {
			text = strings.ReplaceAll(strings.TrimSuffix(text, pick("", "\n")), "\n", pick("\n", "\r\n"))
			if !roundTrip(t, clientName, text) {
				t.Fatalf("%q was refused", text)
			}
		}
	})
}

func FuzzRoundTrip(f *testing.F) {
	f.Add("// a\n{\"mcpServers\": { /* b */ \"a\": {},\n}}")
	f.Add("a = 1 # b\n[mcp_servers]\nb = { c = [1, 2] }\n[mcp_servers.d]\ne.f = 'g'")
	f.Add("mcp_servers = { a = {} }")
	f.Fuzz(func(t *testing.T, text string) {
		roundTrip(t, "claude", text)
		roundTrip(t, "codex", text)
	})
}
