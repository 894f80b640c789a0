package container

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/registry"
	"github.com/roost/roost/state/launch/driver"
	"github.com/roost/roost/state/launch/gitcopy"
)

// gitLimit is how long one sync of the git directory may take.
const gitLimit = 2 * time.Minute

// hasOwnRepository reports whether a checkout's .git is a repository, or leads to one that
// lists the checkout. An earlier run may have written .git, so its word alone is not taken.
func hasOwnRepository(checkout registry.Location) bool {
	dotGit := filepath.Join(checkout.Root, ".git")
	listed := filepath.Dir(checkout.GitDir) == filepath.Join(checkout.CommonDir, "worktrees") && listedGitFile(checkout.GitDir) == dotGit
	return isCanonical(dotGit) && (checkout.GitDir == dotGit || listed)
}

func isCanonical(path string) bool {
	canonical, _ := registry.Canonical(path)
	return canonical == path
}

// gitMounts puts a copy in the place of a checkout's repository, and shows of the repository
// only what the copy lacks. What is a mount point cannot be swapped for something else.
func gitMounts(ctx context.Context, c *gitcopy.Copy) []mount {
	checkout := c.Checkout
	mounts := []mount{{c.Dir, checkout.CommonDir, true}, {filepath.Join(checkout.CommonDir, "objects"), gitcopy.Objects, false}}
	add := func(writable bool, elements ...string) {
		path := filepath.Join(elements...)
		mounts = append(mounts, mount{path, path, writable})
	}
	if checkout.GitDir != checkout.CommonDir {
		add(false, checkout.Root, ".git")
		add(false, checkout.GitDir, "info")
	}
	for _, folder := range c.Alternates(ctx) {
		add(false, folder)
	}
	add(false, checkout.CommonDir, "info")
	add(false, checkout.CommonDir, "hooks")
	add(true, checkout.CommonDir, "lfs")
	add(true, checkout.GitDir, "modules") // the checkout's own submodules
	// Another worktree may lie inside this one.
	others, _ := os.ReadDir(filepath.Join(checkout.CommonDir, "worktrees"))
	for _, other := range others {
		if root := filepath.Dir(listedGitFile(filepath.Join(checkout.CommonDir, "worktrees", other.Name()))); root != checkout.Root && registry.Within(root, checkout.Root) {
			add(false, root)
		}
	}
	return slices.DeleteFunc(mounts, func(m mount) bool { return !isCanonical(m.source) })
}

// listedGitFile returns the .git file of the worktree that has this git directory.
func listedGitFile(gitDir string) string {
	path := registry.GitFile(filepath.Join(gitDir, "gitdir"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(gitDir, path)
}

// syncing returns a job's prompts, with the git directory synced before and after each turn.
func (d Driver) syncing(job driver.Job) func(context.Context) iter.Seq[string] {
	return func(ctx context.Context) iter.Seq[string] {
		return func(yield func(string) bool) {
			for prompt := range job.Prompts(ctx) {
				if d.sync(ctx, job); !yield(prompt) {
					return
				}
				d.sync(ctx, job)
			}
		}
	}
}

// sync outlasts ctx, since a run that is stopped has commits to save too.
func (d Driver) sync(ctx context.Context, job driver.Job) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), gitLimit)
	defer cancel()
	notices, err := d.git.Sync(ctx)
	if err != nil {
		notices = append(notices, "the container's commits have not reached the repository yet: "+err.Error())
	}
	for _, notice := range notices {
		job.Emit(protocol.EventNotice, notice)
	}
}
