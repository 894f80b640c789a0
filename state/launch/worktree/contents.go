package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/state/code/files"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// contents are what a worktree holds that nothing else does.
type contents struct {
	*git.State
	// unfiltered are the options that turn its filters off.
	unfiltered []string
	// ignored are the files that git ignores, and overlooked those that it was told not to look at.
	ignored, overlooked []string
	// unmerged are the tips of its commits that are not merged.
	unmerged []string
	// hasBranch is false if its branch was renamed or deleted.
	hasBranch bool
}

// inspect finds a worktree's work.
func (w Worktree) inspect(ctx context.Context) (found contents, err error) {
	checkout, unfiltered, err := w.open(ctx)
	if err != nil {
		return found, err
	}
	history := git.History{Location: checkout, Dir: checkout.Root}
	base, err := history.Fork(ctx)
	if err == nil {
		found.State, err = history.Now(ctx, base.Heads)
	}
	if err != nil {
		return found, err
	}
	found.unfiltered = unfiltered
	if found.ignored, err = list(ctx, checkout, "--others", "--ignored", "--exclude-standard"); err != nil {
		return found, err
	}
	// Status does not look at a file that is marked assume-unchanged or skip-worktree.
	flagged, err := list(ctx, checkout, "-v")
	if err != nil {
		return found, err
	}
	for _, entry := range flagged {
		if flag, path, _ := strings.Cut(entry, " "); flag != "H" && flag != "M" {
			if _, err := os.Lstat(filepath.Join(w.Dir, path)); err == nil {
				found.overlooked = append(found.overlooked, path)
			}
		}
	}
	branch, err := run(ctx, w.Origin, "for-each-ref", "--format=%(objectname)", "refs/heads/"+w.Branch)
	if err != nil {
		return found, err
	}
	found.hasBranch = branch != ""
	found.unmerged, err = w.unmerged(ctx, base, slices.Concat(base.Heads, strings.Fields(branch), leftBehind(checkout)))
	return found, err
}

func list(ctx context.Context, checkout registry.Location, options ...string) ([]string, error) {
	out, err := git.Run(ctx, checkout, checkout.Root, append([]string{"ls-files", "-z"}, options...)...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// unmerged returns those of some commits that neither the origin nor the base branch has, as they are or squashed.
func (w Worktree) unmerged(ctx context.Context, base git.Base, commits []string) (unmerged []string, _ error) {
	merged := []string{"HEAD", w.Base, base.Main.Latest.Commit}
	if base.Main.Name != "" {
		merged = append(merged, base.Commit) // which is the worktree's HEAD if that was squashed
	}
	merged = slices.DeleteFunc(merged, func(commit string) bool { return commit == "" })
	for _, commit := range slices.Compact(slices.Sorted(slices.Values(commits))) {
		own, err := run(ctx, w.Origin, slices.Concat([]string{"rev-list", "-n1", commit, "--not"}, merged, []string{"--"})...)
		if err != nil {
			return nil, err
		} else if own != "" {
			unmerged = append(unmerged, commit)
		}
	}
	return unmerged, nil
}

// leftBehind returns each commit that a worktree left while on no branch. Those are known only to its own reflog.
func leftBehind(checkout registry.Location) (commits []string) {
	reflog, _ := os.ReadFile(filepath.Join(checkout.GitDir, "logs", "HEAD")) // which can be turned off
	for line := range strings.Lines(string(reflog)) {
		if from, _, _ := strings.Cut(line, " "); strings.Contains(line, "\tcheckout: moving from "+from) {
			commits = append(commits, from)
		}
	}
	return commits
}

// loss says what would be lost with a worktree, or returns nil.
func (found contents) loss() error {
	switch {
	case len(found.Uncommitted) > 0:
		return fmt.Errorf("it has uncommitted files, such as %q", found.Uncommitted[0])
	case len(found.ignored) > 0:
		return fmt.Errorf("it has uncommitted files that git ignores, such as %q", found.ignored[0])
	case len(found.overlooked) > 0:
		return fmt.Errorf("it may have uncommitted changes to %q, which git was told to overlook", found.overlooked[0])
	case len(found.unmerged) > 0:
		return errors.New("it has commits that are not merged")
	}
	return nil
}

// The names of what package managers, builds and test runners make, and can make again.
var (
	outputFolders = strings.Fields("node_modules bower_components vendor .venv venv .tox __pycache__ .pytest_cache .mypy_cache .ruff_cache " +
		"target build dist out bin obj coverage .gradle .next .nuxt .svelte-kit .astro .turbo .cache")
	outputExtensions = strings.Fields(".o .a .so .dylib .pyc .class .tsbuildinfo .DS_Store")
)

// isOutput reports whether a file that git ignores was made by a build.
func (found contents) isOutput(file string) bool {
	isFolder := func(name string) bool {
		return slices.Contains(outputFolders, name) || strings.HasSuffix(name, ".egg-info")
	}
	if slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isFolder) || slices.Contains(outputExtensions, path.Ext(file)) {
		return true
	}
	file = filepath.Join(found.Root, file)
	if info, err := os.Lstat(file); err != nil || info.Mode()&0o111 == 0 {
		return false
	}
	_, err := files.Read(file)
	return errors.Is(err, files.ErrBinary) // a compiled program
}
