package contestant

import (
	"context"
	"errors"
	"os/exec"
	"regexp"
	"time"

	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

var ripgrepRow = regexp.MustCompile(`(?m)^(.+?):(\d+):`)

// Ripgrep runs `rg -n` over the files that git counts as the project, and gives the lines
// that match and the time from its launch to its exit.
func Ripgrep(ctx context.Context, sandbox work.Sandbox, text sample.Text) ([]sample.Site, time.Duration, error) {
	args := []string{"rg", "-n", "--hidden", "--glob=!.git", "--regexp", text.Pattern}
	if !text.Regex {
		args = append(args, "--fixed-strings")
	}
	start := time.Now()
	out, err := sandbox.Command(args).Output(ctx)
	elapsed := time.Since(start)
	const noMatch = 1
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == noMatch {
		err = nil
	}
	return sitesIn(ripgrepRow, string(out)), elapsed, err
}
