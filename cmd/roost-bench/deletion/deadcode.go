package deletion

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/roost/roost/cmd/roost-bench/checker"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

const deadcodeVersion = "v0.53.0"

// compare counts the functions that deadcode reaches from no program and no test, and those of them that roost lists.
func (t *trial) compare(ctx context.Context, sandbox work.Sandbox) error {
	deadcode, err := t.folder.GoProgram(ctx, "golang.org/x/tools/cmd/deadcode", deadcodeVersion)
	if err != nil {
		return err
	}
	out, err := sandbox.Command([]string{deadcode, "-test", "-json", "./..."}, checker.UserGoFlags()).Output(ctx)
	if err != nil {
		return err
	}
	var packages []struct {
		Funcs []struct {
			Name     string
			Position struct {
				File string
				Line int
			}
		}
	}
	if err := json.Unmarshal(out, &packages); err != nil {
		return fmt.Errorf("deadcode's answer: %w", err)
	}
	for _, pkg := range packages {
		for _, f := range pkg.Funcs {
			file, line := filepath.ToSlash(f.Position.File), f.Position.Line
			t.dead++
			if slices.ContainsFunc(t.listed, func(s protocol.UnusedSymbol) bool {
				return pathOf(s) == file && s.StartLine <= line && line <= s.EndLine
			}) {
				t.found++
			} else {
				t.notes = append(t.notes, fmt.Sprintf("- kept: %s:%d: %s\n", file, line, f.Name))
			}
		}
	}
	return nil
}
