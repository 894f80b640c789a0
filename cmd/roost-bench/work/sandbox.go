package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/roost/roost/cmd/roost-bench/process"
)

// sandboxTimeout ends a run whose server hangs.
const sandboxTimeout = 30 * time.Minute

// A Sandbox is a checkout and a home folder for one program under test. Nothing has used
// the home folder before.
type Sandbox struct {
	// Checkout is named src and is alone in its parent, which can so be made a GOROOT.
	Checkout string
	Home     string
	Go       Toolchain
	// Stderr collects what the servers print. It stays for reading until the next sandbox.
	Stderr *os.File
}

// WithSandbox calls use with a new sandbox that has a clone of the repository's HEAD. When use
// returns, its context ends and every process that it started is stopped.
func (f *Folder) WithSandbox(ctx context.Context, repository string, use func(context.Context, Sandbox) error) error {
	return f.withSandbox(ctx, sandboxTimeout, func(s *Sandbox) error { return s.clone(ctx, repository) }, use)
}

// WithSandboxAt is WithSandbox for a checkout that is there already, under any name.
func (f *Folder) WithSandboxAt(ctx context.Context, checkout string, use func(context.Context, Sandbox) error) error {
	return f.withSandbox(ctx, sandboxTimeout, func(s *Sandbox) (err error) {
		if s.Checkout, err = filepath.Abs(checkout); err == nil {
			s.Checkout, err = filepath.EvalSymlinks(s.Checkout)
		}
		return err
	}, use)
}

// WithEmptySandbox is WithSandbox for a benchmark that fills the checkout itself, and bounds
// its own time. The checkout is an empty folder.
func (f *Folder) WithEmptySandbox(ctx context.Context, use func(context.Context, Sandbox) error) error {
	return f.withSandbox(ctx, math.MaxInt64, func(s *Sandbox) error { return os.MkdirAll(s.Checkout, 0o750) }, use)
}

func (f *Folder) withSandbox(ctx context.Context, timeout time.Duration, prepare func(*Sandbox) error, use func(context.Context, Sandbox) error) error {
	dir, err := f.empty("scratch")
	if err != nil {
		return err
	}
	s := Sandbox{Checkout: filepath.Join(dir, "main", "src"), Home: filepath.Join(dir, "home"), Go: f.Go}
	if err := os.Mkdir(s.Home, 0o700); err != nil {
		return err
	}
	if err := prepare(&s); err != nil {
		return err
	}
	if s.Stderr, err = os.Create(filepath.Join(dir, "stderr.log")); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	if err = use(ctx, s); err != nil {
		err = fmt.Errorf("%w\nthe servers' output is in %s", cmp.Or(ctx.Err(), err), s.Stderr.Name())
	}
	cancel()
	return errors.Join(err, process.StopAll(), s.Stderr.Close())
}

// Worktree adds a git worktree, and gives the sandbox that has it as its checkout.
func (s Sandbox) Worktree(ctx context.Context) (Sandbox, error) {
	main := s.Checkout
	s.Checkout = filepath.Join(filepath.Dir(s.Home), "worktree", "src")
	return s, checkOut(ctx, main, "worktree", "add", "--detach", s.Checkout)
}

// Beside clones another repository, and gives the sandbox that has it as its checkout.
func (s Sandbox) Beside(ctx context.Context, repository string) (Sandbox, error) {
	s.Checkout = filepath.Join(filepath.Dir(s.Home), "beside", filepath.Base(repository))
	return s, s.clone(ctx, repository)
}

func (s Sandbox) clone(ctx context.Context, repository string) error {
	repository, err := filepath.Abs(repository)
	if err != nil {
		return err
	}
	return checkOut(ctx, s.Home, "clone", repository, s.Checkout)
}

// checkOut flushes the files that git wrote, so that no contestant's fsync pays for them.
func checkOut(ctx context.Context, dir string, args ...string) error {
	defer syscall.Sync()
	return git(ctx, dir, args...)
}

// Env has the sandbox's home and the Go toolchain. It passes on no other setting of the
// user's, and lets no Go module be downloaded.
func (s Sandbox) Env() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.Home,
		"GOROOT=" + s.Go.GOROOT, "GOMODCACHE=" + s.Go.GOMODCACHE, "GOCACHE=" + s.Go.GOCACHE,
		"GOTOOLCHAIN=local", "GOPROXY=off", "ROOST_WATCH=" + os.Getenv("ROOST_WATCH"),
		// This keeps gopls and the go command from starting a telemetry process.
		"GO_TELEMETRY_CHILD=2",
	}
}

// Command runs in the checkout, with Env and the variables in extra.
func (s Sandbox) Command(args []string, extra ...string) process.Command {
	return process.Command{Args: args, Dir: s.Checkout, Env: append(s.Env(), extra...)}
}
