package provider

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func find(t *testing.T, name, content string) (Provider, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "providers.json")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Find(name, file, "/home/me")
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const entry = `"mine": {"path": "subprocess", "command": ["~/bin/mine", "http://x"], "env": {}, "memory_dir": "{home}/m"}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{" + entry + "}")
	for name, content := range map[string]string{
		"plain":               "{" + entry + "}",
		"from Notepad":        "\uFEFF{\r\n" + entry + "\r\n}\r\n",
		"from PowerShell":     wide,
		"with comments":       "// mine\n{/* this one */" + entry + ",} // end",
		"with remarks":        `{"$schema": "x", "//": "y", ` + strings.Replace(entry, `"env"`, `"_note": 1, "env"`, 1) + "}",
		"beside a faulty one": `{"other": 7, ` + entry + "}",
	} {
		if p, err := find(t, "mine", content); err != nil || !slices.Equal(p.Command, []string{"/home/me/bin/mine", "http://x"}) {
			t.Errorf("%s: got %v, %v", name, p.Command, err)
		}
	}
	for _, content := range []string{"", " \n", "// later", "{}"} {
		if p, err := find(t, "claude", content); err != nil || p.Path != Persistent {
			t.Errorf("%q: got %v, %v", content, p, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"{\n  \"claude\": {\"path\" \"acp\"}}": "line 2, column 21",
		`[]`:                                   "must be an object",
		`{"claude": {"path": "acp"}}`:          `needs a "command"`,
		`{"claude": {"path": "acp", "command": "a b"}}`:                               `"command" is a string, but must be a list`,
		`{"claude": {"path": "rpc", "command": ["a"]}}`:                               `must be one of "persistent"`,
		`{"claude": {"path": "acp", "command": ["./a"]}}`:                             "a name on the PATH or an absolute path",
		`{"claude": {"path": "acp", "command": ["a"], "dialect": "codex"}}`:           "goes with the path subprocess",
		`{"claude": {"path": "acp", "command": ["a"], "offline": true}}`:              "settings of a container",
		`{"claude": {"path": "container", "command": ["a"], "ofline": true}}`:         `unknown field "ofline"`,
		`{"claude": {"path": "container", "command": ["a"], "engine": "podman"}}`:     `need an "image"`,
		`{"claude": {"path": "container", "command": ["a"], "inner": "container"}}`:   `"inner" is "container"`,
		`{"claude": {"path": "container", "command": ["a"], "binary": "roost"}}`:      `"binary" must be an absolute path`,
		`{"claude": {"path": "container", "command": ["a"], "mounts": ["relative"]}}`: "must be an absolute path",
	} {
		if _, err := find(t, "claude", content); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "providers.json") {
			t.Errorf("%s: got %v, want the file and %s", content, err, want)
		}
	}
}

func TestDefaults(t *testing.T) {
	const content = `{
		"pinned":  {"path": "subprocess", "command": ["/opt/codex", "exec", "--json"]},
		"printed": {"path": "subprocess", "command": ["claude", "-p"]},
		"walled":  {"path": "container", "inner": "persistent", "command": ["claude"]}}`
	for name, want := range map[string]struct {
		dialect     Dialect
		interactive []string
	}{"pinned": {Codex, []string{"/opt/codex"}}, "printed": {Plain, []string{"claude", "-p"}}, "walled": {Claude, nil}} {
		if p, err := find(t, name, content); err != nil || p.Dialect != want.dialect || !slices.Equal(p.Interactive, want.interactive) {
			t.Errorf("%s: got %+v, %v, want %+v", name, p, err, want)
		}
	}
}
