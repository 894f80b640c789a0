// Package speed times roost beside its peers, and judges the ratios against the targets.
//
// A trial takes one server through every measure, from a fresh clone and an empty home to
// the end of its last process. Trials never overlap. The servers take turns, and a figure
// is the median over a server's trials.
package speed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// Options choose what is measured.
type Options struct {
	Corpora, Measures, Contestants []string
	// Beside are further corpora that roost's owner has open while it is idle.
	Beside []string
	// Roost is the binary to measure, or "" to build one.
	Roost string
	Seed  uint64
	Sizes sample.Sizes
	// A server gets Trials trials on a corpus, but starts no more once they have taken Budget.
	Trials int
	Budget time.Duration
}

// Contestants lists the names that Options.Contestants may hold.
func Contestants() []string {
	return []string{contestant.RoostName, contestant.CodegraphName, contestant.GoplsName, contestant.RipgrepName, contestant.ZoektName}
}

// Run writes a Markdown report on each corpus to out.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	if err := errors.Join(among("measure", options.Measures, Measures()), among("contestant", options.Contestants, Contestants())); err != nil {
		return err
	}
	servers, err := install(ctx, folder, options)
	if err != nil {
		return err
	}
	for _, corpus := range options.Corpora {
		report, err := runCorpus(ctx, folder, options, corpus, servers)
		if err != nil {
			return fmt.Errorf("corpus %s: %w", corpus, err)
		}
		if _, err := io.WriteString(out, report); err != nil {
			return err
		}
	}
	return nil
}

func among(kind string, chosen, known []string) error {
	for _, name := range chosen {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no %s is named %q; choose from %v", kind, name, known)
		}
	}
	return nil
}

func install(ctx context.Context, folder *work.Folder, options Options) ([]contestant.Server, error) {
	var servers []contestant.Server
	for _, name := range options.Contestants {
		var binary string
		var err error
		switch name {
		case contestant.RoostName:
			binary, err = folder.Roost(ctx, options.Roost)
			servers = append(servers, contestant.Roost{Binary: binary})
		case contestant.CodegraphName:
			binary, err = folder.Codegraph(ctx)
			servers = append(servers, contestant.Codegraph{Binary: binary})
		case contestant.GoplsName:
			binary, err = folder.Gopls(ctx)
			servers = append(servers, contestant.Gopls{Binary: binary})
		}
		if err != nil {
			return nil, err
		}
	}
	return servers, nil
}

// runCorpus runs all the trials on one corpus and gives its report.
func runCorpus(ctx context.Context, folder *work.Folder, options Options, corpus string, servers []contestant.Server) (string, error) {
	repository, err := folder.Corpus(ctx, corpus)
	if err != nil {
		return "", err
	}
	language, plan, err := draw(ctx, folder, options, repository)
	if err != nil {
		return "", err
	}
	servers = slices.DeleteFunc(slices.Clone(servers), func(s contestant.Server) bool { return !s.Reads(language) })
	results, err := takeTurns(folder, options, corpus, servers, func(t *trial) error {
		t.plan = plan
		return t.run(ctx, repository)
	})
	if err != nil {
		return "", err
	}
	if launch, ok := results.medians(warmLaunch)[contestant.CodegraphName]; ok && results[idleAnswer] != nil {
		results.add(idleAnswer, contestant.CodegraphName, launch)
	}
	return fmt.Sprintf("### %s\n\nSeed %d, %d symbols, %d edits; the first question is about `%s`.%s\n\n%s\n",
		corpus, options.Seed, len(plan.Callers), len(plan.Edits), plan.First.ID(), describe(plan.Signatures), results.table(&folder.Targets, corpus, rows(corpus))), nil
}

// describe names the functions whose signatures are changed.
func describe(signatures []sample.Edit) string {
	var names []string
	for _, edit := range signatures {
		names = append(names, fmt.Sprintf("`%s` (%d)", edit.Name, edit.Folders))
	}
	if names == nil {
		return ""
	}
	return "\nThe changed signatures, with how many folders call each: " + strings.Join(names, ", ") + "."
}

// takeTurns runs each server's trials, as many as its budget allows.
func takeTurns(folder *work.Folder, options Options, corpus string, servers []contestant.Server, run func(*trial) error) (figures, error) {
	results := figures{}
	spent := map[string]time.Duration{}
	for round := range options.Trials {
		for _, server := range servers {
			name := server.Name()
			if spent[name] > options.Budget {
				continue
			}
			t := &trial{server: server, options: options, figures: results, folder: folder, log: folder.Log.With("server", name)}
			t.log.Info("trial", "corpus", corpus, "round", round+1)
			start := time.Now()
			if err := run(t); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			spent[name] += time.Since(start) - t.waited
		}
	}
	return results, nil
}

// draw reads a clone, because the repository's own files may differ from its HEAD.
func draw(ctx context.Context, folder *work.Folder, options Options, repository string) (sample.Language, sample.Plan, error) {
	var language sample.Language
	var plan sample.Plan
	err := folder.WithSandbox(ctx, repository, func(_ context.Context, sandbox work.Sandbox) error {
		source, err := sample.Scan(os.DirFS(sandbox.Checkout))
		if err != nil {
			return err
		}
		language = source.Language
		plan, err = source.Plan(options.Seed, options.Sizes)
		return err
	})
	return language, plan, err
}
