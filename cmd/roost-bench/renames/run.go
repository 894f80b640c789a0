// Package renames has roost rename seeded definitions, and judges that by each language's own checker.
//
// A project's renames are made one on top of the other, each to a new name of its own, so that
// the checker runs only before the first and after the last. No rename adds or removes a line.
// So an error is new if its line has more of them than it had.
package renames

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/checker"
	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// Options choose what is measured.
type Options struct {
	Roost string
	Seed  uint64
	// Projects are each LANGUAGE=PACKAGE.
	Projects []string
	Cases    int
}

// Run measures each project and writes the report, which one that fails is left out of.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	binary, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	rows := [][]string{{"project", "checker", "renames", "carried out", "lines changed", "errors before", "errors added", "90% with no error"}}
	var notes []string
	var failures []error
	for _, project := range options.Projects {
		name, source, _ := strings.Cut(project, "=")
		c, err := checker.For(ctx, folder, name)
		if err != nil {
			return err
		}
		t := trial{checker: c, folder: folder, options: options, roost: contestant.Roost{Binary: binary}, paths: map[string]string{}}
		repository, err := c.Fetch(ctx, source)
		if err == nil {
			err = folder.WithSandbox(ctx, repository, t.run)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", project, err))
			continue
		}
		share := markdown.Percentage(float64(t.done) / float64(max(t.tried, 1)))
		met := folder.Targets.Judge(t.done*10 >= t.tried*9 && t.added == 0, "%s: 90%% of renames, with no error", source)
		rows = append(rows, []string{source, c.Name, strconv.Itoa(t.tried), share, strconv.Itoa(t.lines), strconv.Itoa(t.before), strconv.Itoa(t.added), met})
		notes = append(notes, t.notes...)
	}
	_, err = fmt.Fprint(out, markdown.Table(rows), "\n", strings.Join(notes, ""))
	return errors.Join(append(failures, err)...)
}

// A trial is the renames of one project.
type trial struct {
	checker checker.Checker
	folder  *work.Folder
	options Options
	roost   contestant.Roost
	sandbox work.Sandbox
	client  *mcp.Client
	// paths has, for the first path of each source file, the one that it has now.
	paths map[string]string

	tried, done, lines, before, added int
	notes                             []string
}

func (t *trial) run(ctx context.Context, sandbox work.Sandbox) (err error) {
	t.sandbox = sandbox
	if t.client, err = contestant.Connect(ctx, sandbox, t.roost.ServeJSON(sandbox)); err != nil {
		return err
	}
	before, err := t.check(ctx)
	if err != nil {
		return err
	}
	definitions, err := t.definitions(ctx)
	for i := 0; err == nil && i < len(definitions) && t.tried < t.options.Cases; i++ {
		err = t.rename(definitions[i])
	}
	if err != nil {
		return err
	}
	after, err := t.check(ctx)
	t.judge(before, after)
	return err
}

// definitions returns those of every kind, shuffled. Constructors and special methods are left
// out, since no name but their own is valid.
func (t *trial) definitions(ctx context.Context) (all []protocol.Definition, _ error) {
	files, err := t.checker.Files(ctx, t.sandbox)
	if err != nil {
		return nil, err
	}
	special := regexp.MustCompile(`^(__.*__|constructor|<init>|_|default)$`)
	for _, file := range files {
		outline, err := t.outline(file)
		if err != nil {
			return nil, err
		}
		t.paths[file] = file
		all = append(all, slices.DeleteFunc(outline, func(d protocol.Definition) bool { return special.MatchString(d.Name) })...)
	}
	return sample.Shuffled(all, t.options.Seed), nil
}

func (t *trial) outline(file string) ([]protocol.Definition, error) {
	var outline protocol.Definitions
	err := t.client.Decode(mcp.Call{Tool: "editor_outline", Arguments: mcp.Object{"path": file}}, &outline)
	return outline.Definitions, err
}

// rename tries one definition, unless it has been renamed along with another.
func (t *trial) rename(d protocol.Definition) error {
	outline, err := t.outline(t.paths[d.Path])
	i := slices.IndexFunc(outline, func(now protocol.Definition) bool { return now.Name == d.Name && now.Span[0] == d.Span[0] })
	if err != nil || i < 0 {
		return err
	}
	t.tried++
	reply, err := t.client.Call(mcp.Call{Tool: "rename", Arguments: mcp.Object{"symbol": outline[i].ID, "to": fmt.Sprint(d.Name, "R", t.tried)}})
	if err != nil {
		return err
	}
	if reply.Refused {
		var refusal protocol.Refusal
		err := json.Unmarshal(reply.Structured, &refusal)
		t.notes = append(t.notes, fmt.Sprintf("- refused: %s\n", strings.ReplaceAll(refusal.Message, "\n", " at ")))
		return err
	}
	var result protocol.Rename
	err = json.Unmarshal(reply.Structured, &result)
	t.folder.Log.Debug("renamed", "symbol", result.Symbol, "to", result.To, "also", len(result.Also), "lines", result.Total, "left", result.LeftTotal, "took", reply.Elapsed)
	t.done, t.lines = t.done+1, t.lines+result.Total
	for _, move := range result.Moves {
		for first, now := range t.paths {
			if now == move.From {
				t.paths[first] = move.To
			}
		}
	}
	return err
}

// check runs the checker, on the files that have moved too.
func (t *trial) check(ctx context.Context) (checker.Verdict, error) {
	if err := t.sandbox.Git(ctx, "add", "--all"); err != nil {
		return checker.Verdict{}, err
	}
	return t.checker.Run(ctx, t.sandbox)
}

func (t *trial) judge(before, after checker.Verdict) {
	known := map[checker.Site]int{}
	for at, errors := range before.Errors {
		at.Path = cmp.Or(t.paths[at.Path], at.Path)
		known[at], t.before = errors.Count, t.before+errors.Count
	}
	var notes []string
	for at, errors := range after.Errors {
		if added := errors.Count - known[at]; added > 0 {
			t.added += added
			notes = append(notes, fmt.Sprintf("- added: %s:%d: %s\n", at.Path, at.Line, errors.Message))
		}
	}
	slices.Sort(notes)
	t.notes = append(t.notes, notes...)
}
