package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestNeovimWorksWithTheLinesOfTheDocs(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	if err != nil {
		missing := t.Skipf
		if os.Getenv("CI") == "true" {
			missing = t.Fatalf
		}
		missing("needs Neovim 0.12; `source .ci/nvim` installs it: %v", err)
	}
	docs, err := os.ReadFile("../../docs/start/editors.md")
	must(t, err)
	block := func(language string) string {
		_, rest, _ := strings.Cut(string(docs), "```"+language+"\n")
		lines, _, _ := strings.Cut(rest, "\n```")
		return lines
	}
	session, err := filepath.Abs("../../testdata/nvim/session.lua")
	must(t, err)

	m := newMachine(t)
	m.files(m.home, map[string]string{".config/nvim/init.lua": block("lua")})
	m.variables = []string{"REMEMBER=" + block("vim"), "SESSION=" + session}
	m.mentions(m.run(storeProject(m), nvim, "--headless", "-n", "-c", "lua vim.schedule(function() dofile(vim.env.SESSION) end)"), "passed")
}
