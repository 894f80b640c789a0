// Package landing makes the merge that land has checked, in the checkout of the base branch.
//
// [AsUser] is for a client. It runs git as the user's shell would, with the repository's hooks, filters and
// signing. [Alone] is for an owner, which runs no program of a repository's, and so merges only where there is none.
//
// A merge that fails is undone. Merges in one repository take turns, across processes.
package landing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/roost/roost/protocol"
	"github.com/roost/roost/state/infra/git"
	"github.com/roost/roost/state/infra/registry"
)

// errMoved says that the base branch is no longer where the plan found it.
var errMoved = protocol.Refuse(protocol.Conflict, "the base branch moved while the merge was checked; land again")

// Land makes a plan, and carries it out with [AsUser] or [Alone]. If another lands first, it makes a new one.
func Land(ctx context.Context, carryOut func(context.Context, protocol.LandPlan) (string, error), makePlan func() (protocol.LandPlan, error)) (commit string, err error) {
	const attempts = 8
	for range attempts {
		var plan protocol.LandPlan
		if plan, err = makePlan(); err == nil {
			commit, err = carryOut(ctx, plan)
		}
		// The refusal may be another process's copy.
		if err == nil || protocol.AsRefusal(err).Message != errMoved.Message {
			break
		}
	}
	return commit, err
}

// A runner runs git in the base branch's checkout. Its error has all that git said.
type runner func(ctx context.Context, args ...string) error

// AsUser carries out a plan in this process's environment, and returns the base branch's new commit.
func AsUser(ctx context.Context, plan protocol.LandPlan) (string, error) {
	return merge(ctx, plan, func(ctx context.Context, args ...string) error {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir = plan.Checkout
		cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
			name, _, _ := strings.Cut(v, "=")
			return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE" // which would mean another checkout
		})
		cmd.WaitDelay = time.Second // for what a hook leaves running
		out, err := cmd.CombinedOutput()
		if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
			return errors.New(cmp.Or(strings.TrimSpace(string(out)), err.Error()))
		}
		return nil
	})
}

func merge(ctx context.Context, plan protocol.LandPlan, run runner) (string, error) {
	checkout, err := open(plan)
	if err != nil {
		return "", err
	}
	turn, err := takeTurn(ctx, checkout)
	if err != nil {
		return "", err
	}
	defer turn.Close()
	merged, err := check(ctx, checkout, plan)
	if err != nil {
		return "", err
	}
	steps, err := stepsOf(ctx, checkout, plan)
	if err != nil {
		return "", err
	}
	ctx = context.WithoutCancel(ctx) // a git that is cut short leaves half a merge
	for _, step := range steps {
		if err := run(ctx, step...); err != nil {
			saved, undoing := undo(ctx, checkout, plan, merged, run)
			if saved != "" {
				err = fmt.Errorf("%w\nthe merged files were changed meanwhile, as by a hook; `git show %s` has them", err, saved)
			}
			if undoing != nil {
				return "", protocol.Refuse(protocol.Conflict, "git did not merge: %v\nand that could not be undone, so see `git status` in %s: %v", err, plan.Checkout, undoing)
			}
			return "", protocol.Refuse(protocol.Conflict, "git did not merge, and %s is as it was: %v", plan.Into, err)
		}
	}
	return checkout.Head(ctx)
}

// undo takes back a merge that changes the paths merged, and leaves all other files as they are on the disk. If
// the merged files have been changed since, it first saves them in a commit, which it returns.
func undo(ctx context.Context, checkout git.History, plan protocol.LandPlan, merged []string, run runner) (saved string, _ error) {
	state, err := checkout.Now(ctx, []string{plan.Base})
	if err != nil {
		return "", err
	}
	var own, others []string
	for _, path := range state.Staged {
		if _, found := slices.BinarySearch(merged, path); found {
			own = append(own, path)
		} else {
			others = append(others, ":(literal)"+path)
		}
	}
	// A hook may have staged the user's work, which the reset would take for the merge's.
	if others != nil {
		if err := run(ctx, append([]string{"reset", "--quiet", "--"}, others...)...); err != nil {
			return "", err
		}
	}
	reset := []string{"reset", "--quiet", "--merge"}
	if err := run(ctx, reset...); err == nil || own == nil {
		return "", err
	}
	if saved, err = state.Commit(ctx, os.TempDir(), own, nil, "Keep the files of a merge that was undone"); err != nil {
		return "", err
	}
	if err := run(ctx, append([]string{"update-index", "--add", "--remove", "--"}, own...)...); err != nil {
		return saved, err
	}
	return saved, run(ctx, reset...)
}

// takeTurn locks the repository's folder itself, which leaves nothing in it.
func takeTurn(ctx context.Context, checkout git.History) (*flock.Flock, error) {
	turn := flock.New(checkout.CommonDir, flock.SetFlag(os.O_RDONLY))
	_, err := turn.TryLockContext(ctx, 20*time.Millisecond)
	return turn, err
}

