package work

import (
	"context"
	"os"

	"github.com/roost/roost/cmd/roost-bench/process"
)

// Git runs git in the sandbox's checkout, without the user's configuration.
func (s Sandbox) Git(ctx context.Context, args ...string) error { return git(ctx, s.Checkout, args...) }

// GitOutput is Git for a command whose output is wanted.
func (s Sandbox) GitOutput(ctx context.Context, args ...string) (string, error) {
	out, err := gitCommand(s.Checkout, args).Output(ctx)
	return string(out), err
}

func git(ctx context.Context, dir string, args ...string) error {
	_, err := gitCommand(dir, args).Output(ctx)
	return err
}

// gitCommand leaves out the user's configuration, whose hooks and filters would change
// the corpus, and housekeeping, which would go on in the background.
func gitCommand(dir string, args []string) process.Command {
	return process.Command{
		Args: append([]string{"git", "-c", "user.name=roost-bench", "-c", "user.email=roost-bench@example.invalid",
			"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...),
		Dir: dir,
		Env: []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"},
	}
}
