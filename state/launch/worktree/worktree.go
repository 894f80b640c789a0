// Package worktree gives a run a git worktree and a branch of its own, and takes them
// away again only if they hold no work.
//
// No hook and no filter runs, so files under Git LFS stay pointers. Git cannot add a
// worktree while another is half made, so calls for one repository must take turns.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// A Worktree is one that roost made.
type Worktree struct {
	Dir    string `json:"dir"`
	Branch string `json:"branch"`
	// Origin is the checkout that it came from, and Base the commit that it started at.
	Origin registry.Location `json:"origin"`
	Base   string            `json:"base"`
	// From is the full name of the branch or tag that was at Base, if it started from one.
	From string `json:"from,omitempty"`
}

// Start returns the revision at which another worktree would start in this one's place.
func (w Worktree) Start() string { return cmp.Or(w.From, w.Base) }

// Add makes a worktree in the folder parent, on a new branch at the revision base. By default
// that is the origin's HEAD, and the branch is roost/NAME.
func Add(ctx context.Context, origin registry.Location, parent, name, base, branch string) (w Worktree, err error) {
	if origin.GitDir == "" {
		return w, fmt.Errorf("%s is not in a git repository", origin.Root)
	}
	w = Worktree{Branch: cmp.Or(branch, "roost/"+name), Origin: origin}
	if branch != "" {
		if err := checkNewBranch(ctx, origin, branch); err != nil {
			return w, err
		}
	}
	if w.Base, w.From, err = resolve(ctx, origin, base); err != nil {
		return w, err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return w, err
	}
	if parent, err = registry.Canonical(parent); err != nil {
		return w, err
	}
	w.Dir = filepath.Join(parent, filepath.Base(origin.Main)+"-"+name)
	// The files come in a second step, since its filters are known only once it exists.
	if _, err := run(ctx, origin, "worktree", "add", "--no-checkout", "-b", w.Branch, w.Dir, w.Base); err != nil {
		return w, err
	}
	checkout, unfiltered, err := w.open(ctx)
	if err == nil {
		err = git.Launch{Branch: w.Branch, Base: w.Base, From: w.From}.Save(checkout)
	}
	if err == nil {
		_, err = run(ctx, checkout, append(unfiltered, "reset", "--hard", "--quiet", "--no-recurse-submodules")...)
	}
	if err != nil {
		err = errors.Join(err, w.delete(context.WithoutCancel(ctx), "worktree", "remove", "--force", w.Dir))
	}
	return w, err
}

func checkNewBranch(ctx context.Context, origin registry.Location, branch string) error {
	// This also expands such names as @{-1}, which are not new.
	if name, err := run(ctx, origin, "check-ref-format", "--branch", branch); err != nil || name != branch || branch == "@" {
		return fmt.Errorf("git allows no branch to be called %.100q", branch)
	}
	if _, err := run(ctx, origin, "show-ref", "--verify", "--quiet", "refs/heads/"+branch); err == nil {
		return fmt.Errorf("the branch %s exists; pass a new name as branch, or this one as base", branch)
	}
	return nil
}

// resolve returns the commit that a revision names, and the full name of its ref if it has one.
func resolve(ctx context.Context, origin registry.Location, revision string) (commit, ref string, err error) {
	named := cmp.Or(revision, "HEAD")
	commit, err = run(ctx, origin, "rev-parse", "--verify", "--end-of-options", named+"^{commit}")
	if err != nil && revision == "" {
		return "", "", fmt.Errorf("%s has no commit to start from: %w", origin.Root, err)
	} else if err != nil || strings.HasPrefix(commit, "^") {
		return "", "", fmt.Errorf("base %.100q names no commit here; give a branch, a tag or a commit", revision)
	}
	ref, err = run(ctx, origin, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", named)
	if !strings.HasPrefix(ref, "refs/") {
		ref = ""
	}
	return commit, ref, err
}

// Remove deletes the worktree and its branch, or says why they are kept.
func (w Worktree) Remove(ctx context.Context) error {
	// Ignored files count, as only a person can tell a build's output from notes.
	found, err := w.inspect(ctx)
	if err == nil {
		err = found.loss()
	}
	if err != nil {
		return err
	} else if !found.hasBranch {
		return errors.New("its branch was renamed or deleted")
	}
	return w.delete(ctx, append(found.unfiltered, "worktree", "remove", w.Dir)...)
}

// open returns the worktree's location, and the options that turn its filters off.
func (w Worktree) open(ctx context.Context) (registry.Location, []string, error) {
	checkout, ok := registry.Checkout(w.Dir)
	if !ok || checkout.CommonDir != w.Origin.CommonDir {
		return checkout, nil, fmt.Errorf("it is no longer a worktree of %s", w.Origin.Main)
	}
	unfiltered, err := git.WithoutFilters(ctx, checkout)
	return checkout, unfiltered, err
}

// delete runs the command that removes the worktree, and then deletes the branch.
func (w Worktree) delete(ctx context.Context, remove ...string) error {
	_, err := run(ctx, w.Origin, remove...)
	if err == nil {
		_, err = run(ctx, w.Origin, "branch", "-D", w.Branch)
	}
	return err
}

func run(ctx context.Context, checkout registry.Location, args ...string) (string, error) {
	out, err := git.Run(ctx, checkout, checkout.Root, args...)
	return strings.TrimSpace(out), err
}
