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
	// folders are those with tracked files in or under them.
	folders map[string]bool
	// submodule is the path of one that has work of its own, if any does.
	submodule string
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
		found, err = inspectFiles(ctx, history, base.Heads)
	}
	if err != nil {
		return found, err
	}
	found.unfiltered = unfiltered
	branch, err := run(ctx, w.Origin, "for-each-ref", "--format=%(objectname)", "refs/heads/"+w.Branch)
	if err != nil {
		return found, err
	}
	found.hasBranch = branch != ""
	found.unmerged, err = w.unmerged(ctx, base, slices.Concat(base.Heads, strings.Fields(branch), leftBehind(checkout)))
	return found, err
}

// inspectFiles finds the part of a checkout's work that is in its folder.
func inspectFiles(ctx context.Context, checkout git.History, heads []string) (found contents, err error) {
	if found.State, err = checkout.Now(ctx, heads); err != nil {
		return found, err
	}
	if found.ignored, err = checkout.Files(ctx, "--others", "--ignored", "--exclude-standard"); err != nil {
		return found, err
	}
	tracked, err := checkout.Files(ctx, "-v", "--stage")
	if err != nil {
		return found, err
	}
	found.folders = map[string]bool{".": true}
	for _, entry := range tracked {
		about, file, _ := strings.Cut(entry, "\t") // FLAG MODE ID STAGE
		for dir := path.Dir(file); !found.folders[dir]; dir = path.Dir(dir) {
			found.folders[dir] = true
		}
		switch flag, rest, _ := strings.Cut(about, " "); {
		case strings.HasPrefix(rest, "160000"):
			if hasWork, err := submoduleHasWork(ctx, filepath.Join(checkout.Root, file)); err != nil {
				return found, err
			} else if hasWork {
				found.submodule = file
			}
		case flag != "H" && flag != "M": // status does not look at one that is marked assume-unchanged or skip-worktree
			if _, err := os.Lstat(filepath.Join(checkout.Root, file)); err == nil {
				found.overlooked = append(found.overlooked, file)
			}
		}
	}
	return found, nil
}

// submoduleHasWork reports whether a submodule has uncommitted files, or commits that no remote has.
// Its repository lies in the git directory of the worktree, and goes with that.
func submoduleHasWork(ctx context.Context, dir string) (bool, error) {
	if entries, _ := os.ReadDir(dir); len(entries) == 0 { // as when it is not checked out
		return false, nil
	}
	checkout, ok := registry.Checkout(dir)
	if !ok || checkout.Root != dir {
		return true, nil // git shows no file that is put there
	}
	found, err := inspectFiles(ctx, git.History{Location: checkout, Dir: dir}, nil)
	if err != nil || found.withoutOutput().loss() != nil {
		return true, err
	}
	own, err := run(ctx, checkout, "rev-list", "-n1", "HEAD", "--branches", "--glob=refs/stash*", "--not", "--remotes", "--")
	return own != "", err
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

// leftBehind returns the commits that only a worktree's own git directory knows: each that it
// left while on no branch, and the changes that an unfinished rebase or merge has put aside.
func leftBehind(checkout registry.Location) (commits []string) {
	for _, stash := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
		commits = append(commits, strings.Fields(registry.GitFile(filepath.Join(checkout.GitDir, stash)))...)
	}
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
	case found.submodule != "":
		return fmt.Errorf("its submodule %q has uncommitted files, or commits that are not pushed", found.submodule)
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
	outputFolders = strings.Fields("node_modules bower_components .venv venv .tox __pycache__ .pytest_cache .mypy_cache .ruff_cache " +
		".gradle .next .nuxt .svelte-kit .astro .turbo .cache")
	// People give these names to folders of their own too.
	likelyOutputFolders = strings.Fields("vendor bundle target build dist out bin obj coverage")
	outputExtensions    = strings.Fields(".o .a .so .dylib .pyc .class .tsbuildinfo .DS_Store")
)

// withoutOutput returns the work as a person who asks for its removal sees it: without a build's output.
func (found contents) withoutOutput() contents {
	found.ignored = slices.DeleteFunc(slices.Clone(found.ignored), found.isOutput)
	return found
}

// isOutput reports whether a file that git ignores was made by a build.
func (found contents) isOutput(file string) bool {
	if strings.HasSuffix(file, "/") {
		return false // it is another repository
	} else if slices.Contains(outputExtensions, path.Ext(file)) {
		return true
	}
	for dir := path.Dir(file); !found.folders[dir]; dir = path.Dir(dir) {
		name, isOutermost := path.Base(dir), found.folders[path.Dir(dir)]
		if slices.Contains(outputFolders, name) || strings.HasSuffix(name, ".egg-info") || isOutermost && slices.Contains(likelyOutputFolders, name) {
			return true
		}
	}
	file = filepath.Join(found.Root, file)
	if info, err := os.Lstat(file); err != nil || info.Mode()&0o111 == 0 {
		return false
	}
	_, err := files.Read(file)
	return errors.Is(err, files.ErrBinary) // a compiled program
}
