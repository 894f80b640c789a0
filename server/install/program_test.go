package install

import (
	"maps"
	"os"
	"strings"
	"testing"
	"time"
)

// throughNPX makes the installer a release that npx has fetched on a day.
func (h *home) throughNPX(release string, day int) {
	modules := h.path(".npm/_npx/" + release + "/node_modules")
	h.Program, h.variables["PATH"] = modules+"/@scope/roost-linux-x64/roost", modules+"/.bin"
	for path, text := range map[string]string{h.Program: strings.TrimSuffix(release, " again"), modules + "/.bin/roost": "#!/usr/bin/env node"} {
		h.put(path, text)
		h.must(os.Chmod(path, 0o700))
	}
	h.must(os.Chtimes(h.Program, time.Time{}, time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC)))
}

func (h *home) installClaude(want ...Action) {
	h.Helper()
	changes, err := h.Install(h.Context(), []string{"claude"})
	if h.must(err); len(changes) != len(want) {
		h.Fatalf("got %+v, want %v", changes, want)
	}
	for i, change := range changes {
		h.expect(want[i], []Change{change}, nil)
	}
}

func TestClientsStartACopyOfNPMsProgram(t *testing.T) {
	h := newHome(t)
	h.throughNPX("first", 1)
	before := h.tree()
	h.DryRun = true
	if h.installClaude(Copied, Added); !maps.Equal(before, h.tree()) {
		t.Error("a dry run wrote something")
	}
	h.DryRun = false
	h.installClaude(Copied, Added)
	h.installClaude(Unchanged)
	copied := h.path(".roost/bin/roost")
	h.must(os.Chmod(copied, 0o600))
	h.installClaude(Copied, Unchanged)
	if h.read(copied) != "first" || !writtenAt(copied).Equal(writtenAt(h.Program)) {
		t.Errorf("the copy is %q, of %s", h.read(copied), writtenAt(copied))
	}
	for _, file := range []string{".claude.json", ".claude/settings.json"} {
		if text := h.read(file); !strings.Contains(text, copied) || strings.Contains(text, "node_modules") {
			t.Errorf("%s has %s", file, text)
		}
	}
	h.must(os.RemoveAll(h.path(".npm")))
	if s := h.Inspect()[0]; s.Missing != "" || s.Hooks.Missing != "" {
		t.Errorf("without npm's cache: %+v, %+v", s, s.Hooks)
	}
}

func TestOnlyAnotherAndLaterBuildFindsTheCopyOutdated(t *testing.T) {
	h := newHome(t)
	h.throughNPX("second", 2)
	h.installClaude(Copied, Added)
	for _, c := range []struct {
		release  string
		day      int
		outdated bool
	}{{"first", 1, false}, {"second again", 3, false}, {"third", 4, true}} {
		if h.throughNPX(c.release, c.day); h.Inspect()[0].Outdated != c.outdated {
			t.Errorf("%+v: got %+v", c, h.Inspect()[0])
		}
	}
	h.installClaude(Copied, Unchanged)
	if s := h.Inspect()[0]; s.Outdated || h.read(".roost/bin/roost") != "third" {
		t.Errorf("after the upgrade: %+v", s)
	}
}

func TestTheLauncherOnNPXsPathIsNotOneThatAProjectCanStart(t *testing.T) {
	h := newHome(t)
	h.throughNPX("first", 1)
	h.Project = h.path("app")
	h.installClaude(Copied, Added)
	if s := h.Inspect()[0]; s.Missing != "roost" {
		t.Errorf("got %+v", s)
	}
	h.variables["PATH"] += ":" + h.path(".roost/bin")
	if s := h.Inspect()[0]; s.Missing != "" {
		t.Errorf("with the copy on PATH: %+v", s)
	}
}

func TestNoClientIsSetUpIfTheCopyFails(t *testing.T) {
	h := newHome(t)
	h.throughNPX("first", 1)
	h.put(".roost/bin", "a file")
	if _, err := h.Install(t.Context(), []string{"claude"}); err == nil || exists(h.path(".claude.json")) {
		t.Errorf("got %v", err)
	}
}
