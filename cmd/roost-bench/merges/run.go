// Package merges measures check --with: against git merge on the real merges of histories, and against
// a merge and each language's own checker on seeded pairs of branches, which it also times.
package merges

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/owner"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// Options choose what is measured.
type Options struct {
	Roost string
	Seed  uint64
	// Histories are repositories, of which the latest Merges are made again.
	Histories []string
	Merges    int
	// Projects are LANGUAGE=REPOSITORY or LANGUAGE=PACKAGE. Each gets Pairs that break its build.
	Projects []string
	Pairs    int
}

// A run gathers the tables of the report, and the disagreements below them.
type run struct {
	Options
	folder                 *work.Folder
	history, seeded, speed [][]string
	details                strings.Builder
}

// Run measures each history and project and writes the report, which one that fails is left out of.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) (failures error) {
	r := &run{
		Options: options, folder: folder,
		history: [][]string{{"Repository", "Merges", "Git stops", "Files in conflict", "Merges with the same files", "Clean, with a problem"}},
		seeded:  [][]string{{"Project", "Pairs that break", "Found", "Pairs that build", "False alarms"}},
		speed:   [][]string{{"Project", "Checker", "check --with, ms", "Merge and check, ms", "Ratio", "Target", "Met"}},
	}
	var err error
	if r.Roost, err = folder.Roost(ctx, options.Roost); err != nil {
		return err
	}
	note := func(subject string, err error) {
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", subject, err))
		}
	}
	for _, repository := range options.Histories {
		note(repository, folder.WithEmptySandbox(ctx, func(ctx context.Context, sandbox work.Sandbox) error { return r.replay(ctx, sandbox, repository) }))
	}
	for _, project := range options.Projects {
		note(project, r.seed(ctx, project))
	}
	for _, table := range [][][]string{r.history, r.seeded, r.speed} {
		if len(table) > 1 {
			fmt.Fprintln(out, markdown.Table(table))
		}
	}
	_, err = io.WriteString(out, r.details.String())
	return errors.Join(failures, err)
}

// A forecast is what roost says of a merge.
type forecast struct {
	// conflicts are sorted paths, and breaks the other problems.
	conflicts []string
	breaks    []protocol.Problem
}

func checkWith(o *owner.Owner, revision string) (f forecast, _ error) {
	var result protocol.Check
	err := o.Decode(mcp.Call{Tool: "check", Arguments: mcp.Object{"with": revision, "limit": 10_000}}, &result)
	for _, p := range result.Problems {
		if p.Kind == protocol.ConflictProblem {
			f.conflicts = append(f.conflicts, p.Path)
		} else {
			f.breaks = append(f.breaks, p)
		}
	}
	slices.Sort(f.conflicts)
	f.conflicts = slices.Compact(f.conflicts)
	return f, err
}

// merge runs git merge, and returns the sorted paths that it leaves unmerged.
func merge(ctx context.Context, sandbox work.Sandbox, commit string) ([]string, error) {
	err := sandbox.Git(ctx, "merge", "--no-commit", "--no-ff", commit)
	if exit, ran := errors.AsType[*exec.ExitError](err); !ran || exit.ExitCode() != 1 {
		return nil, err
	}
	out, err := sandbox.GitOutput(ctx, "diff", "--name-only", "-z", "--diff-filter=U")
	var paths []string
	for path := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		// A file that a folder has displaced gets the name of its side.
		paths = append(paths, strings.TrimSuffix(strings.TrimSuffix(path, "~HEAD"), "~"+commit))
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// switchTo makes the checkout exactly a commit's, whatever was going on in it.
func switchTo(ctx context.Context, sandbox work.Sandbox, commit string) error {
	return errors.Join(sandbox.Git(ctx, "checkout", "--quiet", "--force", "--detach", commit), sandbox.Git(ctx, "clean", "--quiet", "-d", "--force"))
}

func (r *run) listBreaks(subject string, breaks []protocol.Problem) {
	for _, p := range breaks {
		fmt.Fprintf(&r.details, "%s: %s:%d: %s\n", subject, p.Path, p.Line, p.Message)
	}
}
