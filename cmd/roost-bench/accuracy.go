package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/accuracy"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func accuracyCommand(s *settings) *cobra.Command {
	var options accuracy.Options
	cmd := &cobra.Command{
		Use:     "accuracy",
		Short:   "Compare roost's callers, and codegraph's, with those of each language's own tools",
		Example: "  roost-bench accuracy --languages python --held-out=false",
		Args:    cobra.NoArgs,
		RunE: s.runnerIn(work.Share, func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return accuracy.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Languages, "languages", nil, "the languages (default: all)")
	flags.StringSliceVar(&options.Projects, "projects", nil, "the projects (default: all of those languages)")
	flags.StringSliceVar(&options.Repositories, "repositories", nil, "the paths of git repositories to measure instead, in one language")
	flags.IntVar(&options.Definitions, "definitions", 300, "the number of definitions to draw from each project")
	flags.BoolVar(&options.HeldOut, "held-out", true, "measure the held-out projects too")
	flags.BoolVar(&options.Disagreements, "reveal", false, "list the disagreements of held-out projects too")
	return cmd
}
