package replay

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// verbatim turns off every conversion at checkout. git rewrites only the files that differ
// between two commits, so with conversions their bytes would depend on the way there.
const verbatim = "* -text -eol -ident -filter -working-tree-encoding\n"

// clone makes the sandbox's checkout a clone of a repository, with no files yet, and returns
// the commits to visit, newest first.
func clone(ctx context.Context, sandbox work.Sandbox, repository string, options Options) ([]string, error) {
	repository, err := filepath.Abs(repository)
	if err != nil {
		return nil, err
	}
	if err := sandbox.Git(ctx, "clone", "--shared", "--no-checkout", repository, "."); err != nil {
		return nil, err
	}
	info := filepath.Join(sandbox.Checkout, ".git", "info")
	if err := errors.Join(os.MkdirAll(info, 0o750), os.WriteFile(filepath.Join(info, "attributes"), []byte(verbatim), 0o600)); err != nil {
		return nil, err
	}
	listed, err := sandbox.GitOutput(ctx, "rev-list", "--first-parent", "HEAD")
	if err != nil {
		return nil, err
	}
	history := strings.Fields(listed)
	history = history[:min(len(history), options.Commits*options.Spread)]
	drawn := sample.Shuffled(history, options.Seed)
	drawn = drawn[:min(len(drawn), options.Commits)]
	commits := slices.DeleteFunc(history, func(commit string) bool { return !slices.Contains(drawn, commit) })
	return commits, work.ReplaceMissingBlobs(ctx, sandbox.Checkout, commits...)
}

func checkOut(ctx context.Context, sandbox work.Sandbox, commit string) error {
	return sandbox.Git(ctx, "checkout", "--quiet", "--force", "--detach", commit)
}

// paths returns those that a git command lists with -z.
func paths(ctx context.Context, sandbox work.Sandbox, args ...string) ([]string, error) {
	listed, err := sandbox.GitOutput(ctx, args...)
	return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 }), err
}
