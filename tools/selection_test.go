package tools_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/programtest"
)

// TestSelection runs the cases that testdata/selection/README.md describes.
func TestSelection(t *testing.T) {
	cases, err := filepath.Glob("../testdata/selection/*.txtar")
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range cases {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			isStep := func(f txtar.File) bool {
				return strings.HasPrefix(f.Name, "impact ") || strings.HasPrefix(f.Name, "run ")
			}
			steps := slices.IndexFunc(archive.Files, isStep)
			environ := os.Environ() // with the real build caches
			c := newCheckout(t, string(txtar.Format(&txtar.Archive{Files: archive.Files[:steps]})))
			for _, step := range archive.Files[steps:] {
				verb, rest, _ := strings.Cut(step.Name, " ")
				if verb == "run" {
					t.Run(rest, func(t *testing.T) {
						checkout{t, c.root, c.env}.breaks(strings.Fields(rest), strings.Split(string(step.Data), "\n"), environ)
					})
				} else if got := selection(c.impactOf(rest)); got != string(step.Data) {
					t.Errorf("%s:\n%swant:\n%s", step.Name, got, step.Data)
				}
			}
		})
	}
}

func (c checkout) impactOf(symbol string) protocol.Impact {
	c.t.Helper()
	return value[protocol.Impact](c, fmt.Sprintf(`impact {"symbol": %q}`, symbol))
}

func selection(r protocol.Impact) string {
	var b strings.Builder
	for _, test := range r.Tests {
		if b.WriteString(test.ID); test.Guessed {
			b.WriteString(" guessed")
		}
		b.WriteByte('\n')
	}
	for _, command := range r.Commands {
		b.WriteString("$ " + command + "\n")
	}
	for _, id := range r.Unrun {
		b.WriteString("unrun: " + id + "\n")
	}
	if r.TestsUnknown != "" {
		b.WriteString("unknown: " + r.TestsUnknown + "\n")
	}
	return b.String()
}

// breaks checks that the commands for a symbol pass, and that each fails once its code is broken.
func (c checkout) breaks(words, lines, environ []string) {
	symbol, old, broken, failure := words[0], lines[0], lines[1], lines[2]
	for _, program := range words[1:] {
		programtest.Need(c.t, program, "")
	}
	result := c.impactOf(symbol)
	if len(result.Commands) == 0 {
		c.t.Fatal("no command")
	}
	run := func(command string) (string, error) {
		cmd := exec.CommandContext(c.t.Context(), "sh", "-c", command)
		cmd.Dir, cmd.Env = c.root, environ
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	for _, command := range result.Commands {
		if out, err := run(command); err != nil {
			c.t.Errorf("%s, before the code is broken: %v\n%s", command, err, out)
		}
	}
	file, _, _ := strings.Cut(result.Changed[0].ID, "#")
	sound := c.read(file)
	c.write(file, strings.Replace(sound, old, broken, 1))
	defer c.write(file, sound)
	for _, command := range result.Commands {
		if out, err := run(command); err == nil || !strings.Contains(out, failure) {
			c.t.Errorf("%s does not fail with %q: %v\n%s", command, failure, err, out)
		}
	}
}
