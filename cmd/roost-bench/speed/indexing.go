package speed

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/markdown"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// A largeProject is one on which only indexing is timed, so it may be in any language.
type largeProject struct {
	language, name string
	fetch          func(f *work.Folder, ctx context.Context, name string) (string, error)
}

func largeProjects() []largeProject {
	return []largeProject{
		{"python", "sympy", (*work.Folder).Debian},
		{"typescript", "effect@3.10.0", (*work.Folder).NPMSources},
		{"javascript", "webpack@5.97.1", (*work.Folder).NPMSources},
		{"c", "git", (*work.Folder).DebianSource},
	}
}

// Languages lists the names that [Indexing] takes as Options.Corpora.
func Languages() (names []string) {
	for _, project := range largeProjects() {
		names = append(names, project.language)
	}
	return names
}

// Indexing writes a Markdown table of the time to index a large project in each language, or
// else each of some applications, which are paths of git repositories.
func Indexing(ctx context.Context, folder *work.Folder, options Options, applications []string, out io.Writer) error {
	if err := among("language", options.Corpora, Languages()); err != nil {
		return err
	}
	options.Contestants = []string{contestant.RoostName, contestant.CodegraphName}
	servers, err := install(ctx, folder, options)
	if err != nil {
		return err
	}
	table := [][]string{{"Language", "Project", "roost, s", "codegraph, s", "Ratio", "Target", "Met", "Trials"}}
	var projects []largeProject
	for _, path := range applications {
		projects = append(projects, largeProject{"", path, (*work.Folder).Corpus})
	}
	wanted := float64(applicationIndexing)
	if projects == nil {
		projects, wanted = slices.DeleteFunc(largeProjects(), func(p largeProject) bool { return !slices.Contains(options.Corpora, p.language) }), 2
	}
	for _, project := range projects {
		repository, err := project.fetch(folder, ctx, project.name)
		if err != nil {
			return err
		}
		results, err := takeTurns(folder, options, project.name, servers, func(t *trial) error {
			return folder.WithSandbox(ctx, repository, t.indexOnly)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", project.name, err)
		}
		medians, counts := results.medians(coldIndexed), results[coldIndexed]
		ratio, goal, met := row{coldIndexed, []target{{contestant.CodegraphName, wanted}}}.judge(&folder.Targets, project.name, medians)
		table = append(table, []string{
			project.language, filepath.Base(project.name), number(medians[contestant.RoostName]), number(medians[contestant.CodegraphName]), ratio, goal, met,
			strconv.Itoa(len(counts[contestant.RoostName])) + ", " + strconv.Itoa(len(counts[contestant.CodegraphName])),
		})
	}
	_, err = io.WriteString(out, markdown.Table(table))
	return err
}

// indexOnly is the cold start without a question.
func (t *trial) indexOnly(ctx context.Context, sandbox work.Sandbox) error {
	start := time.Now()
	indexed, err := t.index(ctx, sandbox)
	if err == nil && !indexed {
		if t.client, err = contestant.Connect(ctx, sandbox, t.server.Serve(sandbox)); err == nil {
			err = t.settle(ctx)
		}
	}
	t.record(coldIndexed, time.Since(start).Seconds())
	return err
}
