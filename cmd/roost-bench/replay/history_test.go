package replay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roost/roost/cmd/roost-bench/work"
)

func TestEveryDrawnCommitIsCheckedOutVerbatimThoughABlobIsMissing(t *testing.T) {
	check := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	ctx, origin, copied := t.Context(), work.Sandbox{Checkout: t.TempDir()}, work.Sandbox{Checkout: t.TempDir()}
	write := func(name, text string) error {
		return os.WriteFile(filepath.Join(origin.Checkout, name), []byte(text), 0o600)
	}
	check(origin.Git(ctx, "init"), write(".gitattributes", "* text eol=crlf\n"), write("large", "left out\n"))
	for n := range 6 {
		check(write("count", fmt.Sprintln(n)), origin.Git(ctx, "add", "."), origin.Git(ctx, "commit", "-m", "Count"))
	}
	blob, err := origin.GitOutput(ctx, "rev-parse", "HEAD:large")
	check(err)
	check(os.Remove(filepath.Join(origin.Checkout, ".git", "objects", blob[:2], strings.TrimSpace(blob[2:]))))

	commits, err := clone(ctx, copied, origin.Checkout, Options{Commits: 2, Spread: 2, Seed: 1})
	if check(err); len(commits) != 2 {
		t.Fatalf("drew %v", commits)
	}
	for _, commit := range commits {
		check(checkOut(ctx, copied, commit))
		count, countErr := os.ReadFile(filepath.Join(copied.Checkout, "count"))
		large, largeErr := os.ReadFile(filepath.Join(copied.Checkout, "large"))
		if check(countErr, largeErr); len(large) > 0 || len(count) != 2 || count[0] < '2' {
			t.Errorf("%s has the count %q, and %q for the missing file", commit, count, large)
		}
	}
}
