package main

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/roost/roost/cmd/roost-bench/speed"
	"github.com/roost/roost/cmd/roost-bench/work"
)

func indexingCommand(s *settings) *cobra.Command {
	var (
		options      speed.Options
		applications []string
	)
	cmd := &cobra.Command{
		Use:   "indexing",
		Short: "Time roost and codegraph from nothing to a full index, in each language",
		Args:  cobra.NoArgs,
		RunE: s.runner(func(ctx context.Context, folder *work.Folder, out io.Writer) error {
			options.Roost = s.roost
			return speed.Indexing(ctx, folder, options, applications, out)
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Corpora, "languages", speed.Languages(), "the languages")
	flags.StringSliceVar(&applications, "applications", nil, "git repositories to time instead")
	flags.IntVar(&options.Trials, "trials", 3, "the most trials of a server on a project")
	flags.DurationVar(&options.Budget, "budget", 15*time.Second, "start no more trials of a server on a project once they have taken this long")
	return cmd
}
