package breaks

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/owner"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// replay checks each of a repository's latest commits against its parent, the oldest first.
// Nearly all commits of a main branch build, so each problem is listed for a person to judge.
func (r *run) replay(ctx context.Context, sandbox work.Sandbox, repository string) error {
	repository, err := filepath.Abs(repository)
	if err != nil {
		return err
	}
	if err := sandbox.Git(ctx, "clone", "--shared", "--no-checkout", repository, "."); err != nil {
		return err
	}
	listed, err := sandbox.GitOutput(ctx, "rev-list", "--first-parent", "--min-parents=1", "--max-count", strconv.Itoa(r.Commits), "HEAD")
	if err != nil {
		return err
	}
	commits, raised := strings.Fields(listed), 0
	if err := work.ReplaceMissingBlobs(ctx, sandbox.Checkout, commits...); err != nil {
		return err
	}
	o, err := owner.Start(ctx, r.Roost, sandbox)
	if err != nil {
		return err
	}
	for _, commit := range slices.Backward(commits) {
		if err := sandbox.Git(ctx, "checkout", "--quiet", "--force", "--detach", commit); err != nil {
			return err
		}
		problems, err := check(o, "HEAD~")
		if err != nil {
			return fmt.Errorf("at %s: %w", commit, err)
		}
		raised += min(1, len(problems))
		for _, p := range problems {
			fmt.Fprintf(&r.details, "%s %.12s: %s:%d: %s\n", filepath.Base(repository), commit, p.Path, p.Line, p.Message)
		}
	}
	r.history = append(r.history, []string{filepath.Base(repository), strconv.Itoa(len(commits)), strconv.Itoa(raised)})
	return o.Kill()
}
