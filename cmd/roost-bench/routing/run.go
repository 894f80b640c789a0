// Package routing compares the routes and requests that roost and codegraph find in an application
// with the truth: what its own framework says, or labels.
//
// A route is right if its method, its whole pattern and its handler are. Parameters' names and a last
// slash do not count. A request is tied if an edge leads from its line to the handler that serves it.
package routing

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// Options choose what is measured.
type Options struct {
	Roost, Python string
	// Applications are each TRUTH=REPOSITORY.
	Applications      []string
	RoostOnly, Faults bool
}

// Run measures each application and writes the report.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	binary, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	rows := [][]string{{"application", "tool", "routes", "found", "right", "handlers found", "requests", "tied", "also or only to another", "tests that reach a handler", "selected"}}
	var faults []string
	for _, application := range options.Applications {
		sources, repository, _ := strings.Cut(application, "=")
		err := folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
			truth, err := truthOf(ctx, sandbox, strings.Split(sources, "+"), options.Python)
			if err != nil {
				return err
			}
			answers, err := askRoost(ctx, sandbox, binary, truth)
			if err != nil {
				return err
			}
			s := truth.judge(answers)
			rows, faults = append(rows, s.row(filepath.Base(repository), "roost")), append(faults, s.faults...)
			if options.RoostOnly {
				return nil
			}
			answers, err = askCodegraph(ctx, folder, sandbox)
			rows = append(rows, truth.judge(answers).row("", "codegraph"))
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", application, err)
		}
	}
	if !options.Faults {
		faults = nil
	}
	_, err = fmt.Fprint(out, markdown.Table(rows), "\n", strings.Join(faults, ""))
	return err
}

// A share is so many of a whole.
type share struct{ part, whole int }

func (s *share) add(counts bool) bool {
	if s.whole++; counts {
		s.part++
	}
	return counts
}

func (s share) String() string { return markdown.Percentage(float64(s.part) / float64(s.whole)) }

type score struct {
	found, right, handlers, tied, astray, selected share
	faults                                         []string
}

func (s score) row(application, tool string) []string {
	count := func(s share) string { return strings.TrimPrefix(fmt.Sprint(s.whole), "0") }
	return []string{
		application, tool, count(s.found), s.found.String(), s.right.String(), s.handlers.String(),
		count(s.tied), s.tied.String(), s.astray.String(), count(s.selected), s.selected.String(),
	}
}

func (t *table) judge(got *table) (s score) {
	fault := func(kind string, of any) { s.faults = append(s.faults, fmt.Sprintf("- %s: %v\n", kind, of)) }
	for _, want := range t.Routes {
		if !s.found.add(slices.ContainsFunc(got.Routes, want.is)) {
			fault("missed", want)
		}
		if want.Handler != "" {
			s.handlers.add(slices.ContainsFunc(got.Routes, func(r route) bool { return want.Handler.is(r.Handler) }))
		}
	}
	for _, r := range got.Routes {
		if slices.ContainsFunc(t.Files, func(glob string) bool {
			return strings.HasPrefix(r.Path, glob) || glob[0] == '.' && strings.HasSuffix(r.Path, glob)
		}) &&
			!s.right.add(slices.ContainsFunc(t.Routes, func(want route) bool { return want.is(r) })) {
			fault("wrong", r)
		}
	}
	for _, site := range sorted(t.Requests) {
		isRight := func(h handler) bool {
			return slices.ContainsFunc(t.Requests[site], func(want handler) bool { return want.is(h) })
		}
		if !s.tied.add(slices.ContainsFunc(got.Requests[site], isRight)) {
			fault("not tied", fmt.Sprint(site, " ", t.Requests[site]))
		}
		if s.astray.add(slices.ContainsFunc(got.Requests[site], func(h handler) bool { return !isRight(h) })) {
			fault("astray", fmt.Sprint(site, " ", got.Requests[site]))
		}
	}
	for _, h := range sorted(got.Tests) {
		for _, test := range t.Tests[h] {
			// A class or a file stands for its tests.
			if !s.selected.add(slices.ContainsFunc(got.Tests[h], func(id string) bool {
				return id == test || strings.HasPrefix(test, id+".") || strings.HasPrefix(test, id+"#")
			})) {
				fault("not selected", fmt.Sprint(test, " for ", h))
			}
		}
	}
	return s
}
