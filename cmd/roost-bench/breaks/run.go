// Package breaks measures check: against each language's own checker on seeded breaks, for
// false problems on real commits, and for speed beside the tools that it stands in for.
//
// A break is one edit of one definition, drawn from roost's outline. A language only says how
// to spell each kind of edit; see [language].
package breaks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/checker"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/owner"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// Options choose what is measured.
type Options struct {
	Roost, Gopls string
	Seed         uint64
	// Projects are LANGUAGE=FOLDER or LANGUAGE=PACKAGE. Each gets Cases breaks, and Timed more for speed.
	Projects     []string
	Cases, Timed int
	// Together is how many of the Cases are made at once, each in a file of its own.
	Together int
	// Histories are repositories, of which the latest Commits are checked.
	Histories []string
	Commits   int
}

// A run gathers the tables of the report, and the disagreements below them.
type run struct {
	Options
	folder                   *work.Folder
	accuracy, speed, history [][]string
	details                  strings.Builder
}

// Run measures each project and history and writes the report, which one that fails is left out of.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) (failures error) {
	r := &run{
		Options: options, folder: folder,
		accuracy: [][]string{{"Project", "Breaks", "Checker's errors", "Found", "Found, but for types", "Reported", "Precision", "Beyond the checker", "Met"}},
		speed:    [][]string{{"Project", "Tool", "Median ms", "Times check's", "Target", "Met"}},
		history:  [][]string{{"Repository", "Commits", "With a problem"}},
	}
	var err error
	if r.Roost, err = folder.Roost(ctx, options.Roost); err != nil {
		return err
	}
	for _, project := range options.Projects {
		if err := r.measure(ctx, project); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", project, err))
		}
	}
	for _, repository := range options.Histories {
		err := folder.WithEmptySandbox(ctx, func(ctx context.Context, sandbox work.Sandbox) error { return r.replay(ctx, sandbox, repository) })
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", repository, err))
		}
	}
	for _, table := range [][][]string{r.accuracy, r.speed, r.history} {
		if len(table) > 1 {
			fmt.Fprintln(out, markdown.Table(table))
		}
	}
	_, err = io.WriteString(out, r.details.String())
	return errors.Join(failures, err)
}

// A trial is the work on one project.
type trial struct {
	*run
	project  string
	language language
	checker  checker.Checker
	sandbox  work.Sandbox
	owner    *owner.Owner
}

func (r *run) measure(ctx context.Context, given string) error {
	name, project, _ := strings.Cut(given, "=")
	c, err := checker.For(ctx, r.folder, name)
	if err != nil {
		return err
	}
	t := &trial{run: r, project: project, language: languages()[name], checker: c}
	if info, err := os.Stat(project); err == nil && info.IsDir() {
		return r.folder.WithSandboxAt(ctx, project, t.measure)
	}
	repository, err := c.Fetch(ctx, project)
	if err != nil {
		return err
	}
	return r.folder.WithSandbox(ctx, repository, t.measure)
}

func (t *trial) measure(ctx context.Context, sandbox work.Sandbox) (err error) {
	t.sandbox = sandbox
	if t.owner, err = owner.Start(ctx, t.Roost, sandbox); err != nil {
		return err
	}
	if err := t.owner.Settle(ctx); err != nil {
		return err
	}
	edits, err := t.edits(ctx)
	if err != nil {
		return err
	}
	if err := t.compare(ctx, edits); err != nil {
		return err
	}
	return t.time(ctx, edits)
}

// check returns all the problems since a revision.
func check(o *owner.Owner, base string) ([]protocol.Problem, error) {
	var result protocol.Check
	err := o.Decode(mcp.Call{Tool: "check", Arguments: mcp.Object{"base": base, "limit": 10_000}}, &result)
	return result.Problems, err
}
