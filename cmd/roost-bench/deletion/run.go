// Package deletion judges unused: it deletes all that the tool lists, and runs the language's own
// checker before and after. In Go it also compares the list with that of deadcode.
//
// It asks for public names too, since deadcode knows no public API and that deletes the most.
// A definition's lines are left empty, so an error is new if its line has more than it had.
package deletion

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

	"github.com/roost/roost/cmd/roost-bench/checker"
	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/work"
	"github.com/roost/roost/protocol"
)

// Options choose what is measured.
type Options struct {
	Roost string
	// Projects are each LANGUAGE=PACKAGE or LANGUAGE=PATH.
	Projects []string
}

// Run measures each project and writes the report, which one that fails is left out of.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	binary, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	rows := [][]string{{"project", "listed", "errors before", "errors added", "`deadcode` lists", "roost lists of those"}}
	var notes []string
	var failures []error
	for _, project := range options.Projects {
		language, source, _ := strings.Cut(project, "=")
		t := trial{folder: folder, roost: contestant.Roost{Binary: binary}, isGo: language == "go"}
		if t.checker, err = checker.For(ctx, folder, language); err != nil {
			return err
		}
		repository := source
		if !filepath.IsAbs(source) {
			repository, err = t.checker.Fetch(ctx, source)
		}
		if err == nil {
			err = folder.WithSandbox(ctx, repository, t.run)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", project, err))
			continue
		}
		row := []string{source, strconv.Itoa(len(t.listed)), strconv.Itoa(t.before), strconv.Itoa(t.added), "", ""}
		if t.isGo {
			row[4], row[5] = strconv.Itoa(t.dead), strconv.Itoa(t.found)
		}
		rows, notes = append(rows, row), append(notes, t.notes...)
	}
	_, err = fmt.Fprint(out, markdown.Table(rows), "\n", strings.Join(notes, ""))
	return errors.Join(append(failures, err)...)
}

// A trial is that of one project.
type trial struct {
	folder  *work.Folder
	roost   contestant.Roost
	checker checker.Checker
	isGo    bool

	listed                     []protocol.UnusedSymbol
	before, added, dead, found int
	notes                      []string
}

func (t *trial) run(ctx context.Context, sandbox work.Sandbox) error {
	if t.isGo {
		if _, err := sandbox.Command([]string{"go", "mod", "download"}, os.Environ()...).Output(ctx); err != nil {
			return err
		}
	}
	client, err := contestant.Connect(ctx, sandbox, t.roost.ServeJSON(sandbox))
	if err != nil {
		return err
	}
	for total := 1; len(t.listed) < total; {
		var page protocol.Unused
		if err := client.Decode(mcp.Call{Tool: "unused", Arguments: mcp.Object{"public": "list", "offset": len(t.listed)}}, &page); err != nil {
			return err
		}
		t.listed, total = append(t.listed, page.Symbols...), page.Total
	}
	if t.isGo {
		if err := t.compare(ctx, sandbox); err != nil {
			return err
		}
	}
	before, err := t.checker.Run(ctx, sandbox)
	if err != nil {
		return err
	}
	for _, symbol := range t.listed {
		if err := emptyLines(filepath.Join(sandbox.Checkout, pathOf(symbol)), symbol.StartLine, symbol.EndLine); err != nil {
			return err
		}
	}
	after, err := t.checkWithoutUnusedImports(ctx, sandbox)
	for _, errors := range before.Errors {
		t.before += errors.Count
	}
	for at, errors := range after.Errors {
		if added := errors.Count - before.Errors[at].Count; added > 0 {
			t.added += added
			t.notes = append(t.notes, fmt.Sprintf("- added: %s:%d: %s\n", at.Path, at.Line, errors.Message))
		}
	}
	slices.Sort(t.notes)
	return err
}

func pathOf(symbol protocol.UnusedSymbol) string {
	path, _, _ := strings.Cut(symbol.ID, "#")
	return path
}

// checkWithoutUnusedImports removes the imports that Go's compiler says are no longer used, until it names none.
func (t *trial) checkWithoutUnusedImports(ctx context.Context, sandbox work.Sandbox) (checker.Verdict, error) {
	for {
		verdict, err := t.checker.Run(ctx, sandbox)
		removed := false
		for at, fault := range verdict.Errors {
			if t.isGo && strings.Contains(fault.Message, " imported ") && strings.HasSuffix(fault.Message, "and not used") {
				removed, err = true, errors.Join(err, emptyLines(filepath.Join(sandbox.Checkout, at.Path), at.Line, at.Line))
			}
		}
		if !removed || err != nil {
			return verdict, err
		}
	}
}

func emptyLines(file string, first, last int) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	lines := strings.Split(string(text), "\n")
	clear(lines[first-1 : last])
	return os.WriteFile(file, []byte(strings.Join(lines, "\n")), 0o600)
}
