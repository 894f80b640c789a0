package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/accuracy"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func coverageCommand(s *settings) *cobra.Command {
	var options accuracy.CoverageOptions
	cmd := &cobra.Command{
		Use:    "coverage REPO...",
		Short:  "Compare the references of rare names with a search for the whole word",
		Args:   cobra.MinimumNArgs(1),
		PreRun: func(_ *cobra.Command, args []string) { options.Repositories = args },
		RunE: s.runnerIn(work.Share, func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return accuracy.Coverage(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.IntVar(&options.Functions, "functions", 200, "the most functions to draw from each repository")
	flags.BoolVar(&options.Codegraph, "codegraph", true, "measure codegraph too")
	flags.BoolVar(&options.Reveal, "reveal", false, "list each using line in a file for which roost has no edge")
	return cmd
}
