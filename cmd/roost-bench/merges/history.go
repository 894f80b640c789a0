package merges

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/owner"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// A pastMerge is a commit with two parents, of which each has work that the other lacks.
type pastMerge struct {
	commit, ours, theirs string
	bases                []string
}

// latestMerges returns the oldest first.
func latestMerges(ctx context.Context, sandbox work.Sandbox, most int) (merges []pastMerge, _ error) {
	listed, err := sandbox.GitOutput(ctx, "rev-list", "--parents", "--min-parents=2", "--max-parents=2", "HEAD")
	for line := range strings.Lines(listed) {
		ids := strings.Fields(line)
		out, _ := sandbox.GitOutput(ctx, "merge-base", "--all", ids[1], ids[2]) // unrelated histories have none
		if bases := strings.Fields(out); len(bases) > 0 && bases[0] != ids[1] && bases[0] != ids[2] {
			merges = append(merges, pastMerge{ids[0], ids[1], ids[2], bases})
		}
		if len(merges) == most {
			break
		}
	}
	slices.Reverse(merges)
	return merges, err
}

// replay makes a repository's latest merges again. In every other one, our side's work is uncommitted when
// roost is asked. Nearly all that git merges cleanly build, so each problem is listed for a person to judge.
func (r *run) replay(ctx context.Context, sandbox work.Sandbox, repository string) error {
	repository, err := filepath.Abs(repository)
	if err != nil {
		return err
	}
	if err := sandbox.Git(ctx, "clone", "--shared", "--no-checkout", repository, "."); err != nil {
		return err
	}
	merges, err := latestMerges(ctx, sandbox, r.Merges)
	if err != nil || len(merges) == 0 {
		return err
	}
	var commits []string
	for _, m := range merges {
		commits = append(append(commits, m.ours, m.theirs), m.bases...)
	}
	if err := work.ReplaceMissingBlobs(ctx, sandbox.Checkout, commits...); err != nil {
		return err
	}
	o, err := owner.Start(ctx, r.Roost, sandbox)
	if err != nil {
		return err
	}
	name := filepath.Base(repository)
	stopped, files, same, raised := 0, 0, 0, 0
	for i, m := range merges {
		subject := fmt.Sprintf("%s %.12s", name, m.commit)
		f, unmerged, err := m.replay(ctx, sandbox, o, i%2 == 1 && len(m.bases) == 1)
		if err != nil {
			return fmt.Errorf("%s: %w", subject, err)
		}
		stopped, files = stopped+min(1, len(unmerged)), files+len(unmerged)
		if slices.Equal(f.conflicts, unmerged) {
			same++
		} else {
			fmt.Fprintf(&r.details, "%s: git has conflicts in %q, and roost in %q\n", subject, unmerged, f.conflicts)
		}
		if len(unmerged) == 0 {
			raised += min(1, len(f.breaks))
		} else {
			subject += ", beside conflicts"
		}
		r.listBreaks(subject, f.breaks)
	}
	r.history = append(r.history, []string{name, strconv.Itoa(len(merges)), strconv.Itoa(stopped), strconv.Itoa(files), strconv.Itoa(same), strconv.Itoa(raised)})
	return o.Kill()
}

// replay returns what roost says of the merge, and then the paths at which git stops.
func (m pastMerge) replay(ctx context.Context, sandbox work.Sandbox, o *owner.Owner, uncommitted bool) (f forecast, unmerged []string, err error) {
	if err = switchTo(ctx, sandbox, m.ours); err == nil && uncommitted {
		err = sandbox.Git(ctx, "reset", "--quiet", "--mixed", "--intent-to-add", m.bases[0])
	}
	if err == nil {
		f, err = checkWith(o, m.theirs)
	}
	if err == nil && uncommitted {
		// A reset alone would leave an empty file as one that is only to be added.
		err = errors.Join(sandbox.Git(ctx, "read-tree", m.ours), sandbox.Git(ctx, "reset", "--quiet", "--mixed", m.ours))
	}
	if err == nil {
		unmerged, err = merge(ctx, sandbox, m.theirs)
	}
	return f, unmerged, err
}
