// Package git runs the git program without letting a repository run one of its own.
//
// A repository's configuration can name a file monitor, a pager, hooks and, in a
// partial clone, a transport. All of those are turned off here. It can also name
// filters and diff drivers, which run for commands that read or write the working
// tree's content; a caller of such a command must turn those off with -c.
//
// A [History] reads one checkout's commits, branches and blobs. It never fetches, so in a
// partial clone it gives what is there. A [Quarantine] lets git merge checkouts without
// writing to their repository. It serves one goroutine, and the rest is safe for concurrent use.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/roost/roost/state/infra/registry"
)

// Run returns the output of a git command on a checkout, run in dir. The context
// should have a deadline: git hangs if its configuration includes a FIFO.
func Run(ctx context.Context, loc registry.Location, dir string, args ...string) (string, error) {
	return output(ctx, command(ctx, loc, dir, args...), args)
}

// withoutHooks are options for every command. Hooks that the configuration itself defines ignore
// core.hooksPath, so they are turned off for each event that a command other than a merge can bring about.
var withoutHooks = []string{
	"-c", "core.fsmonitor=", "-c", "core.hookspath=" + os.DevNull,
	"-c", "hook.reference-transaction.enabled=false", "-c", "hook.post-index-change.enabled=false", "-c", "hook.post-checkout.enabled=false",
}

func command(ctx context.Context, loc registry.Location, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(withoutHooks, []string{
		"--no-pager", "--no-optional-locks", "--git-dir", loc.GitDir, "--work-tree", loc.Root,
	}, args)...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG_")
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return cmd
}

// output runs cmd, and names args in its error. What it printed comes even then.
func output(ctx context.Context, cmd *exec.Cmd, args []string) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() != nil {
		err = ctx.Err() // it was killed, so its exit is no answer
	} else if ok {
		err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	if err != nil {
		err = fmt.Errorf("git %s: %w", strings.Join(args, " "), err)
	}
	return string(out), err
}

// SaidNo reports whether git exited with 1, which is how its queries say that there is no result.
func SaidNo(err error) bool { return exitedWith(err, 1) }

func exitedWith(err error, code int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == code
}
