package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/locate"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func locateCommand(s *settings) *cobra.Command {
	var options locate.Options
	cmd := &cobra.Command{
		Use:     "locate",
		Short:   "Measure search in words, on bug reports, commits and hidden doc comments, beside codegraph",
		Example: "  roost-bench locate --reports locate-dev.jsonl",
		Args:    cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return locate.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Reports, "reports", "", "a `file` of JSON lines, each with a report's package, query and files")
	flags.StringSliceVar(&options.Tuned, "tuned", []string{"django", "matplotlib", "sphinx"}, "the packages whose reports are counted apart")
	flags.StringSliceVar(&options.Comments, "comments", []string{work.Django, work.Go, "go.etcd.io/bbolt@v1.5.0", "npm:rxjs@7.8.2"},
		"where doc comments come from: corpora, Go modules as path@version, and npm:name@version")
	flags.StringSliceVar(&options.Commits, "commits", nil, "git repositories whose commits are asked about, each at its parent")
	flags.IntVar(&options.Questions, "questions", 100, "the number of doc comments or commits from each")
	flags.BoolVar(&options.RoostOnly, "roost-only", false, "leave codegraph out")
	return cmd
}
