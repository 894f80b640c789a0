package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/state/infra/programtest"
)

func TestNeovimWorksWithTheLinesOfTheDocs(t *testing.T) {
	nvim := programtest.Need(t, "nvim", "0.12")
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
