// Package mutation checks the tests that impact selects against those that really fail.
//
// Each case makes one function crash when it is called. roost is asked about a checkout
// with that one edit. The whole suite runs in a copy that has the edits of all cases,
// each behind a switch, so that it is built only once.
package mutation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/stats"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// Options choose what is measured.
type Options struct {
	Roost string
	Seed  uint64
	// Projects are Go modules as path@version, or else Debian source packages.
	Projects []string
	// Cases is how many functions of each must make some test fail.
	Cases int
	// Python is an interpreter that has pytest.
	Python string
}

// variable holds the number of the function that is to crash.
const variable = "MUTANT"

// A function is one that can be broken, by inserting a statement at the offset At.
type function struct {
	Path, Name string
	At         int
	// Indent is what the statement's line must start with.
	Indent string
}

// A suite is the tests of one project, in the folder that it was made with.
type suite interface {
	functions(ctx context.Context) ([]function, error)
	// crash returns the statement that crashes f if the variable holds number.
	crash(f function, number int) string
	// build readies the tests, once the statements are in place.
	build(ctx context.Context) error
	// passing runs the tests with the variable set, and returns those that pass.
	passing(ctx context.Context, number int) (map[string]bool, error)
	// covers reports whether one of roost's ids selects a test.
	covers(id, test string) bool
}

// Run measures each project and writes the report, which one that fails is left out of.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	binary, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	rows := [][]string{{"project", "tests", "cases", "all failing tests selected", "suite selected, mean", "median", "suite failing, mean"}}
	var misses []string
	var failures []error
	for _, project := range options.Projects {
		t := trial{folder: folder, options: options, roost: contestant.Roost{Binary: binary}, project: project}
		fetch := folder.DebianSource
		if t.isGo() {
			fetch = folder.Module
		}
		repository, err := fetch(ctx, project)
		if err == nil {
			err = folder.WithSandbox(ctx, repository, t.run)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", project, err))
			continue
		}
		rows, misses = append(rows, t.row()), append(misses, t.misses...)
	}
	_, err = fmt.Fprint(out, markdown.Table(rows), "\n", strings.Join(misses, ""))
	return errors.Join(append(failures, err)...)
}

// A trial is the cases of one project.
type trial struct {
	folder  *work.Folder
	options Options
	roost   contestant.Roost
	project string

	suite suite
	// tests are those that pass with nothing broken.
	tests map[string]bool
	// selected and failing are each case's shares of the suite, in percent.
	selected, failing []float64
	misses            []string
}

func (t *trial) isGo() bool { return strings.Contains(t.project, "@") }

func (t *trial) run(ctx context.Context, sandbox work.Sandbox) error {
	functions, err := t.prepare(ctx, sandbox)
	if err != nil {
		return err
	}
	client, err := contestant.Connect(ctx, sandbox, t.roost.ServeJSON(sandbox))
	if err != nil {
		return err
	}
	for i, f := range functions {
		if len(t.selected) == t.options.Cases {
			break
		}
		passing, err := t.suite.passing(ctx, i+1)
		if err != nil {
			return err
		}
		ids, err := selection(client, sandbox.Checkout, f, t.suite.crash(f, i+1))
		if err != nil {
			return err
		}
		t.judge(f, passing, ids)
	}
	return nil
}

// prepare builds the copy with the switches, and returns the functions by their number less one.
func (t *trial) prepare(ctx context.Context, sandbox work.Sandbox) ([]function, error) {
	dir := filepath.Join(sandbox.Home, "mutants")
	if err := os.CopyFS(dir, os.DirFS(sandbox.Checkout)); err != nil {
		return nil, err
	}
	if t.suite = (&pythonSuite{dir: dir, python: t.options.Python}); t.isGo() {
		t.suite = &goSuite{dir: dir}
	}
	functions, err := t.suite.functions(ctx)
	if err != nil {
		return nil, err
	}
	// No test reaches some, so more are drawn than are needed.
	functions = sample.Shuffled(functions, t.options.Seed)[:min(len(functions), 2*t.options.Cases)]
	lastFirst := slices.SortedFunc(slices.Values(functions), func(a, b function) int { return b.At - a.At })
	for _, f := range lastFirst {
		if _, err := insert(dir, f, t.suite.crash(f, slices.Index(functions, f)+1)); err != nil {
			return nil, err
		}
	}
	if err := t.suite.build(ctx); err != nil {
		return nil, err
	}
	if t.tests, err = t.suite.passing(ctx, 0); err == nil && len(t.tests) == 0 {
		err = errors.New("no test passes even with nothing broken")
	}
	return functions, err
}

func insert(dir string, f function, statement string) (undo func() error, err error) {
	path := filepath.Join(dir, f.Path)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	undo = func() error { return os.WriteFile(path, content, 0o600) }
	return undo, os.WriteFile(path, slices.Concat(content[:f.At], []byte(statement), content[f.At:]), 0o600)
}

// selection returns the ids of the tests that roost selects for one broken function.
func selection(client *mcp.Client, checkout string, f function, statement string) (ids []string, err error) {
	undo, err := insert(checkout, f, statement)
	if err != nil {
		return nil, err
	}
	var impact protocol.Impact
	err = client.Decode(mcp.Call{Tool: "impact", Arguments: mcp.Object{"limit": 10_000}}, &impact)
	for _, test := range impact.Tests {
		ids = append(ids, test.ID)
	}
	return ids, errors.Join(err, undo())
}

// judge counts a case, unless no test failed: that one could not be got wrong.
func (t *trial) judge(f function, passing map[string]bool, ids []string) {
	var selected, failing int
	var missed []string
	for test := range t.tests {
		chosen := slices.ContainsFunc(ids, func(id string) bool { return t.suite.covers(id, test) })
		if chosen {
			selected++
		}
		if !passing[test] {
			if failing++; !chosen {
				missed = append(missed, test)
			}
		}
	}
	t.folder.Log.Debug("case", "function", f.Path+"#"+f.Name, "failing", failing, "selected", selected, "missed", len(missed))
	if failing == 0 {
		return
	}
	t.selected, t.failing = append(t.selected, stats.Percent(selected, len(t.tests))), append(t.failing, stats.Percent(failing, len(t.tests)))
	if missed != nil {
		t.misses = append(t.misses, fmt.Sprintf("- %s, %s#%s: %d of %d failing tests were not selected, such as %.120s\n",
			t.project, f.Path, f.Name, len(missed), failing, slices.Min(missed)))
	}
}

func (t *trial) row() []string {
	cases := len(t.selected)
	percent := func(value float64) string { return fmt.Sprintf("%.0f%%", value) }
	mean := func(values []float64) (sum float64) {
		for _, value := range values {
			sum += value
		}
		return sum / float64(cases)
	}
	return []string{
		t.project, strconv.Itoa(len(t.tests)), strconv.Itoa(cases), fmt.Sprintf("%d of %d", cases-len(t.misses), cases),
		percent(mean(t.selected)), percent(stats.Percentile(t.selected, 50)), percent(mean(t.failing)),
	}
}

func environment(number int) []string {
	return append(os.Environ(), variable+"="+strconv.Itoa(number))
}
