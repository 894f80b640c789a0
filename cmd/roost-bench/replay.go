package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/replay"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func replayCommand(s *settings) *cobra.Command {
	var options replay.Options
	cmd := &cobra.Command{
		Use:    "replay REPOSITORY...",
		Short:  "Walk each repository's history in random order, and fail if an answer differs from a new owner's",
		Args:   cobra.MinimumNArgs(1),
		PreRun: func(_ *cobra.Command, args []string) { options.Repositories = args },
		RunE: s.runnerIn(work.Share, func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost, options.Seed = s.roost, s.seed
			return replay.Run(ctx, folder, options, out)
		}),
	}
	flags := cmd.Flags()
	flags.IntVar(&options.Commits, "commits", 100, "the number of commits to visit")
	flags.IntVar(&options.Spread, "spread", 4, "draw the commits from the newest N times as many")
	flags.IntVar(&options.Walks, "walks", 2, "the number of walks, each with the next seed and an owner of its own")
	flags.IntVar(&options.Questions, "questions", 40, "the number of traces at each commit of each walk")
	return cmd
}