func open(plan protocol.LandPlan) (git.History, error) {
	location, ok := registry.Checkout(plan.Checkout)
	if !ok {
		return git.History{}, protocol.Refuse(protocol.NoWorkspace, "%s is no longer a checkout", plan.Checkout)
	}
	return git.History{Location: location, Dir: location.Root}, nil
}

// stepsOf returns the commands of a plan. They name commits, so that only what was checked is merged.
func stepsOf(ctx context.Context, checkout git.History, plan protocol.LandPlan) ([][]string, error) {
	merge := []string{"merge", "--no-edit", "--no-autostash", "--no-overwrite-ignore"}
	what := "commit '" + plan.Head + "'"
	if plan.Branch != "" {
		what = "branch '" + plan.Branch + "'"
	}
	if !plan.Squash {
		return [][]string{append(merge, "--commit", "--no-squash", "--message", "Merge "+what, plan.Head)}, nil
	}
	squashed, err := checkout.Between(ctx, plan.Base, plan.Head)
	commit := []string{"commit", "--quiet"}
	if len(squashed) == 1 {
		commit = append(commit, "--reuse-message", squashed[0].Hash)
	} else {
		message := "Squash " + what + "\n"
		for _, each := range slices.Backward(squashed) {
			message += "\n* " + each.Subject
		}
		commit = append(commit, "--message", message)
	}
	return [][]string{append(merge, "--squash", "--ff", plan.Head), commit}, err
}

// Check refuses a plan if the base branch's checkout is not fit for it: if the merge, or the undoing
// of it, would touch work that is under way there.
func Check(ctx context.Context, plan protocol.LandPlan) error {
	checkout, err := open(plan)
	if err != nil {
		return err
	}
	turn, err := takeTurn(ctx, checkout) // another's merge would look like such work
	if err != nil {
		return err
	}
	defer turn.Close()
	_, err = check(ctx, checkout, plan)
	return err
}

// check returns the result of [pathsOf] for a plan that it does not refuse.
func check(ctx context.Context, checkout git.History, plan protocol.LandPlan) (merged []string, _ error) {
	head, err := checkout.Head(ctx)
	branch, branchErr := checkout.Branch(ctx)
	if err = cmp.Or(err, branchErr); err != nil {
		return nil, err
	} else if head != plan.Base || branch != plan.Into {
		return nil, errMoved
	}
	refuse := func(format string, args ...any) ([]string, error) {
		return nil, protocol.Refuse(protocol.Conflict, "%s, where %s is checked out, %s", plan.Checkout, plan.Into, fmt.Sprintf(format, args...))
	}
	if operation := checkout.Unfinished(); operation != "" {
		return refuse("has an unfinished %s; see `git status` there, and finish or abort that", operation)
	}
	state, err := checkout.Now(ctx, []string{head})
	if err != nil {
		return nil, err
	} else if len(state.Staged) > 0 {
		return refuse("has uncommitted changes staged, as to %q; commit or unstage them", state.Staged[0])
	}
	if merged, err = pathsOf(ctx, checkout, plan); err != nil {
		return nil, err
	}
	if changed, err := state.ChangedOf(ctx, merged); err != nil {
		return nil, err
	} else if len(changed) > 0 {
		return refuse("has uncommitted work in %q, which the merge changes; commit or stash it", changed[0])
	}
	untracked, err := untrackedAt(ctx, checkout, merged)
	if len(untracked) > 0 {
		return refuse("has the file %q, which git does not track and the merge would overwrite; move it away", untracked[0])
	}
	return merged, err
}

// untrackedAt returns the untracked files that are at some paths, under them, or in the place of their folders.
// That includes the ignored, which git overwrites in any merge but a fast-forward, whatever it is told.
func untrackedAt(ctx context.Context, checkout git.History, paths []string) ([]string, error) {
	var taken []string
	for _, file := range paths {
		for place := file; place != "."; place = path.Dir(place) {
			if info, err := os.Lstat(filepath.Join(checkout.Root, place)); err == nil && (place == file || !info.IsDir()) {
				taken = append(taken, place)
			}
		}
	}
	const perCommand = 1000
	for some := range slices.Chunk(taken, perCommand) {
		if found, err := checkout.Files(ctx, append([]string{"--others", "--"}, some...)...); err != nil || len(found) > 0 {
			return found, err
		}
	}
	return nil, nil
}

// pathsOf returns the sorted paths that a plan changes in the base branch, which may have renamed the files.
func pathsOf(ctx context.Context, checkout git.History, plan protocol.LandPlan) ([]string, error) {
	var q git.Quarantine
	defer q.Close()
	m, err := q.Merge(ctx, checkout.At(plan.Base), checkout.At(plan.Head))
	if err != nil {
		return nil, err
	}
	edits, err := m.Diff(ctx, plan.Base, m.Tree)
	return slices.Sorted(slices.Values(git.Paths(edits))), err
}
