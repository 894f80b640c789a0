package launch

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
)

func testBriefer(t *testing.T) instructionBuilder {
	home, err := registry.Canonical(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files, _ := txtar.FS(txtar.Parse([]byte(`
-- secret --
hunter2
-- repo/docs/style.md --
Use tabs.
-- repo/huge.md --
` + strings.Repeat("x", longestInstructions) + `
-- skills/release/SKILL.md --
---
description: Cuts a release.
---
Run scripts/tag.
-- skills/release/scripts/tag --
git tag
`)))
	repo := filepath.Join(home, "repo")
	for _, err := range []error{os.CopyFS(home, files), os.Symlink("../secret", repo+"/link.md"), syscall.Mkfifo(repo+"/pipe", 0o600)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return instructionBuilder{workspace: repo, checkout: repo, home: home, skills: filepath.Join(t.TempDir(), "skills")}
}

func TestTheInstructionsHaveAllOfTheBundle(t *testing.T) {
	b := testBriefer(t)
	text, err := b.build(protocol.Bundle{Instructions: "Be brief.", ContextFiles: []string{"docs/style.md"}, Skills: []string{"~/skills/release"}})
	for _, part := range []string{"Be brief.", "docs/style.md\n\nUse tabs.", b.skills + "/release/SKILL.md\ndescription: Cuts a release."} {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q (%v)", text, part, err)
		}
	}
	if _, err := os.Stat(b.skills + "/release/scripts/tag"); err != nil || strings.Contains(text, "Run scripts") {
		t.Errorf("a skill's body should be in its copy and not in the instructions: %v", err)
	}
}

func TestUnusableInstructionsAreRefused(t *testing.T) {
	for want, bundle := range map[string]protocol.Bundle{
		"missing.md cannot be used":  {ContextFiles: []string{"missing.md"}},
		"leads out of the checkout":  {ContextFiles: []string{"link.md"}},
		"not a regular file":         {ContextFiles: []string{"pipe"}},
		"too-large":                  {ContextFiles: []string{"huge.md"}},
		"a folder with a SKILL.md":   {Skills: []string{"docs"}},
		"another skill has the same": {Skills: []string{"~/skills/release", "~/skills/release/SKILL.md"}},
	} {
		if _, err := testBriefer(t).build(bundle); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
