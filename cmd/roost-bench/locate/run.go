// Package locate measures how well a search in words finds the right code, on real bug
// reports, on commits' messages, and on doc comments that are hidden from the index.
// A [Trial] measures what finding it costs a model.
package locate

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roost/roost/cmd/roost-bench/contestant"
	"github.com/roost/roost/cmd/roost-bench/mcp"
	"github.com/roost/roost/cmd/roost-bench/process"
	"github.com/roost/roost/cmd/roost-bench/sample"
	"github.com/roost/roost/cmd/roost-bench/work"
)

// Options choose the questions and who is asked.
type Options struct {
	// Reports is a file of JSON lines with package, query and files, or "" for none.
	Reports string
	// Tuned are the projects whose reports the ranking was tuned on.
	Tuned []string
	// Comments are corpora, Go modules as path@version, and npm packages as npm:name@version.
	Comments []string
	// Commits are the paths of git repositories.
	Commits []string
	// Questions is how many doc comments or commits are drawn from each.
	Questions int
	RoostOnly bool
	Roost     string
	Seed      uint64
}

type run struct {
	*work.Folder
	servers []contestant.Locator
	scores  scores
}

// Run writes a Markdown report to out.
func Run(ctx context.Context, folder *work.Folder, options Options, out io.Writer) error {
	roost, err := folder.Roost(ctx, options.Roost)
	if err != nil {
		return err
	}
	r := &run{Folder: folder, servers: []contestant.Locator{contestant.Roost{Binary: roost}}}
	if !options.RoostOnly {
		codegraph, err := folder.Codegraph(ctx)
		if err != nil {
			return err
		}
		r.servers = append(r.servers, contestant.Codegraph{Binary: codegraph})
	}
	if options.Reports != "" {
		if err := r.reports(ctx, options); err != nil {
			return err
		}
	}
	for _, name := range options.Comments {
		if err := r.comments(ctx, name, options); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	for _, repository := range options.Commits {
		if err := r.commits(ctx, repository, options); err != nil {
			return fmt.Errorf("%s: %w", repository, err)
		}
	}
	r.scores.judge(&folder.Targets)
	_, err = io.WriteString(out, r.scores.report())
	return err
}

func (r *run) reports(ctx context.Context, options Options) error {
	reports, err := readReports(options.Reports)
	if err != nil {
		return err
	}
	for _, project := range slices.Sorted(maps.Keys(reports)) {
		repository, err := r.Debian(ctx, project)
		if err != nil {
			return err
		}
		set := heldOutReports
		if slices.Contains(options.Tuned, project) {
			set = "reports, tuned on"
		}
		if err := r.ask(ctx, set, repository, func(checkout string) ([]question, error) {
			return answerable(reports[project], checkout), nil
		}); err != nil {
			return fmt.Errorf("%s: %w", project, err)
		}
	}
	return nil
}

func (r *run) comments(ctx context.Context, name string, options Options) error {
	fetch := r.Corpus
	spec, isNPM := strings.CutPrefix(name, "npm:")
	if isNPM {
		fetch = r.NPM
	} else if strings.Contains(name, "@") {
		fetch = r.Module
	}
	repository, err := fetch(ctx, spec)
	if err != nil {
		return err
	}
	return r.ask(ctx, "comments, "+spec, repository, func(checkout string) ([]question, error) {
		questions, err := hideComments(checkout)
		return sample.Shuffled(questions, options.Seed)[:min(len(questions), options.Questions)], err
	})
}

// commits asks about each commit in a checkout of its parent. A server that must be told to
// index gets a fresh checkout for each, and one that follows changes keeps the same.
func (r *run) commits(ctx context.Context, repository string, options Options) error {
	questions, err := drawCommits(ctx, repository, options.Questions, options.Seed)
	if err != nil {
		return err
	}
	for _, server := range r.servers {
		r.Log.Info("asking", "server", server.Name(), "in", repository)
		perSandbox := max(len(questions), 1)
		if _, ok := server.(contestant.Indexer); ok {
			perSandbox = 1
		}
		for batch := range slices.Chunk(questions, perSandbox) {
			if err := r.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
				return r.brief(ctx, server, sandbox, batch, "commits, "+filepath.Base(repository), allCommits)
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// brief asks a server for the code of each commit, and scores the answers under some sets.
func (r *run) brief(ctx context.Context, server contestant.Locator, sandbox work.Sandbox, questions []question, sets ...string) error {
	var client *mcp.Client
	for _, q := range questions {
		changed, err := checkOutParent(ctx, sandbox.Checkout, q)
		if err == nil && client == nil {
			client, err = ready(ctx, server, sandbox)
		}
		if err != nil {
			return err
		}
		request := server.Brief(q.Query)
		result, err := client.Call(request.Call)
		if err != nil {
			return err
		}
		for _, set := range sets {
			r.scores.of(set, server.Name()).add(q, result, request.Cited(result.Text))
			r.scores.of(set, server.Name()).addShown(changed, result.Text)
		}
	}
	return nil
}

// ask puts the questions that prepare finds in a fresh clone to each server in turn.
func (r *run) ask(ctx context.Context, set, repository string, prepare func(checkout string) ([]question, error)) error {
	for _, server := range r.servers {
		r.Log.Info("asking", "server", server.Name(), "in", repository)
		err := r.WithSandbox(ctx, repository, func(ctx context.Context, sandbox work.Sandbox) error {
			questions, err := prepare(sandbox.Checkout)
			if err != nil {
				return err
			}
			client, err := ready(ctx, server, sandbox)
			if err != nil {
				return err
			}
			for _, q := range questions {
				request := server.Locate(q.Query)
				result, err := client.Call(request.Call)
				if err != nil {
					return err
				}
				r.scores.of(set, server.Name()).add(q, result, request.Cited(result.Text))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ready returns a client of a server that has finished indexing.
func ready(ctx context.Context, server contestant.Server, sandbox work.Sandbox) (*mcp.Client, error) {
	if indexer, ok := server.(contestant.Indexer); ok {
		if _, err := indexer.Index(sandbox).Output(ctx); err != nil {
			return nil, err
		}
	}
	client, err := contestant.Connect(ctx, sandbox, server.Serve(sandbox))
	if settler, ok := server.(contestant.Settler); ok && err == nil {
		err = process.Poll(ctx, func() (bool, error) { return settler.Settled(client) })
	}
	if err != nil {
		return nil, err
	}
	return client, process.AwaitIdle(ctx)
}
