// Package accuracy compares roost's callers, and codegraph's, with those that each
// language's own tools find.
//
// The oracle alone decides which definitions there are to draw from and what each site
// means. Its survey and codegraph's index are cached in the work folder, so a second run costs
// only roost's time. Several runs may share the folder.
package accuracy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/oracle"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// Options choose what is compared.
type Options struct {
	// Languages and Projects are names. None means all.
	Languages, Projects []string
	// Repositories are the paths of other projects, which are measured instead in the one language.
	Repositories []string
	// HeldOut adds the projects that are held out, and Disagreements lists theirs too.
	HeldOut, Disagreements bool
	// Roost is the binary to measure, or "" to build one.
	Roost string
	Seed  uint64
	// Definitions is the size of each project's sample.
	Definitions int
}

// A subject is a project with its language.
type subject struct {
	language language
	project
}

// Run writes a Markdown report to out.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	subjects, err := options.subjects()
	if err != nil {
		return err
	}
	if options.Roost, err = folder.Roost(ctx, options.Roost); err != nil {
		return err
	}
	var results []*result
	for _, s := range subjects {
		folder.Log.Info("comparing", "language", s.language.name, "project", s.name)
		r, err := run{folder, options, s}.compare(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		results = append(results, r)
	}
	_, err = io.WriteString(out, report(results, options))
	return err
}

func (o Options) subjects() (subjects []subject, err error) {
	if len(o.Repositories) > 0 && len(o.Languages) != 1 {
		return nil, errors.New("--repositories needs exactly one of --languages")
	}
	var known []string
	for _, l := range languages() {
		known = append(known, l.name)
		if len(o.Repositories) > 0 {
			l.projects = nil
		}
		for _, path := range o.Repositories {
			l.projects = append(l.projects, project{name: path, fetch: (*work.Folder).Corpus, heldOut: true})
		}
		for _, p := range l.projects {
			known = append(known, p.name)
			named := slices.Contains(o.Projects, p.name)
			if (len(o.Languages) == 0 || slices.Contains(o.Languages, l.name)) && (named || len(o.Projects) == 0 && (o.HeldOut || !p.heldOut)) {
				subjects = append(subjects, subject{l, p})
			}
		}
	}
	for _, name := range slices.Concat(o.Languages, o.Projects) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no language or project is named %q; choose from %v", name, known)
		}
	}
	if len(subjects) == 0 || o.Definitions < 1 {
		return nil, errors.New("the flags leave nothing to compare")
	}
	return subjects, nil
}

// A run is the comparison on one project.
type run struct {
	folder *work.Folder
	Options
	subject
}

func (r run) draw(all []oracle.Definition) []oracle.Definition {
	all = slices.DeleteFunc(slices.Clone(all), func(d oracle.Definition) bool { return d.Unsampled })
	slices.SortFunc(all, func(a, b oracle.Definition) int { return cmp.Or(a.Compare(b.Site), cmp.Compare(a.Key, b.Key)) })
	return sample.Shuffled(all, r.Seed)[:min(len(all), r.Definitions)]
}

func (r run) compare(ctx context.Context) (*result, error) {
	repository, err := r.fetch(r.folder, ctx, r.name)
	if err != nil {
		return nil, err
	}
	survey, err := r.survey(ctx, repository)
	if err != nil {
		return nil, err
	}
	peer, err := r.codegraph(ctx, repository)
	if err != nil {
		return nil, err
	}
	result, truth := &result{subject: r.subject, repository: repository}, newTruth(survey)
	return result, r.folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
		client, err := contestant.Connect(ctx, sandbox, contestant.Roost{Binary: r.Roost}.ServeJSON(sandbox))
		if err != nil {
			return err
		}
		for _, d := range r.draw(survey.Definitions) {
			edges, err := roostCallers(client, d)
			if err != nil {
				return err
			}
			result.add(truth.about(d), edges, peer.callers(truth, d))
		}
		return nil
	})
}

// answers names the folder of what a tool said about the project.
func (r run) answers(tool string) string {
	return filepath.Join("answers", r.language.name, r.name, strings.ReplaceAll(tool, "/", " "))
}

// survey keeps a whole survey for every sample, and a partial one for its own.
func (r run) survey(ctx context.Context, repository string) (*oracle.Survey, error) {
	name := r.answers(r.language.oracle.Name())
	partial := fmt.Sprintf("%s, seed %d, %d definitions", name, r.Seed, r.Definitions)
	if r.folder.Has(name) {
		return cached[*oracle.Survey](r.folder, name, nil)
	}
	survey, err := cached(r.folder, partial, func() (survey *oracle.Survey, err error) {
		err = r.folder.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
			survey, err = r.language.oracle.Survey(ctx, oracle.Job{Sandbox: sandbox, Folder: r.folder, Draw: r.draw})
			if err == nil && !slices.ContainsFunc(survey.Uses, func(u oracle.Use) bool { return u.Call && len(u.Targets) > 0 }) {
				return errors.New("the oracle resolved no call")
			}
			return err
		})
		return survey, err
	})
	if err != nil || survey.Partial {
		return survey, err
	}
	return survey, r.folder.Rename(partial, name)
}

// cached returns what compute returned in an earlier run, or else calls it.
func cached[T any](folder *work.Folder, name string, compute func() (T, error)) (value T, err error) {
	const file = "answers.json"
	dir, err := folder.Once(name, func(dir string) error {
		value, err := compute()
		if err != nil {
			return err
		}
		encoded, err := json.Marshal(value)
		return errors.Join(err, os.WriteFile(filepath.Join(dir, file), encoded, 0o600))
	})
	if err != nil {
		return value, err
	}
	encoded, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return value, err
	}
	err = json.Unmarshal(encoded, &value)
	return value, err
}
